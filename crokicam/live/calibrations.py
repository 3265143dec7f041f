"""Where the camera sees the board, remembered for each game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock

from calibration.board import Calibration
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.live.setup import Setup
from crokicam.live.snapshots import Publisher
from crokicam.photo.boards import NO_HINTS, find_board, hints_for
from crokicam.photo.profiles import default_profile, encode_profile, load_profile, save_profile
from crokicam.sources.frame import Frame


class CalibrationStore:
    def __init__(self, setup: Setup, home: Path, game: str, publisher: Publisher) -> None:
        self.hints = setup.hints
        self._uses_profiles = setup.hints == NO_HINTS
        self._home, self._publisher = home, publisher
        self._known: dict[str, Calibration | None] = {}
        self._saving = Lock()
        if setup.calibration:
            game = setup.game or game
            self._known[game] = load_profile(setup.calibration, game_named(game).photo)

    def calibration(self, game: str) -> Calibration | None:
        """Return the latest calibration, or else the saved one.

        A height or size that the user has just given outranks that.
        """
        if game not in self._known and self._uses_profiles:
            try:
                self._known[game] = load_profile(default_profile(game, self._home), game_named(game).photo)
            except CrokicamError:  # none yet, or a damaged one: the board is found afresh
                return None
        return self._known.get(game)

    def find_afresh(self) -> None:
        """Set aside every fit so far, as after a change of `hints`. Call it while no camera is being watched."""
        self._known, self._uses_profiles = {}, False

    def profile(self, game: str) -> bytes | None:
        """Return the latest calibration as its file would hold it."""
        calibration = self.calibration(game)
        return encode_profile(game_named(game).photo, calibration) if calibration else None

    def remember(self, game: str, calibration: Calibration | None, is_own: bool = True) -> None:
        """Keep a game's calibration, and save it as the board's profile.

        The fit to a recording is not this board's own, and never takes the place of a profile that is.
        """
        self._known[game] = calibration
        path = default_profile(game, self._home)
        if calibration is None or (not is_own and path.exists()):
            return
        try:
            with self._saving:
                save_profile(path, game_named(game).photo, calibration)
        except CrokicamError as error:
            self._publisher.notify("profile", f"The board's fit will not be remembered. {error}")
        else:
            self._publisher.notify("profile", None)

    def fitted_to(self, game: str, frame: Frame, points_px: Sequence[Sequence[float]]) -> Calibration:
        hints = replace(self.hints, focal_px=frame.focal_px, points_px=hints_for(points=points_px).points_px)
        calibration: Calibration = find_board(game_named(game).photo, frame.image(), hints, suggest=False)
        return calibration
