import math
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from crokicam import coach
from crokicam.coach.analysis import turning_points
from crokicam.games import CARROM, CROKINOLE
from crokicam.match import Match
from crokicam.physics import Constants
from rules.crokinole import disc_value
from rules.crokinole.layout import HOLE_MM
from tests.crokicam.coach.logged_play import LoggedPlay, short_round


def test_a_missed_last_shot_is_the_turning_point_and_its_fault_is_named():
    analysis = coach.analyse(short_round(left_degrees=2.5).match.state)
    last = analysis.shots[-1]
    assert len(analysis.shots) == 4 and len(analysis.turning_points) == 3
    assert analysis.turning_points[0] is last and last.after == 0
    assert last.words.startswith("The right shot, 2") and last.words.endswith("degrees to the left")
    assert last.before - last.execution.win < 0.05 < last.execution.win - last.after and not last.is_best_better
    assert last.best.shot.start_mm[1] > 200
    worst = analysis.costs[0]
    assert (worst.seat, worst.kind, worst.shots) == (1, "open_twenty", 2)


def test_a_bad_slip_is_a_fault_of_execution_and_not_of_choice():
    last = coach.analyse(short_round(left_degrees=7).match.state).shots[-1]
    assert last.words == "The right shot, well to the left" and not last.is_best_better


def test_each_round_gives_the_turning_point_that_led_to_its_result():
    like = coach.analyse(short_round().match.state).shots[0]
    chances = {1: [0.5, 0.95, 0.3, 0.9, 0.0], 2: [0.5, 0.8, 0.9, 1.0], 3: [0.5, 0.6, 0.4, 0.25, 0.1, 0.0]}
    shots = [
        replace(like, round=round, shot=10 * round + number, team=0, before=before, after=after)
        for round, own in chances.items()
        for number, (before, after) in enumerate(pairwise(own), 1)
    ]
    assert [shot.shot for shot in turning_points(shots)] == [14, 21, 32]
    assert [shot.shot for shot in turning_points(shots[:4])] == [14, 12, 13]


def test_the_shot_that_is_drawn_does_what_its_words_say():
    play = LoggedPlay()
    play.shoot(speed_mm_s=620)
    for left_degrees in (2, -3, 1, -2, 3):
        opposing = [disc.mm for disc in play.match.state.play.discs if disc.team != play.match.state.play.turn]
        play.shoot(*((opposing[0], 1300) if opposing else ((0, 0), 620)), left_degrees=left_degrees)
    goals = [shot.best for shot in coach.analyse(play.match.state).shots if shot.best.goal]
    assert any(best.goal.stays_for for best in goals) and any(best.goal.sinks for best in goals)
    for best in goals:
        from_centre_mm = [math.hypot(*trail.points[-1][1:]) for trail in best.trails]
        if best.goal.sinks:
            assert min(from_centre_mm) < HOLE_MM
        else:
            assert disc_value(from_centre_mm[0]).points == best.goal.stays_for


def test_a_soft_shot_is_called_soft():
    assert coach.analyse(short_round(speed_mm_s=620).match.state).shots[-1].words.endswith("% too soft")


def test_shooting_at_nothing_is_a_fault_of_choice():
    last = coach.analyse(short_round(aim_mm=(250, 0), speed_mm_s=500).match.state).shots[-1]
    assert last.words == "Not the best shot" and last.is_best_better
    assert last.execution.win == pytest.approx(0) and last.before > 0.2


def test_each_shot_starts_from_the_chance_that_the_last_one_left():
    shots = coach.analyse(short_round().match.state).shots
    assert [shot.chance_after(0) for shot in shots] == pytest.approx(
        [*(shot.before if shot.team == 0 else 1 - shot.before for shot in shots[1:]), 0.5]
    )


def test_every_kind_of_shot_has_a_drill():
    assert {kind.drill for kind in CROKINOLE.coach.kinds.values()} <= {drill.key for drill in CROKINOLE.drills}


