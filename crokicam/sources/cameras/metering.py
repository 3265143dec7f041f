"""Settle the Pi camera's exposure, white balance and focus, then hold them, so that a sleeve changes nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

# libcamera's loops converge in about a second, and a focus sweep in a few.
SETTLE_S = 1.5
LONGEST_FOCUS_S = 5.0
# A control takes several frames to reach the sensor.
CONFIRM_S = 1.0
# The sensor rounds exposure to whole rows, and gain to its own steps.
ROUNDING = 0.1
# A third of a stop, for longer than an arm stays over the board.
DRIFT = 1.26
DRIFT_S = 4.0
# A disc at 2 m/s smears by its own radius in this time. It is also one flicker of a lamp on 60 Hz mains.
LONGEST_EXPOSURE_US = 8333

_FOCUS_MANUAL, _FOCUS_CONTINUOUS, _FOCUS_SCANNING = 0, 2, 1  # libcamera's AfMode and AfState
_PREFER_SHORT_EXPOSURE = 1  # libcamera's AeExposureMode
_AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True, "AeExposureMode": _PREFER_SHORT_EXPOSURE}
_HELD = ("ExposureTime", "AnalogueGain", "ColourGains", "LensPosition")


class Meter:
    """Reads each frame's metadata and answers with the controls to set, which are only ones that the camera has."""

    def __init__(self, available: Mapping[str, Any]) -> None:
        """`available` is picamera2's `camera_controls`: the least, greatest and default value of each."""
        self.has_settled = False
        self.is_too_dim = False  # the exposure had to be capped
        self._available = available
        self._held: dict[str, Any] = {}
        self._since_s = 0.0  # when metering began, or the controls were last sent
        self._level: float | None = None  # the picture's brightness once the lock was confirmed
        self._steady_s = 0.0

    def first_controls(self) -> dict[str, Any]:
        return self._known({**_AUTOMATIC, "AfMode": _FOCUS_CONTINUOUS})

    def step(self, time_s: float, metadata: Mapping[str, Any], level: float, is_between_shots: bool) -> dict[str, Any]:
        waited_s = time_s - self._since_s
        if not self._held:
            is_focusing = metadata.get("AfState") == _FOCUS_SCANNING and waited_s < LONGEST_FOCUS_S
            is_interrupted = self.has_settled and not is_between_shots
            if is_interrupted or (waited_s >= SETTLE_S and not is_focusing):
                return self._lock(time_s, metadata)
        elif self._level is None:
            if waited_s >= CONFIRM_S:
                if not self._is_held(metadata):
                    return self._lock(time_s, metadata)
                self._level, self._steady_s = level, time_s
        elif abs(math.log((level + 1) / (self._level + 1))) < math.log(DRIFT):
            self._steady_s = time_s
        elif time_s - self._steady_s > DRIFT_S and is_between_shots:
            self._held, self._level, self._since_s = {}, None, time_s
            return self._known(_AUTOMATIC)
        return {}

    def _lock(self, time_s: float, metadata: Mapping[str, Any]) -> dict[str, Any]:
        values = {name: metadata[name] for name in _HELD if name in metadata}
        exposure_us = values.get("ExposureTime", 0)
        self.is_too_dim = exposure_us > LONGEST_EXPOSURE_US * (1 + ROUNDING)
        if exposure_us > LONGEST_EXPOSURE_US:
            values["ExposureTime"] = LONGEST_EXPOSURE_US
            if "AnalogueGain" in values and "AnalogueGain" in self._available:
                wanted_gain = values["AnalogueGain"] * exposure_us / LONGEST_EXPOSURE_US
                values["AnalogueGain"] = min(wanted_gain, self._available["AnalogueGain"][1])
        self._held = self._known({"AwbEnable": False, "AfMode": _FOCUS_MANUAL, **values})
        self._since_s, self.has_settled = time_s, True
        return self._held

    def _is_held(self, metadata: Mapping[str, Any]) -> bool:
        return all(
            math.isclose(metadata[name], self._held[name], rel_tol=ROUNDING)
            for name in ("ExposureTime", "AnalogueGain")
            if name in self._held and name in metadata
        )

    def _known(self, controls: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in controls.items() if name in self._available}
