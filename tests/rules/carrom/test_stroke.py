from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.carrom import CASUAL, TOURNAMENT, Board, Foul, Piece, Queen, Stroke, rule_on
from rules.series import Series
from rules.settings import RulesError

WHITE, BLACK, QUEEN, STRIKER = Piece
BOTH = pytest.mark.parametrize("rules", [CASUAL, TOURNAMENT], ids=["casual", "tournament"])


def board(own=3, theirs=3, covered_by=None, **more):
    """Team 0, who shoots, is white."""
    queen = {} if covered_by is None else {"queen": Queen.COVERED, "queen_team": covered_by}
    return Board(own, theirs, white_team=0, **queen | more)


def covering(own=3, theirs=3, **more):
    return board(own, theirs, queen=Queen.PENDING, queen_team=0, **more)


def strike(rules, before, *pocketed, **facts):
    return rule_on(Stroke(0, pocketed, **facts), before, rules)


def verdict(*arguments, **facts):
    ruling = strike(*arguments, **facts)
    return ruling.foul, list(ruling.returned), ruling.turn_goes_on


class TestColours:
    def test_casual_the_first_coin_to_fall_is_that_players_colour(self):
        assert strike(CASUAL, Board()).board.colour_of(0) is None
        assert strike(CASUAL, Board(), BLACK).board.colour_of(0) is BLACK
        assert strike(CASUAL, Board(), WHITE, BLACK).board.colour_of(0) is WHITE

    def test_tournament_the_breaker_is_white_whatever_falls(self):
        assert rule_on(Stroke(1, (BLACK,)), Board(), TOURNAMENT).board.colour_of(1) is WHITE


class TestTurn:
    @BOTH
    def test_it_goes_on_after_an_own_coin(self, rules):
        assert verdict(rules, board(), WHITE) == (None, [], True)

    @BOTH
    def test_it_ends_when_nothing_falls(self, rules):
        assert verdict(rules, board()) == (None, [], False)

    @BOTH
    def test_it_goes_on_after_the_queen_by_right(self, rules):
        assert verdict(rules, board(), QUEEN) == (None, [], True)

    @BOTH
    def test_it_ends_after_a_queen_that_comes_back(self, rules):
        assert verdict(rules, board(own=0), QUEEN) == (None, [QUEEN], False)

    def test_a_casual_foul_ends_it_though_an_own_coin_fell(self):
        assert verdict(CASUAL, board(), WHITE, WHITE, STRIKER) == (Foul.STRIKER_POCKETED, [WHITE], False)


class TestQueen:
    def test_casual_she_is_covered_at_once_with_a_coin_down(self):
        assert strike(CASUAL, board(own=1), QUEEN).board == board(own=1, covered_by=0)

    def test_casual_a_first_coin_on_the_same_stroke_was_not_down_already(self):
        assert verdict(CASUAL, board(own=0), WHITE, QUEEN) == (None, [QUEEN], True)

    def test_tournament_she_is_covered_by_an_own_coin_on_the_same_stroke(self):
        assert strike(TOURNAMENT, board(), QUEEN, WHITE).board == board(own=4, covered_by=0)

    def test_tournament_she_is_covered_by_an_own_coin_on_the_next_stroke(self):
        assert strike(TOURNAMENT, board(), QUEEN).board == covering()
        assert strike(TOURNAMENT, covering(), WHITE).board == board(own=4, covered_by=0)

    def test_tournament_uncovered_she_comes_back(self):
        assert verdict(TOURNAMENT, covering()) == (None, [QUEEN], False)

    def test_tournament_she_comes_back_while_a_due_is_owed(self):
        assert verdict(TOURNAMENT, board(own=0, dues=(1, 0)), QUEEN, WHITE, WHITE)[1] == [QUEEN, WHITE]

    def test_tournament_with_all_nine_up_one_coin_leaves_her_to_be_covered_and_two_cover_her(self):
        assert strike(TOURNAMENT, board(own=0), QUEEN, WHITE).board.queen is Queen.PENDING
        assert strike(TOURNAMENT, board(own=0), QUEEN, WHITE, WHITE).board.queen is Queen.COVERED


class TestStriker:
    @BOTH
    def test_alone_it_costs_a_coin_and_the_turn(self, rules):
        assert verdict(rules, board(), STRIKER) == (Foul.STRIKER_POCKETED, [WHITE], False)

    def test_tournament_own_coins_come_back_too_and_the_turn_goes_on(self):
        assert verdict(TOURNAMENT, board(), WHITE, WHITE, STRIKER) == (Foul.STRIKER_POCKETED, [WHITE] * 3, True)

    def test_tournament_with_the_queen_all_comes_back_and_the_turn_goes_on(self):
        assert verdict(TOURNAMENT, board(), QUEEN, WHITE, STRIKER)[1:] == ([QUEEN, WHITE, WHITE], True)
        assert verdict(TOURNAMENT, board(), QUEEN, STRIKER)[1:] == ([QUEEN, WHITE], True)

    def test_tournament_with_the_queen_and_all_nine_up_the_turn_ends(self):
        assert verdict(TOURNAMENT, board(own=0), QUEEN, STRIKER)[1:] == ([QUEEN], False)

    def test_tournament_alone_while_covering_it_brings_back_the_queen_and_a_due(self):
        assert verdict(TOURNAMENT, covering(), STRIKER)[1:] == ([QUEEN, WHITE], False)

    def test_tournament_with_an_own_coin_while_covering_the_queen_waits_one_more_stroke(self):
        assert strike(TOURNAMENT, covering(), WHITE, STRIKER).board == covering(own=2)