def test_the_live_chance_follows_the_round():
    play = LoggedPlay()
    chances = [coach.chance_of_round(play.match.state)]
    for left_degrees in (0, 8) * 8:
        play.shoot(left_degrees=left_degrees, speed_mm_s=3000 if left_degrees else 750)
        chances.append(coach.chance_of_round(play.match.state))
    assert 0.35 < chances[0] < 0.55
    assert chances[0] < chances[2] < chances[4] < chances[8] and chances[8] > 0.9 and chances[-1] == 1


def test_no_chance_is_given_for_a_board_that_the_log_does_not_know():
    play = LoggedPlay()
    play.shoot()
    play.match.add({"type": "shot", "team": 1})
    assert coach.chance_of_round(play.match.state) is None
    assert [shot.shot for shot in coach.analyse(play.match.state).shots] == [1]


def test_carrom_and_practice_have_no_coach():
    for match in Match.start(CARROM.match), Match.start(CROKINOLE.match, practice=True):
        assert coach.analyse(match.state) is None and coach.chance_of_round(match.state) is None


def test_the_live_chance_and_the_fits_never_load_numba():
    code = """
import sys
from crokicam import coach, games
from tests.crokicam.coach.logged_play import LoggedPlay, short_round
play = LoggedPlay()
play.shoot()
fits = games.CROKINOLE.coach.fit(play.match.state)
print(0 < coach.chance_of_round(play.match.state, fits) < 1, "numba" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "True False\n"


def test_with_no_tracks_the_fits_are_the_priors_and_rest_on_no_shots():
    fits = CROKINOLE.coach.fit(LoggedPlay().match.state)
    assert fits.board.constants == Constants()
    assert not any(estimate.shots for part in (fits.board, *fits.players) for estimate in vars(part).values())


def test_friction_and_bounce_are_found_from_noisy_tracks():
    true = Constants(friction_mm_s2=1000, piece_restitution=0.74, fixture_restitution=0.55)
    play, rng = LoggedPlay(true, noise_mm=0.6, rounds=8), np.random.default_rng(0)
    for number in range(96):
        opposing = [disc.mm for disc in play.match.state.play.discs if disc.team != play.match.state.play.turn]
        if opposing:
            play.shoot(opposing[0], 1100, rng.normal(0, 1))
        elif number % 3:
            play.shoot(speed_mm_s=rng.uniform(650, 730))
        else:
            play.shoot((39, 94 * (2 * play.match.state.play.turn - 1)), 1200, rng.normal(0, 1))
    board = CROKINOLE.coach.fit(play.match.state).board
    assert board.friction_mm_s2.value == pytest.approx(1000, rel=0.03) and board.friction_mm_s2.shots > 60
    assert board.piece_restitution.value == pytest.approx(0.74, abs=0.04)
    assert board.fixture_restitution.value == pytest.approx(0.55, abs=0.05)


def test_capture_and_each_players_errors_are_found_from_open_shots():
    true = replace(Constants(), sinks_within_mm=6, sinks_below_mm_s=380)
    play, rng = LoggedPlay(true, noise_mm=0.4, discs_singles=1, rounds=200), np.random.default_rng(0)
    while len(play.match.state.rounds) < 120:
        state = play.match.state.play
        wide, hard = ((0.7, 0.05), (2.0, 0.13))[state.turn]
        if state.discs:
            play.shoot((400, 0), 3000)
        else:
            play.shoot(speed_mm_s=740 * (1 + rng.normal(0, hard)), left_degrees=rng.normal(0, wide))
    fits = CROKINOLE.coach.fit(play.match.state)
    assert fits.board.sinks_within_mm.value == pytest.approx(6, abs=1)
    assert fits.board.sinks_below_mm_s.value == pytest.approx(380, abs=50)
    steady, shaky = ((each.accuracy.heading_degrees, each.accuracy.speed_share) for each in fits.players)
    assert steady == pytest.approx((0.7, 0.05), rel=0.25) and shaky == pytest.approx((2.0, 0.13), rel=0.25)
