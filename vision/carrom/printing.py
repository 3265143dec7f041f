"""Telling the board's print from pieces. Print looks the same from all four seats and in a mirror; pieces do not."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.carrom.board import EIGHT_TURNS, CarromCalibration
from calibration.plan import sample
from vision.carrom.sides import QUEEN
from vision.colour import appearance
from vision.doubts import DOUBT
from vision.finder import Spot, overlaps, sunflower
from vision.patches import LOG_LEVELS, MID_HEIGHT_MM


@dataclass(frozen=True)
class PrintParameters:
    # A spot is compared with the other seats out to this far past its rim.
    rim_mm: float = 3.0
    # How unlike the other seats a spot is, from 0 for the very same to 1 for nothing like it, and the logit it adds.
    novelties: tuple[float, float] = (0.5, 0.85)
    novelty_logits: tuple[float, float] = (-7.0, 0.0)
    # A place that seems covered is compared this far round, at so many points.
    cover_reach_mm: float = 15.0
    cover_points: int = 24
    # The frame and its shadow look different from each seat, so nothing this near to it is compared.
    frame_shadow_mm: float = 12.0
    # Wood can pass for skin, but has no outline. In log levels, uneven light makes it differ from the wood at the
    # other seats by less than the first, and its grain by less than the second.
    bare_gap: float = 0.2
    grain_gap: float = 0.04
    # A spot above this logit that is not print, and has this contrast with the wood near and far, is no stain.
    round_logit: float = -1.5
    contrasts: tuple[float, float] = (0.08, 0.4)
    contrast_logits: tuple[float, float] = (0.0, 3.0)
    # The opening pack is symmetric too. A coin in it has two neighbours within this share of their radii's sum.
    touching_share: float = 1.2
    pack_mm: float = 100.0
    # A spot this near the centre may be the circle printed there.
    centred_mm: float = 6.0
    # A base circle covers at least this many points of the grid that its ink is looked for on.
    base_circle_points: int = 12
    # The centre circle is printed in the base circles' ink, at a strength between these shares of theirs. How far a
    # spot there is from every such colour, in `appearance` units, and the logit that it adds.
    ink_strengths: tuple[float, float] = (0.3, 1.3)
    unlike_ink: tuple[float, float] = (5.0, 16.0)
    unlike_ink_logits: tuple[float, float] = (-3.5, 2.0)
    # The verifier can be sure of a printed red circle, so only colour makes the queen sure there. How far she is from
    # the ink, and the highest logit that she can then have.
    queen_gaps: tuple[float, ...] = (3.0, 7.0, 16.0, 24.0)
    queen_ceilings: tuple[float, ...] = (-2.0, -0.5, 1.4, 10.0)
    # A coin there has a side and a shadow, which make it lopsided. The novelty of flat print, and the logit it adds.
    flat_novelties: tuple[float, float] = (0.15, 0.45)
    flat_logits: tuple[float, float] = (-4.0, 0.0)
    # A queen who nearly matches the print looks like print that is uneven. From this far off the ink,
    # her logit is at least this, so that the user is asked.
    ask_unlike_ink: float = 5.0
    ask_logit: float = -0.5
    # The queen is never the last piece on a board in play, so a lone spot there is at most asked about.
    alone_logit: float = -2.5
    # What a spot at the centre gains from lying in a ring of coins.
    in_pack_logit: float = 5.0


PRINT = PrintParameters()


def print_logits(
    image: Image, camera: Camera, board: CarromCalibration, spots: list[Spot], bgr: tuple[Array, Array], wood: Array
) -> Array:
    """Return what the print says for or against each spot. `bgr` has the spots' colours and the board's round each."""
    colours, grounds = LOG_LEVELS[np.array(bgr, int)] - LOG_LEVELS[wood.astype(int)]
    centres_mm = np.array([spot.mm for spot in spots])
    novelties = _novelties(_from_every_seat(image, camera, centres_mm, [s.radius_mm + PRINT.rim_mm for s in spots]))
    neighbours = (overlaps(spots, PRINT.touching_share) & ~overlaps(spots) & [s.logit > 0 for s in spots]).sum(axis=1)
    in_pack = (neighbours >= 2) & (np.linalg.norm(centres_mm, axis=1) < PRINT.pack_mm)
    logits = np.interp(novelties, PRINT.novelties, PRINT.novelty_logits) * ~in_pack
    is_round = np.array([spot.logit > PRINT.round_logit for spot in spots])
    contrasts = np.abs([colours, colours - grounds]).max(axis=2).min(axis=0)
    logits += (is_round & (logits == 0)) * np.interp(contrasts, PRINT.contrasts, PRINT.contrast_logits)
    is_piece = logits + [spot.logit for spot in spots] > 0
    off_centre_mm = np.linalg.norm(centres_mm + camera.lean((0, 0)) * MID_HEIGHT_MM / 2, axis=1)
    for n in np.flatnonzero(off_centre_mm < PRINT.centred_mm):
        unlike_ink = _gap_from_ink(base_circle_colours(image, camera, board), bgr[0][n], wood)
        logits[n] = np.interp(unlike_ink, PRINT.unlike_ink, PRINT.unlike_ink_logits)
        logits[n] += np.interp(novelties[n], PRINT.flat_novelties, PRINT.flat_logits)
        if spots[n].kind_logits.argmax() == QUEEN:
            logits[n] = min(logits[n], np.interp(unlike_ink, PRINT.queen_gaps, PRINT.queen_ceilings) - spots[n].logit)
        if not (is_piece & (off_centre_mm > PRINT.centred_mm)).any():
            logits[n] = min(logits[n] + PRINT.alone_logit, PRINT.ask_logit - spots[n].logit)
        elif unlike_ink > PRINT.ask_unlike_ink:
            logits[n] = max(logits[n], PRINT.ask_logit - spots[n].logit)
        if neighbours[n] >= 5:
            logits[n] = PRINT.in_pack_logit
    return np.asarray(logits)


def _gap_from_ink(inks: Array, bgr: Array, wood: Array) -> float:
    """Return how far a colour is from the nearest that these inks, in log levels less the wood's, could print."""
    levels = LOG_LEVELS[wood.astype(int)] + np.linspace(*PRINT.ink_strengths, 41)[:, None, None] * inks
    printed = np.interp(levels, LOG_LEVELS, np.arange(256))
    return float(np.linalg.norm(appearance(printed) - appearance(bgr), axis=-1).min())


