"""A hall's seasons and its players' statistics, which span its events."""

from __future__ import annotations

import logging
import math
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from crokicam.errors import CrokicamError
from crokicam.hall import seasons
from crokicam.hall.hall import Hall
from crokicam.hall.nights import StoredNights
from crokicam.hall.seasons import Season, SeasonList, SeasonTable, StoredSeason
from crokicam.stats.nights import EventLine
from crokicam.stats.statistics import Statistics
from crokicam.workers import in_background

# A page shows what has been read after this long, and fills in.
PATIENCE_S = 2.0
# Another program's change to a player reaches the screens within this long.
LOOK_EVERY_S = 1.0
# Reading in the background takes turns with the pages.
TURN_S, PAUSE_S = 0.04, 0.01

log = logging.getLogger(__name__)


class Club:
    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self.statistics = Statistics(hall.store, PATIENCE_S, StoredNights(hall.folder.parent))

    @contextmanager
    def running(self) -> Iterator[None]:
        """Follow the list of players in the background, and finish any reading that a page has had to leave."""

        def keep_up(stopping: threading.Event) -> None:
            fault = None
            while not stopping.wait(PAUSE_S if self.statistics.is_behind and not fault else LOOK_EVERY_S):
                try:
                    self._hall.follow_players()
                    if self.statistics.is_behind:
                        self.statistics.catch_up(TURN_S)
                    fault = None
                except CrokicamError as error:
                    if error.message != fault:
                        log.warning("%s", error)
                    fault = error.message

        with in_background("club", keep_up):
            yield

    def events(self) -> list[EventLine]:
        """List every event, the latest first, however long that takes."""
        return self.statistics.nights(patience_s=math.inf).lines[::-1]

    def seasons(self) -> SeasonList:
        nights = self.statistics.nights()
        return SeasonList(
            seasons=tuple(StoredSeason(id=id, season=each) for id, each in reversed(self._hall.log.seasons().items())),
            events=tuple(reversed(nights.lines)),
            pending=nights.pending,
        )

    def table(self, id: str) -> SeasonTable:
        season = self._hall.log.season(id)
        return seasons.table_of(id, season, self.statistics.nights(season.events))

    def save_season(self, season: Season, id: str | None = None) -> StoredSeason:
        """Store a new season, or change the one with this id."""
        if id:
            self._hall.log.season(id)
        season = season.but(events=tuple(dict.fromkeys(season.events)))
        seasons.check_events(season, self.statistics.nights(patience_s=math.inf).lines)
        stored = StoredSeason(id=id or str(uuid.uuid4()), season=season)
        self._hall.log.save_season(stored.id, season)
        return stored
