"""The one description of the score, and the one wording of a shot, that every screen paints."""

import pytest

from calibration.carrom import board as carrom_board
from calibration.crokinole import board as crokinole_board
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.match.announcements import Announcer
from crokicam.match.banners import banners_for
from crokicam.match.calls import call_of
from crokicam.match.scoreboard import SideLine, scoreboard_of

RED_AND_GREEN = [{"name": "green", "rgb": [0, 128, 0]}, {"name": "red", "rgb": [200, 0, 0]}]


def started(game, rules="casual", players=(["Ann"], ["Bob"])):
    match = Match.start(game_named(game).match, rules)
    match.add({"type": "names", "players": players})
    return match


def board_of(match):
    return scoreboard_of(match.state, game_named(match.game.name).broadcast)


def last_call(match):
    state = match.state
    return call_of(state, game_named(match.game.name).broadcast, state.shown, state.shown.shots[-1])


def disc(id, team, points, moved=True):
    return {"id": id, "team": team, "points": points, "moved": moved}


def figures(side):
    return [(figure.label, figure.value) for figure in (*side.figures, side.main)]


def test_the_big_figure_is_the_rounds_points_while_it_is_under_way_and_the_score_between_rounds():
    match = started("crokinole")
    match.add({"type": "totals", "points": [45, 20]})
    between = board_of(match)
    assert (between.stage, between.is_under_way) == ("After round 1", False)
    assert figures(between.sides[0]) == [("To 100", 25)]
    assert between.sides[0].values["points"] == 45
    match.add({"type": "shot", "team": 0, "twenties": [1, 0]})
    assert figures(board_of(match).sides[0]) == [("To 100", 25), ("20s", 1), ("Points", 20)]


def test_a_typed_carrom_board_shows_no_coins_and_dues_show_only_when_some_are_owed():
    match = started("carrom")
    match.add({"type": "totals", "points": [12, 0]})
    assert figures(board_of(match).sides[0]) == [("To 29", 12)]
    match.add({"type": "stroke", "team": 1})
    assert figures(board_of(match).sides[0]) == [("To 29", 12), ("Left", 9)]
    match.add({"type": "stroke", "team": 0, "pocketed": ["striker"]})
    assert figures(board_of(match).sides[0]) == [("To 29", 12), ("Owes", 1), ("Left", 9)]


@pytest.mark.parametrize(
    ("game", "rules", "goal"),
    [
        ("crokinole", "casual", "First to 100"),
        ("crokinole", "tournament", "4 rounds"),
        ("carrom", "tournament", "First to 25, or 8 boards · best of 3"),
    ],
)
def test_the_goal_is_said(game, rules, goal):
    assert board_of(started(game, rules)).goal == goal


def test_a_side_from_a_board_on_an_older_release_shows_its_score():
    match = started("crokinole")
    match.add({"type": "totals", "points": [45, 20]})
    older = board_of(match).sides[0].model_dump(mode="json", exclude={"main", "values"})
    assert SideLine.model_validate(older).main.value == 25


@pytest.mark.parametrize(
    ("discs", "kind", "text"),
    [
        ([disc(9, 0, 10), disc(1, 1, 5)], "plain", "Fair shot, Ann"),
        ([disc(9, 0, 10), disc(1, 1, 0)], "plain", "Takeout, Ann"),
        ([disc(9, 0, 10), disc(1, 1, 0), disc(2, 1, 0)], "cheer", "Double takeout, Ann"),
        ([disc(9, 0, 20), disc(1, 1, 0)], "cheer", "Takeout 20, Ann"),
        ([disc(9, 0, 20), disc(1, 1, 5)], "cheer", "Twenty, Ann"),
        ([disc(9, 0, 10), disc(1, 1, 20)], "cheer", "Twenty, Bob: Ann knocked in a 20"),
        ([disc(9, 0, 10), disc(1, 1, 15, moved=False)], "foul", "Foul, Ann: no red disc was touched"),
    ],
)
def test_a_crokinole_call_names_the_player_and_the_deed(discs, kind, text):
    match = started("crokinole")
    match.add({"type": "colours", "colours": RED_AND_GREEN})
    match.add({"type": "shot", "team": 1, "shooter": 1, "discs": [disc(1, 1, 15)]})
    match.add({"type": "shot", "team": 1, "shooter": 2, "discs": [disc(1, 1, 15, moved=False), disc(2, 1, 15)]})
    match.add({"type": "shot", "team": 0, "shooter": 9, "discs": discs})
    assert (last_call(match).kind, last_call(match).text) == (kind, text)


def test_in_doubles_a_call_names_the_partner_who_shot():
    match = started("crokinole", {"players": 4}, (["Ann", "Cy"], ["Bob", "Di"]))
    for twenties in [0, 0], [0, 0], [1, 0]:
        match.add({"type": "shot", "twenties": twenties})
    assert last_call(match).text == "Twenty, Cy"


@pytest.mark.parametrize(
    ("strokes", "text"),
    [
        ([[]], "Nothing pocketed, Ann"),
        ([["white", "white"]], "2 white coins, Ann"),
        ([["striker"]], "Foul, Ann: the striker fell"),
        ([["white"], ["queen"]], "Queen, Ann: cover her next"),
        ([["white"], ["queen"], ["white"]], "Queen covered, Ann"),
        ([["white"], ["queen"], []], "Nothing pocketed, Ann: the queen comes back"),
    ],
)
def test_a_carrom_call_names_the_player_and_the_deed(strokes, text):
    match = started("carrom", "tournament")
    for pocketed in strokes:
        match.add({"type": "stroke", "pocketed": pocketed})
    assert last_call(match).text == text


def test_a_break_that_touches_no_coin_is_called_a_missed_break():
    match = started("carrom", "tournament")
    match.add({"type": "stroke", "touched": False})
    assert last_call(match).text == "Missed break, Ann"
    match.add({"type": "stroke"})
    match.add({"type": "stroke", "touched": False})
    assert last_call(match).text == "Nothing pocketed, Bob"


def test_the_banner_for_a_leader_who_concedes_says_so_and_gives_no_score():
    match = started("crokinole")
    match.add({"type": "totals", "points": [50, 20]})
    announcer = Announcer(match.state)
    match.add({"type": "end_match", "reason": "conceded", "team": 0})
    (banner,) = banners_for(announcer.news(match.state), match.state, game_named("crokinole").broadcast)
    assert (banner.headline, banner.detail) == ("Bob won", "Ann conceded")


def test_marks_on_a_kept_picture_are_placed_by_the_reach_that_it_was_cut_to():
    reaches_mm = [game_named(name).broadcast.picture_reach_mm for name in ("crokinole", "carrom")]
    assert reaches_mm == pytest.approx(
        [
            crokinole_board.OUTER_LINE_MM * crokinole_board.DITCH_REACH,
            carrom_board.HALF_MM + carrom_board.FRAME_WIDTH_MM / 2,
        ]
    )
