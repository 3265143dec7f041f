"""A calibration as JSON, for any game. Every later release must open every version.

Version 2 added `empty_board`. Each game's `profile.py` says what its `board` holds.
"""

from __future__ import annotations

import base64
import json
import re
from abc import abstractmethod
from dataclasses import fields, replace
from typing import Annotated, Self, TypeVar

import numpy as np
from pydantic import Base64Bytes, BaseModel, Field, FiniteFloat, ValidationError, model_validator

from calibration.board import Calibration
from calibration.camera import Camera

FORMAT = "crokicam-profile"
VERSION = 2
# Beyond this the homography has no usable inverse.
WORST_CONDITION = 1e12
# A board on which a millimetre is smaller or larger than this cannot have been measured.
PX_PER_MM = (0.02, 100.0)

Side = Annotated[int, Field(ge=16, le=100_000)]
Place = Annotated[FiniteFloat, Field(ge=-1e6, le=1e6)]
Entry = Annotated[FiniteFloat, Field(ge=-1e12, le=1e12)]
Radius = Annotated[FiniteFloat, Field(ge=10, le=1500)]
ModelT = TypeVar("ModelT", bound=BaseModel)


class ProfileError(ValueError):
    """Says what is wrong, as the end of a sentence that begins with the file's name."""


class _Camera(BaseModel):
    size_px: tuple[Side, Side]
    homography: tuple[tuple[Entry, Entry, Entry], tuple[Entry, Entry, Entry], tuple[Entry, Entry, Entry]]
    distortion: FiniteFloat = Field(ge=-2, le=2)
    position_mm: tuple[Place, Place, Place]
    height_error: FiniteFloat = Field(ge=0)

    @model_validator(mode="after")
    def _sees_a_board(self) -> Self:
        if self.position_mm[2] < 50:
            raise ValueError("position_mm should end in a height of at least 50")
        camera = self.camera()
        with np.errstate(all="ignore"):
            is_usable = np.linalg.cond(camera.homography) < WORST_CONDITION
            if not (
                is_usable and PX_PER_MM[0] < camera.px_per_mm() < PX_PER_MM[1] and camera.sees(camera.to_px((0, 0)))
            ):
                raise ValueError("homography does not put a board in the picture")
        return self

    def camera(self) -> Camera:
        return Camera(self.size_px, np.array(self.homography), self.distortion, self.position_mm, self.height_error)


class StoredBoard(BaseModel):
    """A profile's `board`. Each game names the fields of its calibration that are kept, with their limits."""

    @abstractmethod
    def calibration(self, camera: Camera, fit_mm: float) -> Calibration: ...


class _Header(BaseModel):
    """What every version has. It is read first, so that a newer file is refused as such."""

    version: FiniteFloat = Field(ge=1)
    game: str


class _Body(BaseModel):
    fit_mm: FiniteFloat = Field(ge=0, le=50)
    camera: _Camera
    board: dict[str, object]
    empty_board: Base64Bytes | None = None


def encode(game: str, board: type[StoredBoard], calibration: Calibration) -> bytes:
    profile = {
        "format": FORMAT,
        "version": VERSION,
        "game": game,
        "fit_mm": calibration.fit_mm,
        "camera": {field.name: getattr(calibration.camera, field.name) for field in fields(Camera)},
        "board": {name: _rounded(getattr(calibration, name)) for name in board.model_fields},
    }
    if calibration.empty_board_jpeg:
        profile["empty_board"] = base64.b64encode(calibration.empty_board_jpeg).decode()
    text = json.dumps(profile, indent=2, default=lambda array: array.tolist())
    # One line for each list of numbers.
    return (re.sub(r"\[\s+([^][{}]*?)\s+]", lambda found: f"[{' '.join(found[1].split())}]", text) + "\n").encode()


def game_of(profile: object) -> str:
    """Check a profile's parsed JSON, whose keys are in lower case, and return its game. Raises ProfileError."""
    if not isinstance(profile, dict):
        raise ProfileError("it should be a JSON object")
    if str(profile.get("format")).strip().lower() != FORMAT:
        raise ProfileError("it is some other kind of JSON file")
    header = _validated(_Header, profile)
    if header.version > VERSION:
        raise ProfileError("it was saved by a newer crokicam")
    return header.game.strip().lower()


def decode(profile: object, board: type[StoredBoard]) -> Calibration:
    """Return the calibration in a profile that `game_of` has accepted. Raises ProfileError."""
    body = _validated(_Body, profile)
    calibration = _validated(board, body.board, "board").calibration(body.camera.camera(), body.fit_mm)
    return replace(calibration, empty_board_jpeg=body.empty_board)


def _validated(model: type[ModelT], values: object, *section: str) -> ModelT:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join([*section, *(key for key in first["loc"] if isinstance(key, str))])
        if first["type"] == "value_error":
            raise ProfileError(f"{where}.{first['ctx']['error']}") from error
        if first["type"] == "missing":
            raise ProfileError(
                f"{where} is {'too short' if isinstance(first['loc'][-1], int) else 'missing'}"
            ) from error
        if first["type"] in ("model_type", "dict_type"):
            raise ProfileError(f"{where} should be a JSON object") from error
        if first["type"] in ("tuple_type", "list_type", "too_long", "too_short"):
            raise ProfileError(f"{where} should be a list, as long as in a saved profile") from error
        raise ProfileError(
            f"{where} holds {first['input']!r:.30}, but {first['msg'].replace('Input', 'it')}"
        ) from error


def _rounded(value: object) -> object:
    """Round an array to a thousandth of a millimetre, so that the file stays small."""
    return value.astype(float).round(3) if isinstance(value, np.ndarray) else value
