import math

import numpy as np
import pytest

from crokicam.games.crokinole.coach.outcomes import ruled
from crokicam.games.crokinole.coach.situation import SeatedPosition
from crokicam.physics import Constants, Happening, Slider, Whereabouts, simulate
from crokicam.physics.batch import Batch
from rules.crokinole import CASUAL, TOURNAMENT, Disc, Shot, disc_value, rule_on
from rules.crokinole.layout import REGULATION

PLACES_MM = [(0.0, -150.0), (10.0, -60.0), (-25.0, -30.0), (45.0, -140.0), (5.0, 280.0)]
START_MM = (0.0, -304.8)
LIVELY = Constants(ditch_rebound=0.6)


def ruled_one_by_one(teams, heading, speed, rules):
    """Points, lead and foul, from the plain simulator's events and every disc."""
    shot = Slider(START_MM, (speed * math.cos(heading), speed * math.sin(heading)))
    motion = simulate(REGULATION, [shot, *map(Slider, PLACES_MM)], LIVELY)
    moved, left, damaging, touched = {0}, set(), set(), set()
    for event in motion.events:
        if event.what is Happening.LEFT:
            left.add(event.piece)
        elif event.what is Happening.HIT_PIECE:
            pair = {event.piece, event.other}
            moved, damaging, touched = moved | pair, damaging | (pair & left), touched | (pair if 0 in pair else set())
    values = [disc_value(math.hypot(*each.mm), in_hole=each.place is Whereabouts.SUNK) for each in motion.end]
    discs = [Disc(id, team, values[id], id in moved, id in left, id in damaging) for id, team in enumerate(teams)]
    ruling = rule_on(Shot(0, 0, tuple(discs), any(teams[id] for id in touched)), rules)
    points = [0 if disc.id in ruling.out + ruling.twenties else disc.value.points for disc in discs]
    return points, sum(1 - 2 * teams[id] for id in ruling.twenties), ruling.foul is not None


@pytest.mark.parametrize("rules", [TOURNAMENT, CASUAL])
@pytest.mark.parametrize("teams", [(0, 0, 1, 1, 0, 1), (0, 0, 0, 0, 0, 0)])
def test_a_batch_is_ruled_as_each_of_its_shots_would_be(rules, teams):
    rng = np.random.default_rng(1)
    headings, speeds = rng.normal(1.55, 0.15, 500), np.exp(rng.uniform(6, 8.2, 500))
    points = np.array([disc_value(math.hypot(*mm)).points for mm in PLACES_MM])
    situation = SeatedPosition(np.array(PLACES_MM), points, np.array(teams[1:]) == 0, lead=0, shots=1)
    rests = Batch(REGULATION, [LIVELY]).play([*map(Slider, PLACES_MM)], np.tile(START_MM, (500, 1)), headings, speeds)
    outcomes = ruled(situation, rests, rules)
    expected = [ruled_one_by_one(teams, *shot, rules) for shot in zip(headings, speeds, strict=True)]
    assert (
        list(zip(outcomes.points.tolist(), outcomes.lead.tolist(), outcomes.is_foul.tolist(), strict=True)) == expected
    )
    assert len({str(each) for each in expected}) > 20
