"""The pages. They hold no data, so anyone may load them."""

from __future__ import annotations

import json
import mimetypes
import os
from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter, Request
from fastapi.encoders import jsonable_encoder
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.types import Scope

from crokicam.games import GAMES, game_named
from crokicam.match.banners import RESULT_WORDS
from crokicam.match.scoreboard import Look

STATIC = Path(__file__).parent.parent / "static"
FROM_SERVER = Path("js/from-server.js")
# Windows may have .js registered as plain text, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")
# OBS applies a source's "Custom CSS" as an inline style.
FOR_OBS = "; style-src 'self' 'unsafe-inline'"
ICON_SIDES_PX = (192, 512)
PAGE_COLOUR = "#0e1517"

router = APIRouter(include_in_schema=False)


def module_source(name: str) -> str:
    """Return a module's text, by its path under `static`. One is made here, so that pages and videos agree."""
    if Path(name) != FROM_SERVER:
        return (STATIC / name).read_text("utf-8")
    games = {game: game_named(game).broadcast for game in GAMES}
    constants = {
        "EMPTY_BOARDS": {game: part.empty_board for game, part in games.items()},
        "PIECE_KINDS": {game: dict(part.piece_kinds) for game, part in games.items()},
        "UNSEEN_LOOKS": [Look.unseen(0), Look.unseen(1)],
        "RESULT_WORDS": RESULT_WORDS,
    }
    return "\n".join(f"export const {key} = {json.dumps(jsonable_encoder(value))};" for key, value in constants.items())


class Assets(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        if Path(path) != FROM_SERVER:
            return await super().get_response(path, scope)
        return Response(module_source(path), media_type="text/javascript")

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        try:
            return super().lookup_path(path)
        except (ValueError, OSError):  # older Starlette fails on a name that no file could have
            return "", None


def page(name: str, request: Request, extra_policy: str = "") -> FileResponse:
    # Older Safari does not count the page's own WebSocket as 'self'.
    own_socket = f"{request.url.scheme.replace('http', 'ws')}://{request.url.netloc}"
    policy = f"default-src 'self'; img-src 'self' data:; connect-src 'self' {own_socket}; base-uri 'none'"
    return FileResponse(STATIC / name, headers={"content-security-policy": policy + extra_policy})


@router.api_route("/", methods=["GET", "HEAD"])
async def console(request: Request) -> FileResponse:
    # In another site's frame, a player could be tricked into pressing its buttons.
    # A video that is being uploaded is previewed from the phone's own copy, as a blob.
    return page("console.html", request, "; frame-ancestors 'none'; media-src 'self' blob:")


@router.get("/manifest.webmanifest")
async def manifest(token: str = "") -> JSONResponse:
    """An iPhone gives a page on its home screen storage of its own, so the caller's token is put in its address."""
    icons = [
        {"src": f"/static/icon-{side}.png", "sizes": f"{side}x{side}", "type": "image/png", "purpose": "any maskable"}
        for side in ICON_SIDES_PX
    ]
    described = {
        "id": "/",
        "name": "crokicam",
        "start_url": f"/?{urlencode({'token': token})}" if token else "/",
        "display": "standalone",
        "background_color": PAGE_COLOUR,
        "theme_color": PAGE_COLOUR,
        "icons": icons,
    }
    return JSONResponse(described, media_type="application/manifest+json")


@router.api_route("/camera", methods=["GET", "HEAD"])
async def camera(request: Request) -> FileResponse:
    return page("camera.html", request, "; frame-ancestors 'none'")


@router.api_route("/table", methods=["GET", "HEAD"])
async def table(request: Request) -> FileResponse:
    return page("table.html", request)


@router.api_route("/overlay", methods=["GET", "HEAD"])
async def overlay(request: Request) -> FileResponse:
    return page("overlay.html", request, FOR_OBS)


@router.api_route("/replay", methods=["GET", "HEAD"])
async def replay(request: Request) -> FileResponse:
    return page("replay.html", request, FOR_OBS)
