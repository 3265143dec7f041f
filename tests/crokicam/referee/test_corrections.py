"""Whatever is tapped, a round ends with the pieces that lie on the board, or with a question about the difference."""

import random
from contextlib import contextmanager

import pytest

from crokicam.errors import CrokicamError
from crokicam.referee import Referee
from tests.crokicam.referee.simulated import BLUE, RED, asked, opened, shoot, told
from tests.simulation.matches import Refereeing, carrom_board, crokinole_round, played, tap
from tests.simulation.table import SOUTH, Table


def with_a_tap(game, seed, after, event):
    """The right answers and the match, when `event(state)` is tapped after the shot with the index `after`."""
    refereeing, answers = Refereeing(Table(game, seed=seed)), []
    for answer in (crokinole_round if game == "crokinole" else carrom_board)(
        refereeing.table, refereeing.match.state.rules
    ):
        answers.append(answer)
        if len(answers) == after + 1:
            refereeing.match.add(event(refereeing.catch_up()))
    return answers, refereeing.finish()


def first_shot(seed, is_wanted):
    shots = played("crokinole", seed)[1].match.state.rounds[0].shots
    return next(index for index, shot in enumerate(shots) if index > 1 and is_wanted(shot))


def test_foul_withdrawn_after_the_next_shot_does_not_keep_a_disc_that_is_gone():
    index = first_shot(1, lambda shot: shot.foul and shot.stop_mm and abs(complex(*shot.stop_mm)) < 280)
    answers, state = with_a_tap(
        "crokinole", 1, index + 1, lambda _: {"type": "correct_shot", "shot": index + 1, "foul": "none"}
    )
    assert list(state.rounds[0].points) == answers[-1]["points"]
    assert "board_differs" in asked(state)


@pytest.mark.parametrize("after", ["a takeout", "the last shot"])
def test_shot_that_is_undone_but_played_on_from_comes_back_with_a_question(after):
    index = first_shot(2, lambda shot: shot.takeouts and shot.stop_mm) if after == "a takeout" else 15
    answers, state = with_a_tap("crokinole", 2, index, lambda _: {"type": "undo"})
    assert (list(state.rounds[0].points), len(state.rounds[0].shots)) == (answers[-1]["points"], 16)
    assert "missed_shot" in asked(state)


def test_shot_that_is_undone_and_taken_off_the_board_stays_undone():
    table, refereeing = opened()
    disc = shoot(table, BLUE, 150, 600)
    refereeing.catch_up()
    refereeing.match.add({"type": "undo"})
    table.handle(take=[disc])
    shoot(table, BLUE, -150, 600)
    state = refereeing.catch_up()
    assert ([team for team, *_ in told(state)], asked(state)) == ([RED, BLUE], [])


@pytest.mark.parametrize("after", [0, 5])
def test_sides_that_exchange_colours_in_mid_round_exchange_their_scores(after):
    answers, state = with_a_tap("crokinole", 3, after, lambda _: {"type": "swap_colours"})
    assert list(state.rounds[0].points) == answers[-1]["points"][::-1]
    assert [team.colour for team in state.teams] == ["blue", "red"]
    assert "board_differs" not in asked(state)


def test_colour_that_is_renamed_in_mid_round_is_still_that_sides():
    orange = {"type": "colours", "colours": [{"name": "orange", "rgb": (225, 90, 30)}, None]}
    answers, state = with_a_tap("crokinole", 3, 5, lambda _: orange)
    assert list(state.rounds[0].points) == answers[-1]["points"]


def test_disc_that_a_player_adds_is_questioned_once_and_then_stands():
    table, refereeing = opened()
    refereeing.match.add({"type": "add_disc", "team": RED, "mm": (200, 100)})
    for team in BLUE, RED, BLUE:
        table.handle(take=[shoot(table, team, table.on_the_line(SOUTH + 180 * team + 110), 1500)])
    state = refereeing.catch_up()
    assert (state.play.points, asked(state)) == ((20, 0), ["board_differs"])


