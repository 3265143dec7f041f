"""Score cards, read from a CSV file with a row for each game."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.games import GAMES, game_named
from crokicam.games.hall import HallGame
from crokicam.hall.ranking import is_bye_a_win
from crokicam.hall.settings import CHANGING_PARTNERS, KNOCKOUT
from crokicam.hall.spreadsheets import SheetRow, headed_rows, is_total
from crokicam.match.names import name_key
from crokicam.text import read_text
from rules.standings import Card, Side

# Over 50,000 games.
FILE_LIMIT_BYTES = 2 << 20
COLUMNS = ("player", "opponent", "points", "opponent_points", "twenties", "opponent_twenties")
NEEDED_COLUMNS = COLUMNS[:4]
EVENT_COLUMNS = ("shoot_out_winner", "sat_out", "rules")  # the last of a hall's own export
BETWEEN_NAMES = "; "
# As a spreadsheet may format it: 6, 06, 6.0 or 6,00.
_WHOLE_NUMBER = re.compile(r"\+?(\d{1,3})(?:[.,]0*)?")


@dataclass
class Pool:
    stage: str = ""  # these two are of a hall's own export
    name: str = ""
    names: list[str] = field(default_factory=list)  # an entrant is a place in this list
    cards: list[Card] = field(default_factory=list)
    byes: Counter[int] = field(default_factory=Counter)
    _places: dict[str, int] = field(default_factory=dict)

    def entrant(self, name: str) -> int:
        place = self._places.setdefault(name_key(name), len(self.names))
        if place == len(self.names):
            self.names.append(name)
        return place


@dataclass(frozen=True)
class CardsFile:
    game: str
    pools: list[Pool]  # a knockout has no table, so is left out
    has_tally: bool


def read_cards(path: Path, game: str, rounds: int = 4, meetings: int = 1) -> CardsFile:
    """Refuse an impossible game, or one between two who have met `meetings` times already.

    A hall's own export says which game it is of, and its draws may have rematches.
    """
    text = read_text(path, FILE_LIMIT_BYTES, "file of score cards")
    try:
        table = headed_rows(text, _has_needed_columns)
    except CrokicamError as error:
        raise CrokicamError("bad_cards", f"{path}: {error}") from None
    if table is None:
        raise CrokicamError("bad_cards", f"{path}: It needs a row of headings: {', '.join(COLUMNS)}.")
    heading, rows = table
    row = heading
    try:
        columns = _columns_of(heading)
        is_export = {"stage", "pool", "forfeit"} <= columns.keys()
        rules = rows[0].cell(columns.get("rules")) if is_export and rows else ""
        game, _, preset = (rules or f"{game} casual").partition(" ")
        hall_game = game_named(game).hall
        reader = _ExportReader(hall_game, preset) if is_export else _PaperReader(hall_game, rounds, meetings)
        for row in rows:
            if any(row.cells[len(heading.cells) :]):
                raise ValueError("It has more cells than there are headings. Put quotes round a name with a comma.")
            cells = defaultdict(str, {name: " ".join(row.cell(at).split()) for name, at in columns.items()})
            if cells["opponent"] or (cells["player"] and not is_total(row)):
                reader.add(cells, row.number)
    except ValueError as fault:
        raise CrokicamError("bad_cards", f"{path}, row {row.number}: {fault}") from None
    pools = [pool for pool in reader.pools.values() if pool.cards]
    if not pools:
        raise CrokicamError("bad_cards", f"{path}: There are no games of a pool under its headings.")
    return CardsFile(game, pools, "twenties" in columns and bool(hall_game.tally_label))


def _column_names(headings: Sequence[str]) -> list[str | None]:
    known = {name.replace("_", ""): name for name in (*COLUMNS, "stage", "pool", "forfeit", *EVENT_COLUMNS)}
    for label in filter(None, (game_named(game).hall.tally_label.lower() for game in GAMES)):
        known |= {label: "twenties", f"opponent{label}": "opponent_twenties"}
    return [known.get(re.sub("^opponents", "opponent", heading)) for heading in headings]


def _has_needed_columns(headings: Sequence[str]) -> bool:
    return set(NEEDED_COLUMNS) <= set(_column_names(headings))


def _columns_of(heading: SheetRow) -> dict[str, int]:
    names = _column_names(heading.headings)
    if repeated := next((name for name in COLUMNS if names.count(name) > 1), None):
        raise ValueError(f"Two columns are headed {repeated}.")
    if ("twenties" in names) != ("opponent_twenties" in names):
        raise ValueError("It needs both twenties and opponent_twenties, or neither.")
    return {name: column for column, name in enumerate(names) if name}


class _PaperReader:
    """Reads one pool's cards, as somebody has typed them in."""

    def __init__(self, game: HallGame, rounds: int, meetings: int) -> None:
        self._pool = Pool()
        self.pools = {("", ""): self._pool}
        self._game, self._rules, self._meetings = game, game.paper_rules(rounds), meetings
        self._rows_of: dict[frozenset[Side], list[int]] = defaultdict(list)

    def add(self, cells: Mapping[str, str], row_number: int) -> None:
        if (card := _card(self._pool, cells, is_in_pairs=False)) is None:
            return
        if fault := self._game.card_fault(self._rules, card.points, card.tally):
            raise ValueError(fault)
        earlier = self._rows_of[frozenset(card.sides)]
        if len(earlier) == self._meetings:
            raise ValueError(
                f"{cells['player']} and {cells['opponent']} have already met, in row {earlier[-1]}. "
                f"Remove one of the rows, or give --meetings {self._meetings + 1} if they do play again."
            )
        earlier.append(row_number)
        self._pool.cards.append(card)


