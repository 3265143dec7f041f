"""What anyone may read: the draw, the results and their exports."""

from __future__ import annotations

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response, WebSocket

from crokicam.games import GAMES
from crokicam.hall import exports, steady_time
from crokicam.hall.outline import choices_for
from crokicam.hall.results_page import results_page
from crokicam.hall.settings import BOARD_LIMIT, ENTRANT_LIMIT
from crokicam.hall.viewing import Viewer
from crokicam.hall.views import GameChoices, HallState, PlayerView, TournamentView
from crokicam.web.guard import role_of
from crokicam.web.hall.site import ThisHall
from crokicam.web.routes.answers import download

router = APIRouter(tags=["watching"])


def _follow_players(site: ThisHall) -> None:
    site.hall.follow_players()


# A player may have been renamed or deleted at a board a moment ago.
WITH_NAMES = [Depends(_follow_players)]

FileName = Annotated[str, Path(max_length=100, description="One of the `exports` that `/games` lists.")]
SomeBoard = Annotated[int | None, Query(ge=1, le=BOARD_LIMIT)]


@router.websocket("/live")
async def live(
    site: ThisHall,
    socket: WebSocket,
    table: SomeBoard = None,
    overlay: SomeBoard = None,
    entrant: Annotated[int | None, Query(ge=1, le=ENTRANT_LIMIT)] = None,
) -> None:
    screens = site.screens
    wanted = (screens.table, table), (screens.overlay, overlay), (screens.player, entrant)
    await site.feed.serve(
        socket, next((partial(text_of, number) for text_of, number in wanted if number), screens.hall)
    )


@router.get("/state", response_model=HallState)
async def state(site: ThisHall) -> Response:
    """The clock and the cameras' live scores. The WebSocket at `/api/v1/live` sends this at each change."""
    return Response(site.screens.hall(), media_type="application/json")


@router.get("/tournament", response_model=TournamentView, dependencies=WITH_NAMES)
async def tournament(site: ThisHall) -> Response:
    """The entrants, and every stage's draw, results and standings."""
    return Response(site.screens.viewer.text, media_type="application/json")


@router.get("/entrants/{entrant}", dependencies=WITH_NAMES)
async def entrant(site: ThisHall, entrant: Annotated[int, Path(ge=1, le=ENTRANT_LIMIT)]) -> PlayerView:
    """Where one entrant plays now and next."""
    return site.screens.viewer.player(entrant)


@router.get("/games")
async def games() -> dict[str, GameChoices]:
    """The lengths of game and the tie-breaks that each game offers."""
    return {name: choices_for(name) for name in GAMES}


@router.get("/time")
async def now() -> float:
    """The time that the clock's `ends_at` is in. Setting the computer's clock does not move it."""
    return steady_time.now()


@router.get("/access")
async def access(request: Request) -> dict[str, str]:
    """What the caller's token allows."""
    return {"role": role_of(request).name.lower()}


@router.get("/exports/{name}", response_class=Response, dependencies=WITH_NAMES)
async def export(site: ThisHall, name: FileName) -> Response:
    """The results so far, as a file."""
    return exported(site.screens.viewer, name)


def exported(viewer: Viewer, name: str) -> Response:
    file_name = f"{viewer.tournament.day}-{name}"
    if name == "results.html":
        return download(results_page(viewer.whole), file_name, "text/html")
    if table := {"games.csv": exports.games_csv, "standings.csv": exports.standings_csv}.get(name):
        return download(table(viewer.whole), file_name, "text/csv")
    return download(exports.in_notation(viewer.tournament, name), file_name, "application/json")
