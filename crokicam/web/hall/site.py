"""What the hall's routes share."""

from __future__ import annotations

import pathlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated

from fastapi import Depends, Path

from crokicam.hall.club import Club
from crokicam.hall.hall import Hall
from crokicam.hall.mqtt.cameras import Cameras, OwnBroker
from crokicam.hall.mqtt.connection import BrokerAddress
from crokicam.hall.screens import Screens
from crokicam.hall.settings import BOARD_LIMIT
from crokicam.web.feed import Broadcaster
from crokicam.web.hall.access import HallAccess
from crokicam.web.limits import Limits
from crokicam.web.site import Site, site_of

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
        self.statistics = self.club.statistics
        self.board: Callable[[], Site] | None = None  # gives the board, where the same program runs one
        self.screens = Screens(hall, cameras)
        self.feed = Broadcaster(self.screens, HALL_LIMITS, SNAPSHOT_INTERVAL_S)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Run the background work, while the site is served."""
        with self.feed.running(), self.club.running():
            yield

    @contextmanager
    def changing_players(self) -> Iterator[None]:
        """Wrap a change to the list of players, so that the hall's screens and the board's follow it."""
        with self.board().changing_players() if self.board else nullcontext():
            yield
        self.hall.follow_players()

    def hidden_match(self) -> str | None:
        return self.board().hidden_match() if self.board else None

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


ThisHall = Annotated[HallSite, Depends(site_of)]
Board = Annotated[int, Path(ge=1, le=BOARD_LIMIT)]
