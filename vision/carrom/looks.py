"""How each spot looks beside the wood round it, and beside the same place at the other seats."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.carrom.board import EIGHT_TURNS, SIDES, CarromCalibration
from calibration.plan import sample
from vision.finder import Spot
from vision.verifier import LOG_LEVELS, PATCH_HEIGHT_MM

# Colours here are natural logarithms of BGR, so that light of any strength or tint cancels in a difference.
TOP_MM = 8.0
FACE_SHARE = 0.8
# The wood is read this far from a piece's rim, wherever it is within this of the board's usual colour.
GROUND_MM = (6.0, 34.0)
LIKE_WOOD = 0.55
RIM_MM = 3.0
# The red of a base circle covers at least this many points of the grid that it is looked for on.
BASE_CIRCLE_POINTS = 12


def _sunflower(count: int) -> Array:
    """Points spread evenly over a circle of radius 1."""
    points = np.sqrt((np.arange(count) + 0.5) / count) * np.exp(2.39996j * np.arange(count))
    return np.stack([points.real, points.imag], axis=-1)


_DISC = _sunflower(96)
_OUT = np.linalg.norm(_DISC, axis=1, keepdims=True)
_RAYS = _DISC / _OUT


@dataclass(frozen=True, eq=False)
class Look:
    spot: Spot
    face: Array  # the colour at many points of its top, less the wood's
    wood: Array  # the colour of the board's wood as a whole
    elsewhere: Array  # the colour that this place has at most of the other seats, less the wood's
    to_pocket_mm: float
    off_centre_mm: float  # from where the flat circle at the centre would be, if it were taken for a coin
    rim: float  # the step in colour that most of its outline has
    outline: float  # the same for a thin line, such as the shadow round a coin of the wood's own colour
    novelty: float  # near 0 if the other seats show the same here, and 1 or more if they show nothing like it

    @property
    def colour(self) -> Array:
        return np.asarray(np.median(self.face, axis=0))


def levels_at(image: Image, camera: Camera, points_mm: Array, height_mm: float = 0.0) -> Array:
    return np.asarray(LOG_LEVELS[sample(image, camera.to_px(points_mm, height_mm))])


def looks_of(image: Image, camera: Camera, board: CarromCalibration, spots: list[Spot]) -> list[Look]:
    if not spots:
        return []
    centres = np.array([spot.mm for spot in spots])[:, None]
    radii = np.array([spot.radius_mm for spot in spots])[:, None, None]
    wood = np.median(levels_at(image, camera, _sunflower(400) * 0.9 * board.half_mm), axis=0)
    faces = levels_at(image, camera, centres + _DISC * radii * FACE_SHARE, TOP_MM)
    faces -= _grounds(image, camera, board, spots, centres + _RAYS * (radii + np.interp(_OUT, (0, 1), GROUND_MM)), wood)
    across_mm = np.linspace(-RIM_MM, RIM_MM, 7)[:, None, None, None]
    crossing = levels_at(image, camera, centres + _RAYS[::2] * (radii + across_mm), PATCH_HEIGHT_MM)
    rims = np.percentile(np.abs(crossing[0] - crossing[-1]).max(axis=-1), 25, axis=1)
    outlines = np.median(np.ptp(crossing.mean(axis=-1), axis=0), axis=1)
    novelties = _novelties(image, camera, board, centres + _sunflower(200) * (radii + RIM_MM))
    others_mm = (centres + _DISC[::4] * radii * FACE_SHARE) @ EIGHT_TURNS[1:, None]
    elsewhere = np.median(levels_at(image, camera, others_mm), axis=(0, 2)) - wood
    off_centre_mm = np.linalg.norm(centres[:, 0] + camera.lean((0, 0)) * PATCH_HEIGHT_MM, axis=1)
    figures = np.stack([board.to_pocket_mm(centres[:, 0]), off_centre_mm, rims, outlines, novelties], axis=1).tolist()
    return [Look(spot, faces[n], wood, elsewhere[n], *figures[n]) for n, spot in enumerate(spots)]


def base_circle_colour(image: Image, camera: Camera, board: CarromCalibration) -> Array:
    """The reddest colour near the ends of the base lines, less the wood's round it."""
    # The search is wide, as a thin inner line may have been measured wrongly.
    out_mm, along_mm = np.linspace(0.78, 1.12, 19), np.linspace(0.6, 1.0, 23)
    corner_mm = np.stack(np.meshgrid(out_mm, along_mm), axis=-1).reshape(-1, 2) * board.base_lines_mm[1]
    levels = np.median(levels_at(image, camera, corner_mm @ EIGHT_TURNS), axis=0)
    reddest = np.argsort(levels[:, 1] - levels[:, 2])[:BASE_CIRCLE_POINTS]
    return np.asarray(np.median(levels[reddest], axis=0) - np.median(levels, axis=0))


def _grounds(
    image: Image, camera: Camera, board: CarromCalibration, spots: list[Spot], points_mm: Array, wood: Array
) -> Array:
    """The wood's colour round each spot, so that a coin in a shadow is compared with wood in that shadow."""
    levels = levels_at(image, camera, points_mm)
    change = levels - wood
    bare = (np.abs(change).max(axis=-1) < LIKE_WOOD) & (np.ptp(change, axis=-1) < LIKE_WOOD / 2)
    bare &= _on_surface(board, points_mm)
    for spot in spots:
        if spot.odds > 0:
            bare &= np.linalg.norm(points_mm - spot.mm, axis=-1) > spot.radius_mm + RIM_MM
    grounds = [
        np.median(row[free], axis=0) if free.sum() >= 8 else wood for row, free in zip(levels, bare, strict=True)
    ]
    return np.array(grounds)[:, None]


def _novelties(image: Image, camera: Camera, board: CarromCalibration, points_mm: Array) -> Array:
    all_round_mm = points_mm @ EIGHT_TURNS[:, None]
    views = levels_at(image, camera, all_round_mm)
    counted = _on_surface(board, points_mm)[..., None]
    total = counted.sum(axis=1, keepdims=True) + 1e-6
    views = (views - (views * counted).sum(axis=2, keepdims=True) / total) * counted
    own = views[0]
    # Print is never quite in register, and other coins lie on some of the seven; the third best match decides.
    gaps = np.sort(np.abs(views[1:] - own).mean(axis=(2, 3)), axis=0)
    return np.asarray(gaps[2] / (np.abs(own).mean(axis=(1, 2)) + 1e-6))


def _on_surface(board: CarromCalibration, points_mm: Array) -> Array:
    return np.asarray((points_mm @ SIDES.T < np.array(board.edges_mm) - RIM_MM).all(axis=-1))
