"""Checks entrants' names, and previews those in a list."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.hall.name_lists import NameList, read_list
from crokicam.hall.settings import ENTRANT_LIMIT
from crokicam.hall.spreadsheets import HEADING_ROWS
from crokicam.match.names import name_key
from crokicam.match.values import NAME_LIMIT
from crokicam.match.views import View

Names = tuple[str, ...]  # one entrant's players


class ListLine(View):
    number: int
    cells: tuple[str, ...]


class ListPreview(View):
    lines: tuple[ListLine, ...] = Field(description="The first of the list, by column.")
    columns: tuple[int, ...] = Field(description="That the names are taken from, counted from 1.")
    first_line: int
    entrants: tuple[Names, ...] = Field(description="As those columns give them.")
    doubt: str | None = Field(description="Why the columns and the first line must be confirmed.")
    fault: str | None = Field(description="Why these entrants cannot be entered.")


def entrants_in(text: str, in_pairs: bool, columns: Sequence[int] = (), first_line: int | None = None) -> list[Names]:
    """Return each entrant's players, or refuse with what to choose from if the list is not plain."""
    found = read_list(text, in_pairs, columns, first_line)
    if found.doubt:
        shown = range(1, found.width + 1)
        choices = "; ".join(f"{at} ({', '.join(cell[:30] for cell in found.samples(at))})" for at in shown)
        advice = "Put one entrant on each line, or choose the `first_line` and the `columns` from"
        raise CrokicamError("unclear_names", f"{found.doubt} {advice}: {choices}.")
    return _checked(found, in_pairs)


def preview(text: str, in_pairs: bool, columns: Sequence[int] = (), first_line: int | None = None) -> ListPreview:
    found, fault = read_list(text, in_pairs, columns, first_line), None
    try:
        _checked(found, in_pairs)
    except CrokicamError as error:
        fault = error.message
    width = found.width
    lines = (ListLine(number=row.number, cells=tuple(map(row.cell, range(width)))) for row in found.rows[:HEADING_ROWS])
    return ListPreview(
        lines=tuple(lines),
        columns=found.choice.columns,
        first_line=found.choice.first_line,
        entrants=tuple(players for _, players in found.lines(in_pairs)[:ENTRANT_LIMIT]),
        doubt=found.doubt,
        fault=fault,
    )


def check_field(entrants: Sequence[Names], in_pairs: bool, taken: Iterable[str] = ()) -> None:
    """Refuse an entrant of the wrong size, and a player who is named twice or whose name is `taken`."""
    _check_lines(list(enumerate(entrants, 1)), in_pairs, taken)


def _checked(found: NameList, in_pairs: bool) -> list[Names]:
    if missing := [column for column in found.choice.columns if found.rows and column > found.width]:
        raise _refusal(f"There is no column {missing[0]}. The list has {found.width}.")
    lines = found.lines(in_pairs)
    _check_lines(lines, in_pairs, ())
    return [players for _, players in lines]


def _check_lines(lines: Sequence[tuple[int, Names]], in_pairs: bool, taken: Iterable[str]) -> None:
    if len(lines) > ENTRANT_LIMIT:
        raise _refusal(f"An event takes up to {ENTRANT_LIMIT} entrants.")
    line_of: dict[str, int | None] = dict.fromkeys(map(name_key, taken))
    for line, players in lines:
        if len(players) != 1 + in_pairs:
            wanted = "two names for doubles, such as Ann & Bob" if in_pairs else "one name"
            raise _refusal(f"Line {line} needs {wanted}.")
        for player in players:
            if "\n" in player:
                raise _refusal(f"The name on line {line} runs on to the next line. Look for a stray quotation mark.")
            if not 0 < len(player.strip()) <= NAME_LIMIT or re.search("[\0-\x1f\ud800-\udfff]", player):
                raise _refusal(f"Line {line} is not a name. A name is plain text of up to {NAME_LIMIT} letters.")
            if (key := name_key(player)) in line_of:
                where = f"on lines {line_of[key]} and {line}" if line_of[key] else "already entered"
                raise _refusal(f"{player} is {where}. If they are two people, add an initial to one.")
            line_of[key] = line


def _refusal(message: str) -> CrokicamError:
    return CrokicamError("bad_entrants", message)
