"""Guesses at a board whose lines are too faint to find by themselves: from its rim, and its pegs or its hole."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import NO_HINTS
from calibration.camera import Camera, project
from calibration.crokinole.board import OUTER_LINE_MM, REGULATION_RINGS_MM, SURFACE_MM, directions
from calibration.crokinole.conics import Ellipse, unmirrored
from calibration.crokinole.fit import Model
from calibration.crokinole.hole import find_holes
from calibration.crokinole.landmarks import Landmarks
from calibration.crokinole.pegs import PegRing, pegs_near
from calibration.crokinole.rim import Rim, find_rim
from calibration.crokinole.trace import side_mm
from calibration.plan import sample, size_of
from calibration.pose import locate


@dataclass(frozen=True)
class LayoutParameters:
    # Where the rim is looked for: in radii of the ring of pegs, and of an outline that may be the rail's.
    rim_from_pegs: tuple[float, float] = (2.5, 4.2)
    rim_from_outline: tuple[float, float] = (0.66, 1.1)
    rim_from_rim: tuple[float, float] = (0.8, 1.25)  # for a second look, unless the first found this share of it:
    whole_rim: float = 0.85
    peg_heights_mm: tuple[float, ...] = (4.0, 8.0, 12.0, 16.0)  # of a peg's middle
    # Where the hole is looked for, across and along the line of sight: from the pegs' centre, and from the rim's.
    hole_from_pegs_mm: tuple[float, float] = (9.0, 24.0)
    hole_from_rim_mm: tuple[float, float] = (30.0, 130.0)
    # Where each line may lie, as a share of the rim's radius.
    line_shares: tuple[tuple[float, float], ...] = ((0.26, 0.35), (0.57, 0.69), (0.86, 0.97))
    rough_fit_mm: float = 2.0  # how true a view from the rim alone is, for placing the camera
    step_mm: float = 1.0
    sectors: int = 72
    faintest_line: float = 0.07  # the share of the way round on which a line shows, beyond chance
    hole_credit: float = 0.08  # what a hole at the centre is worth, in the same share


LAYOUT = LayoutParameters()


def guess_from_pegs(image: Image, pegs: PegRing) -> tuple[Model, Landmarks] | None:
    """Guess a board from a ring of pegs, and the rim round it."""
    inner_mm = REGULATION_RINGS_MM[0]
    rough = _camera(image, pegs.homography, inner_mm)
    rim = find_rim(image, rough, *np.multiply(LAYOUT.rim_from_pegs, inner_mm))
    if rim is None or (camera := _centred(image, rim.ellipse, pegs.centre_px)) is None:
        return None
    # The pegs place the rim only roughly, and part of it may have been out of reach.
    again = (
        find_rim(image, camera, *np.multiply(LAYOUT.rim_from_rim, SURFACE_MM)) if rim.cover < LAYOUT.whole_rim else None
    )
    if again and again.cover > rim.cover:
        rim = again
    return _round_pegs(image, rim, pegs)


def _round_pegs(image: Image, rim: Rim, pegs: PegRing) -> tuple[Model, Landmarks] | None:
    """Return the best layout whose centre is under the pegs' centre, for a likely height of peg."""
    if (camera := _centred(image, rim.ellipse, pegs.centre_px)) is None:
        return None
    camera = locate(camera, NO_HINTS, LAYOUT.rough_fit_mm)
    lean = camera.lean((0, 0))
    centres_px = list(camera.to_px(-np.outer(LAYOUT.peg_heights_mm, lean)))
    camera = _centred(image, rim.ellipse, np.mean(centres_px, axis=0))
    if camera is None:
        return None
    holes_px = find_holes(image, _facing(camera), LAYOUT.hole_from_pegs_mm, most=2)
    return _best_layout(image, rim, holes_px, centres_px, pegs)


def guess_from_outline(image: Image, outline: Ellipse) -> tuple[Model, Landmarks] | None:
    """Guess a board from an outline, which is its rim or the rail beyond it."""
    rough = _camera(image, outline.from_circle, SURFACE_MM)
    rim = find_rim(image, rough, *np.multiply(LAYOUT.rim_from_outline, SURFACE_MM))
    if rim is None:
        return None
    camera = _facing(_camera(image, rim.ellipse.from_circle, SURFACE_MM))
    guess = _best_layout(image, rim, find_holes(image, camera, LAYOUT.hole_from_rim_mm, most=3), [], None)
    # A disc passes for the hole as well as the hole does, so pegs that show from here say where the centre is.
    pegs = pegs_near(image, guess[0].camera, guess[0].rings_mm[0]) if guess else None
    return _round_pegs(image, rim, pegs) if pegs else guess


