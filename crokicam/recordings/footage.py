"""Where a stored match's video is, and where each shot is in it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field

from calibration.camera import Camera
from crokicam.files import write_whole
from crokicam.sources.folders import reading

FOLDER = "footage"
VERSION = 1

Triple = tuple[float, float, float]


class VideoFile(BaseModel):
    # Inside the data folder it is relative to that, so the folder can be moved.
    path: str
    size_bytes: int | None  # None for a folder of frames

    @classmethod
    def of(cls, path: Path, home: Path) -> Self:
        path, home = path.absolute(), home.absolute()
        with reading(path):
            size_bytes = path.stat().st_size if path.is_file() else None
        return cls(path=str(path.relative_to(home) if path.is_relative_to(home) else path), size_bytes=size_bytes)

    def is_at_hand(self, home: Path) -> bool:
        """Whether the file is still there. Cameras reuse names, so a file of another size is another video."""
        path = home / self.path
        try:
            return path.is_dir() if self.size_bytes is None else path.stat().st_size == self.size_bytes
        except (OSError, ValueError):
            return False


class FilmedShot(BaseModel):
    """When a shot was played and came to rest, and how the camera saw the board then."""

    flick_s: float
    rest_s: float  # the frame that it was ruled on
    size_px: tuple[int, int]
    homography: tuple[Triple, Triple, Triple]
    distortion: float
    position_mm: Triple

    @classmethod
    def of(cls, flick_s: float, rest_s: float, camera: Camera) -> Self:
        return cls(
            flick_s=flick_s,
            rest_s=rest_s,
            size_px=camera.size_px,
            homography=camera.homography.tolist(),
            distortion=camera.distortion,
            position_mm=camera.position_mm,
        )

    @property
    def camera(self) -> Camera:
        return Camera(self.size_px, np.array(self.homography), self.distortion, self.position_mm)


class Footage(BaseModel):
    """The note of a match's recording.

    It is kept beside the log, not in it: a match that is exported leaves its video behind.
    """

    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    name: str  # as the user knows it
    files: list[VideoFile]  # the chapters of one recording, or one folder of frames
    fps: float  # of a folder of frames
    start_s: float = 0.0
    end_s: float | None = None
    shots: dict[int, FilmedShot] = {}  # by the shot's id
    evening: str | None = None  # the id of the note that lists all the recording's matches

    @classmethod
    def of(cls, paths: Sequence[Path], home: Path, fps: float, start_s: float, end_s: float | None) -> Self:
        files = [VideoFile.of(path, home) for path in paths]
        return cls(name=paths[0].name, files=files, fps=fps, start_s=start_s, end_s=end_s)

    @classmethod
    def load(cls, home: Path, match_id: str) -> Self | None:
        """Return a match's note, or None if it was not scored from a recording or the note cannot be read."""
        try:
            return cls.model_validate(json.loads(_path_of(home, match_id).read_bytes()))
        except (OSError, ValueError):
            return None

    def save(self, home: Path, match_id: str) -> None:
        # A file's name need not be Unicode, and only the standard encoder can escape one that is not.
        write_whole(_path_of(home, match_id), json.dumps(self.model_dump()).encode())

    def paths(self, home: Path) -> list[Path]:
        return [home / file.path for file in self.files]

    def is_at_hand(self, home: Path) -> bool:
        return all(file.is_at_hand(home) for file in self.files)


def _path_of(home: Path, match_id: str) -> Path:
    return home / FOLDER / f"{match_id}.json"
