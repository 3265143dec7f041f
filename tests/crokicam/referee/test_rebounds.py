"""Discs that come back from the ditch's wall, and what they then hit."""

import cmath
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import count

import numpy as np
import pytest

from crokicam.referee.stretches import stretches_in
from tests.crokicam.referee.simulated import BLUE, RED, asked, shoot
from tests.simulation.matches import Refereeing
from tests.simulation.table import Table


def rebounding(seed):
    """A table on which red has shot hard at a blue disc, with a lively wall. Also whether that did damage."""
    chance, table = random.Random(seed), Table(seed=seed)
    target = table.lay(BLUE, cmath.rect(chance.uniform(135, 220), chance.uniform(0, 7)))
    shoot(table, RED, target.at + chance.uniform(-25, 25), chance.uniform(2000, 4000), rebound=0.7)
    return table, any(body.caused_damage for body in table.bodies)


@cache
def seeds(is_damage):
    """The first few seeds in which a disc came back and did damage, or did none."""
    played = ((seed, *rebounding(seed)) for seed in count())
    found = (seed for seed, table, is_so in played if is_so == is_damage and any(b.has_left for b in table.bodies))
    return [next(found) for _ in range(6)]


def calls_in(tables):
    """For each table's shot, "damage" or "none", or "asked" if there is a question about that."""
    states = (Refereeing(table).finish() for table in tables)
    return Counter("asked" if asked(s) else "damage" if s.rounds[0].shots[0].damage else "none" for s in states)


def with_tracks(table, change):
    seen = table.observations[-1]
    table.observations[-1] = replace(seen, tracks=tuple(each for track in seen.tracks for each in change(track)))
    return table


def test_returning_disc_that_hits_another_does_damage():
    # In one, two discs just kiss as they stop.
    assert calls_in(rebounding(seed)[0] for seed in seeds(is_damage=True)) == {"damage": 5, "asked": 1}


def test_returning_disc_that_hits_nothing_does_none():
    assert calls_in(rebounding(seed)[0] for seed in seeds(is_damage=False)) == {"none": 6}


@pytest.mark.parametrize(("is_damage", "right", "wrong"), [(True, "damage", "none"), (False, "none", "damage")])
def test_discs_need_not_be_seen_near_the_edge(is_damage, right, wrong):
    def inner(track):
        points = tuple(point for point in track.points if abs(complex(*point[1:])) < 270)
        return [replace(track, points=points)] if points else []

    calls = calls_in(with_tracks(rebounding(seed)[0], inner) for seed in seeds(is_damage))
    assert calls[right] >= 4
    assert not calls[wrong]


def test_two_tracks_that_take_turns_to_follow_one_disc_do_not_hit_each_other():
    def in_turns(track):
        parts = ([point for at, point in enumerate(track.points) if at // 4 % 2 == turn] for turn in (0, 1))
        return [replace(track, points=tuple(points)) for points in parts if points]

    assert calls_in(with_tracks(rebounding(seed)[0], in_turns) for seed in seeds(is_damage=False)) == {"none": 6}


def test_slide_is_cut_where_it_turns_and_not_at_a_point_that_is_astray():
    times_s = np.arange(16) / 30
    gone_mm = 1500 * times_s - 900 * times_s**2 / 2
    places_mm = np.minimum(gone_mm, 300) + 1j * np.maximum(gone_mm - 300, 0)
    places_mm[3] += 14j
    first, second = stretches_in(times_s, places_mm, error_mm=1.5, friction_mm_s2=900)
    assert (first.end_s, second.start_s) == (times_s[6], times_s[7])
    assert first.velocity_at(0) == pytest.approx(1500, abs=25)
    assert second.heading == pytest.approx(1j, abs=0.01)
