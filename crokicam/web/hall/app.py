"""Puts the hall's routes, pages and guard together, and serves them."""

from __future__ import annotations

import logging
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path

import uvicorn
from fastapi import FastAPI

from crokicam.hall.demo import playing_demo
from crokicam.hall.hall import Hall
from crokicam.hall.mqtt.cameras import Cameras, OwnBroker
from crokicam.hall.mqtt.connection import BrokerAddress
from crokicam.web.guard import Guard
from crokicam.web.hall import organising, pages, tables, watching
from crokicam.web.hall.access import HallAccess
from crokicam.web.hall.site import HallSite
from crokicam.web.links import API
from crokicam.web.refusals import Refusal, answer_errors_plainly
from crokicam.web.routes.pages import STATIC, Assets
from crokicam.web.server import config_for, listen

DESCRIPTION = (
    "Anyone may read the draw and the results. Changes need the organiser's token, or a table's for its own game. "
    "Send it as `Authorization: Bearer TOKEN` or `?token=TOKEN`."
)


def create_hall_app(site: HallSite) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with site.feed.running():
            yield

    app = FastAPI(
        title="crokicam hall",
        version="1",
        description=DESCRIPTION,
        openapi_url=f"{API}/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.site = site
    for routes in watching, tables, organising:
        app.include_router(routes.router, prefix=API, responses={"4XX": {"model": Refusal}})
    app.include_router(pages.router)
    app.mount("/static", Assets(directory=STATIC))
    app.add_middleware(Guard, access=site.access)
    answer_errors_plainly(app)
    return app


def launch_hall(
    folder: Path,
    host: str,
    port: int,
    access: HallAccess,
    broker: BrokerAddress | OwnBroker | None,
    announce: Callable[[HallSite], None],
    is_demo: bool = False,
) -> None:
    """Serve until told to stop."""
    logging.basicConfig(format="%(message)s")
    # uvicorn passes the signal on once it has stopped, and by default that would skip stopping the broker.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as opened:
        listener = opened.enter_context(listen(host, port))
        hall = opened.enter_context(Hall(folder))
        if is_demo:
            opened.enter_context(playing_demo(hall))
        site = HallSite(hall, opened.enter_context(Cameras(hall, broker)), access, host, listener.getsockname()[1])
        server = uvicorn.Server(config_for(create_hall_app(site), has_lifespan=True))
        announce(site)
        server.run([listener])
