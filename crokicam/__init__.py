"""A camera referee for crokinole and carrom.

The names in `__all__` are the whole public API. Each is imported on first use, so `import crokicam` loads no OpenCV.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crokicam.api.photos import calibrate as calibrate
    from crokicam.api.photos import score_image as score_image
    from crokicam.api.recordings import replay as replay
    from crokicam.api.rulebooks import RulesError as RulesError
    from crokicam.api.rulebooks import carrom as carrom
    from crokicam.api.rulebooks import crokinole as crokinole
    from crokicam.errors import CrokicamError as CrokicamError
    from crokicam.photo.profiles import Profile as Profile
    from crokicam.photo.results import PhotoScore as PhotoScore

_MODULE_OF = {
    "replay": "crokicam.api.recordings",
    "CrokicamError": "crokicam.errors",
    "score_image": "crokicam.api.photos",
    "PhotoScore": "crokicam.photo.results",
    "calibrate": "crokicam.api.photos",
    "Profile": "crokicam.photo.profiles",
    "crokinole": "crokicam.api.rulebooks",
    "carrom": "crokicam.api.rulebooks",
    "RulesError": "crokicam.api.rulebooks",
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
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULE_OF[name]), name)
