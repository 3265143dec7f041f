"""Keeps a recording's matches in the log, with their pictures, and the observations that they were ruled from."""

from __future__ import annotations

import math
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from calibration.board import Calibration
from crokicam.errors import CrokicamError
from crokicam.evening.finder import Stretch
from crokicam.files import move_into_place, protect, scratch_in
from crokicam.home import data_folder
from crokicam.match import Match
from crokicam.match.events import Practice
from crokicam.recordings.evenings import FOLDER, Arrangement, Evening, FilmedMatch, observations_path
from crokicam.recordings.fitting import suggestion_for
from crokicam.recordings.footage import FilmedShot, Footage
from crokicam.recordings.illustrating import Illustrator
from crokicam.recordings.observations import Filmed, ObservationWriter
from crokicam.recordings.playback import Playback
from crokicam.store import MatchStore
from vision.observation import Observation


class Keeper:
    """Gathers what a playback finds, to store it.

    Nothing is stored until `keep` is called, so a pass that is cancelled leaves nothing behind.

    With `asks_colours`, which of the players' names has which colour becomes a question.
    """

    def __init__(self, playback: Playback, home: Path | None, asks_colours: bool = False) -> None:
        self._playback, self._home, self._asks_colours = playback, data_folder(home), asks_colours
        self.footage = Footage.of(playback.paths, self._home, playback.fps, playback.start_s, playback.end_s)
        self._id = self.footage.evening = uuid.uuid4().hex
        self._found: list[Stretch] = []
        with ExitStack() as opened, self._explained():
            self._draft = opened.enter_context(scratch_in(self._home / FOLDER))
            self._writer = ObservationWriter(self._draft)
            opened.callback(self._writer.close)
            self._opened = opened.pop_all()
        playback.on_observation = self._observe

    def add(self, stretch: Stretch) -> None:
        self._found.append(stretch)

    def keep(self, named_s: float | None = None) -> list[str]:
        """Store all the matches at once, and return their ids. Warm-ups are stored as practice.

        Players who have been changed since the Unix time `named_s` get their present names.
        """
        found = [stretch for stretch in self._found if stretch.match.state.rounds]
        if not found:
            return []
        home, header, path = self._home, self._playback.blank.header, observations_path(self._home, self._id)
        with self._explained():
            self._writer.close()
            move_into_place(self._draft, path)
        evening = Evening(
            id=self._id,
            game=header.game,
            started=header.started,
            footage=self.footage,
            warnings=self._playback.warnings,
            now=Arrangement(rules=header.rules, parts=[part_of(stretch) for stretch in found]),
        )
        illustrator, matches = Illustrator(home, evening), list[Match]()
        for stretch, part in zip(found, evening.now.parts, strict=True):
            matches.append(illustrator.illustrated(stretch.match, self._asks_colours))
            part.camera_version = matches[-1].state.version
            set_aside_if_warm_up(part, matches[-1])
        evening.now.suggestion = suggestion_for(home, evening, matches)
        for video in self.footage.paths(home):
            protect(video, home)
        evening.save(home)
        with MatchStore(home) as store, store.database.writing():
            for match in matches:
                if named_s is not None:
                    store.look_up_again(match, named_s)
                store.keep(match)
        return [part.match for part in evening.now.parts if not part.is_warm_up]

    def close(self) -> None:
        self._opened.close()

    def _observe(self, observation: Observation, calibration: Calibration | None) -> None:
        time_s = observation.after.time_s
        view = FilmedShot.of(time_s, time_s, calibration.camera) if calibration else None
        with self._explained():
            self._writer.add(Filmed(observation=observation, view=view))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CrokicamError("unwritable", f"{self._home} cannot be written to: {error.strerror}.") from None


def part_of(stretch: Stretch) -> FilmedMatch:
    state, end_s = stretch.match.state, stretch.end_s if stretch.end_s < math.inf else None
    is_abandoned = state.ended == "abandoned"
    return FilmedMatch(
        match=state.id, spans=[(stretch.start_s, end_s)], is_warm_up=stretch.is_warm_up, is_abandoned=is_abandoned
    )


def set_aside_if_warm_up(part: FilmedMatch, match: Match) -> None:
    """Call a warm-up's match practice, and note how many records the finished match has."""
    if part.is_warm_up:
        match.add(Practice())
    part.made_version = match.state.version
