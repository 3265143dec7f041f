"""Looks up the names in a stored match.

A match holds names as they were typed, and each stands for whoever has that name now. Before a player is renamed,
merged or deleted, their name in each match is linked to their id. From then on it is looked up, so the change itself
is one entry in the players' log, and undoing it is another.
"""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from crokicam.match.events import Names, Particulars, RenamePlayer, Undo, Warn
from crokicam.match.names import mention, name_key, renamed
from crokicam.match.undo import taken_back
from crokicam.store.database import Database
from crokicam.store.roster import Roster
from crokicam.store.schemas import IS_OUTLINE_EVENT

Json = dict[str, Any]
# What reading a damaged header or record as JSON may raise.
MALFORMED = (ValueError, TypeError, KeyError, AttributeError)
_LAST_VERSION_WITH_NAMES = 2  # of records


class Link(NamedTuple):
    """In one match, up to an event, the name with this key means this player."""

    key: str
    through_seq: int
    player: str


@dataclass(frozen=True)
class NamedRecords:
    """A match's header, and at least those of its records that hold names, as JSON which the methods change."""

    header: Json
    records: list[Json]
    links: Sequence[Link]

    @property
    def has_changed_names(self) -> bool:
        return bool(self.links) or any(record.get("type") == RenamePlayer.type for record in self.records)

    def look_up(self, roster: Roster) -> None:
        """Put each player's present name in place of the one that was typed, and take off the deleted."""
        if not self.has_changed_names:
            return
        self._take_names_from_texts()
        self.apply_notes()

        def present(seq: int, name: str) -> str:
            if not (link := self._link_of(seq, name)):
                return name
            player = roster.get(link.player)
            return player.name if player else ""

        self._change_names(present)

    def has_unlinked(self, key: str) -> bool:
        """Whether the name with this key stands here for whoever has it now."""
        return any(name_key(name) == key and not self._link_of(seq, name) for seq, name in self.names())

    def names(self) -> Iterator[tuple[int, str]]:
        """Yield every name, with the number of the event that holds it, or 0 for the header."""
        for seq, holder in self._holders():
            yield from ((seq, name) for side in holder.get("players") or () for name in side)
            yield from ((seq, name) for name, _ in holder.get("player_ids") or ())

    def _link_of(self, seq: int, name: str) -> Link | None:
        key = name_key(name)
        return min((link for link in self.links if link.key == key and link.through_seq >= seq), default=None)

    def apply_notes(self) -> None:
        """Apply the notes with which an earlier release renamed players, and take the names out of them."""
        notes = [record for record in self.records if record.get("type") == RenamePlayer.type and record["old"]]
        if not notes:
            return
        undos = [record for record in self.records if record.get("type") == Undo.type and record.get("event")]
        undone = taken_back((undo["seq"], undo["event"]) for undo in undos)
        for note in notes:
            if note["seq"] not in undone:
                self._rename(note["old"], note.get("new", ""), before_seq=note["seq"])
            note.update(old="", new="")

    def _take_names_from_texts(self) -> None:
        """Replace the sides' names that earlier releases copied into questions and warnings."""
        sides = self.header.get("players") or [[], []]
        for record in self.records:
            if record.get("type") == Names.type:
                sides = record.get("players") or sides
            elif record.get("type") == RenamePlayer.type:
                sides = [renamed(tuple(side), record["old"], record.get("new", "")) for side in sides]
            elif record.get("version", 1) > _LAST_VERSION_WITH_NAMES:
                continue
            elif record.get("type") == Warn.type:
                record["message"] = _without_names(record["message"], sides, ("Side A", "Side B"))
            else:
                mentions = mention(0), mention(1)
                for question in record.get("questions", ()):
                    question["text"] = _without_names(question["text"], sides, mentions)
                    for choice in question["choices"]:
                        choice["label"] = _without_names(choice["label"], sides, mentions)

    def _rename(self, old: str, new: str, before_seq: int) -> None:
        self._change_names(lambda seq, name: new if seq < before_seq and name_key(name) == name_key(old) else name)

    def _change_names(self, change: Callable[[int, str], str]) -> None:
        for seq, holder in self._holders():
            if sides := holder.get("players"):
                holder["players"] = [_with_names([change(seq, name) for name in side]) for side in sides]
            if ids := holder.get("player_ids"):
                holder["player_ids"] = [[new, id] for name, id in ids if (new := change(seq, name))]

    def _holders(self) -> Iterator[tuple[int, Json]]:
        yield 0, self.header
        yield from ((each["seq"], each) for each in self.records if each.get("type") in (Names.type, Particulars.type))


def outlines(database: Database, number: int | None = None) -> Iterator[tuple[int, NamedRecords]]:
    """Yield the names and links of one match or of all, by number, without their play. Damaged ones are left out."""
    first, last = (0, 2**62) if number is None else (number, number)
    records: defaultdict[int, list[str]] = defaultdict(list)
    query = f"SELECT match, record FROM events INDEXED BY outline_events WHERE ({IS_OUTLINE_EVENT})"
    for match, record in database.rows(f"{query} AND match BETWEEN ? AND ? ORDER BY match, seq", first, last):
        records[match].append(record)
    links: defaultdict[int, list[Link]] = defaultdict(list)
    query = "SELECT match, key, through_seq, player FROM links WHERE match BETWEEN ? AND ?"
    for match, *link in database.rows(query, first, last):
        links[match].append(Link(*link))
    for match, header in database.rows("SELECT number, header FROM matches WHERE number BETWEEN ? AND ?", first, last):
        with suppress(*MALFORMED):
            outline = NamedRecords(json.loads(header), list(map(json.loads, records[match])), links[match])
            outline.apply_notes()
            if all(isinstance(name, str) for _, name in outline.names()):
                yield match, outline


def links_of(database: Database, number: int) -> list[Link]:
    return [Link(*row) for row in database.rows("SELECT key, through_seq, player FROM links WHERE match = ?", number)]


def _without_names(text: str, sides: Sequence[Sequence[str]], stand_ins: tuple[str, str]) -> str:
    by_name = {" & ".join(side): stand_in for side, stand_in in zip(sides, stand_ins, strict=True) if side}
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    return re.sub(rf"(?<![\w{{])(?:{names})(?![\w}}])", lambda found: by_name[found[0]], text) if names else text


def _with_names(side: list[str]) -> list[str]:
    """Drop a side's empty names, which are deleted players, unless one holds a seat beside a partner."""
    return list(renamed(tuple(side), "", ""))