def base_circle_colours(image: Image, camera: Camera, board: CarromCalibration) -> Array:
    """Return the base circles' ink in log levels less the wood's, as (2, 3): the reddest colour, and the lightest."""
    # The search is wide, as a thin inner line may have been measured wrongly.
    out_mm, along_mm = np.linspace(0.78, 1.12, 19), np.linspace(0.6, 1.0, 23)
    corner_mm = np.stack(np.meshgrid(out_mm, along_mm), axis=-1).reshape(-1, 2) * board.base_lines_mm[1]
    levels = np.median(LOG_LEVELS[sample(image, camera.to_px(corner_mm @ EIGHT_TURNS))], axis=0)
    boldest = np.argsort([levels[:, 1] - levels[:, 2], -levels[:, 1]])[:, : PRINT.base_circle_points]
    return np.asarray(np.median(levels[boldest], axis=1) - np.median(levels, axis=0))


def cover_without_print(
    image: Image, camera: Camera, board: CarromCalibration, cells_mm: Array, cover_logits: Array
) -> Array:
    """Return the scanner's logits of cover, cleared where the print or the bare wood shows as at the other seats."""
    cleared, doubted = cover_logits.copy(), cover_logits > DOUBT.hint_logit
    if (cover_logits > DOUBT.crossed_logit).any():
        reach_mm = min(board.edges_mm) - PRINT.frame_shadow_mm - PRINT.cover_reach_mm
        views = _from_every_seat(
            image, camera, cells_mm[doubted].clip(-reach_mm, reach_mm), PRINT.cover_reach_mm, PRINT.cover_points
        )
        is_bare = (_gaps(views) < PRINT.bare_gap) & (_gaps(_patterns(views)) < PRINT.grain_gap)
        shows = is_bare | (_novelties(views) < PRINT.novelties[0])
        cleared[doubted] = np.where(shows, DOUBT.hint_logit, cover_logits[doubted])
    return cleared


def _from_every_seat(image: Image, camera: Camera, centres_mm: Array, reach_mm: ArrayLike, points: int = 120) -> Array:
    """Return the log levels in each circle, then in its seven counterparts, as (8, circles, points, 3)."""
    # Flat print that was taken for a piece lies where the piece's middle would show.
    flat_mm = camera.to_mm(camera.to_px(centres_mm, MID_HEIGHT_MM))
    points_mm = flat_mm[:, None] + sunflower(points) * np.reshape(reach_mm, (-1, 1, 1))
    return np.asarray(LOG_LEVELS[sample(image, camera.to_px(points_mm @ EIGHT_TURNS[:, None]))])


def _patterns(views: Array) -> Array:
    """Take each circle's mean colour out."""
    return np.asarray(views - views.mean(axis=2, keepdims=True))


def _gaps(views: Array) -> Array:
    """Return each circle's mean difference from its counterparts."""
    # Print is never quite in register, and other coins lie on some of the seven; the third best match decides.
    return np.asarray(np.sort(np.abs(views[1:] - views[0]).mean(axis=(2, 3)), axis=0)[2])


def _novelties(views: Array) -> Array:
    """Return how unlike its counterparts each circle's pattern is, from 0 for the same to about 1 for unrelated."""
    patterns = _patterns(views)
    return np.asarray(_gaps(patterns) / (np.abs(patterns[0]).mean(axis=(1, 2)) + 1e-6))
