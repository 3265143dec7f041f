"""The coach's review of a match, its word on a player, and practising a position. Every figure is simulated."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Query, Response

from crokicam.coach.coaching import InPlay
from crokicam.coach.views import CoachedMatch, CoachedPlayer
from crokicam.games import DEFAULT_GAME
from crokicam.live.state import ServerState
from crokicam.match.state import Status
from crokicam.web.routes.bodies import Body, MatchId
from crokicam.web.routes.players import PlayerId
from crokicam.web.site import Site, ThisSite

router = APIRouter(tags=["coach"])


class Switch(Body):
    during_play: bool


@router.get("/matches/{match_id}/coach")
def coached_match(site: ThisSite, match_id: MatchId) -> CoachedMatch:
    """Asking starts the analysis, which takes some seconds."""
    return site.coaching.of_match(match_id, _in_play(site))


@router.put("/matches/{match_id}/coach")
def switch_coach(site: ThisSite, match_id: MatchId, body: Switch) -> CoachedMatch:
    """Let the coach review the match in play. The next match starts without it."""
    site.coaching.switch(match_id, body.during_play, _in_play(site))
    return coached_match(site, match_id)


@router.post("/matches/{match_id}/coach/{shot}/practice", response_model=ServerState)
def practise_position(site: ThisSite, match_id: MatchId, shot: int) -> Response:
    """Start a drill of the best shot in the position that this shot was played from."""
    site.table.drills.start(site.coaching.drill_for(match_id, shot, _in_play(site)), None)
    return site.state()


@router.get("/players/{player_id}/coach")
def coached_player(
    site: ThisSite, player_id: PlayerId, game: Annotated[str, Query(max_length=100)] = DEFAULT_GAME
) -> CoachedPlayer:
    """The kind of shot that has cost them most in their latest matches."""
    return site.coaching.of_player(site.statistics.player(player_id).name, game, _in_play(site))


def _in_play(site: Site) -> InPlay | None:
    state = site.table.snapshot.state
    return InPlay(state.match.id, state.settings.hide_table) if state.match.status == Status.PLAYING else None