class _ExportReader:
    """Reads a hall's `games.csv`, and credits forfeits and byes as the hall does."""

    def __init__(self, game: HallGame, preset: str) -> None:
        self.pools: dict[tuple[str, str], Pool] = {}
        self._game = game
        # The file does not say how long its games were.
        self._possible_rules = [game.rules(preset, each, size, False) for each in game.lengths for size in (2, 4)]

    def add(self, cells: Mapping[str, str], _: int) -> None:
        stage = cells["stage"]
        key = stage, cells["pool"]
        if stage == KNOCKOUT:
            return
        pool, do_partners_change = self.pools.setdefault(key, Pool(*key)), stage.startswith(CHANGING_PARTNERS)
        byes = tuple(map(pool.entrant, filter(None, cells["sat_out"].split(BETWEEN_NAMES))))
        if is_bye_a_win(self._game, byes, do_partners_change):
            pool.cards.append(Card((byes, ()), (self._game.forfeit_points(self._possible_rules[0]), 0)))
        else:
            pool.byes.update(byes)
        card = _card(pool, cells, do_partners_change)
        if card is None or (cells["forfeit"] and not any(card.points)):
            return
        faults = (self._game.card_fault(rules, card.points, card.tally, True) for rules in self._possible_rules)
        if not cells["forfeit"] and all(faults):
            tally = f" with those {self._game.tally_label}" if self._game.tally_label else ""
            raise ValueError(f"No game can end {card.points[0]}-{card.points[1]}{tally}.")
        pool.cards.append(card)


def _card(pool: Pool, cells: Mapping[str, str], is_in_pairs: bool) -> Card | None:
    """Return a row's card, or None if the game is on the schedule and has not been played."""
    if nameless := next((column for column in COLUMNS[:2] if not cells[column]), None):
        raise ValueError(f"The {nameless} has no name.")
    names = (cells[column].split(" & ") if is_in_pairs else [cells[column]] for column in COLUMNS[:2])
    first, second = (tuple(map(pool.entrant, side)) for side in names)
    if set(first) & set(second):
        raise ValueError(f"{cells['player']} is on both sides.")
    if not any(cells[column] for column in COLUMNS[2:]):
        return None
    points = _number(cells, "points"), _number(cells, "opponent_points")
    tally = _number(cells, "twenties", blank=0), _number(cells, "opponent_twenties", blank=0)
    return Card((first, second), points, tally)


def _number(cells: Mapping[str, str], column: str, blank: int | None = None) -> int:
    text = cells.get(column, "")
    if text in ("", "-") and blank is not None:
        return blank
    if not (number := _WHOLE_NUMBER.fullmatch(text)):
        raise ValueError(f"{column} must be a whole number from 0 to 999, not {text!r:.30}.")
    return int(number[1])
