"""Calibration profiles: made from a picture, saved and loaded."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, cast

from calibration.board import Calibration, CalibrationT
from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.home import data_folder
from crokicam.keys import plain_key
from crokicam.photo.game import PhotoGame
from crokicam.sources.folders import reading
from crokicam.text import decode_text

# A real profile is a few kilobytes, or a few hundred with the empty board.
MOST_BYTES = 1_000_000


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
    from calibration import profile  # pydantic is slow to import, and most photos need no profile

    return profile.encode(game.name, game.stored_board(), calibration)


def load_profile(source: str | PathLike[str] | Profile, game: PhotoGame[CalibrationT]) -> CalibrationT:
    """Return the calibration in a Profile or its file. Raises CrokicamError if it is unusable or another game's."""
    if isinstance(source, Profile):
        _check_game("The profile", source.game, game)
        return cast("CalibrationT", source._calibration)
    path = Path(source)
    with reading(path), path.open("rb") as file:
        return decode_profile(file.read(MOST_BYTES + 1), path.name, game)


def is_profile(path: Path) -> bool:
    """Check whether a file says that it is a profile, of any game."""
    from calibration import profile

    try:
        with path.open("rb") as file:
            profile.game_of(_parsed(file.read(MOST_BYTES + 1), path.name))
    except (OSError, CrokicamError, profile.ProfileError):
        return False
    return True


def decode_profile(data: bytes, name: str, game: PhotoGame[CalibrationT]) -> CalibrationT:
    """Parse a profile's bytes, in any encoding or letter case. `name` is the file's, for errors."""
    from calibration import profile

    fields = _parsed(data, name)
    try:
        _check_game(name, profile.game_of(fields), game)
        return cast("CalibrationT", profile.decode(fields, game.stored_board()))
    except profile.ProfileError as error:
        raise _unusable(name, str(error)) from error


def _parsed(data: bytes, name: str) -> object:
    if len(data) > MOST_BYTES:
        raise _unusable(name, f"it is over the limit of {MOST_BYTES // 10**6} MB")
    try:
        text = decode_text(data, name).strip()
        return json.loads(text, object_pairs_hook=lambda pairs: {plain_key(key): value for key, value in pairs})
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno}, column {error.colno}" if error.doc else "it is empty"
        raise _unusable(name, cause) from error
    except (ValueError, RecursionError, CrokicamError) as error:
        raise _unusable(name, "it is not valid JSON") from error


def _check_game(name: str, stored: str, game: PhotoGame[Any]) -> None:
    if stored in game.other_games:
        raise CrokicamError(
            "bad_profile", f"{name} is of a {stored} board, not a {game.name} one. Try --game {stored}."
        )
    if stored != game.name:
        raise _unusable(name, f"its game should be {' or '.join([game.name, *game.other_games])}")


def _unusable(name: str, cause: str) -> CrokicamError:
    message = f"{name} is not a usable profile: {cause}. Make a new one with `crokicam calibrate`."
    return CrokicamError("bad_profile", message)
