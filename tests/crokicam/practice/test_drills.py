import pytest

from crokicam.errors import CrokicamError
from crokicam.games.crokinole.match.events import Position, Shot
from crokicam.games.crokinole.practice import NO_TARGET, TARGETS
from crokicam.live import Setup, Table
from crokicam.practice.bests import DRILLS, bests_in
from crokicam.practice.session import PracticeSession
from crokicam.store.practice import PracticeStore
from crokicam.store.roster import Player
from tests.crokicam.stats.matches import DITCH, HOLE, flick, lying, strike
from tests.crokicam.web.boards import serving

ANN = Player(id="ann", name="Ann")
SHORT = (0, -40)


@pytest.fixture
def results(tmp_path):
    return PracticeStore(tmp_path)


def shoot(session, pattern):
    for letter in pattern:
        flick(session.match, HOLE if letter == "x" else SHORT)
        view = session.follow()
    return view


def place(session, mm, team=0):
    id = session.match.state.next_piece_id
    session.match.add(Position(discs=(lying(id, team, mm),)))
    return id


def test_sets_follow_each_other_and_a_streak_runs_across_them(results):
    session = PracticeSession(DRILLS["shoot_out"], ANN, results)
    first = shoot(session, "xx.x....xxxx")
    assert (first.score, first.complete, first.streak, first.is_personal_best) == (7, True, 4, False)
    second = shoot(session, "xx.")
    assert (second.number, second.score, second.streak, second.best_streak, second.best) == (2, 2, 0, 6, 7)
    assert shoot(session, "xxxxxx...").is_personal_best
    shoot(session, "x" * 7)  # left unfinished
    bests = bests_in(DRILLS["shoot_out"], results.sets_of(ANN.ids))
    assert (bests.scores, bests.best, bests.best_streak) == ((7, 8), 8, 7)
    assert PracticeSession(DRILLS["shoot_out"], ANN, results).follow().best == 8
    assert PracticeSession(DRILLS["shoot_out"], None, results).follow().best is None


def test_a_correction_reaches_a_set_that_has_been_saved(results):
    session = PracticeSession(DRILLS["shoot_out"], ANN, results)
    last = shoot(session, "x" * 12).attempts[-1].id
    session.correct(last, 0)
    assert session.follow().score == results.sets_of(ANN.ids)[0].score == 11
    session.correct(last, None)
    assert not session.follow().complete
    assert bests_in(session.drill, results.sets_of(ANN.ids)).best is None
    with pytest.raises(CrokicamError, match="0 to 1"):
        session.add_by_hand(2)


def test_a_long_session_keeps_its_round_short_and_loses_nothing(results, monkeypatch):
    monkeypatch.setattr("crokicam.practice.session.LONG_ROUND_SHOTS", 20)
    session = PracticeSession(DRILLS["shoot_out"], ANN, results)
    session.correct(shoot(session, "x" * 24).attempts[0].id, 0)
    view = shoot(session, "xx")
    assert (view.earlier_scores, view.streak, len(session.match.state.play.shots)) == ((12, 11), 13, 2)


def test_only_the_shot_disc_counts_whatever_the_colours_lying_about(results):
    session = PracticeSession(DRILLS["open_twenties"], ANN, results)
    other = place(session, (100, 100), team=1)
    flick(session.match, HOLE)  # in a match this would be a foul
    flick(session.match, SHORT, {other: HOLE})
    session.match.add({"type": "shot"})  # one that the camera only supposes
    assert [attempt.score for attempt in session.follow().attempts] == [1, 0]


@pytest.mark.parametrize("team", [0, 1])
def test_a_takeout_counts_once_its_target_is_in_place(results, team):
    session, east = PracticeSession(DRILLS["takeouts"], ANN, results), {"start_mm": (305, 0)}
    place(session, (60, 60), team)
    assert not session.follow().target.placed
    target = place(session, (160, 15), team)  # the first mark, for a player who sits at the east
    assert (session.follow().target.placed, session.follow().pieces[0].mm) == (True, (15, -160))
    flick(session.match, DITCH, {target: DITCH}, **east)
    assert (session.follow().score, session.follow().target.mm) == (1, TARGETS[1][0])

    target = place(session, (0, -50), team)  # the second mark, but for another seat
    flick(session.match, DITCH, {target: DITCH}, **east)
    assert (len(session.follow().attempts), session.follow().message) == (1, NO_TARGET)
    target = place(session, (50, 0), team)
    flick(session.match, DITCH, {target: (-150, 0)}, **east)
    assert [attempt.score for attempt in session.follow().attempts] == [1, 0]


def test_a_carrom_board_is_cleared_when_its_last_coin_is_down(results):
    session = PracticeSession(DRILLS["clearance"], ANN, results)

    def stroke(left, *pocketed):
        strike(session.match, *pocketed, coins=[{"kind": "white", "mm": (20 * at, 0)} for at in range(left)])
        return session.follow()

    assert stroke(7).message.startswith("Set up all 19")
    stroke(19)
    stroke(10, *["white"] * 9)
    assert stroke(9, "striker").coins_left == 9  # and one that was not seen to fall
    cleared = stroke(0, "queen", *["black"] * 8)
    assert (cleared.score, cleared.complete) == (4, True)
    assert (stroke(17, "white", "black").number, session.follow().best) == (2, 4)
    session.add_by_hand(17)
    assert (session.follow().score, session.follow().is_personal_best) == (2, True)


def test_a_drill_takes_the_camera_from_a_match_and_gives_it_back_when_left_running(tmp_path, monkeypatch):
    with Table(Setup(home=tmp_path)) as table:
        table.new_match()
        table.pause(True)
        table.drills.start(DRILLS["shoot_out"], None)
        session, twenty = table._session, Shot(time_s=1, shooter=1, discs=[lying(1, 0, HOLE)])
        session.observe(session.watched, twenty)
        assert (table.snapshot.state.practice.score, table.snapshot.state.match.rounds) == (1, ())
        monkeypatch.setattr("crokicam.practice.session.IDLE_LIMIT_S", -1)
        session.observe(session.watched, Position())
        assert (table.snapshot.state.practice, session.watched) == (None, session.match)


def test_a_drill_goes_on_and_says_so_when_its_results_cannot_be_saved(results):
    session = PracticeSession(DRILLS["shoot_out"], ANN, results)
    results.path.write_bytes(b"not a database" * 100)
    view = shoot(session, "xx")
    assert (view.score, "damaged" in view.message) == (2, True)
    results.path.unlink()
    assert (session.follow().message, results.sets_of(ANN.ids)[0].score) == ("", 2)


def test_a_player_who_is_renamed_during_a_drill_goes_on_under_the_new_name(tmp_path):
    with serving(tmp_path) as board:
        board.post("/practice", drill="shoot_out", player="Ann")
        (ann,) = board.api.get("/players").json()["players"]
        assert board.api.patch(f"/players/{ann['id']}", json={"name": "Anna"}).is_success
        shown = board.state()["practice"]["player"]
        board.post("/practice/shots", score=1)
        board.post("/practice", drill="open_twenties", player=shown)
        assert [each["name"] for each in board.api.get("/players").json()["players"]] == ["Anna"]
