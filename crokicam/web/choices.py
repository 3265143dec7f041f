"""What was chosen inside the app, kept for its next start. It belongs to this computer, so no backup holds it."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import Literal

from pydantic import Field

from calibration.board import Hints
from crokicam.errors import CrokicamError
from crokicam.files import set_aside_unread
from crokicam.hall.mqtt.private_files import read_private, write_private
from crokicam.match.values import Value
from crokicam.sources.cameras.choosing import NO_CAMERA

FILE_NAME = "app.json"

Way = Literal["camera", "photo", "hand"]

log = logging.getLogger(__name__)


class Choices(Value):
    version: Literal[1] = 1
    way: Way | None = None  # of scoring; None until the first screen has been answered
    source: str = Field(default=NO_CAMERA, repr=False)  # it may hold a password
    camera_height_mm: float | None = None
    board_size_mm: float | None = None
    lets_phones_in: bool = False
    runs_hall: bool = False

    @property
    def hints(self) -> Hints:
        return Hints(camera_height_mm=self.camera_height_mm, size_mm=self.board_size_mm)


def load_choices(home: Path) -> Choices:
    """Read what was chosen in the app. If that cannot be read, the app asks again."""
    path = home / FILE_NAME
    try:
        return read_private(path, Choices) or Choices()
    except CrokicamError:
        log.warning("%s is damaged, or from a newer crokicam. Choose the camera again.", path)
        set_aside_unread(path)
        return Choices()


def save_choices(home: Path, choices: Choices) -> None:
    write_private(home / FILE_NAME, choices.model_dump_json(indent=2))
