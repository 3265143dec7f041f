"""Links for other screens, and what OBS and vMix need."""

from __future__ import annotations

import html
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from crokicam.broadcast.logo import LOGO_FILE, save_logo
from crokicam.broadcast.recent import PastState
from crokicam.broadcast.vmix import vmix_row
from crokicam.errors import CrokicamError
from crokicam.live.state import ServerState
from crokicam.match.overlay import LONGEST_DELAY_S, OverlayChange
from crokicam.web.access import is_loopback
from crokicam.web.links import PageLinks
from crokicam.web.routes.answers import download, qr_code_of
from crokicam.web.routes.bodies import file_body
from crokicam.web.routes.pages import STATIC
from crokicam.web.site import NEEDS_CONTROL, NEEDS_VIEW, ThisSite

router = APIRouter(tags=["broadcast"])


async def _links(site: ThisSite, request: Request) -> PageLinks:
    # The address that the caller used is known to work, unless it means "this machine".
    origin = site.origin if is_loopback(request.url.hostname or "") else str(request.base_url).rstrip("/")
    return PageLinks.at(origin, site.access.tokens)


TheseLinks = Annotated[PageLinks, Depends(_links)]


@router.get("/links", dependencies=[NEEDS_CONTROL])
async def links(links: TheseLinks) -> PageLinks:
    """The address of each page and feed, with its token."""
    return links


@router.get("/links/{page}.svg", response_class=Response, dependencies=[NEEDS_CONTROL])
def qr_code(links: TheseLinks, page: Literal["console", "table"]) -> Response:
    """A page's link as a QR code."""
    return qr_code_of(getattr(links, page))


@router.get("/overlay.html", response_class=Response, dependencies=[NEEDS_VIEW])
def overlay_file(links: TheseLinks, request: Request) -> Response:
    """A local file for OBS that keeps trying to load the overlay. Takes the overlay's own parameters."""
    return _retrying_file(links.overlay, request, "crokicam-overlay.html")


@router.get("/replay.html", response_class=Response, dependencies=[NEEDS_VIEW])
def replay_file(links: TheseLinks, request: Request) -> Response:
    """The same for the instant replay."""
    return _retrying_file(links.replay, request, "crokicam-replay.html")


def _retrying_file(link: str, request: Request, file_name: str) -> Response:
    options = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
    address = f"{link}{'&' if '?' in link else '?'}{options}".rstrip("?&")
    page = (STATIC / "overlay-file.html").read_text("utf-8").replace("OVERLAY_ADDRESS", html.escape(address))
    return download(page, file_name, "text/html")


@router.get("/vmix")
async def vmix(site: ThisSite) -> list[dict[str, str | int]]:
    """The score as one flat row, for a vMix data source. Keys end in `_1` or `_2` for the first or second side."""
    return [vmix_row(site.table.snapshot.state)]


@router.patch("/overlay", response_model=ServerState)
def change_overlay(site: ThisSite, body: OverlayChange) -> Response:
    """Change the overlay's remembered look, its event or its stage. What is left out stays."""
    site.table.change_overlay(**body.model_dump(exclude_unset=True))
    return site.state()


@router.get("/overlay/recent")
def recent_states(site: ThisSite, seconds: Annotated[float, Query(ge=0, le=LONGEST_DELAY_S)] = 0) -> list[PastState]:
    """The state as it stood that long ago, and each change of the match since, for an overlay with a delay."""
    return site.recent.since(seconds)


@router.post("/overlay/replay", response_model=ServerState)
def start_replay(site: ThisSite) -> Response:
    """Play the last shot on the instant replay's page."""
    site.table.start_replay()
    return site.state()


@router.get("/overlay/logo", response_class=Response)
def logo(site: ThisSite) -> Response:
    """The logo, as a PNG."""
    try:
        return Response((site.table.home / LOGO_FILE).read_bytes(), media_type="image/png")
    except OSError as error:
        raise CrokicamError("no_picture", "No logo has been chosen.") from error


@router.put("/overlay/logo", response_model=ServerState, openapi_extra=file_body("image/*"))
async def set_logo(site: ThisSite, request: Request) -> Response:
    """Choose the logo. The body is a PNG, JPEG or WebP file."""
    data = await request.body()
    await run_in_threadpool(lambda: site.table.change_overlay(logo=save_logo(site.table.home, data)))
    return site.state()


@router.delete("/overlay/logo", response_model=ServerState)
def remove_logo(site: ThisSite) -> Response:
    """Take the logo off."""
    site.table.change_overlay(logo="")
    (site.table.home / LOGO_FILE).unlink(missing_ok=True)
    return site.state()