@pytest.mark.parametrize("added", [{"mm": (0, -45)}, {"mm": (20, -60)}, {"points": 15}], ids=str)
def test_disc_that_is_dismissed_and_put_back_by_hand_counts_once_when_struck(added):
    table, refereeing = opened()
    refereeing.match.add({"type": "correct_disc", "disc": 1, "remove": True})
    refereeing.match.add({"type": "add_disc", "team": RED, **added})
    shoot(table, BLUE, table.bodies[0].at + 20, 800)
    state = refereeing.catch_up()
    assert (sorted(disc.team for disc in state.play.discs), asked(state)) == ([RED, BLUE], [])
    assert state.play.shots[-1].foul is None


def test_shot_disc_that_is_dismissed_but_played_on_with_is_questioned_once():
    table, refereeing = opened()
    refereeing.match.add({"type": "correct_disc", "disc": 1, "remove": True})
    for team in BLUE, RED:
        table.handle(take=[shoot(table, team, table.on_the_line(SOUTH + 180 * team + 110), 1500)])
    (question,) = refereeing.catch_up().questions
    assert refereeing.match.state.play.points == (0, 0)
    refereeing.match.add({"type": "answer", "question": question.id, "choice": 1})
    assert refereeing.match.state.play.points == (15, 0)


def test_carrom_stroke_that_is_undone_does_not_bring_its_coin_back():
    answers, refereeing = played("carrom", 0)
    index = next(index for index, answer in enumerate(answers) if index and answer["pocketed"] and not answer["foul"])
    _, state = with_a_tap("carrom", 0, index, lambda _: {"type": "undo"})
    assert state.rounds[0].board == refereeing.match.state.rounds[0].board


@pytest.mark.parametrize("game", ["crokinole", "carrom"])
def test_new_referee_takes_up_a_round_from_the_log(game):
    refereeing = Refereeing(Table(game, seed=4))
    play = (crokinole_round if game == "crokinole" else carrom_board)(refereeing.table, refereeing.match.state.rules)
    answers = []
    for answer, _ in zip(play, range(14), strict=False):
        answers.append(answer)
        refereeing.catch_up()
        refereeing.referee = Referee(refereeing.game.referee)
    shots = refereeing.match.state.as_json()["rounds"][0]["shots"][:14]
    keys = answers[0].keys() - {"time_s"}
    assert [{key: shot[key] for key in keys} for shot in shots] == [
        {key: each[key] for key in keys} for each in answers
    ]


def true_choice(question, lying, state):
    """The answer of a player who looks at the board, to a question about whose a disc is."""
    if question.kind != "board_differs" or question.disc is None:
        return question.applied
    team = next((team for team, at in lying if question.mm and abs(at - complex(*question.mm)) < 3), None)
    owner = "It does not count" if team is None else f"{('Red', 'Blue')[team]}'s"
    return [choice.label for choice in question.choices].index(owner)


@pytest.mark.parametrize("seed", range(12))
def test_random_taps_and_true_answers_leave_the_discs_that_are_on_the_board(seed):
    refereeing, chance = Refereeing(Table(seed=seed)), random.Random(seed)

    def answer_truly(state):
        for each in state.questions:
            choice = true_choice(each.question, lying, state)
            with suppress_conflict():
                refereeing.match.add({"type": "answer", "question": each.id, "choice": choice})
        return refereeing.match.state

    for number, _ in enumerate(crokinole_round(refereeing.table, refereeing.match.state.rules)):
        lying = [(body.kind, body.at) for body in refereeing.table.bodies if body.place == "surface"]
        state = answer_truly(refereeing.catch_up())
        if chance.random() < 0.2 and number < 15:
            with suppress_conflict():
                refereeing.match.add(tap(state, chance))
    state = answer_truly(refereeing.finish())
    is_swapped = state.teams[0].colour == "blue"
    logged = sorted((disc.mm, disc.team ^ is_swapped) for disc in state.rounds[-1].discs if disc.mm)
    assert len(logged) == len(state.rounds[-1].discs)
    assert [(pytest.approx(mm, abs=1), team) for mm, team in logged] == sorted(
        ((at.real, at.imag), team) for team, at in lying
    )


@contextmanager
def suppress_conflict():
    try:
        yield
    except CrokicamError as error:
        assert error.kind == "conflict"
