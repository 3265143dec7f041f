"""Drills for one player. The drill in play is the state's `practice`."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from crokicam.drills.views import Bests
from crokicam.live.state import ServerState
from crokicam.match.names import is_player_name
from crokicam.match.values import Name
from crokicam.practice.bests import DRILLS, bests_in, drill_named
from crokicam.store.practice import NOBODY, PracticeStore
from crokicam.web.routes.bodies import Body
from crokicam.web.site import ThisSite

router = APIRouter(prefix="/practice", tags=["practice"])


class NewDrill(Body):
    drill: Name
    player: Name = Field("", description="A name. Sets with none share one list of bests.")


class ScoreBody(Body):
    score: int = Field(description="1 or 0, or the pieces pocketed.")


@router.get("")
def drills(site: ThisSite, player: Annotated[str, Query(max_length=100, description="A name.")] = "") -> list[Bests]:
    """Every drill, with the player's bests in it."""
    ids = site.store.players.load().named(player).ids if is_player_name(player) else [NOBODY]
    results = PracticeStore(site.table.home).sets_of(ids)
    return [bests_in(drill, results) for drill in DRILLS.values()]


@router.post("", response_model=ServerState)
def start_drill(site: ThisSite, body: NewDrill) -> Response:
    """The camera counts the drill, and not the match, until it is stopped or a new match starts."""
    drill = drill_named(body.drill)
    site.table.drills.start(drill, site.statistics.add(body.player) if is_player_name(body.player) else None)
    return site.state()


@router.delete("", response_model=ServerState)
def stop_drill(site: ThisSite) -> Response:
    site.table.drills.stop()
    return site.state()


@router.post("/shots", response_model=ServerState)
def add_shot(site: ThisSite, body: ScoreBody) -> Response:
    """A shot that the camera did not see."""
    with site.table.drills.editing() as practice:
        practice.add_by_hand(body.score)
    return site.state()


@router.patch("/shots/{shot}", response_model=ServerState)
def correct_shot(site: ThisSite, shot: int, body: ScoreBody) -> Response:
    with site.table.drills.editing() as practice:
        practice.correct(shot, body.score)
    return site.state()


@router.delete("/shots/{shot}", response_model=ServerState)
def remove_shot(site: ThisSite, shot: int) -> Response:
    with site.table.drills.editing() as practice:
        practice.correct(shot, None)
    return site.state()
