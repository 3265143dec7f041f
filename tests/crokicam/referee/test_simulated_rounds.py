"""A quick, seeded part of the simulator's benchmark."""

from collections import Counter

import pytest

from crokicam.referee.records import ShotRecords, Shown, replayed
from tests.simulation.matches import Refereeing, crokinole_round, judged, played
from tests.simulation.table import NO_NOISE, Noise, Table


def tally(game, seeds, noise, rules=None):
    total = Counter()
    for seed in seeds:
        answers, refereeing = played(game, seed, noise, rules)
        total.update(judged(answers, refereeing.match.state))
    return total


@pytest.mark.parametrize(
    ("game", "rules", "rounds"),
    [
        ("crokinole", "tournament", 8),
        ("crokinole", "casual", 3),
        ("crokinole", {"preset": "tournament", "players": 4}, 2),
        ("carrom", "casual", 1),
    ],
)
def test_every_shot_is_right_with_no_noise(game, rules, rounds):
    total = tally(game, range(rounds), NO_NOISE, rules)
    assert (total["right"], total["invented"]) == (total["shots"], 0)
    assert total["questions"] <= total["shots"] / 20


@pytest.mark.parametrize(("game", "rounds"), [("crokinole", 12), ("carrom", 2)])
def test_nearly_every_shot_is_right_or_asked_about_with_a_webcams_noise(game, rounds):
    total = tally(game, range(rounds), Noise())
    assert total["right"] >= 0.96 * total["shots"]
    assert total["silent"] <= 1 and not total["invented"]
    assert total["questions"] <= total["shots"] / 10


def test_saved_observations_replay_to_the_same_events_with_a_correction_among_them():
    refereeing, shown = Refereeing(Table(noise=Noise(), seed=5)), []
    match = refereeing.match
    list(crokinole_round(refereeing.table, match.state.rules))
    for number, observation in enumerate(refereeing.table.observations):
        if number == 14:
            match.add({"type": "undo"})
        version = match.state.version
        for event in refereeing.referee.rule_on(observation, lambda: match.state):
            match.add(event)
        shown.append(Shown(observation, version, match.state.version))
    again = replayed(refereeing.game.referee, match, ShotRecords.from_json(ShotRecords(tuple(shown)).to_json()))
    assert len(match.records) > 16
    assert [record.event for record in again.records] == [record.event for record in match.records]
