"""What can be asked of a published video. This imports nothing heavy, so the command line can name its choices."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Edit(StrEnum):
    WHOLE = "whole"
    TIGHT = "tight"
    HIGHLIGHTS = "highlights"


class Quality(StrEnum):
    DRAFT = "draft"
    GOOD = "good"
    BEST = "best"


class EditorFile(StrEnum):
    CHAPTERS = "chapters"
    MARKERS = "markers"
    CAPTIONS = "captions"


@dataclass(frozen=True)
class Timing:
    """Where the match lies in the recording."""

    start_s: float = 0.0
    end_s: float | None = None
    first_shot_s: float | None = None  # for a recording other than the one that was refereed
    is_checked: bool = True  # against the pictures
