"""Which spots are discs: the sure ones teach two colours and one size, and the rest are held to them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Array, median
from vision.crokinole.discs import Place
from vision.crokinole.teams import Teams, ditch_readings, learn_teams
from vision.finder import OVERLAP, Spot

# Odds are natural logarithms: 0 is even, 3 is twenty to one.
SURE = 2.5
# Discs of a set differ in radius by about this share, as measured.
SIZE_SPREAD = 0.07
# A disc has a rim that fixes its centre. The odds fall by one for each step of error past the usual.
USUAL_ERROR_MM, ERROR_STEP_MM = 0.5, 0.15
# What a team's own colour adds to the odds, and the most that a strange one takes away. With one colour known, a
# stranger may be the other side's first disc.
OWN_COLOUR, STRANGER, FIRST_OF_ITS_SIDE = 1.5, -4.0, -0.5
# How far off a colour that has not been seen is taken to be, when asking whether a disc might be of it.
UNSEEN_APART = 26.0
# Real holes vary more than generated ones, so the verifier's word on them counts for less.
HOLE_TRUST = 0.6
# Players lift a 20 out at once, so the hole is seldom full.
TWENTY_LEFT_IN = -1.0
# At the hole, colour says more either way: the odds for an exact match, and for paint with both teams known or not.
EXACT_COLOUR, PAINT, MAYBE_PAINT = 3.0, -8.0, -3.5
# Holes are often painted like the ditch, so a match with what was seen only there is no comfort.
SEEN_ONLY_IN_DITCH = -2.0
# A top this near the board's colour, in `appearance` units, may be the bare floor of the hole.
BARE = 2.0
# The hole's colour reaches 1.10 times as far as a disc's, and a 20's about 1.03 with the gap round it.
WIDTH_BETWEEN, WIDTH_STEP = 1.065, 0.015
# Blur makes a colour reach this much past the rim; it stands in where the team has no other disc to measure.
COLOUR_REACH = 1.025
# Nearer the centre than this, a supposed leaner may be the hole itself, a little off the rings' centre.
MAY_BE_HOLE_MM = 7.0


@dataclass(frozen=True)
class Candidate:
    spot: Spot
    place: Place
    bgr: Array
    team: int  # among the colours seen
    odds: float
    colour_doubt: float  # its distance from its team's colour, over that from the other's


def weigh(
    spots: list[Spot], places: list[Place], readings: Array, contrasts: Array, reach_mm: Callable[[int], float]
) -> tuple[list[Candidate], Teams]:
    """The last spot is the hole's. `contrasts` are against the board; `reach_mm` measures a spot's colour."""
    odds, radii, errors = np.array([(spot.odds, spot.radius_mm, spot.error_mm) for spot in spots]).T
    in_ditch = np.array(places) == Place.DITCH
    at_hole = np.array([math.hypot(*spot.mm) < MAY_BE_HOLE_MM for spot in spots])
    at_hole[-1] = True
    odds[-1] = plain_odds = HOLE_TRUST * odds[-1] + TWENTY_LEFT_IN
    odds -= np.maximum(errors - USUAL_ERROR_MM, 0) / ERROR_STEP_MM
    sure = (odds > SURE) & ~at_hole
    if sure.any():
        misfit = (radii / median(radii[sure]) - 1) / SIZE_SPREAD
        odds += np.clip(0.5 - misfit**2 / 2, -8, 0)
        sure &= np.abs(misfit) < 2.5

    readings = np.where(in_ditch[:, None, None], ditch_readings(readings[:, 0]), readings)
    teams = learn_teams(readings[sure], in_ditch[sure])
    odds += _colour_odds(teams, readings, contrasts, at_hole) * ~in_ditch
    if contrasts[-1] > 5 * BARE and odds[-1] > -5:
        sides = teams.match(readings)[0].argmin(axis=1) if len(teams.bgr) else np.zeros(len(spots))
        mates = np.flatnonzero(sure & ~in_ditch & (sides == sides[-1]))[:3]
        if not len(mates):
            odds[-1] = min(odds[-1], plain_odds + SEEN_ONLY_IN_DITCH)
        usual_mm = median([reach_mm(n) for n in mates]) if len(mates) else COLOUR_REACH * radii[-1]
        odds[-1] += np.clip((WIDTH_BETWEEN - reach_mm(-1) / usual_mm) / WIDTH_STEP, -5, 2.5 if len(mates) else 1)
    if len(teams.bgr) < 2:
        sure |= (odds > 0) & ~in_ditch
        teams = learn_teams(readings[sure], in_ditch[sure])

    gaps, bgr = teams.match(readings)
    sides = gaps.argmin(axis=1) if len(teams.bgr) else np.zeros(len(spots), int)
    gaps = np.pad(gaps, ((0, 0), (0, 2 - len(teams.bgr))), constant_values=UNSEEN_APART)
    candidates = [
        Candidate(spot, place, colour, int(side), float(chance), float(gap.min() / gap.max()))
        for spot, place, colour, side, gap, chance in zip(spots, places, bgr, sides, gaps, odds, strict=True)
    ]
    return _one_at_the_hole(candidates), teams


def _colour_odds(teams: Teams, readings: Array, contrasts: Array, at_hole: Array) -> Array:
    gaps, both = teams.match(readings)[0].min(axis=1, initial=1e3), len(teams.bgr) == 2
    # A stranger of the board's own colour is a printed ring or a knot sooner than a first disc.
    stranger = STRANGER if both else np.where(contrasts < 2 * BARE, STRANGER / 2, FIRST_OF_ITS_SIDE)
    anywhere = np.maximum(OWN_COLOUR - (gaps / (4 + 1.5 * teams.scatter)) ** 2, stranger)
    # The more a team's own discs vary, the more paints match it by chance.
    exact = EXACT_COLOUR - 2 * np.maximum(gaps / teams.scatter - 0.8, 0) - 3 * max(math.log(teams.scatter / 2.5), 0)
    # A match means nothing when the board itself is that colour, and speaks for the bare floor.
    unlike_board = 0.7 * (contrasts - BARE)
    exact = np.minimum(exact, np.maximum(unlike_board, 0)) + np.minimum(unlike_board, 0)
    worst = np.where(both & (contrasts > BARE), PAINT, MAYBE_PAINT)
    return np.asarray(np.where(at_hole, np.maximum(exact, worst), anywhere))


def _one_at_the_hole(candidates: list[Candidate]) -> list[Candidate]:
    """A 20 and a leaner cannot both be there. The likelier stays, and is no surer than its lead."""
    hole = candidates[-1]
    rivals = [c for c in candidates if math.dist(c.spot.mm, hole.spot.mm) < 2 * OVERLAP * hole.spot.radius_mm]
    best, *others = sorted(rivals, key=lambda c: -c.odds)
    lead = best.odds - max([0.0, *(c.odds for c in others)])
    return [*(c for c in candidates if all(c is not rival for rival in rivals)), replace(best, odds=lead)]
