"""A position as people and programs write it, checked for being possible."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import combinations
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.games.coach import Accuracy
from crokicam.games.crokinole.coach.situation import SEAT_DEGREES, Conditions, SeatedPosition, turned
from crokicam.games.crokinole.match.events import DISC_LIMIT, Count
from crokicam.games.crokinole.match.game import GAME
from crokicam.match.settings import rules_for
from crokicam.match.values import Place, Side, Value, checked
from crokicam.physics import Constants
from rules.crokinole import Rules
from rules.crokinole.layout import HOLE_MM, REGULATION

_USUAL = Constants()
# Measured places are a little off, so things that touch may seem to overlap by this much.
_OVERLAP_MM = 1.5
Restitution = Annotated[float, Field(ge=0.1, le=1)]


class _PlacedDisc(Value):
    team: Side
    mm: Place


class _BoardConstants(Value):
    friction_mm_s2: Annotated[float, Field(ge=100, le=5000)] = _USUAL.friction_mm_s2
    disc_restitution: Restitution = _USUAL.piece_restitution
    peg_restitution: Restitution = _USUAL.fixture_restitution
    sinks_within_mm: Annotated[float, Field(gt=0, le=HOLE_MM)] = _USUAL.sinks_within_mm
    sinks_below_mm_s: Annotated[float, Field(gt=0, le=5000)] = _USUAL.sinks_below_mm_s


class _Errors(Value):
    heading_degrees: Annotated[float, Field(ge=0, le=20)] = 0.6
    speed_share: Annotated[float, Field(ge=0, le=0.5)] = 0.06


class _PositionFile(Value):
    rules: str | dict[str, Any]
    team: Side
    seat_degrees: Annotated[float, Field(ge=-360, le=360)]
    shots_left: tuple[Count, Count]
    twenties: tuple[Count, Count]
    discs: Annotated[tuple[_PlacedDisc, ...], Field(max_length=DISC_LIMIT)]
    board: _BoardConstants | None = None
    error: _Errors | None = None


def read_position(data: object, source: str) -> tuple[SeatedPosition, Conditions, float]:
    """Check a position, and return it with its conditions and the direction of the shooter's seat in degrees."""
    given = checked(_PositionFile, data, source, "bad_position")
    try:
        rules = rules_for(GAME, given.rules)
    except CrokicamError as refusal:
        raise CrokicamError(refusal.kind, f"{source}: rules: {refusal.message}") from None
    board, error = given.board or _BoardConstants(), given.error or _Errors()
    points = [rules.value_at(math.hypot(*disc.mm)).points for disc in given.discs]
    if fault := next(_faults_of_count(given, rules), None) or next(_faults_of_place(given, points, board), None):
        raise CrokicamError("impossible_position", f"{source}: {fault}")
    situation = SeatedPosition(
        turned(np.array([disc.mm for disc in given.discs], float).reshape(-1, 2), SEAT_DEGREES - given.seat_degrees),
        np.array(points, int),
        np.array([disc.team == given.team for disc in given.discs], bool),
        given.twenties[given.team] - given.twenties[1 - given.team],
        sum(given.shots_left),
    )
    constants = Constants(
        friction_mm_s2=board.friction_mm_s2,
        piece_restitution=board.disc_restitution,
        fixture_restitution=board.peg_restitution,
        sinks_within_mm=board.sinks_within_mm,
        sinks_below_mm_s=board.sinks_below_mm_s,
    )
    accuracy = Accuracy(error.heading_degrees, error.speed_share)
    return situation, Conditions(rules, constants, accuracy, accuracy), given.seat_degrees


def _faults_of_count(given: _PositionFile, rules: Rules) -> Iterator[str]:
    own, other = given.shots_left[given.team], given.shots_left[1 - given.team]
    if not own:
        yield f"shots_left: Team {given.team} is to shoot, but has no shot left."
    if own - other not in (0, 1):
        yield f"shots_left: The sides take turns, so team {given.team} cannot be to shoot with {own} left to {other}."
    for team in 0, 1:
        left, twenties = given.shots_left[team], given.twenties[team]
        lying = sum(disc.team == team for disc in given.discs)
        if lying + twenties + left > rules.shots_each:
            yield (
                f"Team {team} has too many discs: {lying} in discs, {twenties} in twenties and {left} in shots_left. "
                f"These rules give a side {rules.shots_each}."
            )


def _faults_of_place(given: _PositionFile, points: list[int], board: _BoardConstants) -> Iterator[str]:
    named = [(f"discs.{number} at {disc.mm[0]:g}, {disc.mm[1]:g}", disc.mm) for number, disc in enumerate(given.discs)]
    for (name, mm), worth in zip(named, points, strict=True):
        if REGULATION.depth_mm(mm) < 0:
            yield f"{name} is off the board. Places are in millimetres from the centre."
        if not worth:
            yield f"{name} touches the outer line or lies beyond it, so it is out of play. Leave it out."
        if math.hypot(*mm) < board.sinks_within_mm:
            yield f"{name} is in the hole. Count it in twenties instead."
        if any(peg.gap_mm(mm) < REGULATION.radius_mm - _OVERLAP_MM for peg in REGULATION.fixtures):
            yield f"{name} overlaps a peg."
    for (name, mm), (other_name, other_mm) in combinations(named, 2):
        if math.dist(mm, other_mm) < 2 * REGULATION.radius_mm - _OVERLAP_MM:
            yield f"{name} overlaps {other_name}. A disc is {2 * REGULATION.radius_mm:g} mm across."
