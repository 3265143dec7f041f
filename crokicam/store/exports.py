"""A match as a file for other programs."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator

from crokicam.errors import CrokicamError
from crokicam.match import Match, MatchState

# name -> (file suffix, media type)
FORMATS = {
    "json": (".json", "application/json"),
    "csv": (".csv", "text/csv"),
    "cmn": (".cmn.json", "application/json"),
}
# A spreadsheet runs a cell that starts with one of these, full-width forms included.
_FORMULA_SIGNS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def export(match: Match, format: str) -> str:
    """Return the text of the file, to be saved as UTF-8."""
    with match.lock:
        state, records = match.state, match.records
    notations = state.game.notations
    if format == "csv":
        return "".join(csv_lines(_round_rows(state)))
    if format == "json":
        log = {"header": match.header.model_dump(mode="json"), "events": [record.as_json() for record in records]}
        data = state.as_json() | log
    elif format in notations:
        data = notations[format].write(state)
    else:
        choices = " or ".join(("json", "csv", *notations))
        raise CrokicamError("bad_format", f"A {state.game.name} match is exported as {choices}, not {format!r:.20}.")
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Yield the text of a CSV file that a spreadsheet shows as it is, and never runs. None is an empty cell."""
    yield "\ufeff"  # Excel needs the byte-order mark to read names as UTF-8
    for row in rows:
        cells = (f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_SIGNS) else cell for cell in row)
        csv.writer(line := io.StringIO()).writerow(cells)
        yield line.getvalue()


def _round_rows(state: MatchState) -> Iterator[list[object]]:
    """Yield the headings, and a row for each round."""
    tallies = [f"{name}_{side}" for name in state.play.tallies() for side in "ab"]
    yield ["match", "started", "board", "side_a", "side_b", "game", "round", "complete", *tallies, "counted"]
    match = state.id, state.started, state.board, *state.names
    for played in state.rounds:
        figures = [figure for tally in played.tallies().values() for figure in tally or ("", "")]
        complete, counted = ("yes" if fact else "no" for fact in (played.complete, played.counted))
        yield [*match, played.game, played.number, complete, *figures, counted]
