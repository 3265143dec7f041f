"""A carrom board in a profile."""

from __future__ import annotations

from typing import Self

from pydantic import Field, FiniteFloat, model_validator

from calibration.board import Calibration
from calibration.camera import Camera
from calibration.carrom.board import CarromCalibration
from calibration.profile import Radius, StoredBoard


class StoredCarromBoard(StoredBoard):
    half_mm: FiniteFloat = Field(ge=50, le=1000)
    base_lines_mm: tuple[Radius, Radius]
    edges_mm: tuple[Radius, Radius, Radius, Radius]
    pocket_mm: FiniteFloat

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        inner, outer = self.base_lines_mm
        if not 0.4 * self.half_mm <= inner < outer <= self.half_mm:
            raise ValueError("base_lines_mm should give the inner line, then the outer, both within half_mm")
        if not all(0.5 <= edge_mm / self.half_mm <= 1.2 for edge_mm in self.edges_mm):
            raise ValueError("edges_mm should each be near half_mm")
        if not 0.02 <= self.pocket_mm / self.half_mm <= 1:
            raise ValueError("pocket_mm should be a fraction of half_mm")
        return self

    def calibration(self, camera: Camera, fit_mm: float) -> Calibration:
        return CarromCalibration(camera, fit_mm, self.half_mm, self.base_lines_mm, self.edges_mm, self.pocket_mm)
