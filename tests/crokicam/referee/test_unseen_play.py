"""Video that was lost, and rounds that end before the log has them finished."""

from dataclasses import replace

import pytest

from crokicam.referee import Referee
from tests.crokicam.referee.simulated import BLUE, RED, asked, opened, shoot
from tests.simulation.matches import Refereeing, crokinole_round
from tests.simulation.table import Table
from vision.observation import Gap

TWO_EACH = {"preset": "tournament", "discs_singles": 2}


def stall(table, seconds=6):
    table.time_s += seconds
    table.handle()
    table.observations[-1] = replace(table.observations[-1], gaps=(Gap(table.time_s - seconds, table.time_s),))


def answer(refereeing, question, choice):
    refereeing.match.add({"type": "answer", "question": question.id, "choice": choice})


def test_stall_long_enough_for_a_shot_by_each_side_asks_each_and_can_add_both():
    table, refereeing = opened()
    stall(table)
    shoot(table, BLUE, table.bodies[0].at + 20, 800)
    questions = refereeing.catch_up().questions
    assert [each.question.text for each in questions] == [
        "6 seconds were not filmed or counted. Did Blue shoot?",
        "6 seconds were not filmed or counted. Did Red shoot?",
    ]
    for question in questions:
        answer(refereeing, question, 1)
    assert [shot.team for shot in refereeing.match.state.play.shots] == [RED, BLUE, RED, BLUE]


def test_stall_whose_shots_were_tapped_in_asks_only_whether_more_are_missing():
    table, refereeing = opened()
    for _ in range(2):
        refereeing.match.enter({"type": "shot", "missed": True})
    stall(table)
    shoot(table, BLUE, table.bodies[0].at + 20, 800)
    assert [each.question.text for each in refereeing.catch_up().questions] == [
        f"6 seconds were not filmed, and 2 shots were entered by hand. Is one more by {side} missing?"
        for side in ("Blue", "Red")
    ]


def test_long_stall_that_no_shot_follows_is_asked_about_when_the_recording_ends():
    table, refereeing = opened()
    stall(table)
    answer(refereeing, refereeing.finish().questions[0], 1)
    assert [shot.team for shot in refereeing.match.state.play.shots] == [RED, BLUE]


@pytest.mark.parametrize("rounds_before", [0, 1], ids=["before the match", "as the sample loops"])
def test_video_lost_before_a_round_that_is_then_seen_whole_raises_no_question(rounds_before):
    refereeing = Refereeing(Table(seed=2), TWO_EACH)
    table, rules = refereeing.table, refereeing.match.state.rules
    for _ in range(rounds_before):
        list(crokinole_round(table, rules))
    stall(table)
    list(crokinole_round(table, rules))
    state = refereeing.finish()
    assert ([len(played.shots) for played in state.rounds], asked(state)) == ([4] * (rounds_before + 1), [])


def cleared_after(shots, interruption=lambda refereeing: None):
    refereeing = Refereeing(Table(seed=8))
    play = crokinole_round(refereeing.table, refereeing.match.state.rules)
    for _ in range(shots):
        next(play)
    assert len({disc.team for disc in refereeing.catch_up().play.discs}) == 2
    interruption(refereeing)
    refereeing.table.handle(take=refereeing.table.bodies)
    return refereeing.catch_up()


def restart(refereeing):
    refereeing.referee = Referee(refereeing.game.referee)


@pytest.mark.parametrize(
    ("shots", "interruption"),
    [(11, restart), (10, restart), (10, lambda refereeing: stall(refereeing.table)), (11, lambda _: None)],
    ids=["server down", "server down, level shots", "video lost", "one side a shot short"],
)
def test_round_that_is_cleared_unfinished_is_asked_about_if_shots_may_have_been_missed(shots, interruption):
    (question,) = cleared_after(shots, interruption).questions
    assert question.question.text == f"This round was scored after {shots} shots. Was it over?"


def test_round_that_is_seen_to_be_cleared_early_with_level_shots_ends_with_no_question():
    state = cleared_after(10)
    assert (state.rounds[0].complete, asked(state)) == (True, [])
