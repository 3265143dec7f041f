import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CARROM, CROKINOLE
from crokicam.match import Match
from tests.crokicam.photos import BLUE, DIM_RED, GREEN, RED, UNSEEN, add, carrom_photo, crokinole_photo


@pytest.fixture
def match():
    match = Match.start(CROKINOLE.match)
    add(match, crokinole_photo((RED, 5), (GREEN, 5)))
    return match


def test_sides_are_matched_by_colour_when_the_light_changes_their_order_and_names(match):
    assert add(match, crokinole_photo((GREEN, 15), (DIM_RED, 5)), {"Red": 1}) == (25, 15)
    assert (match.state.name_of(0), match.state.warnings) == ("Red", ())


def test_a_side_with_no_disc_left_keeps_its_place_and_its_twenties(match):
    assert add(match, crokinole_photo((GREEN, 15), (UNSEEN, 0)), (2, 0)) == (40, 15)
    assert add(match, crokinole_photo((UNSEEN, 0), (UNSEEN, 0)), {"green": 1}) == (0, 20)


def test_a_new_colour_goes_to_the_side_not_yet_seen():
    match = Match.start(CROKINOLE.match)
    photos = [crokinole_photo((colour, 10), (UNSEEN, 0)) for colour in (RED, DIM_RED, GREEN)]
    assert [add(match, photo) for photo in photos] == [(10, 0), (10, 0), (0, 10)]
    assert match.state.name_of(1) == "Green"


def test_a_photo_of_other_discs_is_asked_about_and_can_be_swapped(match):
    add(match, crokinole_photo((BLUE, 15), (GREEN, 5)))
    (asked,), points = match.state.questions, match.state.rounds[1].points
    assert (asked.round, asked.question.kind) == (2, "photo_colours")
    match.add({"type": "answer", "question": asked.id, "choice": 1})
    assert match.state.rounds[1].points == points[::-1] != points


def test_twenties_for_a_colour_that_is_not_playing_are_refused(match):
    with pytest.raises(CrokicamError, match="no blue discs"):
        add(match, crokinole_photo((RED, 5), (GREEN, 5)), {"blue": 1})


def test_a_disc_still_in_the_hole_counts_beside_the_lifted_twenties(match):
    assert add(match, crokinole_photo((RED, 20), (GREEN, 5)), (1, 0)) == (40, 5)


def test_more_scoring_discs_than_shots_is_asked_about_and_can_be_swapped(match):
    add(match, crokinole_photo((RED, 20), (GREEN, 5)), (12, 0))
    assert match.state.warnings[0].kind == "impossible"


def test_a_close_call_in_a_photo_can_be_settled_afterwards(match):
    add(match, crokinole_photo((RED, 15), (UNSEEN, 0), close=True))
    match.add({"type": "answer", "question": match.state.questions[0].id, "choice": 1})
    assert match.state.score == (10, 0)


def test_carrom_boards_follow_the_break_and_the_queens_limit():
    match = Match.start(CARROM.match, {"preset": "tournament", "queen_bonus_below": 5})
    photos = [carrom_photo(0, 4, "white"), carrom_photo(2, 0, "black"), carrom_photo(3, 0, "pocketed")]
    assert [add(match, photo) for photo in photos] == [(7, 0), (2, 0), (0, 3)]
    assert [asked.round for asked in match.state.questions if asked.question.kind == "queen"] == [3]


@pytest.mark.parametrize(("choice", "points"), [(0, (7, 0)), (1, (2, 0))])
def test_it_is_asked_who_covered_a_queen_that_a_photo_shows_down(choice, points):
    match = Match.start(CARROM.match, "casual")
    match.enter({"type": "sides", "white": 0})
    assert add(match, carrom_photo(0, 2, "pocketed")) == (2, 0)
    [asked] = match.state.questions
    match.enter({"type": "answer", "question": asked.id, "choice": choice})
    assert (match.state.score, match.state.questions) == (points, ())
    match.enter({"type": "undo"})
    assert (match.state.score, match.state.questions) == ((2, 0), (asked,))


def test_an_unfinished_carrom_board_is_refused():
    with pytest.raises(CrokicamError, match="not finished"):
        add(Match.start(CARROM.match), carrom_photo(2, 4, "on_board"))
