"""Calibration profiles: made from a picture, saved and loaded."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, cast

from calibration.board import Calibration
from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.home import data_folder
from crokicam.keys import plain_key
from crokicam.photo.boards import CalibrationT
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

    return profile.encode(game.name, calibration)


def load_profile(source: str | PathLike[str] | Profile, game: PhotoGame[CalibrationT]) -> CalibrationT:
    if isinstance(source, Profile):
        name, stored_game, calibration = "The profile", source.game, source._calibration
    else:
        path = Path(source)
        with reading(path), path.open("rb") as file:
            name, (stored_game, calibration) = path.name, decode_profile(file.read(MOST_BYTES + 1), path.name)
    if stored_game != game.name:
        message = f"{name} is of a {stored_game} board, not a {game.name} one. Try --game {stored_game}."
        raise CrokicamError("bad_profile", message)
    return cast("CalibrationT", calibration)


def decode_profile(data: bytes, name: str) -> tuple[str, Calibration]:
    """The game and the calibration in a profile's file, however an editor has saved it. `name` is for the error."""
    from calibration import profile

    try:
        if len(data) > MOST_BYTES:
            raise profile.ProfileError(f"it is over the limit of {MOST_BYTES // 10**6} MB")
        if not (text := decode_text(data, name).strip()):
            raise profile.ProfileError("it is empty")
        return profile.decode(json.loads(text, object_pairs_hook=lambda pairs: {plain_key(k): v for k, v in pairs}))
    except profile.ProfileError as error:
        cause = str(error)
    except json.JSONDecodeError as error:
        cause = f"it is not valid JSON at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError, CrokicamError):
        cause = "it is not valid JSON"
    message = f"{name} is not a usable profile: {cause}. Make a new one with `crokicam calibrate`."
    raise CrokicamError("bad_profile", message)
