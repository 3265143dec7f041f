"""The match on the board: reading it and changing it. Every change answers with the new state."""

from __future__ import annotations

import json
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response, WebSocket

from crokicam.games import GAMES, game_named
from crokicam.match.settings import describe, presets_of, rules_for, settings_of
from crokicam.web.routes.bodies import NewMatch, Paused, Rematch, RulesChange, SettingsChange, Undo
from crokicam.web.site import ThisSite

router = APIRouter(tags=["match"])

Maker = Callable[[Callable[[], object]], Awaitable[Response]]
SEEN = "Names the state that the sender saw, as `<match.id>:<play.version>`. Equal requests with it apply once."


async def _maker(site: ThisSite, request: Request, seen: Annotated[str, Query(description=SEEN)] = "") -> Maker:
    async def make(change: Callable[[], object]) -> Response:
        await site.once.make(request, seen, change)
        return site.state()

    return make


MakeOnce = Annotated[Maker, Depends(_maker)]


@router.websocket("/live")
async def live(site: ThisSite, socket: WebSocket) -> None:
    await site.feed.serve(socket)


@router.get("/state")
async def state(site: ThisSite) -> Response:
    """Everything that a screen shows. The WebSocket at `/api/v1/live` sends this on connecting and at each change."""
    return site.state()


@router.get("/match")
async def match(site: ThisSite) -> Response:
    """The match, in the shape of `crokicam replay --json`."""
    return Response(json.dumps(site.table.snapshot.data["match"]), media_type="application/json")


@router.get("/games")
def games() -> dict[str, Any]:
    """Each game's presets, and its settings in plain words."""
    parts = (game_named(name).match for name in GAMES)
    return {game.name: {"presets": presets_of(game), "settings": describe(game)} for game in parts}


@router.post("/games/{game}/rules")
def try_rules(game: str, body: RulesChange) -> dict[str, Any]:
    """Every setting after `changes`, with those that follow from them. Nothing is stored."""
    part = game_named(game).match
    return settings_of(rules_for(part, body.changes, over=rules_for(part, body.rules)))


@router.post("/match")
async def new_match(site: ThisSite, make: MakeOnce, body: NewMatch) -> Response:
    """Start a match. An unfinished one is abandoned."""
    return await make(lambda: site.table.new_match(body.game, body.players, body.rules))


@router.post("/match/rematch")
async def rematch(site: ThisSite, make: MakeOnce, body: Rematch | None = None) -> Response:
    """Start a match with the same players and rules."""
    return await make(lambda: site.table.rematch(swap_sides=bool(body and body.swap_sides)))


@router.post("/match/practice")
async def that_was_practice(site: ThisSite, make: MakeOnce) -> Response:
    """Take the match off the record and go back to warming up."""
    return await make(site.table.practise)


@router.post("/match/replay-round")
async def replay_round(site: ThisSite, make: MakeOnce) -> Response:
    """Strike out the latest round, to play it again."""
    return await make(site.table.replay_round)


@router.post("/match/events")
async def add_event(
    site: ThisSite,
    make: MakeOnce,
    event: Annotated[dict[str, Any], Body(examples=[{"type": "correct_disc", "disc": 3, "points": 10}])],
) -> Response:
    """Make a correction, answer a question, or score a shot or round by hand. docs/api.md lists the events."""
    return await make(lambda: site.table.correct(event))


@router.post("/match/undo")
async def undo(site: ThisSite, make: MakeOnce, body: Undo | None = None) -> Response:
    """Take back a shot or a correction."""
    return await make(lambda: site.table.undo(body.event if body else None))


@router.post(
    "/match/photo",
    openapi_extra={"requestBody": {"content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}},
)
async def round_from_photo(
    site: ThisSite,
    make: MakeOnce,
    request: Request,
    twenties_0: Annotated[int, Query(description="Crokinole: the 20s that team 0 has lifted out.")] = 0,
    twenties_1: int = 0,
    queen: Annotated[str, Query(description="Carrom: `white` or `black`, whichever covered her.")] = "",
) -> Response:
    """Score a round from a photo of its final position. The body is the picture's file."""
    photo = await request.body()
    options = {"queen": queen} if queen else {}
    return await make(lambda: site.table.round_from_photo(photo, (twenties_0, twenties_1), **options))


@router.put("/match/paused")
def pause(site: ThisSite, body: Paused) -> Response:
    """While paused, nothing that the camera sees counts."""
    site.table.pause(body.paused)
    return site.state()


@router.patch("/settings")
def change_settings(site: ThisSite, body: SettingsChange) -> Response:
    """Change the board's remembered settings."""
    site.table.change_settings(**body.model_dump(exclude_none=True))
    return site.state()
