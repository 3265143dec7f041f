"""The centre hole: empty, holding a 20, or with a leaner over it.

A painted hole looks much like a disc. The verifier looks for the gap and the step between the two. Beyond that, a 20
is one of the set: it has the very colour and size of its team's other discs, where the hole is a tenth wider and its
paint is seldom an exact match.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Array, median, quantile
from calibration.camera import Camera
from calibration.crokinole.board import directions
from calibration.plan import sample
from vision.crokinole.teams import Teams
from vision.finder import Picture, PieceFinder, Spot
from vision.patches import HOLE_ZOOM, MID_HEIGHT_MM, USUAL_RADIUS_MM


@dataclass(frozen=True)
class SunkParameters:
    # A disc in the hole has 1.6 mm of play. Within this of the centre, what is seen is the hole or a disc lying in it.
    sunk_mm: float = 3.0
    # From there out to this, what is seen may yet be the hole, a little off the rings' centre: the most that it costs.
    clear_mm: float = 4.3
    may_be_hole_logit: float = -4.0
    # A missed 20 costs more than any other fault, so the user is asked from this logit up.
    ask_logit: float = -2.5
    # What shows of the hole or a sunk disc is this much lower than the middle of a disc on the surface.
    lower_mm: tuple[float, float] = (3.0, 5.3)
    # A leaner and the hole beside it make one long blob, so a leaner is also looked for this far out, all round.
    leaner_mm: float = 8.0
    # Real holes vary more than generated ones, so the verifier's logit counts for this share.
    trust: float = 0.8
    # Players lift a 20 out at once, so the hole is seldom full.
    prior_logit: float = -1.0
    # What colour adds for an exact match, and for paint when both teams are known or not.
    exact_logit: float = 2.5
    paint_logits: tuple[float, float] = (-8.0, -3.5)
    # Holes are often painted like the ditch, so a match with what was seen only there is no comfort.
    seen_only_in_ditch_logit: float = -2.0
    # A colour this near the board's, in `appearance` units, may be the bare floor of the hole.
    bare: float = 2.0
    # The hole's colour reaches 1.10 times as far as a disc's, and a 20's about 1.03 with the gap round it. The logit
    # changes by one for each step from the share between them, within these limits.
    width_between: float = 1.065
    width_step: float = 0.015
    width_logits: tuple[float, float] = (-4.0, 2.0)
    # Colour and width count in full below the first lean. From the second, the hole's wall and a 20's own height show,
    # the verifier is seldom wrong, and colour counts for this share.
    side_leans: tuple[float, float] = (0.5, 1.3)
    side_share: float = 0.3


HOLE = SunkParameters()
LEANER_PLACES_MM = directions(4) * HOLE.leaner_mm
_RAYS = 36


def off_centre_mm(camera: Camera, mm: Array) -> float:
    """Return how far a place is from where the hole, or a disc in it, would seem to stand.

    What is lower than a disc on the surface seems to slip against the lean, by the lean times the depth.
    """
    slip = -camera.lean((0, 0))
    return math.dist(mm, slip * np.clip(mm @ slip / (slip @ slip + 1e-9), *HOLE.lower_mm))


def clear_of_hole(camera: Camera, spots: list[Spot]) -> list[Spot]:
    """Drop the spots that are the hole or a disc in it, and lower the logit of those that may be."""
    clear = []
    for spot in spots:
        if (off_mm := off_centre_mm(camera, spot.mm)) > HOLE.sunk_mm:
            more = float(np.interp(off_mm, (HOLE.sunk_mm, HOLE.clear_mm), (HOLE.may_be_hole_logit, 0)))
            clear.append(replace(spot, logit=spot.logit + more))
    return clear


def hole_spot(finder: PieceFinder, picture: Picture, radius_mm: float) -> Spot:
    """Return the hole as a spot, with the logit that it holds a disc of this radius."""
    centre = -finder.camera.lean((0, 0)) * MID_HEIGHT_MM
    logit = finder.sunk_logit(picture, centre, HOLE_ZOOM * radius_mm / USUAL_RADIUS_MM)
    return Spot(centre, radius_mm, HOLE.trust * logit + HOLE.prior_logit, 0.3, 0.3, np.zeros(0))


def likeness_logit(
    camera: Camera, teams: Teams, gap: float, contrast: float, width_share: Callable[[], float | None]
) -> float:
    """Return the logit for a 20, given that the hole's colour is `gap` from a team's and `contrast` from the board's.

    `width_share()` is how far that colour reaches beside that team's discs, or None if it has none on the surface.
    """
    # The more a team's own discs vary, the more paints match it by chance.
    logit = HOLE.exact_logit - 2 * max(gap / teams.scatter - 0.8, 0) - 3 * max(math.log(teams.scatter / 2.5), 0)
    # A match means nothing when the board itself is that colour, and speaks for the bare floor.
    unlike_board = 0.7 * (contrast - HOLE.bare)
    logit = min(logit, max(unlike_board, 0)) + min(unlike_board, 0)
    logit = max(logit, HOLE.paint_logits[0 if len(teams.bgr) == 2 and contrast > HOLE.bare else 1])
    if contrast > 5 * HOLE.bare and logit > HOLE.paint_logits[0]:
        if (share := width_share()) is None:
            logit = min(logit, HOLE.seen_only_in_ditch_logit)
        else:
            logit += float(np.clip((HOLE.width_between - share) / HOLE.width_step, *HOLE.width_logits))
    return logit * float(np.interp(math.hypot(*camera.lean((0, 0))), HOLE.side_leans, (1, HOLE.side_share)))


def colour_radius_mm(finder: PieceFinder, picture: Picture, spot: Spot, top: Array, surround: Array) -> float:
    """Measure how far a spot's own colour reaches. At a slant, measure only across it, where no side wall shows."""
    headings, steps_mm = directions(_RAYS), np.arange(0.7, 1.3, 0.015) * spot.radius_mm
    points = finder.fine_camera.to_px(spot.mm + steps_mm[:, None] * headings[:, None], MID_HEIGHT_MM)
    colours = cv2.blur(sample(picture.fine, points).astype(np.float32), (3, 1))
    gone = np.linalg.norm(colours - top, axis=-1) > np.linalg.norm(top - surround) / 2
    radii = steps_mm[np.where(gone.any(axis=1), gone.argmax(axis=1), -1)].reshape(2, -1).mean(axis=0)
    slants = np.abs(headings[: _RAYS // 2] @ finder.camera.lean(spot.mm))
    return float(median(radii[slants <= max(0.2, quantile(slants, 0.4))]))