class TestOpponentsCoin:
    def test_casual_it_is_a_foul_and_stays_down(self):
        assert verdict(CASUAL, board(), BLACK) == (Foul.OPPONENT_COIN, [WHITE], False)
        assert strike(CASUAL, board(), BLACK).board == board(own=2, theirs=4)

    def test_casual_it_brings_back_a_queen_that_the_player_had_covered(self):
        assert verdict(CASUAL, board(covered_by=0), BLACK)[1] == [QUEEN, WHITE]
        assert verdict(CASUAL, board(covered_by=1), BLACK)[1] == [WHITE]

    def test_tournament_it_is_no_foul_and_ends_the_turn_unless_an_own_coin_fell(self):
        assert verdict(TOURNAMENT, board(covered_by=0), BLACK) == (None, [], False)
        assert verdict(TOURNAMENT, board(), BLACK, WHITE) == (None, [], True)


class TestOtherFouls:
    @pytest.mark.parametrize("piece", [BLACK, STRIKER])
    def test_casual_a_piece_off_the_board_costs_a_coin(self, piece):
        assert verdict(CASUAL, board(), off_board=(piece,)) == (Foul.OFF_BOARD, [WHITE], False)

    def test_tournament_a_coin_off_the_board_is_put_back_with_no_penalty(self):
        ruling = strike(TOURNAMENT, board(), off_board=(BLACK,))
        assert (ruling.foul, ruling.board) == (None, board())

    def test_casual_touching_a_coin_costs_one(self):
        assert verdict(CASUAL, board(), WHITE, foul_called=True) == (Foul.OTHER, [WHITE], False)

    def test_tournament_touching_a_coin_also_brings_back_that_strokes_coins_and_queen(self):
        assert verdict(TOURNAMENT, board(), WHITE, QUEEN, foul_called=True) == (
            Foul.OTHER,
            [QUEEN, WHITE, WHITE],
            False,
        )

    def test_two_fouls_on_one_stroke_cost_one_coin(self):
        assert verdict(CASUAL, board(), BLACK, STRIKER) == (Foul.STRIKER_POCKETED, [WHITE], False)

    @BOTH
    def test_a_penalty_that_cannot_be_paid_is_owed_until_a_coin_is_down(self, rules):
        owing = strike(rules, board(own=0), STRIKER)
        assert (owing.returned, owing.board.dues) == ((), (1, 0))
        assert verdict(rules, owing.board, WHITE) == (None, [WHITE], True)
        assert strike(rules, owing.board, WHITE).board == board(own=0)

    def test_a_due_is_paid_with_a_coin_that_the_opponent_pockets(self):
        assert verdict(TOURNAMENT, board(theirs=0, dues=(0, 1)), BLACK)[1] == [BLACK]


class TestLastCoins:
    def test_casual_an_own_last_coin_before_the_queen_comes_back_with_a_penalty(self):
        assert verdict(CASUAL, board(own=8), WHITE) == (Foul.LAST_COIN, [WHITE, WHITE], False)

    def test_casual_the_opponents_last_coin_before_the_queen_comes_back_and_is_a_foul(self):
        assert verdict(CASUAL, board(theirs=8), BLACK) == (Foul.OPPONENT_COIN, [BLACK, WHITE], False)

    def test_casual_the_opponents_last_coin_after_the_queen_wins_them_the_board(self):
        assert strike(CASUAL, board(theirs=8, covered_by=0), BLACK).awarded == (0, 7)
        assert strike(CASUAL, board(theirs=8, covered_by=1), BLACK).awarded == (0, 12)

    @pytest.mark.parametrize(("their_score", "points"), [(21, 3), (22, 1)])
    def test_tournament_an_own_last_coin_before_the_queen_loses_the_board(self, their_score, points):
        assert strike(TOURNAMENT, board(own=8, score=(0, their_score)), WHITE).awarded == (0, points)

    @pytest.mark.parametrize(("their_score", "points"), [(21, 9), (22, 6)])
    def test_tournament_the_opponents_last_coin_before_the_queen_loses_by_the_coins_left(self, their_score, points):
        assert strike(TOURNAMENT, board(theirs=8, score=(0, their_score)), BLACK).awarded == (0, points)

    @pytest.mark.parametrize(("score", "points"), [(21, 3), (22, 1)])
    def test_tournament_both_last_coins_win_if_they_cover_the_queen_and_lose_if_she_is_up(self, score, points):
        assert strike(TOURNAMENT, covering(8, 8, score=(score, 0)), WHITE, BLACK).awarded == (points, 0)
        assert strike(TOURNAMENT, board(8, 8, score=(0, score)), WHITE, BLACK).awarded == (0, points)

    @BOTH
    def test_the_last_coin_with_the_queen_wins(self, rules):
        assert strike(rules, board(own=8), QUEEN, WHITE).awarded == (6 + rules.queen_bonus, 0)

    @BOTH
    def test_the_last_coin_with_the_striker_does_not_win(self, rules):
        assert strike(rules, board(own=8, covered_by=0), WHITE, STRIKER).awarded is None


