"""Tables of text, as spreadsheets save them and as they are pasted."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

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
    def headings(self) -> list[str]:
        """Its cells in lower case, with only letters and digits left."""
        return [re.sub(r"'s\b|[\W_]", "", cell.casefold().replace("\u2019", "'")) for cell in self.cells]


def rows_in(text: str, delimiter: str) -> list[SheetRow]:
    """The rows that hold anything, less Excel's `sep=` line and comments."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [SheetRow(number, tuple(map(_plain, cells))) for number, cells in enumerate(reader, 1)]
    except csv.Error as error:
        raise CrokicamError("bad_table", f"Line {reader.line_num} cannot be read as CSV: {error}.") from None
    return [row for row in rows if any(row.cells) and not re.match(r"sep=.?$|# ", row.cells[0])]


def headed_rows(text: str, is_heading: Callable[[Sequence[str]], bool]) -> tuple[SheetRow, list[SheetRow]] | None:
    """The row of headings and the rows under it, split by whichever delimiter gives such a row."""
    for delimiter in DELIMITERS:
        rows = rows_in(text, delimiter)
        for at, row in enumerate(rows[:HEADING_ROWS]):
            if is_heading(row.headings):
                return row, [below for below in rows[at + 1 :] if below.headings != row.headings]
    return None


def _plain(cell: str) -> str:
    visible = re.sub("[\u200b\u200e\u200f\u2060\ufeff]", "", unicodedata.normalize("NFC", cell))
    # Spreadsheets mark a cell as text with a leading apostrophe, or as ="text".
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", r"\1", " ".join(visible.split()))
