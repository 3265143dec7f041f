"""What a table does: a phone scores its game, and a camera board joins."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response
from pydantic import Field

from crokicam.games.hall import RoundScore
from crokicam.hall.mqtt.messages import Membership
from crokicam.hall.results import ROUND_LIMIT, ResultEntry
from crokicam.hall.views import TableView
from crokicam.match.values import Id, Name
from crokicam.web.hall.site import Board, ThisHall
from crokicam.web.hall.watching import WITH_NAMES
from crokicam.web.routes.bodies import Body

router = APIRouter(tags=["tables"])


class TableReport(Body):
    fixture: Name
    phone: Name = Field(description="Any lasting name for the sender. Its next report takes the place of its last.")
    result: ResultEntry | None = Field(description="Null takes the sender's report back.")


class TableRound(Body):
    fixture: Name
    score: RoundScore | None = Field(description="Null takes the last round back.")


class Joining(Body):
    secret: Id


@router.get("/tables/{board}", response_model=TableView, dependencies=WITH_NAMES)
async def table(site: ThisHall, board: Board) -> Response:
    """Who plays at a board now and next."""
    return Response(site.screens.table(board), media_type="application/json")


@router.get("/tables/{board}/access")
async def may_score(site: ThisHall, request: Request, board: Board) -> bool:
    """Whether the caller's token may score this board."""
    return site.access.may_score(board, request.state.token)


@router.put("/tables/{board}/result", status_code=204, response_model=None)
def report(site: ThisHall, board: Board, body: TableReport) -> None:
    """Report the result of the game at this board. Reports that differ go to the organiser."""
    site.hall.report(board, body.fixture, body.phone, body.result)


@router.put("/tables/{board}/rounds/{number}", status_code=204, response_model=None)
def score_round(
    site: ThisHall, board: Board, number: Annotated[int, Path(ge=1, le=ROUND_LIMIT)], body: TableRound
) -> None:
    """Enter one round of the game at this board."""
    site.hall.score_round(board, body.fixture, number, body.score)


@router.post("/join", response_model_exclude_none=True)
def join(site: ThisHall, body: Joining) -> Membership:
    """A camera board gives the secret in its code, and gets its place at the broker."""
    return site.cameras.join(body.secret)
