"""What the routes share."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, Response
from starlette.requests import HTTPConnection

from crokicam.broadcast.recent import RecentStates
from crokicam.coach.coaching import Coaching
from crokicam.hall.mqtt.hall_link import HallLink
from crokicam.hall.nights import StoredNights
from crokicam.live import Table
from crokicam.match.state import Status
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
        self.recent = RecentStates()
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
            self.recent.note(self.table.snapshot)
            unsubscribe = self.table.subscribe(self.recent.note)
            yield
            unsubscribe()

    @contextmanager
    def changing_players(self) -> Iterator[None]:
        """Hold the table while the list of players changes. A deleted player then leaves its drill and its past."""
        self.statistics.nights(patience_s=math.inf)  # any long reading is done before the camera is held up
        with self.table.session.changing_players():
            yield
        if (last := self.store.players.load().undoable) and last.change.kind == "deleted":
            self.table.drills.forget(last.was)
            self.recent.start_again(self.table.snapshot)

    def hidden_match(self) -> str | None:
        """Return the id of the match in play, while its score is hidden. A player's figures would give that away."""
        state = self.table.snapshot.state
        return state.match.id if state.settings.hide_table and state.match.status == Status.PLAYING else None

    def dismiss_viewers(self) -> None:
        """End the WebSockets and video streams that are open now."""
        self.feed.dismiss_viewers()
        self.stopping.set()
        self.stopping = asyncio.Event()

    def state(self) -> Response:
        return Response(self.table.snapshot.text, media_type="application/json")


async def site_of(caller: HTTPConnection) -> object:
    return caller.app.state.site


async def _may_view(caller: HTTPConnection) -> None:
    require(caller, Role.VIEW)


async def _may_control(caller: HTTPConnection) -> None:
    require(caller, Role.CONTROL)


ThisSite = Annotated[Site, Depends(site_of)]
NEEDS_VIEW = Depends(_may_view)
NEEDS_CONTROL = Depends(_may_control)
