"""Calibration profiles: made from a picture, saved and loaded."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from calibration import profile
from calibration.board import Calibration
from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, GAMES
from crokicam.photo.boards import CalibrationT, find_board, hints_for, hints_in, resized
from crokicam.photo.files import Picture, naming, open_picture, write_whole
from crokicam.photo.game import PhotoGame, photo_game
from crokicam.sources.folders import reading
from crokicam.store.home import data_folder


@dataclass(frozen=True)
class Profile:
    """Where one camera sees one board. Give it to `score_image` to skip the search."""

    game: str
    _calibration: Calibration = field(repr=False)

    @property
    def fit_mm(self) -> float:
        """The root mean square distance from the printed lines to the fitted ones."""
        return self._calibration.fit_mm

    def save(self, path: str | PathLike[str]) -> None:
        save_profile(path, photo_game(self.game), self._calibration)


def calibrate(
    image: Picture,
    *,
    game: str = DEFAULT_GAME,
    camera_height_mm: float | None = None,
    board_size_mm: float | None = None,
    points: Sequence[Sequence[float]] | None = None,
) -> Profile:
    """Find the board in a photo, given as a path or a BGR array. Raises CrokicamError.

    Where the search fails, give four `points` in pixels, in order round the board: where the quadrant lines meet the
    outer line, or the corners of a carrom board's surface.
    """
    part, hints = photo_game(game), hints_for(None, camera_height_mm, board_size_mm, points)
    photo = open_picture(image)
    with naming(image):
        return Profile(game, resized(find_board(part, photo.image, hints_in(photo, hints)), photo.full_size_px))


def default_profile(game: str, home: Path | None = None) -> Path:
    return data_folder(home) / "profiles" / f"{game}.json"


def save_profile(path: str | PathLike[str], game: PhotoGame[Any], calibration: Calibration) -> None:
    write_whole(Path(path), profile.encode(game.name, calibration, game.board_fields(calibration)))


def load_profile(source: str | PathLike[str] | Profile, game: PhotoGame[CalibrationT]) -> CalibrationT:
    if isinstance(source, Profile):
        _check_game("The profile", source.game, game.name)
        return source._calibration  # type: ignore[return-value]
    path = Path(source)
    with reading(path), path.open("rb") as file:
        data = file.read(profile.MOST_BYTES + 1)
    try:
        stored = profile.decode(data)
        _check_game(path.name, stored.game, game.name)
        return game.from_fields(stored.camera, stored.fit_mm, stored.board)
    except profile.ProfileError as error:
        message = f"{path.name} is not a usable profile: {error}. Make a new one with `crokicam calibrate`."
        raise CrokicamError("bad_profile", message) from error


def _check_game(name: str, stored: str, wanted: str) -> None:
    if stored not in GAMES:
        raise profile.ProfileError(f"its game should be {' or '.join(GAMES)}")
    if stored != wanted:
        raise CrokicamError("bad_profile", f"{name} is of a {stored} board, not a {wanted} one. Try --game {stored}.")
