"""Tables of text, as spreadsheets save them and as they are pasted."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from crokicam.errors import CrokicamError

DELIMITERS = "\t;,|"
# Titles and notes above the headings take up no more rows than this.
HEADING_ROWS = 20


@dataclass(frozen=True)
class SheetRow:
    number: int  # as the spreadsheet shows it
    cells: tuple[str, ...]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def width(self) -> int:
        """The number of its last cell that holds anything."""
        return max((number for number, cell in enumerate(self.cells, 1) if cell), default=0)

    @cached_property
    def headings(self) -> list[str]:
        """Its cells in lower case, with only letters and digits left."""
        return [re.sub(r"'s\b|[\W_]", "", cell.casefold().replace("\u2019", "'")) for cell in self.cells]


def rows_of(text: str) -> list[SheetRow]:
    """Return the rows that hold anything, split by whichever delimiter splits the most of them."""

    def rows_split(delimiter: str) -> int:
        rows = _rows_in(text, delimiter, is_strict=False)
        # A spreadsheet ends most of its rows with empty cells, or none. One such row is a name with a mark at its end.
        with_any_cell = sum(len(row.cells) > 1 for row in rows)
        return with_any_cell if 2 * with_any_cell > len(rows) else sum(row.width > 1 for row in rows)

    delimiter = max(DELIMITERS, key=rows_split)
    return _rows_in(text, delimiter if rows_split(delimiter) else ",", is_strict=True)


def headed_rows(text: str, is_heading: Callable[[Sequence[str]], bool]) -> tuple[SheetRow, list[SheetRow]] | None:
    """Return the row of headings, and the rows under it."""
    rows = rows_of(text)
    for at, row in enumerate(rows[:HEADING_ROWS]):
        if is_heading(row.headings):
            return row, [below for below in rows[at + 1 :] if below.headings != row.headings]
    return None


def is_total(row: SheetRow) -> bool:
    """Whether it is a spreadsheet's row of sums."""
    first = next(filter(None, row.headings), "")
    return bool(re.fullmatch(r"((grand|sub)?totals?|sum)\d*", first))


def _rows_in(text: str, delimiter: str, is_strict: bool) -> list[SheetRow]:
    """Split a text into rows, less Excel's `sep=` line and comments. Only if `is_strict` must a quote be closed."""
    lines = (line.rstrip(" \r\n") + "\n" for line in io.StringIO(text, newline=None))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=is_strict)
    rows: list[SheetRow] = []
    try:
        for cells in reader:
            rows.append(SheetRow(len(rows) + 1, tuple(map(_plain, cells))))
    except csv.Error as error:
        message = f"Line {len(rows) + 1} cannot be read ({error}). Look for a stray quotation mark there."
        raise CrokicamError("bad_table", message) from None
    return [row for row in rows if any(row.cells) and not re.match(r"sep=.?$|# ", row.cells[0])]


def _plain(cell: str) -> str:
    visible = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", cell))
    spaced = "\n".join(" ".join(line.split()) for line in visible.strip().split("\n"))
    # Spreadsheets mark a cell as text with a leading apostrophe, or as ="text".
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", spaced)
