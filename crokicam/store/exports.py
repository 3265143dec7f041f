"""A match as a file for other programs."""

from __future__ import annotations

import csv
import io
import json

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
        return _csv(state)
    if format == "json":
        log = {"header": match.header.model_dump(mode="json"), "events": [record.as_json() for record in records]}
        data = state.as_json() | log
    elif format in notations:
        data = notations[format].write(state)
    else:
        choices = " or ".join(("json", "csv", *notations))
        raise CrokicamError("bad_format", f"A {state.game.name} match is exported as {choices}, not {format!r:.20}.")
    return json.dumps(data, ensure_ascii=False, indent=1) + "\n"


def _csv(state: MatchState) -> str:
    """Return CSV text with one row for each round."""
    text = io.StringIO()
    # Excel needs the byte-order mark to read names as UTF-8.
    text.write("\ufeff")
    table = csv.writer(text)
    tallies = [f"{name}_{side}" for name in state.play.tallies() for side in "ab"]
    table.writerow(["match", "started", "board", "side_a", "side_b", "game", "round", "complete", *tallies, "counted"])
    names = [as_text(name) for name in (state.board, state.name_of(0), state.name_of(1))]
    for played in state.rounds:
        figures = [figure for tally in played.tallies().values() for figure in tally or ("", "")]
        complete, counted = ("yes" if fact else "no" for fact in (played.complete, played.counted))
        table.writerow([state.id, state.started, *names, played.game, played.number, complete, *figures, counted])
    return text.getvalue()


def as_text(name: str) -> str:
    """Escape a cell so that a spreadsheet shows it as it is, and never runs it."""
    return f"'{name}" if name.startswith(_FORMULA_SIGNS) else name
