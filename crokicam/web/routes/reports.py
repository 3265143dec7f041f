"""Match reports, and a player's shots."""

from __future__ import annotations

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from crokicam.live.state import EitherPlayView
from crokicam.match.views import PlayView
from crokicam.stats.report import MatchReport, report_of, steps_of
from crokicam.stats.shot_rows import shots_csv
from crokicam.web.routes.bodies import MatchId
from crokicam.web.routes.players import PlayerId
from crokicam.web.site import NEEDS_VIEW, ThisSite

router = APIRouter(tags=["players"])


@router.get("/players/{player_id}/shots.csv", response_class=Response, dependencies=[NEEDS_VIEW])
def player_shots(site: ThisSite, player_id: PlayerId) -> StreamingResponse:
    """One row for each of their shots, in both games."""
    rows = site.statistics.shots(site.statistics.player(player_id), hiding=site.hidden_match())
    headers = {"content-disposition": 'attachment; filename="crokicam-shots.csv"'}
    return StreamingResponse(shots_csv(rows), headers=headers, media_type="text/csv")


@router.get("/matches/{match_id}/report")
def match_report(site: ThisSite, match_id: MatchId) -> MatchReport:
    return report_of(site.store.load(match_id).state)


@router.get("/matches/{match_id}/report/{round_id}", response_model=list[EitherPlayView])
def round_steps(site: ThisSite, match_id: MatchId, round_id: int) -> list[PlayView]:
    """The board after each shot of the round with this `id`, in the shape of the state's `play`."""
    return steps_of(site.store.load(match_id), round_id)
