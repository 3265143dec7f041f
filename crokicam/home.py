"""The folder that holds matches, profiles and settings, and how its disk's room is shared out."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path


class Reserve(NamedTuple):
    """How much free space one kind of file leaves for those that matter more, and when people are warned."""

    stop_bytes: int
    warning_bytes: int


# As the disk fills, video stops first and then pictures, so that the scores can always be saved.
# After its warning, video has room for a long match or two from a phone, and pictures for some thousands of rounds.
VIDEO_RESERVE = Reserve(stop_bytes=500_000_000, warning_bytes=1_500_000_000)
PICTURE_RESERVE = Reserve(stop_bytes=100_000_000, warning_bytes=400_000_000)


def data_folder(override: Path | str | None = None) -> Path:
    """The folder given, else `CROKICAM_HOME`, else the system's place for a user's data. It may not exist yet."""
    chosen = override or os.environ.get("CROKICAM_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("crokicam", appauthor=False)
