"""A crokinole board in a profile. Version 2 added `line_doubts_mm`, `rim_strays_mm` and `painted`."""

from __future__ import annotations

from typing import Annotated, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from calibration.board import Calibration
from calibration.camera import Camera
from calibration.crokinole.board import CrokinoleCalibration
from calibration.profile import Radius, StoredBoard

Width = Annotated[FiniteFloat, Field(ge=0, le=30)]
Strays = Annotated[list[Annotated[FiniteFloat, Field(ge=-100, le=100)]], Field(min_length=1)]


class StoredCrokinoleBoard(StoredBoard):
    rings_mm: tuple[Radius, Radius, Radius]
    line_widths_mm: tuple[Width, Width, Width]
    surface_mm: Radius
    strays_mm: tuple[Strays, Strays, Strays]
    line_doubts_mm: tuple[Strays, Strays, Strays] = ([0.0], [0.0], [0.0])
    rim_strays_mm: Strays | None = None
    painted: bool = False

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        inner, middle, outer = self.rings_mm
        if not inner < middle < outer:
            raise ValueError("rings_mm should run from the inner line to the outer")
        if not outer <= self.surface_mm <= 2 * outer:
            raise ValueError("surface_mm should lie a little beyond the outer line")
        for name in ("strays_mm", "line_doubts_mm"):
            if len({len(ring) for ring in getattr(self, name)}) > 1:
                raise ValueError(f"{name} should hold three equally long lists")
        return self

    def calibration(self, camera: Camera, fit_mm: float) -> Calibration:
        return CrokinoleCalibration(
            camera=camera,
            fit_mm=fit_mm,
            rings_mm=self.rings_mm,
            line_widths_mm=self.line_widths_mm,
            strays_mm=np.array(self.strays_mm),
            surface_mm=self.surface_mm,
            line_doubts_mm=np.array(self.line_doubts_mm),
            rim_strays_mm=None if self.rim_strays_mm is None else np.array(self.rim_strays_mm),
            painted=self.painted,
        )
