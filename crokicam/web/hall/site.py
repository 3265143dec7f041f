"""What the hall's routes share."""

from __future__ import annotations

import pathlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Annotated

from fastapi import Depends, Path
from starlette.requests import HTTPConnection

from crokicam.hall.club import Club
from crokicam.hall.hall import Hall
from crokicam.hall.mqtt.cameras import Cameras, OwnBroker
from crokicam.hall.mqtt.connection import BrokerAddress
from crokicam.hall.screens import Screens
from crokicam.hall.settings import BOARD_LIMIT
from crokicam.web.feed import Broadcaster
from crokicam.web.hall.access import HallAccess
from crokicam.web.limits import Limits

# A phone for each entrant and each table of the largest event, and some screens.
HALL_LIMITS = Limits(viewers=400)
# A hundred boards change many times a second. Pages hear of it at most this often.
SNAPSHOT_INTERVAL_S = 0.05


class HallSite:
    def __init__(self, hall: Hall, cameras: Cameras, access: HallAccess, host: str, port: int) -> None:
        self.hall = hall
        self.cameras = cameras
        self.access = access
        self.host, self.port = host, port  # where it listens
        self.club = Club(hall)
        # Where the same program runs a board, it holds that while a player is changed, so that its screens follow.
        self.holding_board: Callable[[], AbstractContextManager[object]] = nullcontext
        self.screens = Screens(hall, cameras)
        self.feed = Broadcaster(self.screens, HALL_LIMITS, SNAPSHOT_INTERVAL_S)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the background work, while the site is served."""
        with self.feed.running(), self.club.running():
            yield

    def dismiss_viewers(self) -> None:
        """End the WebSockets that are open now."""
        self.feed.dismiss_viewers()


@contextmanager
def open_hall(
    folder: pathlib.Path, broker: BrokerAddress | OwnBroker | None, access: HallAccess, host: str, port: int
) -> Iterator[HallSite]:
    """Open the hall's log and its link to camera boards."""
    with Hall(folder) as hall, Cameras(hall, broker) as cameras:
        yield HallSite(hall, cameras, access, host, port)


async def _site(caller: HTTPConnection) -> HallSite:
    site: HallSite = caller.app.state.site
    return site


ThisHall = Annotated[HallSite, Depends(_site)]
Board = Annotated[int, Path(ge=1, le=BOARD_LIMIT)]
