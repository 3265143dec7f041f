"""A calibration as a JSON file, for any game. Every later release must open every version."""

from __future__ import annotations

import json
import math
import re
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.board import Calibration
from calibration.camera import Camera

FORMAT = "crokicam-profile"
VERSION = 1
# A real profile is a few kilobytes.
MOST_BYTES = 1_000_000
# Beyond this the homography has no usable inverse.
WORST_CONDITION = 1e12
# A board on which a millimetre is smaller or larger than this cannot have been measured.
PX_PER_MM = (0.02, 100.0)


class ProfileError(ValueError):
    """Says what is wrong, as the end of a sentence that begins with the file's name."""


class Fields:
    """A JSON object that is read as people retype one: keys in any letter case, and numbers in quotes."""

    def __init__(self, values: object, where: str = "") -> None:
        if not isinstance(values, dict):
            raise ProfileError(f"{where.rstrip('.') or 'it'} should be a JSON object")
        self._values = {re.sub(r"[-\s]+", "_", key.strip().lower()): value for key, value in values.items()}
        self._where = where

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def section(self, name: str) -> Fields:
        return Fields(self._get(name), f"{self._where}{name}.")

    def word(self, name: str) -> str:
        value = self._get(name)
        if not isinstance(value, str):
            raise ProfileError(f"{self._where}{name} should be a word in quotes")
        return value.strip().lower()

    def number(self, name: str, low: float, high: float) -> float:
        return float(self.array(name, (), low, high))

    def array(self, name: str, shape: tuple[int, ...], low: float, high: float) -> Array:
        """Nested lists of numbers from `low` to `high`. -1 in the shape stands for any length but 0."""
        return np.array(self._numbers(self._get(name), shape, self._where + name, low, high), float)

    def _get(self, name: str) -> object:
        if name not in self._values:
            raise ProfileError(f"{self._where}{name} is missing")
        return self._values[name]

    def _numbers(self, value: object, shape: tuple[int, ...], name: str, low: float, high: float) -> object:
        if not shape:
            number = _as_number(value)
            if not low <= number <= high:
                raise ProfileError(f"{name} holds {value!r:.30}, where a number from {low:g} to {high:g} belongs")
            return number
        if not isinstance(value, list) or not value or shape[0] not in (-1, len(value)):
            raise ProfileError(f"{name} should be a list" + (f" of {shape[0]}" if shape[0] > 0 else ""))
        rows = [self._numbers(item, shape[1:], name, low, high) for item in value]
        if len({np.shape(np.array(row)) for row in rows}) > 1:
            raise ProfileError(f"the lists in {name} should be equally long")
        return rows


@dataclass(frozen=True)
class Stored:
    """A profile's checked contents, but for the board's own measurements, which only its game can check."""

    game: str
    camera: Camera
    fit_mm: float
    board: Fields


def encode(game: str, calibration: Calibration, board: dict[str, object]) -> bytes:
    camera = calibration.camera
    profile = {
        "format": FORMAT,
        "version": VERSION,
        "game": game,
        "fit_mm": calibration.fit_mm,
        "camera": {
            "size_px": camera.size_px,
            "homography": camera.homography,
            "distortion": camera.distortion,
            "position_mm": camera.position_mm,
            "height_error": camera.height_error,
        },
        "board": board,
    }
    text = json.dumps(profile, indent=2, default=lambda array: array.tolist())
    # One line for each list of numbers.
    return (re.sub(r"\[\s+([^][{}]*?)\s+]", lambda found: f"[{' '.join(found[1].split())}]", text) + "\n").encode()


def decode(data: bytes) -> Stored:
    fields = Fields(_parse(data))
    if "format" not in fields or fields.word("format") != FORMAT:
        raise ProfileError("it is some other kind of JSON file")
    if fields.number("version", 1, math.inf) > VERSION:
        raise ProfileError("it was saved by a newer crokicam")
    camera = _camera(fields.section("camera"))
    return Stored(fields.word("game"), camera, fields.number("fit_mm", 0, 50), fields.section("board"))


def _parse(data: bytes) -> object:
    if len(data) > MOST_BYTES:
        raise ProfileError(f"it is over the limit of {MOST_BYTES // 10**6} MB")
    text = data.decode(json.detect_encoding(data), errors="replace").strip("\ufeff\x1a\0 \t\r\n")
    if not text:
        raise ProfileError("it is empty")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise ProfileError(f"it is not valid JSON at line {error.lineno}, column {error.colno}") from error
    except (ValueError, RecursionError) as error:
        raise ProfileError("it is not valid JSON") from error


def _as_number(value: object) -> float:
    """NaN for what is no number, which fails every range."""
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return math.nan
    try:
        return float(value)
    except (ValueError, OverflowError):
        return math.nan


def _camera(fields: Fields) -> Camera:
    width, height = fields.array("size_px", (2,), 16, 100_000).round().astype(int).tolist()
    x, y, z = fields.array("position_mm", (3,), -1e6, 1e6).tolist()
    if z < 50:
        raise ProfileError("camera.position_mm should end in a height of at least 50")
    homography = fields.array("homography", (3, 3), -1e12, 1e12)
    distortion, height_error = fields.number("distortion", -2, 2), fields.number("height_error", 0, 10)
    camera = Camera((width, height), homography, distortion, (x, y, z), height_error)
    with np.errstate(all="ignore"):
        is_usable = np.linalg.cond(homography) < WORST_CONDITION and PX_PER_MM[0] < camera.px_per_mm() < PX_PER_MM[1]
        if not (is_usable and camera.sees(camera.to_px((0, 0)))):
            raise ProfileError("camera.homography does not put a board in the picture")
    return camera
