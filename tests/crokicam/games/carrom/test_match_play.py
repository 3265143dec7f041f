import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CARROM
from crokicam.match import Match


def strike(match, *pocketed, **fields):
    match.add({"type": "stroke", "pocketed": pocketed, "time_s": match.state.next_shot_id, **fields})
    return match.state.rounds[-1].shots[-1]


def show(match, white=9, black=9, queen=1, at_mm=30):
    kinds = ["white"] * white + ["black"] * black + ["queen"] * queen
    return match.add({"type": "position", "coins": [{"kind": kind, "mm": [at_mm, 0]} for kind in kinds]})


def win_board(match, team, coins_left):
    strike(match, *["black"] * (9 - coins_left), team=1 - team)
    for piece in ("white", "queen"):
        strike(match, piece, team=team)
    strike(match, *["white"] * 8)


def test_the_worked_game():
    match = Match.start(CARROM.match)
    for team, coins_left in [(0, 7), (1, 4), (0, 7)]:
        win_board(match, team, coins_left)
    match.add({"type": "totals", "points": [0, 5]})
    win_board(match, 0, 8)
    told = match.state.as_json()
    assert [played["points"] for played in told["rounds"]] == [[12, 0], [0, 9], [12, 0], [0, 5], [8, 0]]
    assert (told["score"], told["winner"], told["status"]) == ([32, 14], 0, "finished")
    assert [side["queens_covered"] for side in told["stats"]] == [3, 1]


def test_a_stroke_has_the_documented_shape():
    match = Match.start(CARROM.match)
    strike(match, "striker", "black")
    (played,) = match.state.as_json()["rounds"]
    expected = {"id": 1, "team": 0, "pocketed": ["black", "striker"], "foul": "striker_pocketed", "returned": ["black"]}
    assert expected.items() <= played["shots"][0].items()
    assert (played["colours"], played["complete"]) == (["black", "white"], False)


def test_the_view_tells_coins_left_the_queen_dues_and_the_turn():
    match = Match.start(CARROM.match, "tournament")
    for pocketed in (["striker"], ["black"], ["queen"]):
        strike(match, *pocketed)
    view = match.state.play_view().as_json()
    assert (view["left"], view["dues"], view["turn"]["team"]) == ({"white": 9, "black": 8}, [1, 0], 1)
    assert view["queen"] == {"state": "pending", "team": 1}
    strike(match)
    assert match.state.play_view().as_json()["to_return"] == ["queen"]


def test_a_coin_off_the_board_is_listed_as_coming_back():
    assert strike(Match.start(CARROM.match, "tournament"), off_board=["black", "striker"]).returned == ("black",)


def test_the_break_alternates_and_with_it_the_tournament_colours():
    match = Match.start(CARROM.match, "tournament")
    strike(match)
    match.add({"type": "totals", "points": [3, 0]})
    strike(match)
    assert [played.colours for played in match.state.rounds] == [("white", "black"), ("black", "white")]


@pytest.mark.parametrize(("keep", "colours"), [(False, (None, None)), (True, ("white", "black"))])
def test_casual_colours_last_a_board_unless_the_house_keeps_them(keep, colours):
    match = Match.start(CARROM.match, {"keep_colours": keep})
    win_board(match, 0, 3)
    assert match.state.play.colours == colours


def test_in_doubles_the_turn_passes_round_the_table_when_it_ends():
    match, seats = Match.start(CARROM.match, {"players": 4}), []
    for pocketed in ([], ["white"], [], [], []):
        strike(match, *pocketed)
        seats.append(match.state.play.seat)
    assert seats == [1, 1, 2, 3, 0]


def test_striking_out_of_turn_is_flagged():
    match = Match.start(CARROM.match)
    strike(match)
    assert strike(match, team=0).flags == ("out_of_turn",)


def test_a_foul_is_called_with_one_tap_and_withdrawn_with_another():
    match = Match.start(CARROM.match)
    strike(match, "white")
    match.add({"type": "correct_stroke", "shot": 1, "foul": "other"})
    assert (match.state.play.to_return, match.state.play.turn) == (("white",), 1)
    match.add({"type": "correct_stroke", "shot": 1, "foul": "none"})
    assert (match.state.play.to_return, match.state.play.turn) == ((), 0)


def test_players_may_waive_a_foul_that_the_rules_find():
    match = Match.start(CARROM.match)
    strike(match, "white"), strike(match, "striker")
    match.add({"type": "correct_stroke", "shot": 2, "foul": "none"})
    assert (match.state.shot(2).foul, match.state.play.board.left("white")) == (None, 8)


def test_correcting_what_fell_recounts_the_board_but_later_rulings_stand():
    match = Match.start(CARROM.match, "tournament")
    strike(match), strike(match)
    assert strike(match, "queen").returned == ("queen",)
    match.add({"type": "correct_stroke", "shot": 1, "pocketed": ["white"]})
    board = match.state.play.board
    assert (match.state.shot(3).returned, board.left("white"), board.left("queen")) == (("queen",), 8, 1)


def test_fouls_that_came_only_from_mistaken_colours_go_with_them():
    match = Match.start(CARROM.match)
    strike(match, "white")
    assert strike(match, "black").foul == "opponent_coin"
    match.add({"type": "correct_stroke", "shot": 1, "pocketed": ["black"]})
    assert (match.state.shot(2).foul, match.state.play.board.left("black")) == (None, 7)


def test_the_coins_on_the_board_overrule_the_count():
    match = Match.start(CARROM.match)
    strike(match, "white"), strike(match, "striker")
    show(match, white=8)
    assert (match.state.shot(2).flags, match.state.play.board.left("white")) == (("overruled",), 8)


def test_a_recording_may_start_in_mid_board():
    match = Match.start(CARROM.match, "tournament")
    show(match, white=4, black=1, queen=0, at_mm=200)
    strike(match, "black")
    assert match.state.score == (4, 0)


def test_a_tenth_coin_is_flagged_and_not_counted():
    match = Match.start(CARROM.match)
    show(match, white=2, queen=0)
    assert strike(match, *["white"] * 3).flags == ("impossible",)
    assert match.state.score == (9, 0)


def test_a_board_cleared_with_no_winner_asks_for_its_points():
    match = Match.start(CARROM.match)
    strike(match, "white")
    match.add({"type": "end_round"})
    assert "Enter its points" in match.state.warnings[0].message
    with pytest.raises(CrokicamError, match="0 for the loser"):
        match.add({"type": "totals", "round": 1, "points": [3, 2]})
    match.add({"type": "totals", "round": 1, "points": [3, 0]})
    assert (match.state.score, match.state.warnings) == ((3, 0), ())
