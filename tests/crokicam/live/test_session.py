"""An evening with no camera."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from crokicam.errors import CrokicamError
from crokicam.games.crokinole.match.events import Shot
from crokicam.live import Setup, Table
from crokicam.match.events import Warn
from crokicam.store import MatchStore
from tests.crokicam.match.playing import disc

SETTINGS_V1 = Path(__file__).with_name("settings-v1.json").read_text()
NAMES = [["Player 1"], ["Player 2"]]


def totals(*points):
    return {"type": "totals", "points": points}


def match_of(table):
    return table.snapshot.data["match"]


def listed(home):
    with MatchStore(home) as store:
        return [state.status for state in store.recent()]


@pytest.fixture
def table(tmp_path):
    with Table(Setup(home=tmp_path)) as table:
        yield table


def test_an_evening_begins_with_practice_off_the_record(table):
    assert (match_of(table)["status"], table.snapshot.data["camera"]["state"]) == ("practice", "none")
    assert json.loads(table.snapshot.text) == json.loads(json.dumps(table.snapshot.data))
    assert listed(table.home) == []


def test_scoring_by_hand_starts_a_match(table):
    table.correct(totals(35, 40))
    assert (match_of(table)["status"], match_of(table)["score"], listed(table.home)) == ("playing", [0, 5], ["playing"])


@pytest.mark.parametrize("correction", [totals(-1, 0), {"type": "correct_disc", "disc": 7, "points": 5}, {}])
def test_a_refused_correction_starts_nothing(table, correction):
    before = table.snapshot
    with pytest.raises(CrokicamError):
        table.correct(correction)
    assert (table.snapshot, listed(table.home)) == (before, [])


def test_an_unfinished_match_resumes_under_its_own_rules(tmp_path):
    with Table(Setup(home=tmp_path, rules={"preset": "tournament"})) as table:
        shown = table.correct(totals(35, 40)).data["match"]
    with Table(Setup(home=tmp_path, game="carrom", rules={"preset": "casual"})) as table:
        assert match_of(table) == shown
        assert "unfinished crokinole match" in table.snapshot.data["notice"]
        assert table.new_match("carrom").data["notice"] is None


def test_the_result_is_held_until_a_rematch_with_sides_swapped(table):
    table.new_match(players=NAMES)
    table.correct(totals(120, 0))
    assert (match_of(table)["status"], match_of(table)["winner"]) == ("finished", 0)
    table.rematch(swap_sides=True)
    assert [team["players"] for team in match_of(table)["teams"]] == NAMES[::-1]
    assert (match_of(table)["score"], listed(table.home)) == ([0, 0], ["playing", "finished"])


def test_a_new_match_abandons_one_with_play_and_forgets_one_without(table):
    table.correct(totals(35, 40))
    table.new_match()
    table.new_match()
    assert listed(table.home) == ["playing", "abandoned"]


def test_a_target_laid_over_tournament_rules_makes_a_race(table):
    table.new_match(rules={"preset": "tournament"})
    rules = table.new_match(rules={"target": 9}).data["match"]["rules"]
    assert (rules["preset"], rules["target"], rules["rounds"]) == ("tournament", 9, 0)


def test_impossible_rules_leave_the_match_as_it_was(table):
    table.correct(totals(35, 40))
    with pytest.raises(CrokicamError, match="players"):
        table.new_match(rules={"players": 3})
    assert (match_of(table)["score"], listed(table.home)) == ([0, 5], ["playing"])


def test_that_was_practice_takes_the_match_off_the_record_until_undone(table):
    table.correct(totals(35, 40))
    table.practise()
    assert (match_of(table)["status"], match_of(table)["rounds"], listed(table.home)) == ("practice", [], [])
    table.undo()
    assert (match_of(table)["score"], listed(table.home)) == ([0, 5], ["playing"])


def test_a_replayed_round_is_struck_out(table):
    table.correct(totals(35, 40))
    table.correct(totals(50, 0))
    assert table.replay_round().data["match"]["score"] == [0, 5]


def test_two_phones_undoing_the_same_event_undo_it_once(table):
    table.correct(totals(35, 40))
    event = table.correct(totals(50, 0)).data["play"]["undo"]["event"]
    table.undo(event)
    assert table.undo(event).data["match"]["score"] == [0, 5]


def test_subscribers_hear_each_change_in_order_once_it_is_on_disk(table):
    table.new_match(rules={"target": 1000})
    heard = []
    with MatchStore(table.home) as store, ThreadPoolExecutor(4) as phones:
        stop = table.subscribe(
            lambda snapshot: heard.append((snapshot.data["match"]["score"], store.recent()[0].score))
        )
        list(phones.map(table.correct, [totals(5, 0)] * 12))
        stop()
    table.correct(totals(5, 0))
    assert heard == [([score, 0], (score, 0)) for score in range(5, 65, 5)]


def test_the_name_the_game_and_the_house_rules_are_remembered(tmp_path):
    with Table(Setup(home=tmp_path, board_name="Table 3")) as table:
        table.new_match("carrom", NAMES, {"preset": "tournament"})
        table.change_settings(hide_table=True)
        table.practise()
    with Table(Setup(home=tmp_path, rules={"players": 4})) as table:
        match, settings = match_of(table), table.snapshot.data["settings"]
    assert (match["board"], match["game"], match["status"]) == ("Table 3", "carrom", "practice")
    assert (match["rules"]["preset"], match["rules"]["players"]) == ("tournament", 4)
    assert (settings["players"], settings["hide_table"]) == (NAMES, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_settings_open(tmp_path, encoding):
    (tmp_path / "settings.json").write_text(SETTINGS_V1, encoding, newline="\r\n")
    with Table(Setup(home=tmp_path)) as table:
        assert {"version": 1, **table.snapshot.data["settings"]}.items() >= json.loads(SETTINGS_V1).items()
        assert match_of(table)["rules"]["players"] == 4


def test_settings_in_capitals_and_with_quoted_numbers_open(tmp_path):
    (tmp_path / "settings.json").write_text('{"Version": "1", "Game": "Carrom", "Rules": {"CARROM": {"Players": "4"}}}')
    with Table(Setup(home=tmp_path)) as table:
        assert (match_of(table)["game"], match_of(table)["rules"]["players"]) == ("carrom", 4)


@pytest.mark.parametrize(
    "text", ["", "[]", SETTINGS_V1.replace('"version": 1', '"version": 2'), SETTINGS_V1.replace("crokinole", "chess")]
)
def test_unreadable_settings_are_named_and_set_aside_but_stop_nothing(tmp_path, text):
    (tmp_path / "settings.json").write_text(text)
    with Table(Setup(home=tmp_path)) as table:
        assert "not readable" in table.snapshot.data["notice"]
        assert table.change_settings(board_name="Table 1").data["notice"] is None
    assert (tmp_path / "settings.unread.json").read_text() == text


def test_a_second_table_on_the_same_folder_is_refused(table):
    with pytest.raises(CrokicamError, match="already serving"), Table(Setup(home=table.home)):
        pass


def test_without_a_camera_every_picture_is_refused_plainly(table):
    match_id = table.correct(totals(35, 40) | {"picture": "../settings"}).data["match"]["id"]
    (table.home / "pictures").mkdir()
    (table.home / "settings.jpg").touch()
    asks = table.picture, table.slow_replay, lambda: table.close_up((0, 0)), lambda: table.round_picture(match_id, 0)
    for ask in asks:
        with pytest.raises(CrokicamError) as caught:
            ask()
        assert caught.value.kind == "no_picture"


class TestBringingBack:
    def test_a_match_that_another_abandoned_goes_on_and_is_the_one_after_a_restart(self, tmp_path):
        with Table(Setup(home=tmp_path)) as table:
            table.new_match(players=NAMES)
            first = table.correct(totals(35, 40)).data["match"]
            table.new_match("carrom")
            table.correct(totals(3, 0))
            assert table.bring_back(first["id"]).data["match"] == first
        with Table(Setup(home=tmp_path)) as table:
            assert table.correct(totals(0, 10)).data["match"]["score"] == [0, 15]
        assert sorted(listed(tmp_path)) == ["abandoned", "playing"]

    def test_a_finished_match_is_refused_and_the_one_in_play_stays(self, table):
        finished = table.correct(totals(120, 0)).data["match"]["id"]
        table.rematch()
        before = table.correct(totals(5, 0))
        with pytest.raises(CrokicamError, match="not been abandoned"):
            table.bring_back(finished)
        assert table.snapshot is before


def test_each_match_keeps_the_title_that_it_had_on_air_until_it_is_given_another(table):
    table.change_overlay(event="Club night", stage="Semi-final")
    semi = table.correct(totals(120, 0)).data["match"]["id"]
    table.change_overlay(stage="Final")
    table.rematch()
    with table.editing(semi) as match:
        assert (match.state.title.event, match.state.title.stage) == ("Club night", "Semi-final")
        match.enter({"type": "title", "event": "The upset"})
    assert match_of(table)["title"] == {"event": "Club night", "stage": "Final"}
    assert table.snapshot.state.settings.overlay.event == "Club night"
    assert table.change_overlay(stage="Grand final").data["match"]["title"]["stage"] == "Grand final"


def test_namesakes_remembered_by_an_earlier_release_do_not_stop_the_board(tmp_path):
    (tmp_path / "settings.json").write_text(json.dumps({"players": [["Sam"], ["sam"]]}))
    with Table(Setup(home=tmp_path)) as table:
        assert match_of(table)["names"] == ["Side A", "Side B"]


def camera_sees_a_20(table, time_s):
    session = table.session
    state = session.watched.camera_state
    shot = Shot(time_s=time_s, shooter=state.next_piece_id, discs=[disc(state.next_piece_id, state.play.turn, 20)])
    session.observe(session.watched, shot)


@pytest.mark.parametrize(("lost_s", "shots"), [(0.6, 3), (600, 5)])
def test_taps_are_joined_after_a_moments_lost_video_but_not_after_minutes(table, lost_s, shots):
    table.new_match()
    camera_sees_a_20(table, 1)
    for _ in range(2):
        table.correct({"type": "shot"})
    table.session.observe(
        table.session.watched, Warn(kind="lost_frames", message="Lost.", time_s=2, until_s=2 + lost_s)
    )
    for time_s in 3, 8:
        camera_sees_a_20(table, lost_s + time_s)
    assert len(match_of(table)["rounds"][0]["shots"]) == shots
