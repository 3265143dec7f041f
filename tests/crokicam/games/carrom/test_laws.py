"""The ICF's breaks, improper strokes and endings, played through the events that the console sends."""

import pytest

from crokicam.games import CARROM
from crokicam.match import Match

WHITE, BLACK, QUEEN, STRIKER = "white", "black", "queen", "striker"
IMPROPER = {"foul": "other"}


def tournament(**settings):
    return Match.start(CARROM.match, {"preset": "tournament", **settings})


def strike(match, *pocketed, team=None, **facts):
    match.enter({"type": "stroke", "team": team, "pocketed": pocketed, **facts})
    return match.state.play_view()


def position(match, own, theirs, queen="up"):
    """Leaves team 0 to play white with `own` coins down. The queen is up, being covered, or covered by a team."""
    match.enter({"type": "sides", "white": 0})
    strike(match, *[BLACK] * theirs, *[QUEEN] * (queen == 1), team=1)
    strike(match, *[WHITE] * own, *[QUEEN] * (queen == 0), team=0)
    if queen == "covering":
        strike(match, QUEEN, team=0)
    return match


def won(match, *boards):
    for points in boards:
        match.enter({"type": "totals", "points": points})
    return match


class TestBreak:
    def test_one_that_touches_no_coin_gets_two_more_tries_and_then_the_opponent_breaks_with_black(self):
        match = tournament()
        views = [strike(match, touched=False) for _ in range(3)]
        assert [(view.turn.team, view.break_tries_left) for view in views] == [(0, 2), (0, 1), (1, 3)]
        view = strike(match, BLACK)
        assert (view.colours, view.turn.team, view.break_tries_left) == ((WHITE, BLACK), 1, None)
        assert not any("out_of_turn" in stroke.flags for stroke in match.state.play.shots)

    @pytest.mark.parametrize(("pocketed", "facts"), [((STRIKER,), {}), ((), IMPROPER)])
    def test_with_the_striker_or_improperly_it_ends_the_turn_with_no_due(self, pocketed, facts):
        view = strike(tournament(), *pocketed, touched=False, **facts)
        assert (view.turn.team, view.dues, view.colours) == (1, (0, 0), (WHITE, BLACK))

    def test_once_a_coin_has_been_touched_a_miss_is_any_other_stroke(self):
        strike(match := tournament())
        assert strike(match, STRIKER, touched=False).dues == (0, 1)

    def test_a_stroke_can_be_corrected_to_have_touched_nothing(self):
        strike(match := tournament())
        match.enter({"type": "correct_stroke", "shot": 1, "touched": False})
        assert match.state.play.turn == 0

    def test_casual_play_counts_no_tries(self):
        view = strike(Match.start(CARROM.match), touched=False)
        assert (view.turn.team, view.break_tries_left) == (1, None)


class TestTechnicalFoul:
    @pytest.mark.parametrize(("team", "coin"), [(0, WHITE), (1, BLACK)])
    def test_it_brings_one_coin_back_and_leaves_the_turn(self, team, coin):
        match = position(tournament(), 3, 3)
        match.enter({"type": "technical_foul", "team": team})
        view = match.state.play_view()
        assert (view.turn.team, view.left[coin], view.to_return) == (0, 7, (coin,))

    def test_with_no_coin_down_it_is_owed(self):
        match = tournament()
        match.enter({"type": "technical_foul", "team": 0})
        assert (match.state.play.dues, match.state.play.turn) == ((1, 0), 0)
        assert strike(match, WHITE).to_return == (WHITE,)


@pytest.mark.parametrize(
    ("queen", "pocketed", "returned"),
    [
        ("up", (QUEEN, STRIKER), (QUEEN, WHITE, WHITE)),
        ("up", (QUEEN, WHITE, STRIKER), (QUEEN, WHITE, WHITE, WHITE)),
        ("covering", (STRIKER,), (QUEEN, WHITE, WHITE)),
        ("covering", (WHITE, STRIKER), (QUEEN, WHITE, WHITE, WHITE)),
        ("up", (STRIKER,), (WHITE, WHITE)),
    ],
)
def test_the_striker_on_an_improper_stroke_costs_two_dues_besides_what_fell_and_the_turn(queen, pocketed, returned):
    view = strike(position(tournament(), 3, 3, queen), *pocketed, **IMPROPER)
    assert (view.to_return, view.turn.team, view.queen.state) == (returned, 1, "up")


