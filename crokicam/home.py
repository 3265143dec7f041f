"""The folder that holds matches, profiles and settings."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder(override: Path | str | None = None) -> Path:
    """The folder given, else `CROKICAM_HOME`, else the system's place for a user's data. It may not exist yet."""
    chosen = override or os.environ.get("CROKICAM_HOME")
    return Path(chosen).expanduser() if chosen else user_data_path("crokicam", appauthor=False)
