"""Which spots are discs: the sure ones teach two colours and one size, and the rest are held to them."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, median
from vision.colour import appearance
from vision.crokinole.artwork import ring_logits
from vision.crokinole.discs import MOST_DISCS, Place
from vision.crokinole.hole import colour_radius_mm, likeness_logit
from vision.crokinole.teams import Teams, ditch_readings, learn_teams, readings_of
from vision.finder import Picture, PieceFinder, Spot, apart, overlaps
from vision.legal import best_reading


@dataclass(frozen=True)
class WeighingParameters:
    # A spot above this logit teaches the set's colours and size.
    sure_logit: float = 2.5
    # Discs of a set differ in radius by about this share, as measured. The worst misfit costs this much.
    size_spread: float = 0.07
    wrong_size_logit: float = -8.0
    # What a team's own colour adds, and the most that a strange one takes away. With one colour known, a stranger
    # may be the other side's first disc.
    own_colour_logit: float = 1.0
    stranger_logit: float = -4.0
    first_of_its_side_logit: float = -0.5
    # What it costs to have the very colour of the board, as a knot or a printed ring has, from this contrast to that.
    bare_logit: float = -2.0
    bare_contrasts: tuple[float, float] = (1.5, 5.0)
    # A disc is its team's own colour within this many `appearance` units, plus this many times the team's scatter.
    own_colour_gap: float = 4.0
    own_colour_scatters: float = 1.5
    # How far off a colour that has not been seen is taken to be, when asking whether a disc might be of it.
    unseen_gap: float = 26.0
    # The logit for one team over the other is this times the log of the ratio of their distances.
    team_logit: float = 3.2
    # Nearer the centre than this, a supposed leaner may be the hole itself, a little off the rings' centre.
    may_be_hole_mm: float = 7.0
    # The level of the brightest of board and discs in good light, and the most that a dim picture is raised towards it.
    well_exposed: float = 210.0
    most_gain: float = 4.0


WEIGHING = WeighingParameters()


@dataclass(frozen=True)
class DiscCandidate:
    spot: Spot
    place: Place
    bgr: Array  # as in the picture, under the light that falls on most of the board
    team: int  # among the colours seen
    logit: float  # that it is a disc, given the rest of the board
    team_logit: float  # that it is of this team and not the other


def weigh(
    finder: PieceFinder, picture: Picture, spots: list[Spot], places: list[Place], board_bgr: Array
) -> tuple[list[DiscCandidate], Teams, float]:
    """Judge each spot against the set's colours and size. The last spot is the hole's.

    Return the candidates, the teams' colours, and the gain that would expose the picture well.
    """
    tops, surrounds = finder.colours(picture, spots)
    # Colours draw together in a dim picture, so they are compared as if it were well exposed.
    gain = float(np.clip(WEIGHING.well_exposed / (max(board_bgr.max(), tops.max()) + 1), 1, WEIGHING.most_gain))
    in_ditch = np.array(places) == Place.DITCH
    readings = readings_of(tops * gain, surrounds * gain, board_bgr * gain)
    readings = np.where(in_ditch[:, None, None], ditch_readings(readings[:, 0]), readings)

    logits, radii_mm = np.array([(spot.logit, spot.radius_mm) for spot in spots]).T
    contrasts = np.linalg.norm(appearance(tops * gain) - appearance(surrounds * gain), axis=1)
    logits[:-1] += ring_logits(finder, picture, spots[:-1], contrasts[:-1])
    at_hole = np.array([math.hypot(*spot.mm) < WEIGHING.may_be_hole_mm for spot in spots[:-1]] + [True])
    foremost = apart(spots[:-1])
    sure = (logits > WEIGHING.sure_logit) & ~at_hole & [spot in foremost for spot in spots]
    if sure.any():
        misfits = (radii_mm / median(radii_mm[sure]) - 1) / WEIGHING.size_spread
        logits += np.clip(0.5 - misfits**2 / 2, WEIGHING.wrong_size_logit, 0)
        sure &= np.abs(misfits) < 2.5

    teams = learn_teams(readings[sure], in_ditch[sure])
    gaps = teams.match(readings)[0]
    nearest, sides = gaps.min(axis=1, initial=1e3), _sides(gaps)
    logits[:-1] += (_colour_logits(teams, nearest, contrasts) * ~in_ditch)[:-1]

    def width_share() -> float | None:
        mates = np.flatnonzero(sure & ~in_ditch & (sides == sides[-1]))[:3].tolist()
        *theirs, own = (colour_radius_mm(finder, picture, spots[n], tops[n], surrounds[n]) for n in (*mates, -1))
        return own / float(median(theirs)) if mates else None

    logits[-1] += likeness_logit(finder.camera, teams, float(nearest[-1]), float(contrasts[-1]), width_share)
    if len(teams.bgr) < 2:
        sure |= (logits > 0) & ~in_ditch
        teams = learn_teams(readings[sure], in_ditch[sure])

    gaps, bgr = teams.match(readings)
    gaps = np.pad(gaps, ((0, 0), (0, 2 - len(teams.bgr))), constant_values=WEIGHING.unseen_gap) + 1e-3
    by_team = logits[:, None] - WEIGHING.team_logit * np.log(gaps / gaps.min(axis=1, keepdims=True))
    # Spare discs often lie in the ditch, so those are not held to a side's number.
    by_kind = np.where(np.equal.outer(in_ditch, (False, False, True, True)), np.tile(by_team, 2), -100.0)
    choices = best_reading(by_kind, overlaps(spots), (MOST_DISCS, MOST_DISCS, len(spots), len(spots)))
    candidates = [
        DiscCandidate(spot, place, colour / gain, min(c.kind % 2, max(len(teams.bgr) - 1, 0)), c.logit, c.kind_logit)
        for spot, place, colour, c in zip(spots, places, bgr, choices, strict=True)
    ]
    return candidates, teams, gain


def _sides(gaps: Array) -> Array:
    return np.asarray(gaps.argmin(axis=1) if gaps.shape[1] else np.zeros(len(gaps), int))


def _colour_logits(teams: Teams, gaps: Array, contrasts: Array) -> Array:
    """Return what its colour adds to each spot, from its gap to the nearest team's and its contrast with the board."""
    stranger = WEIGHING.stranger_logit if len(teams.bgr) == 2 else WEIGHING.first_of_its_side_logit
    tolerance = WEIGHING.own_colour_gap + WEIGHING.own_colour_scatters * teams.scatter
    bare = np.interp(contrasts, WEIGHING.bare_contrasts, (WEIGHING.bare_logit, 0))
    return np.asarray(np.maximum(WEIGHING.own_colour_logit - (gaps / tolerance) ** 2, stranger) + bare)
