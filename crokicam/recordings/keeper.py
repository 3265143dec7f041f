"""Keeping a replayed match in the log, with each round's final picture."""

from __future__ import annotations

from pathlib import Path

from crokicam.home import data_folder
from crokicam.match import Match, Record
from crokicam.match.events import Event, Play
from crokicam.photo.stills import Still
from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore, close_up_name, new_name
from crokicam.watch.referee import Referee


class Keeper:
    """The match is stored from its first shot on, so a recording with none leaves nothing behind."""

    def __init__(self, match: Match, home: Path | None) -> None:
        self.is_kept = False
        self._match = match
        self._store = MatchStore(home)
        self._pictures = PictureStore(data_folder(home) / "pictures")

    def add(self, event: Event, referee: Referee) -> Record | None:
        if not isinstance(event, Play):
            return self._match.add(event)
        if not self.is_kept:
            self._store.keep(self._match)
            self.is_kept = True
        # Each shot's picture replaces the last, so that however the round ends, its final one is there.
        name = self._match.state.play.picture or new_name()
        record = self._match.add(event.but(picture=name))
        if record and isinstance(record.event, Play) and referee.last_shot and referee.calibration:
            still = Still(referee.last_shot.frame, referee.calibration)
            self._pictures.keep(name, still.board())
            for question in record.event.questions:
                if question.mm:
                    self._pictures.keep(close_up_name(question.mm), still.close_up(question.mm))
        return record

    def close(self) -> None:
        self._store.close()
