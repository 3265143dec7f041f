"""Which spots are discs: the sure ones teach two colours and one size, and the rest are held to them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from vision.crokinole.discs import Place
from vision.crokinole.teams import Teams, ditch_readings, learn_teams
from vision.finder import Spot

# Odds are natural logarithms: 0 is even, 3 is twenty to one.
SURE = 2.5
# Discs of a set differ in radius by about this share, as measured.
SIZE_SPREAD = 0.07
# A disc has a rim that fixes its centre. The odds fall by one for each step of error past the usual.
USUAL_ERROR_MM, ERROR_STEP_MM = 0.5, 0.15
# What a team's own colour adds to the odds, and the most that a strange one takes away. With one colour known a
# stranger may be the other side's first disc, but in the hole it is far more likely paint.
OWN_COLOUR = 1.5
STRANGER, FIRST_OF_ITS_SIDE, PAINTED_HOLE, MAYBE_PAINTED_HOLE = -4.0, -0.5, -9.0, -2.5
# How far off a colour that has not been seen is taken to be, when asking whether a disc might be of it.
UNSEEN_APART = 26.0
# Players lift a 20 out at once, so the hole is seldom full.
TWENTY_LEFT_IN = -1.0


@dataclass(frozen=True)
class Candidate:
    spot: Spot
    place: Place
    bgr: Array
    team: int  # among the colours seen
    odds: float
    colour_doubt: float  # its distance from its team's colour, over that from the other's


def weigh(spots: list[Spot], places: list[Place], readings: Array) -> tuple[list[Candidate], Teams]:
    odds, radii, errors = np.array([(spot.odds, spot.radius_mm, spot.error_mm) for spot in spots]).T
    in_ditch, in_hole = (np.array(places) == place for place in (Place.DITCH, Place.HOLE))
    odds += TWENTY_LEFT_IN * in_hole - np.maximum(errors - USUAL_ERROR_MM, 0) / ERROR_STEP_MM
    sure = (odds > SURE) & ~in_hole
    if sure.any():
        misfit = (radii / np.median(radii[sure]) - 1) / SIZE_SPREAD
        odds += np.clip(0.5 - misfit**2 / 2, -8, 0) * ~in_hole
        sure &= np.abs(misfit) < 2.5

    readings = np.where(in_ditch[:, None, None], ditch_readings(readings[:, 0]), readings)
    teams = learn_teams(readings[sure], in_ditch[sure])
    both = len(teams.bgr) == 2
    worst = np.where(in_hole, *((PAINTED_HOLE, STRANGER) if both else (MAYBE_PAINTED_HOLE, FIRST_OF_ITS_SIDE)))
    strangeness = teams.match(readings)[0].min(axis=1, initial=1e3) / (4 + 1.5 * teams.scatter)
    odds += np.maximum(OWN_COLOUR - strangeness**2, worst) * ~in_ditch
    if not both:
        sure |= (odds > 0) & ~in_ditch
        teams = learn_teams(readings[sure], in_ditch[sure])
    gaps, bgr = teams.match(readings)
    gaps = np.pad(gaps, ((0, 0), (0, 2 - len(teams.bgr))), constant_values=UNSEEN_APART)
    return [
        Candidate(
            spot,
            place,
            colour,
            int(gap.argmin()) if len(teams.bgr) == 2 else 0,
            float(chance),
            float(gap.min() / gap.max()),
        )
        for spot, place, colour, gap, chance in zip(spots, places, bgr, gaps, odds, strict=True)
    ], teams
