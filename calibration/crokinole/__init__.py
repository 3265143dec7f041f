"""Calibration of a crokinole board from its lines, rim, hole and pegs."""

from calibration.crokinole.board import CrokinoleCalibration
from calibration.crokinole.calibrate import calibrate, refit
from calibration.crokinole.still import fits

__all__ = ["CrokinoleCalibration", "calibrate", "fits", "refit"]
