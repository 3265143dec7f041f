"""Analyses on the disk, a file to a match. Any of them can be deleted at any time."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from crokicam.coach.views import AnalysisView
from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.match.views import View

FOLDER = Path("cache", "coach")


class CachedAnalysis(View):
    stamp: str  # changes with all that the analysis was made from
    analysis: AnalysisView


def load_analysis(home: Path, match_id: str) -> CachedAnalysis | None:
    try:
        return CachedAnalysis.model_validate_json(_path_of(home, match_id).read_bytes())
    except (OSError, ValidationError):
        return None


def save_analysis(home: Path, match_id: str, cached: CachedAnalysis) -> bool:
    """Store an analysis, and return whether the disk took it."""
    with suppress(CrokicamError):
        write_whole(_path_of(home, match_id), cached.model_dump_json().encode())
        return True
    return False


def forget_analysis(home: Path, match_id: str) -> None:
    _path_of(home, match_id).unlink(missing_ok=True)


def _path_of(home: Path, match_id: str) -> Path:
    return home / FOLDER / f"{match_id}.json"
