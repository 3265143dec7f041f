"""What the routes share."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Response
from starlette.requests import HTTPConnection

from crokicam.coach.coaching import Coaching
from crokicam.hall.mqtt.hall_link import HallLink
from crokicam.hall.nights import StoredNights
from crokicam.live import Table
from crokicam.review.uploads import Uploads
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
from crokicam.web.access import Access, Role
from crokicam.web.feed import Broadcaster
from crokicam.web.guard import require
from crokicam.web.limits import Limits, Places
from crokicam.web.once import Once
from crokicam.web.phone import PhoneInlet

# A long log is read a little at each request, so that a page shows what there is and then fills in.
STATISTICS_PATIENCE_S = 1.0


class Site:
    def __init__(
        self, table: Table, store: MatchStore, access: Access, limits: Limits, origin: Callable[[], str]
    ) -> None:
        self.table = table
        self.store = store
        self.access = access
        self.limits = limits
        self._origin = origin
        self.feed = Broadcaster(table, limits)
        self.streams = Places(limits.streams, "video streams")
        self.once = Once()
        self.statistics = Statistics(store, STATISTICS_PATIENCE_S, StoredNights(store.path.parent))
        self.uploads = Uploads(table.home)
        self.coaching = Coaching(store, self.statistics)
        self.hall_link = HallLink(table, store)
        self.phone: PhoneInlet | None = None  # set when a phone is the camera
        self.stopping = asyncio.Event()

    @property
    def origin(self) -> str:
        """Where other machines reach this one now."""
        return self._origin()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the background work, while the site is served."""
        with self.hall_link, self.feed.running(), self.uploads.running(), self.coaching.analyst.running():
            yield

    def dismiss_viewers(self) -> None:
        """End the WebSockets and video streams that are open now."""
        self.feed.dismiss_viewers()
        self.stopping.set()
        self.stopping = asyncio.Event()

    def state(self) -> Response:
        return Response(self.table.snapshot.text, media_type="application/json")


async def _site(caller: HTTPConnection) -> Site:
    site: Site = caller.app.state.site
    return site


async def _may_view(caller: HTTPConnection) -> None:
    require(caller, Role.VIEW)


async def _may_control(caller: HTTPConnection) -> None:
    require(caller, Role.CONTROL)


ThisSite = Annotated[Site, Depends(_site)]
NEEDS_VIEW = Depends(_may_view)
NEEDS_CONTROL = Depends(_may_control)
