"""Entrants' names, as they are typed, pasted or saved by a spreadsheet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from crokicam.errors import CrokicamError
from crokicam.hall.settings import ENTRANT_LIMIT
from crokicam.hall.spreadsheets import DELIMITERS, SheetRow, headed_rows, rows_in
from crokicam.match.names import name_key
from crokicam.match.values import NAME_LIMIT

_WHOLE_NAME = re.compile(r"(full|your)?names?[12]?|(player|entrant|partner|competitor)s?(names?)?[12]?(name)?")
_FIRST_NAME = re.compile(r"(first|given|fore)names?|first")
_LAST_NAME = re.compile(r"(last|family|sur)name|last")
_TEAM = re.compile(r"(team|pair)s?")
# A seed, a phone number or an e-mail address beside a name.
_NOT_A_NAME = re.compile(r"[\d\s.()+-]*|\S+@\S+")
_LIST_MARK = re.compile(r"^(\d+[.)]|[-*\u2022])\s+")
_BETWEEN_PARTNERS = re.compile(r"\s*[&/+]\s*|\s+and\s+")


def entrants_in(text: str, in_pairs: bool, taken: Iterable[str] = ()) -> list[tuple[str, ...]]:
    """Each entrant's players. No player may be named twice, or have a name that is `taken`."""
    line_of: dict[str, int | None] = dict.fromkeys(map(name_key, taken))
    entrants = []
    for line, cells in _lines(text.replace("\r\n", "\n").replace("\r", "\n"), in_pairs):
        players = _pair_in(cells, line) if in_pairs else (cells[0],)
        for player in players:
            if len(player) > NAME_LIMIT or re.search("[\0-\x1f\ud800-\udfff]", player):
                raise _refusal(f"Line {line} is not a name. A name is plain text of up to {NAME_LIMIT} letters.")
            if (key := name_key(player)) in line_of:
                where = f"on lines {line_of[key]} and {line}" if line_of[key] else "already entered"
                raise _refusal(f"{player} is {where}. If they are two people, add an initial to one.")
            line_of[key] = line
        entrants.append(players)
    if len(entrants) > ENTRANT_LIMIT:
        raise _refusal(f"An event takes up to {ENTRANT_LIMIT} entrants.")
    return entrants


def _lines(text: str, in_pairs: bool) -> Iterator[tuple[int, list[str]]]:
    """Each entrant's line number, and the names on that line."""
    if table := headed_rows(text, _names_a_column):
        heading, rows = table
        yield from ((row.number, names) for row in rows if (names := _under_headings(row, heading.headings)))
        return
    lines = [line for line in text.splitlines() if line.strip()]
    delimiter = next((each for each in DELIMITERS if 2 * sum(each in line for line in lines) >= len(lines)), ",")
    rows = rows_in(text, delimiter)
    for row in rows:
        cells = [_LIST_MARK.sub("", cell) for cell in row.cells if not _NOT_A_NAME.fullmatch(cell)]
        if len(rows) == 1 and len(cells) > 2:  # a whole list on one line
            yield from ((number, [cell]) for number, cell in enumerate(cells, 1))
        elif cells:
            yield row.number, cells if in_pairs else [(", " if delimiter == "," else " ").join(cells)]


def _names_a_column(headings: Sequence[str]) -> bool:
    """Players called "Player 1", "Player 2" and so on are not headings, unless they stand side by side."""
    named = [each for each in headings if any(kind.fullmatch(each) for kind in (_WHOLE_NAME, _FIRST_NAME, _TEAM))]
    return len(named) > 1 or any(not each[-1].isdigit() for each in named)


def _under_headings(row: SheetRow, headings: Sequence[str]) -> list[str]:
    def cells(kind: re.Pattern[str]) -> list[str]:
        return [row.cell(at) for at, heading in enumerate(headings) if kind.fullmatch(heading) and row.cell(at)]

    names = cells(_FIRST_NAME) + cells(_WHOLE_NAME)
    first_player = " ".join(names[:1] + cells(_LAST_NAME)[:1])
    return [first_player, *names[1:]] if first_player else cells(_TEAM)


def _pair_in(cells: Sequence[str], line: int) -> tuple[str, ...]:
    players = tuple(filter(None, _BETWEEN_PARTNERS.split(cells[0])))
    players = players if len(players) > 1 else tuple(cells)
    if len(players) != 2:
        raise _refusal(f"Line {line} needs two names for doubles, such as Ann & Bob.")
    return players


def _refusal(message: str) -> CrokicamError:
    return CrokicamError("bad_entrants", message)