def _best_layout(
    image: Image, rim: Rim, holes_px: list[Array], other_centres_px: list[Array], pegs: PegRing | None
) -> tuple[Model, Landmarks] | None:
    """Choose, of the places where the centre may be, the one round which the lines show best."""
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    layouts = []
    for number, centre_px in enumerate([*holes_px, *other_centres_px]):
        if camera := _centred(image, rim.ellipse, centre_px):
            is_hole = number < len(holes_px)
            for radii_mm, strengths in _lines(grey, camera):
                merit = strengths.sum() + LAYOUT.hole_credit * is_hole / (1 + number)
                layouts.append((merit, camera, np.where(strengths > LAYOUT.faintest_line, radii_mm, np.nan)))
    if not layouts:
        return None
    _, camera, radii_mm = max(layouts, key=lambda layout: layout[0])
    holes_px = [hole for hole in holes_px if np.linalg.norm(camera.to_mm(hole)) < LAYOUT.hole_from_pegs_mm[0]]
    # A line that does not show is put where the regulations have it, at the scale of the outermost that does.
    scale = next((ratio for ratio in (REGULATION_RINGS_MM / radii_mm)[:0:-1] if np.isfinite(ratio)), 1.0)
    scale = max(scale, OUTER_LINE_MM / (LAYOUT.line_shares[2][1] * SURFACE_MM))
    rings_mm = np.where(np.isfinite(radii_mm), radii_mm * scale, REGULATION_RINGS_MM)
    model = Model(camera.scaled(scale), rings_mm, SURFACE_MM * scale)
    return model, Landmarks(rim, holes_px[0] if holes_px else None, pegs)


def _lines(grey: Image, camera: Camera) -> list[tuple[Array, Array]]:
    """Find each line's likeliest radius, and on how much of the way round it shows, for dark ink and for light."""
    radii_mm = np.arange(LAYOUT.line_shares[0][0] - 0.05, 1, LAYOUT.step_mm / SURFACE_MM) * SURFACE_MM
    points_mm = (directions(5 * LAYOUT.sectors)[:, None] * radii_mm[:, None]).astype(np.float32)
    polar: Array = sample(grey, cv2.perspectiveTransform(points_mm, camera.homography)).astype(np.float32)
    polar = cv2.resize(polar, (len(radii_mm), LAYOUT.sectors), interpolation=cv2.INTER_AREA)
    polar = cv2.GaussianBlur(cv2.log(polar + 16), (5, 1), 0.7)
    headings = directions(LAYOUT.sectors)
    sides = side_mm(camera.mm_per_px_along(headings * REGULATION_RINGS_MM[1], headings))[:, None] / LAYOUT.step_mm
    columns, rows = np.meshgrid(np.arange(len(radii_mm)), np.arange(LAYOUT.sectors))
    rises = [polar - sample(polar, np.stack([columns + sign * sides, rows], axis=-1)) for sign in (-1, 1)]
    grain = np.median(np.abs(rises[0] + rises[1]), axis=1, keepdims=True) + 0.003
    found = []
    for ink in (-1, 1):
        depths = np.maximum(np.minimum(ink * rises[0], ink * rises[1]), 0)
        shown = np.average(np.tanh(depths / (2 * grain)), axis=0, weights=1 / sides[:, 0])
        shown -= np.median(shown)
        bands = [
            shown * (radii_mm > low * SURFACE_MM) * (radii_mm < high * SURFACE_MM) for low, high in LAYOUT.line_shares
        ]
        found.append((radii_mm[np.argmax(bands, axis=1)], np.max(bands, axis=1)))
    return found


def _camera(image: Image, from_unit_circle: Array, radius_mm: float) -> Camera:
    return Camera(size_of(image), unmirrored(from_unit_circle)).scaled(radius_mm)


def _centred(image: Image, rim: Ellipse, centre_px: Array) -> Camera | None:
    """Return the view in which the rim is a circle round this point, or None if that is too far off centre."""
    centre = project(np.linalg.inv(rim.from_circle), centre_px)
    return _camera(image, rim.view(centre), SURFACE_MM) if np.linalg.norm(centre) < 0.6 else None


def _facing(camera: Camera) -> Camera:
    """Return the same view with the y axis along the board's most foreshortened direction."""
    x, y = np.linalg.svd(camera.steps_px())[0][:, 0]
    return camera.turned(math.atan2(y, x))
