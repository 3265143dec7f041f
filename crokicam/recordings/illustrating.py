"""Gives a recording's matches their pictures, and notes where each shot is in the video."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from calibration.arrays import Image
from calibration.camera import Camera
from calibration.plan import Plan, size_of
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import Match, Record
from crokicam.match.events import Colours, Play, Warn
from crokicam.photo.stills import BOARD_PX, close_up, jpeg_of
from crokicam.recordings.evenings import Evening, observations_path
from crokicam.recordings.footage import FilmedShot
from crokicam.recordings.observations import read_observations
from crokicam.sources.recording import open_recording
from crokicam.store.pictures import PictureStore, close_up_name


class Illustrator:
    """Cuts matches' pictures from their recording.

    A picture is named for its moment, so a match that is scored again finds it even when the video has gone.
    """

    def __init__(self, home: Path, evening: Evening) -> None:
        self._home, self._evening = home, evening
        self._pictures = PictureStore(home / "pictures")
        self._views = [each.view for each in read_observations(observations_path(home, evening.id)) if each.view]

    def illustrated(self, match: Match, asks_colours: bool = False) -> Match:
        """Return the match with each round's final picture and each question's close-up."""
        state, footage = match.state, self._evening.footage
        filmed = {
            shot.id: view.model_copy(update={"flick_s": shot.time_s})
            for played in state.rounds
            for shot in played.shots
            if shot.time_s is not None and (view := self._view_after(shot.time_s))
        }
        footage.model_copy(update={"shots": filmed}).save(self._home, state.id)
        lasts = {played.id: filmed.get(played.shots[-1].id) for played in state.rounds if played.shots}
        names = {id: f"{self._evening.id}_{round(view.rest_s * 1000)}" for id, view in lasts.items() if view}
        records = [_with_picture(record, names, asks_colours) for record in match.records]
        match = Match(match.game, match.header.but(started=self._evening.started), records)
        try:
            for id, name in names.items():
                self._keep(name, lasts[id], self._board)
            for asked in state.questions:
                if place := asked.question.mm:
                    time_s = asked.question.time_s  # of the reading that it is about, to the millisecond
                    view = filmed.get(asked.shot or 0) if time_s is None else self._view_after(time_s - 0.001)
                    self._keep(close_up_name(place), view, partial(close_up, mm=place))
        except CrokicamError as error:
            match.add(Warn(kind="pictures", message=f"Not every picture was kept. {error}"))
        return match

    def _view_after(self, time_s: float) -> FilmedShot | None:
        at = bisect_left(self._views, time_s, key=lambda view: view.rest_s)
        return self._views[min(at, len(self._views) - 1)] if self._views else None

    def _keep(self, name: str, view: FilmedShot | None, draw: Callable[[Image, Camera], bytes]) -> None:
        if view and not self._pictures.has(name) and (image := self._image_at(view.rest_s)) is not None:
            self._pictures.keep(name, draw(image, view.camera))

    def _image_at(self, time_s: float) -> Image | None:
        footage = self._evening.footage
        if footage.is_at_hand(self._home):
            paths = footage.paths(self._home)
            with suppress(CrokicamError), open_recording(paths, footage.fps, start_s=time_s) as recording:
                return next(iter(recording)).image()
        return None

    def _board(self, image: Image, camera: Camera) -> bytes:
        reach_mm = game_named(self._evening.game).broadcast.picture_reach_mm
        return jpeg_of(Plan(camera.resized(size_of(image)), reach_mm, 2 * reach_mm / BOARD_PX).view(image))


def _with_picture(record: Record, names: dict[int, str], asks_colours: bool) -> Record:
    event = record.event
    if isinstance(event, Play):
        return replace(record, event=event.but(picture=names.get(event.round or 0)))
    return replace(record, event=event.but(guessed=True)) if asks_colours and isinstance(event, Colours) else record
