"""Reads a list of names as it is typed, pasted or saved by a spreadsheet. What is not plain is asked, never guessed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from crokicam.errors import CrokicamError
from crokicam.hall.spreadsheets import HEADING_ROWS, SheetRow, is_total, rows_of
from crokicam.match.values import NAME_LIMIT

Kind = Literal["whole", "first", "last", "team", "unknown name"]

_PERSON = "player|entrant|partner|competitor|participant|member|attendee"
# Whose name a column holds, as in "Player 2's first name" or "What is your name?".
_WHOSE = re.compile(rf"whatis|what(?=your)|your|({_PERSON})(s(?!urname))?|\d")
_KINDS: dict[Kind, re.Pattern[str]] = {
    "whole": re.compile(r"(full|firstandlast)?names?|"),
    "first": re.compile(r"(first|given|fore|christian)names?|first"),
    "last": re.compile(r"(last|family|sur)names?|last"),
    "team": re.compile(r"(team|pair)s?(names?)?"),
    "unknown name": re.compile(r"(?!club|user|nick|middle|file|event).*(name|naam|namn|navn|nom|cognome)"),
}
# A seed, a date, a phone number or an e-mail address beside a name.
_NOT_A_NAME = re.compile(r"[\W\d_]*|.*\d[\s/.:-]?\d[\s/.:-]?\d\d.*|\S+@\S+\.\w+")
_LIST_MARK = re.compile(r"^(\d+[.)]|[-*\u2022])\s+")
_BETWEEN_PARTNERS = re.compile(r"\s*[&/+]\s*|\s+and\s+")
_ENDS_A_TITLE = re.compile(r"(?i)\b(open|night|league|club|cup|list|tournament|championship|singles|doubles)$")
SAMPLES = 3
LINE_LIMIT, COLUMN_LIMIT = 1000, 99


@dataclass(frozen=True)
class NameColumns:
    """Where the names are. Columns count from 1, and a name's parts are joined in the order given."""

    columns: tuple[int, ...]
    first_line: int


@dataclass(frozen=True)
class NameList:
    rows: Sequence[SheetRow]
    choice: NameColumns  # as it was asked for, or else the likeliest
    doubt: str | None = None  # why the organiser must choose

    @property
    def width(self) -> int:
        return max((row.width for row in self.rows), default=0)

    def lines(self, in_pairs: bool) -> list[tuple[int, tuple[str, ...]]]:
        """Return each entrant's line number and players."""
        named = ((row.number, self._players(row, in_pairs)) for row in self.body)
        return [(number, players) for number, players in named if players]

    @property
    def body(self) -> list[SheetRow]:
        """The rows from the first line on, less totals and any repeat of the headings."""
        above = [row.headings for row in self.rows if row.number < self.choice.first_line][-1:]
        rows = (row for row in self.rows if row.number >= self.choice.first_line)
        return [row for row in rows if row.headings not in above and not is_total(row)]

    def samples(self, column: int) -> list[str]:
        return [cell for row in self.rows if (cell := row.cell(column - 1))][:SAMPLES]

    def _players(self, row: SheetRow, in_pairs: bool) -> tuple[str, ...]:
        cells = [_LIST_MARK.sub("", row.cell(column - 1)) for column in self.choice.columns]
        half = len(cells) // 2
        parts = (cells[:half], cells[half:]) if in_pairs and len(cells) % 2 == 0 else (cells,)
        names = [" ".join(filter(None, own)) for own in parts if any(own)]
        return partners_in(names[0]) if in_pairs and len(names) == 1 else tuple(names)


def partners_in(text: str) -> tuple[str, ...]:
    """Split "Ann & Bob"."""
    return tuple(filter(None, _BETWEEN_PARTNERS.split(text)))


def read_list(text: str, in_pairs: bool, columns: Sequence[int] = (), first_line: int | None = None) -> NameList:
    """Find the names in a text. The columns and the first line are worked out, unless they are given."""
    rows = rows_of(text)
    if len(rows) == 1 and not columns and rows[0].width > 2 and all(map(_may_be_name, filter(None, rows[0].cells))):
        rows = [SheetRow(number, (cell,)) for number, cell in enumerate(rows[0].cells, 1) if cell]  # all on one line
    if len(rows) > LINE_LIMIT or any(row.width > COLUMN_LIMIT for row in rows):
        raise CrokicamError("too_large", f"A list of names has up to {LINE_LIMIT} lines and {COLUMN_LIMIT} columns.")
    found = _under_headings(rows, in_pairs) or _without_headings(rows)
    if not columns and first_line is None:
        return replace(found, doubt=found.doubt or _odd_line(found))
    chosen = NameColumns(tuple(columns) or found.choice.columns, first_line or found.choice.first_line)
    if found.width > 1 and not columns:
        return replace(found, choice=chosen)
    if first_line is None and (unsure := _unsure_start(rows, chosen)):
        return NameList(rows, chosen, unsure)
    return NameList(rows, chosen)


def _kind_of(heading: str) -> Kind | None:
    if not any(map(str.isalpha, heading)):
        return None
    rest = _WHOSE.sub("", heading)
    return next((kind for kind, pattern in _KINDS.items() if pattern.fullmatch(rest)), None)


