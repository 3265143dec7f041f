"""What a game provides so that its photos can be scored: the `GAME` of `crokicam.games.<game>.photo`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Protocol

from calibration.arrays import Image
from calibration.board import CalibrationT, Hints
from crokicam.photo.results import PhotoScore
from vision.detections import DetectedPiece, Detections

if TYPE_CHECKING:
    from calibration.profile import StoredBoard


class Reader(Protocol):
    """Finds the pieces in pictures from one calibration. It is slow to make, so keep it."""

    def read(self, image: Image) -> Detections[DetectedPiece]: ...


@dataclass(frozen=True)
class PhotoGame(Generic[CalibrationT]):
    name: str
    # These two raise CalibrationError.
    calibrate: Callable[[Image, Hints], CalibrationT]
    refit: Callable[[Image, CalibrationT, Hints], CalibrationT]
    fits: Callable[[Image, CalibrationT], bool]
    reader: Callable[[CalibrationT], Reader]
    # A dataclass, with defaults, of what a photo cannot show and the user may say. Bad values raise CrokicamError.
    options: type[Any]
    # (detections, calibration, options)
    score: Callable[[Any, CalibrationT, Any], PhotoScore]
    # What was measured, in a line, for `crokicam calibrate`.
    describe: Callable[[CalibrationT], str]
    # What a profile keeps of its board. Loaded on demand, as pydantic is slow to import and most photos need none.
    stored_board: Callable[[], type[StoredBoard]]
    # By name, each loaded on demand. Where no board is found, a user is told if theirs is there instead.
    other_games: Mapping[str, Callable[[], PhotoGame[Any]]] = field(default_factory=dict, compare=False)
