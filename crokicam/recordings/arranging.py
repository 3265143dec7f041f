"""Splits, joins and scores again a recording's matches, from its kept observations.

Each change makes new matches and carries the corrections over. The old ones are struck out, so that they are neither
listed nor counted, and stay in the log for an undo.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.evening.finder import Finder
from crokicam.evening.other_pieces import OtherPieces
from crokicam.evening.refereeing import Refereeing
from crokicam.files import drafting
from crokicam.games import game_named
from crokicam.match import Match, events
from crokicam.match.settings import RulesGiven, rules_for, settings_of
from crokicam.recordings.carrying import as_played, carry
from crokicam.recordings.evenings import Arrangement, Change, Evening, FilmedMatch, Span, note_path, observations_path
from crokicam.recordings.fitting import suggestion_for
from crokicam.recordings.footage import FOLDER as FOOTAGE_FOLDER
from crokicam.recordings.illustrating import Illustrator
from crokicam.recordings.keeper import part_of, set_aside_if_warm_up
from crokicam.recordings.observations import ObservationWriter, read_observations
from crokicam.recordings.playback import add_warnings
from crokicam.store import MatchStore
from vision.observation import Observation

NOT_CARRIED = "Corrections that have no place in this match were left out: {}. Undo the change to have them back."


class Arranger:
    """Changes a recording's matches. Use one at a time for each recording."""

    def __init__(self, store: MatchStore, id: str) -> None:
        self._store, self._home = store, store.path.parent
        self.evening = Evening.load(self._home, id)
        self._game = game_named(self.evening.game)

    def split(self, match_id: str, round_id: int) -> None:
        """Make a match of this round and those after it."""
        part, match = self.evening.part(match_id), self._store.load(match_id)
        rounds = as_played(match).state.rounds
        times_s = (shot.time_s for played in rounds[1:] if played.id == round_id for shot in played.shots)
        if (first_s := next(filter(None, times_s), None)) is None:
            raise CrokicamError(
                "conflict", f"A match can be split only before a later {match.game.round_word} on film."
            )
        cut_s = max(each.before.time_s for each in self._observations([part]) if each.before.time_s <= first_s)
        halves = _within(part.spans, 0, cut_s), _within(part.spans, cut_s, math.inf)
        is_practice = match.state.can_bring_back
        first, second = (FilmedMatch(match="", spans=spans, is_warm_up=is_practice) for spans in halves)
        second.is_abandoned = part.is_abandoned
        made = [self._refereed(each, self.evening.now.rules) for each in (first, second)]
        self._replace("the split", [part], made)

    def join(self, match_id: str) -> None:
        """Make one match of this and the one before it. A warm-up between them stays out."""
        part = self.evening.part(match_id)
        counted = [each for each in self.evening.now.parts if not self._is_practice(each)]
        if part not in counted[1:]:
            raise CrokicamError("conflict", "Only a match that follows another can be joined to it.")
        earlier = counted[counted.index(part) - 1]
        whole = FilmedMatch(match="", spans=[*earlier.spans, *part.spans], is_abandoned=part.is_abandoned)
        if self._changes_pieces(whole):
            raise CrokicamError("conflict", "These two were played with different colours, and cannot be one match.")
        self._replace("the join", [earlier, part], [self._refereed(whole, self.evening.now.rules)])

    def score_under(self, rules: Mapping[str, Any]) -> None:
        """Score every match under these rules. They also say where matches end, unless somebody has chosen that."""
        now, settings = self.evening.now, settings_of(rules_for(self._game.match, rules))
        if settings == now.rules:
            return
        parts = [part.model_copy(update={"is_warm_up": self._is_practice(part)}) for part in now.parts]
        is_by_hand = now.is_by_hand or parts != now.parts
        made = [self._refereed(part, settings) for part in parts] if is_by_hand else self._found(settings)
        self._replace("the change of rules", now.parts, made, settings, is_by_hand)

    def undo(self) -> None:
        """Take back the last change. What has been corrected since is carried back."""
        evening, store = self.evening, self._store
        if not evening.changes:
            raise CrokicamError("conflict", "There is nothing to undo.")
        change = evening.changes.pop()
        kept = {part.match for part in change.before.parts}
        dropped = [(part, store.load(part.match)) for part in evening.now.parts if part.match not in kept]
        restored = []
        for part in (part for part in change.before.parts if part.match in change.replaced):
            struck = store.load(part.match)
            match = Match(struck.game, struck.header, struck.records[: change.replaced[part.match]])
            if not match.state.can_bring_back:
                self._carry([(old, each.made_version) for each, old in dropped], match, part)
            restored.append(match)
        evening.now = change.before
        with store.database.writing():
            for match in (*restored, *(old for _, old in dropped)):
                store.erase(match.state.id)
            for match in restored:
                store.keep(match)
            evening.save(self._home)
        for part, _ in dropped:
            (self._home / FOOTAGE_FOLDER / f"{part.match}.json").unlink(missing_ok=True)

    def forget(self, match_id: str) -> list[str]:
        """Forget all that was seen of a match that is being erased, and return the matches that must go with it.

        They are those kept for an undo, and with the last match its warm-ups.
        """
        evening, path = self.evening, observations_path(self._home, self.evening.id)
        parts = [part for part in evening.now.parts if part.match != match_id and self._store.has(part.match)]
        gone = [id for change in evening.changes for id in change.replaced if id != match_id]
        if all(part.is_warm_up and self._is_practice(part) for part in parts):
            for each in path, note_path(self._home, evening.id):
                each.unlink(missing_ok=True)
            for picture in self._home.glob(f"pictures/{evening.id}_*"):  # also those of changes that were undone
                picture.unlink()
            return [*gone, *(part.match for part in parts)]
        with drafting(path) as draft, closing(ObservationWriter(draft)) as writer, suppress(CrokicamError):
            for filmed in read_observations(path):  # as far as they can be read
                if any(part.holds(filmed.observation.before.time_s) for part in parts):
                    writer.add(filmed)
        evening.now, evening.changes = evening.now.model_copy(update={"parts": parts, "is_by_hand": True}), []
        evening.save(self._home)
        return gone

    def _replace(
        self,
        what: str,
        old_parts: Sequence[FilmedMatch],
        made: Sequence[tuple[FilmedMatch, Match]],
        rules: dict[str, Any] | None = None,
        is_by_hand: bool = True,
    ) -> None:
        evening, store, illustrator = self.evening, self._store, Illustrator(self._home, self.evening)
        olds = [(store.load(part.match), part.camera_version) for part in old_parts]
        parts, matches = [part for part in evening.now.parts if part not in old_parts], []
        for part, bare in (each for each in made if each[1].state.rounds):
            for start_s, end_s in part.spans:
                add_warnings(bare, evening.warnings, start_s, math.inf if end_s is None else end_s)
            match = illustrator.illustrated(bare)
            part.camera_version = match.state.version
            self._carry(olds, match, part)
            set_aside_if_warm_up(part, match)
            parts.append(part)
            matches.append(match)
        replaced = {old.state.id: old.state.version for old, _ in olds}
        evening.changes.append(Change(what=what, before=evening.now, replaced=replaced))
        parts.sort(key=lambda part: part.spans[0][0])
        suggestion = evening.now.suggestion
        evening.now = Arrangement(rules=rules or evening.now.rules, parts=parts, is_by_hand=is_by_hand)
        evening.now.suggestion = suggestion_for(self._home, evening, matches) if rules else suggestion
        with store.database.writing():
            for old, _ in olds:
                _strike_out(old)
            for match in matches:
                store.keep(match)
            evening.save(self._home)

    def _carry(self, olds: Sequence[tuple[Match, int]], match: Match, part: FilmedMatch) -> None:
        if lost := sum(carry(as_played(old), since, match, part.holds) for old, since in olds):
            match.add(events.Warn(kind="not_carried", message=NOT_CARRIED.format(lost)))

    def _refereed(self, part: FilmedMatch, rules: RulesGiven) -> tuple[FilmedMatch, Match]:
        match = Refereeing(self._game.referee, self._new_match(rules)).finish(self._observations([part]))
        if part.is_abandoned:
            match.add(events.EndMatch(reason="abandoned"))
        return part.model_copy(update={"match": match.state.id}), match

    def _found(self, rules: RulesGiven) -> list[tuple[FilmedMatch, Match]]:
        finder = Finder(self._game.referee, lambda _: self._new_match(rules), self.evening.footage.start_s)
        every = (each.observation for each in read_observations(observations_path(self._home, self.evening.id)))
        return [(part_of(stretch), stretch.match) for stretch in finder.all_in(every)]

    def _changes_pieces(self, part: FilmedMatch) -> bool:
        """Whether pieces of other colours come into use, which one referee could not give to the sides."""
        refereeing = Refereeing(self._game.referee, self._new_match(self.evening.now.rules))
        other_pieces = OtherPieces(self._game.referee)
        for observation in self._observations([part]):
            refereeing.see(observation)
            other_pieces.note(observation, refereeing.match.state, refereeing.referee.memory.palette)
            if other_pieces.since_s is not None:
                return True
        return False

    def _new_match(self, rules: RulesGiven) -> Match:
        return Match.start(self._game.match, rules, play_on=True)

    def _observations(self, parts: Sequence[FilmedMatch]) -> Iterator[Observation]:
        for filmed in read_observations(observations_path(self._home, self.evening.id)):
            if any(part.holds(filmed.observation.before.time_s) for part in parts):
                yield filmed.observation

    def _is_practice(self, part: FilmedMatch) -> bool:
        return self._store.load(part.match).state.can_bring_back


def _strike_out(match: Match) -> None:
    """Leave a match as practice with no play in it, which nothing lists, counts or brings back."""
    if match.state.can_bring_back:
        match.add(events.BringBack())
    for played in reversed(match.state.rounds):
        match.add(events.ReplayRound(round=played.id))
    match.add(events.Practice())


def _within(spans: Sequence[Span], from_s: float, until_s: float) -> list[Span]:
    cut = ((max(start_s, from_s), min(math.inf if end_s is None else end_s, until_s)) for start_s, end_s in spans)
    return [(start_s, end_s if end_s < math.inf else None) for start_s, end_s in cut if start_s < end_s]
