"""Keeping a replayed match in the log, with each round's final picture and a note of its video."""

from __future__ import annotations

from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.files import protect
from crokicam.home import data_folder
from crokicam.match import Record
from crokicam.match.events import Event, Play, Warn
from crokicam.photo.stills import Still
from crokicam.recordings.footage import FilmedShot, Footage
from crokicam.recordings.playback import Playback
from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore, close_up_name, new_name


class Keeper:
    """The match is stored from its first shot on, so a recording with none leaves nothing behind.

    With `waits`, it is stored only when `keep` is called, so a pass that is cancelled leaves no match or picture.
    """

    def __init__(self, playback: Playback, home: Path | None, waits: bool = False) -> None:
        self.is_kept = False
        self._waits = waits
        self._home = data_folder(home)
        self._match, self._referee = playback.match, playback.referee
        self.footage = Footage.of(playback.paths, self._home, playback.fps, playback.start_s, playback.end_s)
        self._store = MatchStore(home)
        self._pictures = PictureStore(self._home / "pictures")
        self._unkept: dict[str, bytes] = {}  # pictures, by name

    def add(self, event: Event) -> Record | None:
        if not isinstance(event, Play):
            return self._match.add(event)
        # Each shot's picture replaces the last, so that however the round ends, its final one is there.
        name = self._match.state.play.picture or new_name()
        record = self._match.add(event.but(picture=name))
        if record and isinstance(record.event, Play):
            self._illustrate(record.event, name)
            if not self._waits:
                self.keep()
        return record

    def keep(self) -> None:
        try:
            while self._unkept:
                self._pictures.keep(*self._unkept.popitem())
        except CrokicamError as error:
            self._unkept.clear()
            if not any(warning.kind == "pictures" for warning in self._match.state.warnings):
                self._match.add(Warn(kind="pictures", message=f"Not every picture was kept. {error}"))
        self.footage.save(self._home, self._match.state.id)
        if not self.is_kept:
            for path in self.footage.paths(self._home):
                protect(path, self._home)
            self._store.keep(self._match)
            self.is_kept = True

    def close(self) -> None:
        self._store.close()

    def _illustrate(self, shot: Play, picture_name: str) -> None:
        seen, calibration = self._referee.last_shot, self._referee.calibration
        if not (seen and calibration):
            return
        still = Still(seen.frame, calibration)
        self._unkept[picture_name] = still.board()
        # A ruling that is revised comes again after later shots, whose frames do not show it.
        if shot.id is None or shot.time_s != seen.flick_s:
            return
        self.footage.shots[shot.id] = FilmedShot.of(seen.flick_s, seen.frame.time_s, calibration.camera)
        for question in shot.questions:
            if question.mm:
                self._unkept[close_up_name(question.mm)] = still.close_up(question.mm)
