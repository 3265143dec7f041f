"""The match on the board: reading it and changing it. Every change answers with the new state."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from inspect import Parameter, Signature
from typing import Annotated, Any

from fastapi import APIRouter, Body, Depends, Query, Request, Response, WebSocket

from crokicam.games import GAMES, game_named
from crokicam.live.state import EitherMatchView, ServerState
from crokicam.match.game import PhotoQuery
from crokicam.match.settings import describe, presets_of, rules_for, settings_of
from crokicam.web.routes.bodies import (
    MatchId,
    NewMatch,
    Paused,
    Rematch,
    RulesChange,
    SettingsChange,
    UndoBody,
    file_body,
)
from crokicam.web.site import ThisSite

router = APIRouter(tags=["match"])

Maker = Callable[[Callable[[], object]], Awaitable[Response]]
SEEN = "Names the state that the sender saw, as `<match.id>:<play.version>`. Equal requests with it apply once."
Seen = Annotated[str, Query(description=SEEN)]


async def _maker(site: ThisSite, request: Request, seen: Seen = "") -> Maker:
    async def make(change: Callable[[], object]) -> Response:
        await site.once.make(request, seen, change)
        return site.state()

    return make


MakeOnce = Annotated[Maker, Depends(_maker)]
PHOTO_QUERIES = {query: name for name in GAMES for query in game_named(name).match.photo_queries}


async def _photo_facts(**given: Any) -> dict[str, Any]:
    """Turns the games' own query parameters into arguments for `Table.round_from_photo`."""
    facts: dict[str, Any] = {}
    for query in PHOTO_QUERIES:
        if query.lifted_by is not None and given[query.name] is not None:
            facts.setdefault("lifted", [0, 0])[query.lifted_by] = given[query.name]
        elif given[query.name]:
            facts[query.name] = given[query.name]
    return facts


def _parameter(query: PhotoQuery, game: str) -> Parameter:
    default = Query(None, description=f"{game.capitalize()}: {query.help}")
    kind = str | None if query.lifted_by is None else int | None
    return Parameter(query.name, Parameter.KEYWORD_ONLY, default=default, annotation=kind)


_photo_facts.__signature__ = Signature([_parameter(*each) for each in PHOTO_QUERIES.items()])  # type: ignore[attr-defined]


@router.websocket("/live")
async def live(site: ThisSite, socket: WebSocket) -> None:
    await site.feed.serve(socket, lambda: site.table.snapshot.text)


@router.get("/state", response_model=ServerState)
async def state(site: ThisSite) -> Response:
    """Everything that a screen shows. The WebSocket at `/api/v1/live` sends this on connecting and at each change."""
    return site.state()


@router.get("/match", response_model=EitherMatchView)
async def match(site: ThisSite) -> Response:
    """The match, in the shape of `crokicam replay --json`."""
    return Response(site.table.snapshot.state.match.json_text(), media_type="application/json")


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


@router.post("/match", response_model=ServerState)
async def new_match(site: ThisSite, make: MakeOnce, body: NewMatch) -> Response:
    """Start a match. An unfinished one is abandoned."""
    return await make(lambda: site.table.new_match(body.game, body.players, body.rules, body.colours))


@router.post("/match/rematch", response_model=ServerState)
async def rematch(site: ThisSite, make: MakeOnce, body: Rematch | None = None) -> Response:
    """Start a match with the same players and rules."""
    return await make(lambda: site.table.rematch(swap_sides=bool(body and body.swap_sides)))


@router.post("/match/practice", response_model=ServerState)
async def that_was_practice(site: ThisSite, make: MakeOnce) -> Response:
    """Take the match off the record and go back to warming up."""
    return await make(site.table.practise)


@router.post("/match/replay-round", response_model=ServerState)
async def replay_round(site: ThisSite, make: MakeOnce) -> Response:
    """Strike out the latest round, to play it again."""
    return await make(site.table.replay_round)


@router.post("/match/events", response_model=ServerState)
async def add_event(
    site: ThisSite,
    make: MakeOnce,
    event: Annotated[dict[str, Any], Body(examples=[{"type": "correct_disc", "disc": 3, "points": 10}])],
    seen: Seen = "",
) -> Response:
    """Make a correction, answer a question, or score a shot or round by hand. docs/api.md lists the events."""
    return await make(lambda: site.table.correct(event, seen))


@router.post("/match/undo", response_model=ServerState)
async def undo(site: ThisSite, make: MakeOnce, body: UndoBody | None = None) -> Response:
    """Take back a shot or a correction."""
    return await make(lambda: site.table.undo(body.event if body else None))


@router.post("/match/redo", response_model=ServerState)
async def redo(site: ThisSite, make: MakeOnce) -> Response:
    """Bring back what the last undo took, unless there has been play or a correction since."""
    return await make(site.table.redo)


@router.post("/matches/{match_id}/bring-back", response_model=ServerState)
async def bring_back(site: ThisSite, make: MakeOnce, match_id: MatchId) -> Response:
    """Carry on with an abandoned or unfinished match, which abandons any other that is being played.

    A match that was called practice counts after all, and goes back on the table unless another is being played.
    """
    return await make(lambda: site.table.bring_back(match_id))


@router.post("/match/photo", response_model=ServerState, openapi_extra=file_body("image/*"))
async def round_from_photo(
    site: ThisSite,
    make: MakeOnce,
    request: Request,
    facts: Annotated[dict[str, Any], Depends(_photo_facts)],
    seen: Seen = "",
) -> Response:
    """Score a round from a photo of its final position. The body is the picture's file."""
    photo = await request.body()
    lifted = facts.pop("lifted", None)
    return await make(lambda: site.table.round_from_photo(photo, lifted, seen, **facts))


@router.put("/match/paused", response_model=ServerState)
def pause(site: ThisSite, body: Paused) -> Response:
    """While paused, nothing that the camera sees counts."""
    site.table.pause(body.paused)
    return site.state()


@router.patch("/settings", response_model=ServerState)
def change_settings(site: ThisSite, body: SettingsChange) -> Response:
    """Change the board's remembered settings."""
    site.table.change_settings(**body.model_dump(exclude_none=True))
    return site.state()
