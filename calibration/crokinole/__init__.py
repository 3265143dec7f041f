"""Calibration of a crokinole board from its printed rings."""

from calibration.crokinole.board import CrokinoleCalibration
from calibration.crokinole.calibrate import calibrate, fits, refit

__all__ = ["CrokinoleCalibration", "calibrate", "fits", "refit"]
