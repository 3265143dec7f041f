"""A pool's score cards, read from a CSV file with a row for each game."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.hall.spreadsheets import SheetRow, headed_rows
from crokicam.match.names import name_key
from crokicam.text import read_text
from rules.series import Pair
from rules.standings import Card

# Over 50,000 games.
FILE_LIMIT_BYTES = 2 << 20
COLUMNS = ("player", "opponent", "points", "opponent_points", "twenties", "opponent_twenties")
NEEDED_COLUMNS = COLUMNS[:4]
# As a spreadsheet may format it: 6, 06, 6.0 or 6,00.
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,3})(?:[.,]0*)?")


@dataclass(frozen=True)
class Pool:
    names: list[str]  # an entrant is a place in this list
    cards: list[Card]
    has_twenties: bool


def read_pool(path: Path, card_fault: Callable[[Pair, Pair], str | None], meetings: int = 1) -> Pool:
    """Refuses a game that `card_fault` objects to, or one between two who have met `meetings` times already."""
    table = headed_rows(read_text(path, FILE_LIMIT_BYTES, "file of score cards"), _has_needed_columns)
    if table is None:
        raise CrokicamError("bad_cards", f"{path}: It needs a row of headings: {', '.join(COLUMNS)}.")
    heading, rows = table
    reader = _CardReader(card_fault, meetings)
    row = heading
    try:
        columns = _columns_of(heading)
        for row in rows:
            if any(row.cells[len(heading.cells) :]):
                raise ValueError("It has more cells than there are headings. Put quotes round a name with a comma.")
            reader.add({name: row.cell(column) for name, column in columns.items()}, row.number)
    except ValueError as fault:
        raise CrokicamError("bad_cards", f"{path}, row {row.number}: {fault}") from None
    if not reader.cards:
        raise CrokicamError("bad_cards", f"{path}: There are no games under its headings.")
    return Pool(reader.names, reader.cards, "twenties" in columns)


def _column_names(headings: Sequence[str]) -> list[str | None]:
    known = {name.replace("_", ""): name for name in COLUMNS}
    return [known.get(re.sub("^opponents", "opponent", heading).replace("20s", "twenties")) for heading in headings]


def _has_needed_columns(headings: Sequence[str]) -> bool:
    return set(NEEDED_COLUMNS) <= set(_column_names(headings))


def _columns_of(heading: SheetRow) -> dict[str, int]:
    names = _column_names(heading.headings)
    if repeated := next((name for name in COLUMNS if names.count(name) > 1), None):
        raise ValueError(f"Two columns are headed {repeated}.")
    if ("twenties" in names) != ("opponent_twenties" in names):
        raise ValueError("It needs both twenties and opponent_twenties, or neither.")
    return {name: column for column, name in enumerate(names) if name}


class _CardReader:
    def __init__(self, card_fault: Callable[[Pair, Pair], str | None], meetings: int) -> None:
        self.names: list[str] = []
        self.cards: list[Card] = []
        self._card_fault = card_fault
        self._meetings = meetings
        self._entrants: dict[str, int] = {}
        self._rows_of: dict[frozenset[int], list[int]] = defaultdict(list)

    def add(self, cells: dict[str, str], row_number: int) -> None:
        if not cells["opponent"] and cells["player"].casefold().strip(":") in ("", "total", "totals", "sum"):
            return
        player, opponent = (self._entrant(cells, column) for column in ("player", "opponent"))
        if player == opponent:
            raise ValueError(f"{cells['player']} is on both sides.")
        if not any(cells.get(column) for column in COLUMNS[2:]):
            return  # on the schedule, and not yet played
        points = _number(cells, "points"), _number(cells, "opponent_points")
        twenties = _number(cells, "twenties", blank=0), _number(cells, "opponent_twenties", blank=0)
        if fault := self._card_fault(points, twenties):
            raise ValueError(fault)
        earlier = self._rows_of[frozenset((player, opponent))]
        if len(earlier) == self._meetings:
            raise ValueError(
                f"{cells['player']} and {cells['opponent']} have already met, in row {earlier[-1]}. "
                f"Remove one of the rows, or give --meetings {self._meetings + 1} if they do play again."
            )
        earlier.append(row_number)
        self.cards.append(Card(((player,), (opponent,)), points, twenties))

    def _entrant(self, cells: dict[str, str], column: str) -> int:
        if not (name := cells[column]):
            raise ValueError(f"The {column} has no name.")
        entrant = self._entrants.setdefault(name_key(name), len(self.names))
        if entrant == len(self.names):
            self.names.append(name)
        return entrant


def _number(cells: dict[str, str], column: str, blank: int | None = None) -> int:
    text = cells.get(column, "")
    if text in ("", "-") and blank is not None:
        return blank
    if not (number := _WHOLE_NUMBER.fullmatch(text)):
        raise ValueError(f"{column} must be a whole number from 0 to 999, not {text!r:.30}.")
    return int(number[1])
