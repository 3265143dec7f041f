"""Where a carrom board is in a picture."""

from calibration.carrom.board import CarromCalibration
from calibration.carrom.find import calibrate, fits, refit

__all__ = ["CarromCalibration", "calibrate", "fits", "refit"]
