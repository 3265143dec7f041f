"""The one app factory. It puts the routes, pages and guard of a board or of a hall together."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from crokicam.web.blueprint import Blueprint
from crokicam.web.guard import Guard
from crokicam.web.hall.blueprint import HALL
from crokicam.web.hall.site import HallSite
from crokicam.web.links import API
from crokicam.web.readers import Readers
from crokicam.web.refusals import Refusal, answer_errors_plainly
from crokicam.web.routes import (
    access,
    backups,
    broadcast,
    camera,
    coach,
    evenings,
    hall_link,
    history,
    match,
    pages,
    phone,
    players,
    practice,
    publishing,
    reports,
    review,
    station,
    uploads,
)
from crokicam.web.site import Site

LIVE_SCORE = ("live", "state", "match", "vmix", "overlay/recent", "overlay/logo")
BOARD = Blueprint(
    title="crokicam",
    access_rule="On a network, changes need the console link's token, and all but the live score needs either link's.",
    api=(
        match.router,
        camera.router,
        station.router,
        backups.router,
        phone.router,
        access.router,
        hall_link.router,
        history.router,
        players.router,
        reports.router,
        practice.router,
        review.router,
        coach.router,
        uploads.router,
        evenings.router,
        broadcast.router,
        publishing.router,
    ),
    pages=pages.router,
    public_paths=frozenset(f"{API}/{path}" for path in (*LIVE_SCORE, "access", "games", "phone", "openapi.json")),
)


def create_app(site: Site | HallSite) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with site.running():
            yield

    blueprint = BOARD if isinstance(site, Site) else HALL
    app = FastAPI(
        title=blueprint.title,
        version="1",
        description=f"{blueprint.access_rule} Send it as `Authorization: Bearer TOKEN` or `?token=TOKEN`.",
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # FastAPI's own documentation pages load from a CDN
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for router in blueprint.api:
        app.include_router(router, prefix=API, responses={"4XX": {"model": Refusal}})
    app.include_router(blueprint.pages)
    app.mount("/static", pages.Assets(directory=pages.STATIC))
    if blueprint.public_paths:
        app.add_middleware(Readers)
    app.add_middleware(Guard, access=site.access, public_paths=blueprint.public_paths)
    answer_errors_plainly(app)
    return app
