import json
import math

import numpy as np
import pytest

from benchmarks.pymunk_board import PymunkShot
from crokicam import coach
from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.games.coach import Accuracy
from crokicam.games.crokinole.coach.situation import open_twenty
from crokicam.physics import Constants
from rules.crokinole import TOURNAMENT

LAST_SHOT = {"rules": "tournament", "team": 1, "seat_degrees": -90, "shots_left": [0, 1], "twenties": [0, 0]}


def disc(team, x, y):
    return {"team": team, "mm": [x, y]}


def advised(**position):
    return CROKINOLE.coach.advise(LAST_SHOT | {"discs": []} | position, "position.json")


def test_an_open_twenty_is_worth_how_often_the_player_makes_it():
    advice = advised(twenties=[1, 0], error={"heading_degrees": 1.5, "speed_share": 0.1})
    assert (advice.kind, advice.words) == ("open_twenty", "Shoot for the 20")
    assert advice.win == pytest.approx(open_twenty(Constants(), Accuracy(1.5, 0.1))[1] / 2, abs=0.02)


@pytest.mark.parametrize("seat_degrees", [-90, 0, 180])
def test_advice_does_what_it_says_in_another_simulator(seat_degrees):
    places = [(40.0, 62.5), (-150.0, 20.0), (120.0, -130.0)]
    discs = [disc(team, *mm) for team, mm in zip((0, 1, 0), places, strict=True)]
    advice = advised(discs=discs, seat_degrees=seat_degrees)
    shot, (x, y) = advice.shot, advice.shot.start_mm
    assert math.hypot(x, y) == pytest.approx(304.8, abs=0.02)
    assert abs(math.remainder(math.degrees(math.atan2(y, x)) - seat_degrees, 360)) < 45
    assert advice.trails[0].points[0] == (0, x, y) and len(advice.trails) > 1
    results = []
    for wide, hard in np.random.default_rng(0).normal(size=(30, 2)):
        heading, speed = math.radians(shot.heading_degrees + 0.6 * wide), shot.speed_mm_s * (1 + 0.06 * hard)
        margin = PymunkShot(Constants(), places, (x, y), heading, speed).margin([0, 1, 0, 1], TOURNAMENT)
        results.append((1 + np.sign(margin)) / 2)
    assert advice.win > 0.8 and np.mean(results) == pytest.approx(advice.win, abs=0.15)


def test_a_steadier_player_has_the_better_chance():
    position = {"discs": [disc(0, 30, -40), disc(0, -160, 100)], "twenties": [0, 0]}
    steady, shaky = (advised(**position, error={"heading_degrees": wide}).win for wide in (0.3, 3))
    assert steady > shaky + 0.15


def test_a_lost_round_still_gets_a_fair_shot():
    advice = advised(twenties=[5, 0], discs=[disc(0, 0, -150)])
    assert advice.win == 0 and advice.words.startswith("Take out")


def test_the_shot_never_starts_on_another_disc():
    places = [(288 * math.sin(angle), -288 * math.cos(angle)) for angle in np.linspace(-0.75, 0.6, 7)]
    advice = advised(discs=[disc(0, *mm) for mm in places])
    assert min(math.dist(advice.shot.start_mm, mm) for mm in places) > 31.75


def test_early_in_a_round_each_twenty_of_lead_counts():
    behind, level, ahead = (advised(shots_left=[4, 4], twenties=each).win for each in ([2, 1], [1, 1], [1, 2]))
    assert behind + 0.15 < level < ahead - 0.15 and 0.3 < level < 0.6


@pytest.mark.parametrize(
    ("position", "words"),
    [
        ({"discs": [disc(0, 50, 50), disc(1, 60, 50)]}, "discs.0 at 50, 50 overlaps discs.1"),
        ({"discs": [disc(0, 94, 39)]}, "overlaps a peg"),
        ({"discs": [disc(0, 400, 0)]}, "off the board"),
        ({"discs": [disc(0, 300, 0)]}, "out of play"),
        ({"discs": [disc(0, 1, 0)]}, "in the hole"),
        ({"discs": [disc(2, 50, 0)]}, "discs.0.team"),
        ({"discs": [disc(0, math.nan, 0)]}, "discs.0.mm"),
        ({"shots_left": [1, 0]}, "no shot left"),
        ({"shots_left": [3, 1]}, "take turns"),
        ({"shots_left": [9, 9]}, "too many discs"),
        ({"twenties": [0, 7], "discs": [disc(1, 50, 0)]}, "Team 1 has too many discs"),
        ({"board": {"friction_mm_s2": 0}}, "board.friction_mm_s2"),
        ({"board": {"disc_restitution": 1.2}}, "board.disc_restitution"),
        ({"error": {"heading_degrees": -1}}, "error.heading_degrees"),
        ({"twentys": [0, 0]}, "twentys"),
        ({"rules": "bowls"}, "bowls"),
    ],
)
def test_an_impossible_position_is_refused_by_name(position, words):
    with pytest.raises(CrokicamError, match=words):
        advised(**position)


def test_a_file_saved_by_windows_is_read(tmp_path):
    (path := tmp_path / "p.json").write_text(json.dumps(LAST_SHOT | {"discs": []}, indent=1), encoding="utf-16")
    assert coach.advise(path) == advised()


@pytest.mark.parametrize(("text", "words"), [('{"team": 1,}', "line 1"), ("[1]", "one JSON object"), ("", "JSON")])
def test_a_broken_file_is_refused(tmp_path, text, words):
    (path := tmp_path / "p.json").write_text(text)
    with pytest.raises(CrokicamError, match=words):
        coach.advise(path)