class TestScore:
    @pytest.mark.parametrize(
        ("rules", "score", "points"), [(CASUAL, 23, 11), (CASUAL, 24, 6), (TOURNAMENT, 21, 9), (TOURNAMENT, 22, 6)]
    )
    def test_the_winner_scores_the_coins_left_and_the_queen_while_below_the_limit(self, rules, score, points):
        assert strike(rules, board(own=8, covered_by=0, score=(score, 0)), WHITE).awarded == (points, 0)

    @BOTH
    def test_a_loser_scores_nothing_queen_or_not(self, rules):
        assert strike(rules, board(own=8, covered_by=1), WHITE).awarded == (6, 0)

    @pytest.mark.parametrize(("rules", "target"), [(CASUAL, 29), (TOURNAMENT, 25)])
    def test_the_game_ends_at_its_target(self, rules, target):
        assert not Series(rules.format).after((target - 1, 0)).is_game_over
        assert Series(rules.format).after((target, 0)).is_game_over

    def test_tournament_it_ends_after_eight_boards_or_one_more_if_level(self):
        series = Series(TOURNAMENT.format)
        for awarded in [(2, 0), (0, 2)] * 3 + [(2, 0)]:
            series = series.after(awarded)
        assert not series.is_game_over
        assert series.after((0, 1)).games_won == (1, 0)
        assert not series.after((0, 2)).is_game_over
        assert series.after((0, 2)).after((0, 1)).games_won == (0, 1)

    def test_a_tournament_match_is_the_best_of_three_games(self):
        assert not Series(TOURNAMENT.format).after((25, 0)).is_decided
        assert Series(TOURNAMENT.format).after((25, 0)).after((25, 0)).winner == 0


def test_pocketing_what_is_not_on_the_board_is_refused():
    with pytest.raises(RulesError, match="queen"):
        strike(CASUAL, board(covered_by=1), QUEEN)


SWITCHES = [name for name, setting in CASUAL.settings().items() if setting.kind is bool]
HOUSE_RULES = st.builds(
    lambda rules, switches: rules.changed(**switches),
    st.sampled_from([CASUAL, TOURNAMENT]),
    st.dictionaries(st.sampled_from(SWITCHES), st.booleans(), max_size=3),
)


@given(HOUSE_RULES, st.randoms(use_true_random=True))
def test_coins_on_the_board_pocketed_and_owed_always_add_up(rules, random):
    before, team, pockets = Board(), 0, []
    for _ in range(80):
        on_board = [kind for kind in Piece for _ in range(before.left(kind))]
        stroke = Stroke(team, tuple(random.sample(on_board, random.randint(0, 3))), (), random.random() < 0.05)
        ruling = rule_on(stroke, before, rules)
        after = ruling.board
        pockets += [piece for piece in stroke.pocketed if piece is not STRIKER]
        for piece in ruling.returned:
            pockets.remove(piece)
        assert [after.left(kind) + pockets.count(kind) for kind in (WHITE, BLACK, QUEEN)] == [9, 9, 1]
        is_double = rules.improper_costs_more and stroke.foul_called and STRIKER in stroke.pocketed
        for side in () if ruling.awarded and rules.endings_on_what_fell else (0, 1):
            owed = before.dues[side] + (side == team) * ((ruling.foul is not None) + is_double)
            assert 0 <= owed - after.dues[side] <= ruling.returned.count(after.colour_of(side))
            assert not (after.dues[side] and after.down(side))

        mirror = replace(
            before,
            white_team=None if before.white_team is None else 1 - before.white_team,
            queen_team=None if before.queen_team is None else 1 - before.queen_team,
            dues=before.dues[::-1],
        )
        mirrored = rule_on(replace(stroke, team=1 - team), mirror, rules)
        assert (mirrored.returned, mirrored.awarded) == (ruling.returned, ruling.awarded and ruling.awarded[::-1])
        if ruling.awarded:
            assert min(ruling.awarded) == 0 < max(ruling.awarded)
            break
        assert after.left(WHITE) and after.left(BLACK)
        before, team = after, team if ruling.turn_goes_on else 1 - team
