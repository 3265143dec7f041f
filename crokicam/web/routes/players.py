"""Players, their statistics, and match reports."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import Field

from crokicam.live.state import EitherPlayView
from crokicam.match.state import Status
from crokicam.match.values import Name
from crokicam.match.views import PlayView
from crokicam.stats.report import MatchReport, report_of, steps_of
from crokicam.stats.shot_rows import csv_lines
from crokicam.stats.views import PlayerList, PlayerPage
from crokicam.store.players import Player
from crokicam.web.routes.bodies import Body
from crokicam.web.routes.history import MatchId
from crokicam.web.site import NEEDS_VIEW, Site, ThisSite

router = APIRouter(tags=["players"])

PlayerId = Annotated[str, Path(max_length=100)]
GameName = Annotated[str | None, Query(max_length=100, description="The one that they played last, if left out.")]


class NameBody(Body):
    name: Name


class Merge(Body):
    into: Name = Field(description="The id of the player who stays.")


class UndoChangeBody(Body):
    change: int | None = Field(default=None, ge=1, description="As in the list's `undo`. The last, if left out.")


@router.get("/players")
def players(site: ThisSite) -> PlayerList:
    """Everyone who has been added, or is named in a match."""
    return site.statistics.players()


@router.post("/players")
def add_player(site: ThisSite, body: NameBody) -> Player:
    """Gives the player of that name if there is one already."""
    return site.statistics.add(body.name)


@router.post("/players/undo")
def undo_change(site: ThisSite, body: UndoChangeBody | None = None) -> Player:
    """Take back the last rename, merge or delete. Answers with the player as they were."""
    with _changing_players(site):
        return site.statistics.undo(body.change if body else None)


@router.get("/players/{player_id}")
def player_page(site: ThisSite, player_id: PlayerId, game: GameName = None) -> PlayerPage:
    return site.statistics.profile(player_id, game, hiding=_hidden_match(site))


@router.patch("/players/{player_id}")
def rename_player(site: ThisSite, player_id: PlayerId, body: NameBody) -> Player:
    """The name changes in all of their matches. The id stays."""
    with _changing_players(site):
        return site.statistics.rename(player_id, body.name)


@router.post("/players/{player_id}/merge")
def merge_player(site: ThisSite, player_id: PlayerId, body: Merge) -> Player:
    """Their matches and practice become the other player's."""
    with _changing_players(site):
        return site.statistics.merge(player_id, body.into)


@router.delete("/players/{player_id}")
def delete_player(site: ThisSite, request: Request, player_id: PlayerId) -> Player:
    """Their matches stay, without their name."""
    with _changing_players(site):
        player = site.statistics.delete(player_id)
    site.table.drills.forget(player)
    request.app.state.recent.start_again(site.table.snapshot)
    return player


@router.get("/players/{player_id}/shots.csv", response_class=Response, dependencies=[NEEDS_VIEW])
def player_shots(site: ThisSite, player_id: PlayerId) -> StreamingResponse:
    """One row for each of their shots, in both games."""
    rows = site.statistics.shots(site.statistics.player(player_id), hiding=_hidden_match(site))
    headers = {"content-disposition": 'attachment; filename="crokicam-shots.csv"'}
    return StreamingResponse(csv_lines(rows), headers=headers, media_type="text/csv")


@router.get("/matches/{match_id}/report")
def match_report(site: ThisSite, match_id: MatchId) -> MatchReport:
    return report_of(site.store.load(match_id).state)


@router.get("/matches/{match_id}/report/{round_id}", response_model=list[EitherPlayView])
def round_steps(site: ThisSite, match_id: MatchId, round_id: int) -> list[PlayView]:
    """The board after each shot of the round with this `id`, in the shape of the state's `play`."""
    return steps_of(site.store.load(match_id), round_id)


@contextmanager
def _changing_players(site: Site) -> Iterator[None]:
    """Hold the table while the list of players changes, then show the names as they now are."""
    site.statistics.nights(patience_s=math.inf)  # any long reading is done before the camera is held up
    with site.table.session.changing_players():
        yield


def _hidden_match(site: Site) -> str | None:
    """Return the match in play, while its score is hidden at the table. A player's figures would give that away."""
    state = site.table.snapshot.state
    return state.match.id if state.settings.hide_table and state.match.status == Status.PLAYING else None
