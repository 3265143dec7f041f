import pytest

from crokicam.games import CROKINOLE
from crokicam.games.coach import Exercise, Goal
from crokicam.games.crokinole.coach.position_drill import NOT_SET_UP
from crokicam.games.crokinole.match.events import Position
from crokicam.practice.session import PracticeSession
from crokicam.store.practice import PracticeStore
from tests.crokicam.stats.matches import DITCH, HOLE, flick, lying

SOUTH = (0, -305)
# The shot was played from the north, so from the south the opposing disc is at THEIRS.
LYING, PATH = ((False, (0, 150)), (True, (120, -120))), ((0, 305), (0, 180))
THEIRS, OWN = (0, -150), (-120, 120)
IN_THE_TEN, IN_THE_FIVE = (30, -160), (30, -250)


def session_for(goal, folder):
    return PracticeSession(CROKINOLE.coach.drill(Exercise("Do so", goal, LYING, PATH)), None, PracticeStore(folder))


def set_up(session, *places):
    """All in one colour, as only the marks say whose a disc is. Returns their ids."""
    ids = [session.match.state.next_piece_id + index for index in range(len(places))]
    session.match.add(Position(discs=tuple(lying(id, 0, mm) for id, mm in zip(ids, places, strict=True))))
    return ids


def test_a_try_counts_only_once_every_mark_has_its_disc(tmp_path):
    session = session_for(Goal(takes_out=1), tmp_path)
    (theirs,) = set_up(session, THEIRS)
    view = session.follow()
    assert [(each.mm, each.is_own, each.placed) for each in view.targets] == [(THEIRS, False, True), (OWN, True, False)]
    assert view.path[0] == SOUTH
    flick(session.match, IN_THE_TEN, {theirs: DITCH}, start_mm=SOUTH)
    assert (session.follow().attempts, session.follow().message) == ((), NOT_SET_UP)
    theirs, _ = set_up(session, THEIRS, OWN)
    flick(session.match, IN_THE_TEN, {theirs: DITCH}, start_mm=SOUTH)
    assert [each.score for each in session.follow().attempts] == [1]


@pytest.mark.parametrize(
    ("goal", "stop_mm", "theirs_to", "own_to", "score"),
    [
        (Goal(takes_out=1, stays_for=10), IN_THE_TEN, DITCH, None, 1),
        (Goal(takes_out=1, stays_for=10), HOLE, DITCH, None, 1),
        (Goal(takes_out=1, stays_for=10), IN_THE_FIVE, DITCH, None, 0),
        (Goal(takes_out=1, stays_for=10), IN_THE_TEN, (0, 250), None, 0),
        (Goal(takes_out=1), IN_THE_TEN, None, DITCH, 0),
        (Goal(sinks=True), HOLE, (0, 250), None, 1),
        (Goal(sinks=True), HOLE, None, None, 0),  # a foul
        (Goal(sinks=True), IN_THE_TEN, HOLE, None, 0),
    ],
)
def test_a_try_is_made_when_it_does_what_the_coach_said(tmp_path, goal, stop_mm, theirs_to, own_to, score):
    session = session_for(goal, tmp_path)
    moves = {id: mm for id, mm in zip(set_up(session, THEIRS, OWN), (theirs_to, own_to), strict=True) if mm}
    flick(session.match, stop_mm, moves, start_mm=SOUTH)
    assert [each.score for each in session.follow().attempts] == [score]


def test_each_position_has_its_own_bests(tmp_path):
    session = session_for(Goal(takes_out=1), tmp_path)
    for score in (1, 0) * 5:
        session.add_by_hand(score)
    assert session.follow().complete
    assert session_for(Goal(takes_out=1), tmp_path).follow().best == 5
    assert session_for(Goal(sinks=True), tmp_path).follow().best is None
