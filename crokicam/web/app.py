"""Puts the routes and the guard together."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from crokicam.web.guard import Guard
from crokicam.web.links import API
from crokicam.web.refusals import Refusal, answer_errors_plainly
from crokicam.web.routes import (
    access,
    broadcast,
    camera,
    hall_link,
    history,
    match,
    pages,
    phone,
    players,
    practice,
    publishing,
    review,
    uploads,
)
from crokicam.web.site import Site

DESCRIPTION = (
    "On a network, changes need the console link's token and pictures need either link's token. "
    "Send it as `Authorization: Bearer TOKEN` or `?token=TOKEN`."
)


def create_app(site: Site) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with site.hall_link, site.feed.running(), site.uploads.running():
            yield

    app = FastAPI(
        title="crokicam",
        version="1",
        description=DESCRIPTION,
        openapi_url=f"{API}/openapi.json",
        docs_url=None,  # FastAPI's own documentation pages load from a CDN
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for routes in (
        match,
        camera,
        phone,
        access,
        hall_link,
        history,
        players,
        practice,
        review,
        uploads,
        broadcast,
        publishing,
    ):
        app.include_router(routes.router, prefix=API, responses={"4XX": {"model": Refusal}})
    app.include_router(pages.router)
    app.mount("/static", pages.Assets(directory=pages.STATIC))
    app.add_middleware(Guard, access=site.access)
    answer_errors_plainly(app)
    return app
