"""Links for other screens, and what OBS and vMix need."""

from __future__ import annotations

import html
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from crokicam.games.carrom import broadcast as carrom
from crokicam.games.crokinole import broadcast as crokinole
from crokicam.web.access import is_loopback
from crokicam.web.links import Links
from crokicam.web.routes.answers import download, qr_code_of
from crokicam.web.routes.pages import STATIC
from crokicam.web.site import NEEDS_CONTROL, NEEDS_VIEW, ThisSite

router = APIRouter(tags=["broadcast"])


async def _links(site: ThisSite, request: Request) -> Links:
    # The address that the caller used is known to work, unless it means "this machine".
    origin = site.origin if is_loopback(request.url.hostname or "") else str(request.base_url).rstrip("/")
    return Links.at(origin, site.access.tokens)


TheseLinks = Annotated[Links, Depends(_links)]


@router.get("/links", dependencies=[NEEDS_CONTROL])
async def links(links: TheseLinks) -> Links:
    """The address of each page and feed, with its token."""
    return links


@router.get("/links/{page}.svg", response_class=Response, dependencies=[NEEDS_CONTROL])
def qr_code(links: TheseLinks, page: Literal["console", "table"]) -> Response:
    """A page's link as a QR code."""
    return qr_code_of(getattr(links, page))


@router.get("/overlay.html", response_class=Response, dependencies=[NEEDS_VIEW])
def overlay_file(links: TheseLinks, request: Request) -> Response:
    """A local file for OBS that keeps trying to load the overlay. Takes the overlay's own parameters."""
    options = urlencode([item for item in request.query_params.multi_items() if item[0] != "token"])
    address = f"{links.overlay}{'&' if '?' in links.overlay else '?'}{options}".rstrip("?&")
    page = (STATIC / "overlay-file.html").read_text("utf-8").replace("OVERLAY_ADDRESS", html.escape(address))
    return download(page, "crokicam-overlay.html", "text/html")


@router.get("/vmix")
async def vmix(site: ThisSite) -> list[dict[str, str | int]]:
    """The score as one flat row, for a vMix data source. Keys end in `_1` or `_2` for the first or second side."""
    state = site.table.snapshot.data
    match, play = state["match"], state["play"]

    def name_of(team: int | None) -> str:
        return "" if team is None else str(play["names"][team])

    fields: dict[str, Any] = {
        "board": state["board"],
        "status": "paused" if state["paused"] else match["status"],
        "round": sum(played["complete"] for played in match["rounds"]) + play["open"],
        "name": play["names"],
        "score": match["score"],
        "games_won": match["games_won"],
        "turn": name_of(play["turn"] and play["turn"]["team"]),
        "winner": name_of(match["winner"]),
        "review": "Under review" if match["questions"] else "",
        "last_shot": play["last"]["reason"] if play["last"] else "",
        **(carrom if state["game"] == "carrom" else crokinole).fields(match, play),
    }
    row: dict[str, str | int] = {}
    for key, value in fields.items():
        row |= {f"{key}_1": value[0], f"{key}_2": value[1]} if isinstance(value, list | tuple) else {key: value}
    return [row]
