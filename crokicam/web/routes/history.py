"""Past matches."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Query, Response

from crokicam.store.exports import FORMATS, export
from crokicam.web.routes.answers import Jpeg, download
from crokicam.web.site import NEEDS_VIEW, ThisSite

router = APIRouter(prefix="/matches", tags=["past matches"])

SUMMARY = ("id", "game", "started", "board", "teams", "names", "status", "score", "games_won", "winner")
MatchId = Annotated[str, Path(max_length=100)]


@router.get("")
def recent_matches(
    site: ThisSite,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[dict[str, Any]]:
    """Summaries, newest first."""
    matches = (state.as_json() for state in site.store.recent(limit, offset))
    return [{key: match[key] for key in SUMMARY} for match in matches]


@router.get("/{match_id}")
def stored_match(site: ThisSite, match_id: MatchId) -> dict[str, Any]:
    """One match, in the shape of `crokicam matches show --json`."""
    return site.store.load(match_id).state.as_json()


@router.get("/{match_id}/export", response_class=Response)
def export_match(site: ThisSite, match_id: MatchId, format: Literal["json", "csv", "cmn"] = "json") -> Response:
    """A file to keep: JSON with every event, CSV, or Crokinole Match Notation."""
    match = site.store.load(match_id)
    suffix, media_type = FORMATS[format]
    return download(export(match, format), f"crokicam-{match.state.id[:8]}{suffix}", media_type)


@router.get("/{match_id}/rounds/{index}/picture.jpg", response_class=Jpeg, dependencies=[NEEDS_VIEW])
def round_picture(site: ThisSite, match_id: MatchId, index: Annotated[int, Path(ge=0)]) -> Jpeg:
    """A round's final position. The first round is 0."""
    return Jpeg(site.table.round_picture(site.store.load(match_id).state.id, index))
