"""Putting a match, its clips and the code that shows them into one page."""

from __future__ import annotations

import html
import json
from functools import cache
from itertools import islice
from pathlib import Path
from string import Template
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.match import Match
from crokicam.stats.report import report_of, steps_of
from crokicam.web.routes.pages import STATIC
from crokicam.web.sharing.best_clips import best_clips
from crokicam.web.sharing.bundling import modules_from, styles_of

# Every mail service and messenger takes a file of under 10 MB.
LIMIT_BYTES = 9_900_000
MOST_CLIPS = 4
ENTRY = "js/shared/main.js"
# The console's modules ask the API. Here they are answered from the page.
STAND_INS = {"js/api.js": "js/shared/answers.js"}
STYLES = (
    *(f"css/{name}.css" for name in ("base", "scoreboard", "console", "controls", "play", "screens", "players")),
    *("css/report.css", "css/shared.css", "vendor/uplot.css"),
)
LICENCES = ("vendor/preact-LICENSE.txt", "vendor/htm-LICENSE.txt", "vendor/uplot-LICENSE.txt", "fonts/OFL.txt")


def page_of(home: Path, match: Match) -> bytes:
    """Return the page. To stay under the limit it gives up clips, and then the shots' trails."""
    with match.lock:
        state = match.state
        answers = _answers(match)
    title = " v ".join(state.names)
    score = "–".join(map(str, state.final_score))  # noqa: RUF001

    def page() -> bytes:
        texts = {"title": html.escape(title), "score": score, "answers": _in_script(answers)}
        return Template((STATIC / "shared.html").read_text("utf-8")).substitute(_code(), **texts).encode()

    if len(page()) > LIMIT_BYTES:
        for played in state.rounds:
            answers[f"/report/{played.id}"] = [step | {"trails": []} for step in answers[f"/report/{played.id}"]]
    if (room := LIMIT_BYTES - len(page())) < 0:
        raise CrokicamError("too_large", "This match is too long for a page of 10 MB. Export it as JSON or CSV.")
    for clip in islice(best_clips(home, state), MOST_CLIPS):
        if (size := len(_in_script(clip.model_dump())) + 1) <= room:
            answers["/clips"].append(clip.model_dump())
            room -= size
    return page()


def _answers(match: Match) -> dict[str, Any]:
    """Return what the page shows, by the path that it asks for."""
    state = match.state
    # Warnings name files and cameras, and undo describes what was taken back. Neither is for a friend.
    private = {"undo": None, "redo": None}
    steps = {
        f"/report/{played.id}": [step.model_dump(mode="json") | private for step in steps_of(match, played.id)]
        for played in state.rounds
    }
    return steps | {
        "/match": state.match_view().model_dump(mode="json") | {"warnings": []},
        "/report": report_of(state).model_dump(mode="json"),
        "/clips": [],
    }


@cache
def _code() -> dict[str, str]:
    return {
        "styles": styles_of(STYLES),
        "import_map": _in_script({"imports": modules_from(ENTRY, STAND_INS)}),
        "entry": ENTRY,
        "licences": html.escape("\n\n".join((STATIC / name).read_text("utf-8") for name in LICENCES)),
    }


def _in_script(data: object) -> str:
    """Return JSON in ASCII, escaped so that no text in it can end its script element."""
    return json.dumps(data, separators=(",", ":")).replace("<", r"\u003c")
