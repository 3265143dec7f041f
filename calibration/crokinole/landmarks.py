"""What shows of a board besides its lines: the rim, the hole and the pegs. They outlast the lines in a poor picture."""

from __future__ import annotations

from dataclasses import dataclass

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.crokinole.board import MARGINS_MM
from calibration.crokinole.hole import find_holes
from calibration.crokinole.pegs import PegRing, pegs_near
from calibration.crokinole.rim import Rim, find_rim

# A view that has found the board's lines or rim puts its centre this near the hole.
HOLE_REACH_MM = 7.0


@dataclass(frozen=True)
class Landmarks:
    rim: Rim | None = None
    hole_px: Array | None = None
    pegs: PegRing | None = None


def landmarks_near(image: Image, camera: Camera, rings_mm: Array) -> Landmarks:
    """Return the landmarks of a board whose lines are roughly known."""
    holes_px = find_holes(image, camera, (HOLE_REACH_MM, HOLE_REACH_MM))
    return Landmarks(
        rim=find_rim(image, camera, rings_mm[2] + MARGINS_MM[0], rings_mm[2] + MARGINS_MM[1]),
        hole_px=holes_px[0] if holes_px else None,
        pegs=pegs_near(image, camera, rings_mm[0]),
    )
