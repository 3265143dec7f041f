"""One simulator of sliding pieces, for any board that `rules.layout` can describe.

`simulate` plays one shot in plain Python. `crokicam.physics.batch` plays many with the same functions compiled; it
is the only module that imports Numba, and nothing here imports it.
"""

from crokicam.physics.constants import Constants
from crokicam.physics.motion import Happening, Motion, MotionEvent, Slider, Whereabouts, simulate

__all__ = ["Constants", "Happening", "Motion", "MotionEvent", "Slider", "Whereabouts", "simulate"]