BOTH = WHITE, BLACK
# The shooter's coins down, the queen, what fell, whether improperly, the result, and the result from 22 points.
ENDINGS = [
    (8, "covering", BOTH, False, (3, 0), (1, 0)),
    (8, "up", (QUEEN, *BOTH), False, (3, 0), (1, 0)),
    (8, "covering", BOTH, True, (0, 3), (0, 1)),
    (8, "up", (QUEEN, *BOTH), True, (0, 3), (0, 1)),
    (8, "covering", (*BOTH, STRIKER), False, (0, 3), (0, 1)),
    (8, "up", (QUEEN, *BOTH, STRIKER), False, (0, 3), (0, 1)),
    (8, "up", BOTH, False, (0, 3), (0, 1)),
    (8, "up", BOTH, True, (0, 3), (0, 1)),
    (8, "up", (*BOTH, STRIKER), False, (0, 3), (0, 1)),
    (8, "up", (WHITE,), False, (0, 3), (0, 1)),
    (8, "up", (WHITE,), True, (0, 3), (0, 1)),
    (8, "up", (WHITE, STRIKER), False, (0, 3), (0, 1)),
    (8, "up", (WHITE, STRIKER), True, (0, 3), (0, 1)),
    (4, "up", (BLACK,), False, (0, 8), (0, 5)),
    (4, "up", (BLACK,), True, (0, 8), (0, 5)),
    (4, "up", (BLACK, STRIKER), False, (0, 8), (0, 5)),
    (4, "covering", (BLACK,), False, (0, 8), (0, 5)),
    (4, "covering", (BLACK,), True, (0, 8), (0, 5)),
    (4, "covering", BOTH, False, (0, 7), (0, 4)),
    (4, 0, (BLACK, STRIKER), False, (0, 5), (0, 5)),
    (8, 0, (*BOTH, STRIKER), False, (0, 1), (0, 1)),
    (8, 1, (*BOTH, STRIKER), False, (0, 3), (0, 1)),
]


@pytest.mark.parametrize(("own", "queen", "pocketed", "is_improper", "result", "from_22"), ENDINGS)
def test_a_stroke_that_ends_the_board_is_judged_on_what_fell(own, queen, pocketed, is_improper, result, from_22):
    for boards, expected in ((), result), ([(11, 0), (0, 11)] * 2, from_22):
        match = position(won(tournament(), *boards), own, 8, queen)
        view = strike(match, *pocketed, team=0, **(IMPROPER if is_improper else {}))
        assert (match.state.rounds[-1].awarded, view.open, view.last.returned) == (expected, False, ())


def test_an_own_last_coin_with_the_striker_comes_back_once_the_queen_is_covered():
    view = strike(position(tournament(), 8, 3, queen=0), WHITE, STRIKER)
    assert (view.open, view.to_return) == (True, (WHITE, WHITE))


@pytest.mark.parametrize(
    ("pocketed", "facts", "points"), [((), {}, 3), ((STRIKER,), {}, 4), ((), IMPROPER, 4), ((STRIKER,), IMPROPER, 5)]
)
def test_the_winner_may_have_a_point_each_for_the_striker_and_an_improper_stroke(pocketed, facts, points):
    strike(match := position(tournament(extra_points=True), 8, 3), WHITE, *pocketed, **facts)
    assert match.state.score == (0, points)


def test_a_board_gives_at_most_12_and_dues_still_owed_are_dropped():
    match = position(tournament(extra_points=True), 0, 8)
    strike(match, STRIKER, team=0)
    view = strike(match, BLACK, STRIKER, team=0, **IMPROPER)
    assert (match.state.score, view.dues) == ((0, 12), (0, 0))


def test_a_foul_called_after_the_stroke_that_won_turns_the_board_over():
    strike(match := position(tournament(), 8, 8, "covering"), *BOTH)
    match.enter({"type": "stroke", **IMPROPER})
    assert match.state.score == (0, 3)


class TestChangeOfEnds:
    @staticmethod
    def changes(match, *boards):
        return [won(match, points).state.play_view().change_ends for points in boards]

    def test_it_follows_each_game_but_the_last(self):
        assert self.changes(tournament(), *[(12, 0)] * 6) == [False, False, True, False, False, False]

    def test_in_the_third_game_it_comes_once_after_four_boards_or_at_13(self):
        one_all = [(12, 0)] * 3 + [(0, 12)] * 3
        assert self.changes(won(tournament(), *one_all), *[(1, 0)] * 5) == [False, False, False, True, False]
        assert self.changes(won(tournament(), *one_all), (12, 0), *[(1, 0)] * 3) == [False, True, False, False]
