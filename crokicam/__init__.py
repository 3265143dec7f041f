"""A camera referee for crokinole and carrom.

The names in `__all__` are the whole public API. Each is imported on first use, so `import crokicam` loads no OpenCV.
"""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crokicam.api.photos import calibrate as calibrate
    from crokicam.api.photos import score_image as score_image
    from crokicam.api.recordings import replay as replay
    from crokicam.errors import CrokicamError as CrokicamError
    from crokicam.photo.profiles import Profile as Profile
    from crokicam.photo.results import PhotoScore as PhotoScore
    from rules import carrom as carrom
    from rules import crokinole as crokinole
    from rules.settings import RulesError as RulesError

_SOURCES = {
    "replay": "crokicam.api.recordings:replay",
    "CrokicamError": "crokicam.errors:CrokicamError",
    "score_image": "crokicam.api.photos:score_image",
    "PhotoScore": "crokicam.photo.results:PhotoScore",
    "calibrate": "crokicam.api.photos:calibrate",
    "Profile": "crokicam.photo.profiles:Profile",
    "crokinole": "rules.crokinole",
    "carrom": "rules.carrom",
    "RulesError": "rules.settings:RulesError",
}

__all__ = [
    "CrokicamError",
    "PhotoScore",
    "Profile",
    "RulesError",
    "calibrate",
    "carrom",
    "crokinole",
    "replay",
    "score_image",
]


def __dir__() -> list[str]:
    return list(__all__)


if not TYPE_CHECKING:  # a type checker should still catch a misspelt name

    def __getattr__(name: str) -> object:
        if name not in _SOURCES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return resolve_name(_SOURCES[name])
