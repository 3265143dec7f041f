"""The pages. They hold no data, so anyone may load them."""

from __future__ import annotations

import mimetypes
import os
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

STATIC = Path(__file__).parent.parent / "static"
# Windows may have .js registered as plain text, which browsers refuse to run as a module.
mimetypes.add_type("text/javascript", ".js")
# OBS applies a source's "Custom CSS" as an inline style.
FOR_OBS = "; style-src 'self' 'unsafe-inline'"

router = APIRouter(include_in_schema=False)


class Assets(StaticFiles):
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
