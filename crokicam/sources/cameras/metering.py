"""Settle the Pi camera's exposure, white balance and focus, then hold them, so that a sleeve changes nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from calibration.arrays import Array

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
# One flicker of a lamp on 60 Hz and on 50 Hz mains. An exposure of just that length shows no bands.
FLICKERS_US = (8333, 10000)
# A disc at 2 m/s smears by its own radius in this time.
LONGEST_EXPOSURE_US = FLICKERS_US[0]
# Rows that change by less than this share from frame to frame are evenly lit.
FAINT_BANDS = 0.015
# An ordinary room needs a gain of 2 to 4. Past this, grain begins to hide a pale disc.
DIM_GAIN = 8.0

_FOCUS_MANUAL, _FOCUS_CONTINUOUS = 0, 2  # libcamera's AfMode
_FOCUS_SCANNING, _FOCUS_FOUND = 1, 2  # libcamera's AfState
_PREFER_SHORT_EXPOSURE = 1  # libcamera's AeExposureMode
_AUTOMATIC = {"ExposureTime": 0, "AnalogueGain": 0, "AwbEnable": True, "AeExposureMode": _PREFER_SHORT_EXPOSURE}


class Meter:
    """Reads each frame's metadata and answers with the controls to set, which are only ones that the camera has."""

    def __init__(self, available: Mapping[str, Any]) -> None:
        """`available` is picamera2's `camera_controls`: the least, greatest and default value of each."""
        self.has_settled = False
        self.is_too_dim = False
        self._available = available
        self._is_focused = False
        self._held: dict[str, Any] = {}
        self._since_s = 0.0  # when metering began, or the controls were last sent
        self._level: float | None = None  # the picture's brightness once the lock was confirmed
        self._steady_s = 0.0
        self._rows: list[Array] = []  # of each frame since the controls were last sent
        self._bands: dict[int, float] = {}  # their depth at each exposure that has been tried in this light

    def first_controls(self) -> dict[str, Any]:
        return self._known({**_AUTOMATIC, "AfMode": _FOCUS_CONTINUOUS})

    def step(self, time_s: float, metadata: Mapping[str, Any], grey: Array, is_between_shots: bool) -> dict[str, Any]:
        """Take one frame. `grey` is a sample of its rows and columns."""
        return self._known(self._exposure(time_s, metadata, grey, is_between_shots) | self._focus(metadata))

    def _focus(self, metadata: Mapping[str, Any]) -> dict[str, Any]:
        """Hold the lens once it has found a focus. After a failure, as in the dark, it goes on searching."""
        if self._is_focused or not self.has_settled or metadata.get("AfState") != _FOCUS_FOUND:
            return {}
        self._is_focused = True
        focus = {"AfMode": _FOCUS_MANUAL, "LensPosition": metadata["LensPosition"]}
        self._held |= focus if self._held else {}
        return focus

    def _exposure(
        self, time_s: float, metadata: Mapping[str, Any], grey: Array, is_between_shots: bool
    ) -> dict[str, Any]:
        waited_s, level = time_s - self._since_s, float(grey.mean())
        if not self._held:
            is_focusing = metadata.get("AfState") == _FOCUS_SCANNING and waited_s < LONGEST_FOCUS_S
            is_interrupted = self.has_settled and not is_between_shots
            if is_interrupted or (waited_s >= SETTLE_S and not is_focusing):
                return self._lock(time_s, metadata)
        elif self._level is None:
            self._rows.append(np.median(grey, axis=1))
            if waited_s >= CONFIRM_S:
                if not self._is_held(metadata):
                    return self._lock(time_s, metadata)
                if (exposure_us := self._least_banded_us(metadata)) != self._held.get("ExposureTime", 0):
                    return self._lock(time_s, metadata, exposure_us)
                self._level, self._steady_s = level, time_s
        elif abs(math.log((level + 1) / (self._level + 1))) < math.log(DRIFT):
            self._steady_s = time_s
        elif time_s - self._steady_s > DRIFT_S and is_between_shots:
            self._held, self._level, self._since_s, self._bands = {}, None, time_s, {}
            return dict(_AUTOMATIC)
        return {}

    def _lock(self, time_s: float, metadata: Mapping[str, Any], exposure_us: int | None = None) -> dict[str, Any]:
        """Hold the frame's colours and brightness. Gain makes up for any change of exposure."""
        held = {name: metadata[name] for name in ("ExposureTime", "AnalogueGain", "ColourGains") if name in metadata}
        if "ExposureTime" in held:
            held["ExposureTime"] = exposure_us or min(held["ExposureTime"], LONGEST_EXPOSURE_US)
        if "ExposureTime" in held and "AnalogueGain" in held and "AnalogueGain" in self._available:
            gain = _gain_at(held["ExposureTime"], metadata)
            held["AnalogueGain"] = min(gain, self._available["AnalogueGain"][1])
            self.is_too_dim = gain > DIM_GAIN
        self._held = self._held | self._known({"AwbEnable": False, **held})
        self._since_s, self.has_settled, self._rows = time_s, True, []
        return self._held

    def _least_banded_us(self, metadata: Mapping[str, Any]) -> int:
        """Return the held exposure if it shows no bands; else a lamp's flicker that is still to be tried; else the
        best.
        """
        held_us: int = self._held.get("ExposureTime", 0)
        if not held_us or "AnalogueGain" not in self._held or held_us in self._bands:
            return held_us
        self._bands[held_us] = depth = _band_depth(self._rows)
        if depth < FAINT_BANDS:
            return held_us
        least_gain = self._available["AnalogueGain"][0]
        untried = [us for us in FLICKERS_US if us not in self._bands and _gain_at(us, metadata) >= least_gain]
        return untried[0] if untried else min(self._bands, key=self._bands.__getitem__)

    def _is_held(self, metadata: Mapping[str, Any]) -> bool:
        return all(
            math.isclose(metadata[name], self._held[name], rel_tol=ROUNDING)
            for name in ("ExposureTime", "AnalogueGain")
            if name in self._held and name in metadata
        )

    def _known(self, controls: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in controls.items() if name in self._available}


def _gain_at(exposure_us: float, metadata: Mapping[str, Any]) -> float:
    """Return the gain that keeps this frame's brightness at another exposure."""
    return float(metadata["AnalogueGain"] * metadata["ExposureTime"] / exposure_us)


def _band_depth(rows: list[Array]) -> float:
    """Return the share by which a row's brightness usually changes between frames. Medians leave a passing arm out."""
    return float(np.median(np.abs(np.diff(np.log1p(rows), axis=0)))) if len(rows) > 1 else 0.0