def _is_heading(row: SheetRow) -> bool:
    """Whether a row holds headings. "Player 1" alone in a row is a name, and beside "Player 2" a heading."""
    named = [each for each in row.headings if _kind_of(each) not in (None, "unknown name")]
    return len(named) > 1 or any(not each[-1].isdigit() for each in named)


def _may_be_name(cell: str) -> bool:
    return not _NOT_A_NAME.fullmatch(cell[: NAME_LIMIT + 1]) or cell.startswith("=")


def _under_headings(rows: Sequence[SheetRow], in_pairs: bool) -> NameList | None:
    at = next((at for at, row in enumerate(rows[:HEADING_ROWS]) if _is_heading(row)), None)
    if at is None:
        return None
    heading = rows[at]
    columns, is_plain = _named_columns(heading, in_pairs)
    found = NameList(rows, NameColumns(columns, heading.number + 1))
    # A title has fewer cells than the headings. Anything else above them may be an entrant.
    above = rows[_has_title(rows) : at]
    if any(sum(map(bool, row.cells)) >= sum(map(bool, heading.cells)) for row in above):
        return replace(found, choice=NameColumns(columns, rows[0].number), doubt=_heading_doubt(heading))
    if not is_plain:
        return replace(found, doubt="The headings do not say plainly which columns hold the names.")
    if wider := next((row for row in found.body if row.width > len(heading.cells)), None):
        return replace(found, doubt=f"Line {wider.number} has more cells than there are headings.")
    return found


def _named_columns(heading: SheetRow, in_pairs: bool) -> tuple[tuple[int, ...], bool]:
    """Return the columns that the headings name, in the order to join them, and whether that is beyond doubt."""
    # The first player's columns come before their partner's, wherever they stand.
    owners = {at: ("partner" in text, re.findall(r"\d", text)) for at, text in enumerate(heading.headings, 1)}
    kinds = {at: _kind_of(heading.headings[at - 1]) for at in sorted(owners, key=owners.__getitem__)}
    whole, first, last, team, unknown = ([at for at, each in kinds.items() if each == kind] for kind in _KINDS)
    # Beside one part of a name, "Name" is the other part.
    given, family = first or (whole if last else []), last or (whole if first else [])
    if given and len(given) == len(family):
        columns = [column for parts in zip(given, family, strict=True) for column in parts]
        return tuple(columns), len(given) == 1 + in_pairs and not unknown
    columns = [at for at in kinds if at in whole + first + last] or team
    is_whole = not last and (not first or len(columns) == sum(map(bool, heading.cells)))
    return tuple(columns), is_whole and not unknown and len(columns) <= 1 + in_pairs


def _without_headings(rows: Sequence[SheetRow]) -> NameList:
    width = max((row.width for row in rows), default=1)
    counts = {at + 1: sum(_may_be_name(row.cell(at)) for row in rows) for at in range(width)}
    columns = [column for column, count in counts.items() if count]
    likeliest = next((column for column in columns if 2 * counts[column] > len(rows)), columns[0] if columns else 1)
    found = NameList(rows, NameColumns((likeliest,), rows[0].number if rows else 1))
    if len(columns) > 1:
        return replace(found, doubt="There is more than one column, and no heading that says which holds the names.")
    if _has_title(rows):
        doubt = f"Line {rows[0].number}, {rows[0].cells[0]!r:.40}, may be a title."
        return NameList(rows, NameColumns((likeliest,), rows[1].number), doubt)
    return found


def _has_title(rows: Sequence[SheetRow]) -> bool:
    """Whether the first line stands apart, and ends as a title does: in a word for an event, or alone in lower case."""
    if len(rows) < 2 or rows[1].number == rows[0].number + 1:
        return False
    first, *others = (" ".join(row.cells).split()[-1] for row in rows)
    return bool(_ENDS_A_TITLE.search(first)) or (first.islower() and not any(map(str.islower, others)))


def _unsure_start(rows: Sequence[SheetRow], choice: NameColumns) -> str | None:
    """Say why the first row of the chosen columns may not be an entrant."""
    found = NameList(rows, choice)
    has_no_heading = found.width > 1 and choice.first_line <= rows[0].number
    return _odd_line(found) or (f"Line {rows[0].number} may be headings." if has_no_heading else None)


def _odd_line(found: NameList) -> str | None:
    """Describe the first line that would be taken for a name, or passed over, and perhaps should not be."""
    for row in found.body:
        cells = [cell for column in found.choice.columns if (cell := row.cell(column - 1))]
        if not cells and any(not cell.isdigit() for cell in row.cells if cell):
            return f"Line {row.number} has nothing in the column of names."
        if _is_heading(SheetRow(row.number, tuple(cells))):
            return _heading_doubt(row)
        if odd := next((cell for cell in cells if not _may_be_name(cell) or cell[-1] in ":?"), None):
            return f"Line {row.number}, {odd!r:.40}, does not look like a name."
    return None


def _heading_doubt(row: SheetRow) -> str:
    return f"Line {row.number}, {', '.join(filter(None, row.cells))!r:.40}, looks like a heading, but is in mid-list."
