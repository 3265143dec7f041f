"""Calibration profiles: made from a picture, saved and loaded."""

from __future__ import annotations

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from calibration import profile
from calibration.board import Calibration
from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.home import data_folder
from crokicam.photo.boards import CalibrationT
from crokicam.photo.game import PhotoGame
from crokicam.sources.folders import reading


@dataclass(frozen=True)
class Profile:
    """Where one camera sees one board. Give it to `score_image` to skip the search."""

    game: str
    _calibration: Calibration = field(repr=False)
    _file: bytes = field(repr=False, compare=False)

    @property
    def fit_mm(self) -> float:
        """The root mean square distance from the printed lines to the fitted ones."""
        return self._calibration.fit_mm

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(Path(path), self._file)


def default_profile(game: str, home: Path | None = None) -> Path:
    return data_folder(home) / "profiles" / f"{game}.json"


def save_profile(path: str | PathLike[str], game: PhotoGame[Any], calibration: Calibration) -> None:
    write_whole(Path(path), encode_profile(game, calibration))


def encode_profile(game: PhotoGame[Any], calibration: Calibration) -> bytes:
    return profile.encode(game.name, calibration, game.board_fields(calibration))


def load_profile(source: str | PathLike[str] | Profile, game: PhotoGame[CalibrationT]) -> CalibrationT:
    if isinstance(source, Profile):
        _check_game("The profile", source.game, game)
        return source._calibration  # type: ignore[return-value]
    path = Path(source)
    with reading(path), path.open("rb") as file:
        data = file.read(profile.MOST_BYTES + 1)
    try:
        stored = profile.decode(data)
        _check_game(path.name, stored.game, game)
        return game.from_fields(stored.camera, stored.fit_mm, stored.board)
    except profile.ProfileError as error:
        message = f"{path.name} is not a usable profile: {error}. Make a new one with `crokicam calibrate`."
        raise CrokicamError("bad_profile", message) from error


def _check_game(name: str, stored: str, game: PhotoGame[Any]) -> None:
    wanted = game.name
    if stored not in (known := (wanted, *game.other_games)):
        raise profile.ProfileError(f"its game should be {' or '.join(known)}")
    if stored != wanted:
        raise CrokicamError("bad_profile", f"{name} is of a {stored} board, not a {wanted} one. Try --game {stored}.")
