import shutil
import zipfile
from pathlib import Path

import pytest

from crokicam.recordings.evenings import observations_path
from crokicam.store.backup import back_up
from tests.crokicam.evening.simulated import kept, two_matches
from tests.crokicam.web.boards import TOKENS, refusal, serving
from tests.simulation.evenings import TWENTY_MM_S, Evening
from tests.simulation.table import NO_NOISE

NAMES = [["Player 1"], ["Player 2"]]
VERSION_1 = Path(__file__).with_name("version_1")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    home = tmp_path_factory.mktemp("evening")
    return home, kept(two_matches(), home)


@pytest.fixture
def board(stored, tmp_path):
    shutil.copytree(stored[0], tmp_path, dirs_exist_ok=True)
    with serving(tmp_path, TOKENS) as board:
        board.evening = f"/evenings/{stored[1]}"
        yield board


def cards(board):
    return [each for each in board.api.get(board.evening).json()["matches"] if not each["is_practice"]]


def matches(board):
    """The counted matches in the order of play, which must be all that the list of matches has."""
    ids = [card["id"] for card in cards(board)]
    assert sorted(each["id"] for each in board.api.get("/matches").json()) == sorted(ids)
    return [board.api.get(f"/matches/{id}").json() for id in ids]


def points(board):
    return [[played["points"] for played in match["rounds"]] for match in matches(board)]


def enter(board, match, **event):
    return board.post(f"/matches/{match['id']}/events", **event)


def test_a_split_and_its_undo_keep_the_corrections_of_before_and_after(board):
    (first, _), (rounds, others) = matches(board), points(board)
    enter(board, first, type="names", players=NAMES)
    enter(board, first, type="add_disc", round=2, team=1, points=15)
    rounds[1][1] += 15
    board.post(f"{board.evening}/split", match=first["id"], round=2)
    assert points(board) == [rounds[:1], rounds[1:], others]
    assert [[team["players"] for team in match["teams"]] for match in matches(board)[:2]] == [NAMES, [[], []]]

    enter(board, matches(board)[0], type="add_disc", round=1, team=0, points=5)
    enter(board, matches(board)[1], type="names", players=[["Player 3"], []])
    rounds[0][0] += 5
    assert board.post(f"{board.evening}/undo")["undo"] is None
    assert (matches(board)[0]["id"], points(board)) == (first["id"], [rounds, others])
    assert matches(board)[0]["names"] == ["Player 1", "Player 2"]
    assert len(board.api.get("/matches", params={"set_aside": True}).json()) == 3


def test_corrections_of_shots_and_discs_follow_their_shots_into_a_joined_match(board):
    _, second = matches(board)
    last = second["rounds"][1]
    enter(board, second, type="correct_shot", shot=second["rounds"][0]["shots"][2]["id"], foul="other")
    disc, *_ = board.api.get(f"/matches/{second['id']}/moment").json()["play"]["discs"]
    enter(board, second, type="correct_disc", disc=disc["id"], remove=True)
    one, other = points(board)
    assert other[1] != last["points"]
    board.post(f"{board.evening}/join", match=second["id"])
    (joined,) = matches(board)
    assert points(board) == [one + other]
    assert (joined["rounds"][2]["shots"][2]["foul"], joined["warnings"]) == ("other", [])
    assert refusal(board.api.post(f"{board.evening}/join", json={"match": second["id"]})) == (409, "conflict")


def test_matches_on_different_discs_are_not_joined_but_show_how_long_a_game_is(tmp_path):
    evening = Evening("crokinole", 3, NO_NOISE)
    evening.match(rounds=1)
    with evening.other_discs():
        evening.match(rounds=1)
    id = kept(evening, tmp_path)
    with serving(tmp_path, TOKENS) as board:
        board.evening = f"/evenings/{id}"
        before = matches(board)
        answer = board.api.post(f"{board.evening}/join", json={"match": before[1]["id"]})
        assert (refusal(answer), "different colours" in answer.text) == ((409, "conflict"), True)
        assert matches(board) == before

        suggestion = board.api.get(board.evening).json()["suggestion"]
        assert (suggestion["rules"]["rounds"], suggestion["reason"]) == (1, "Each match had 1 round.")
        view = board.api.put(f"{board.evening}/rules", json={"rules": suggestion["rules"]}).json()
        assert (view["suggestion"], [match["status"] for match in matches(board)]) == (None, ["finished"] * 2)


def test_an_answer_is_carried_through_a_change_of_rules_and_not_asked_again(tmp_path):
    evening = Evening("crokinole", 3, NO_NOISE)
    evening.table.shoot(0, evening.table.on_the_line(270), 0j, TWENTY_MM_S, lost_s=(0.1, 1.5))
    evening.table.handle(take=evening.table.bodies)
    evening.table.shoot(1, evening.table.on_the_line(90), 0j, 650)
    id = kept(evening, tmp_path)
    with serving(tmp_path, TOKENS) as board:
        board.evening = f"/evenings/{id}"
        (match,), unanswered = matches(board), points(board)
        (question,) = match["questions"]
        enter(board, match, type="answer", question=question["id"], choice=1)
        answered = points(board)
        assert answered != unanswered
        board.api.put(f"{board.evening}/rules", json={"rules": {"preset": "tournament", "rounds": 4}})
        (again,) = matches(board)
        assert (again["id"] != match["id"], again["questions"], points(board)) == (True, [], answered)


def test_other_rules_find_the_matches_anew_without_the_video(board, tmp_path):
    shutil.rmtree(tmp_path / "videos")
    one, other = points(board)
    enter(board, matches(board)[0], type="names", players=NAMES)
    board.api.put(f"{board.evening}/rules", json={"rules": {"preset": "tournament"}})
    assert (points(board), matches(board)[0]["names"]) == ([one + other], ["Player 1", "Player 2"])
    board.post(f"{board.evening}/undo")
    assert points(board) == [one, other]


def test_what_people_call_practice_or_real_stays_so_under_other_rules(board):
    warm_up, first, _ = board.api.get(board.evening).json()["matches"]
    enter(board, warm_up, type="bring_back")
    enter(board, first, type="practice")
    view = board.api.put(f"{board.evening}/rules", json={"rules": {"preset": "tournament"}}).json()
    assert [each["is_practice"] for each in view["matches"]] == [False, True, False]
    assert len(matches(board)) == 2


def test_rules_that_fit_the_play_are_suggested_until_they_are_used(board):
    assert board.api.get(board.evening).json()["suggestion"] is None
    suggestion = board.api.put(f"{board.evening}/rules", json={"rules": {"preset": "casual"}}).json()["suggestion"]
    assert (suggestion["rules"]["discs_singles"], suggestion["reason"]) == (8, "Each round had 16 shots.")
    assert board.api.put(f"{board.evening}/rules", json={"rules": suggestion["rules"]}).json()["suggestion"] is None


def test_erasing_a_match_erases_what_was_seen_of_it_and_the_last_takes_the_video(board, stored, tmp_path):
    first, second = matches(board)
    board.post(f"{board.evening}/split", match=first["id"], round=2)
    half, other_half, _ = matches(board)
    seen = observations_path(tmp_path, stored[1])
    size_bytes = seen.stat().st_size
    board.api.delete(f"/matches/{half['id']}")
    assert board.api.get(f"/matches/{first['id']}").status_code == 404
    assert seen.stat().st_size < size_bytes
    assert list(tmp_path.glob("videos/*/*"))
    for match in other_half, second:
        board.api.delete(f"/matches/{match['id']}")
    assert board.api.get("/matches", params={"set_aside": True}).json() == []
    assert [path for folder in ("videos", "evenings", "footage") for path in tmp_path.glob(f"{folder}/*")] == []


def test_damaged_observations_are_refused_and_change_nothing(board, stored, tmp_path):
    before, seen = points(board), observations_path(tmp_path, stored[1])
    seen.write_bytes(seen.read_bytes()[:-5000])
    answer = board.api.put(f"{board.evening}/rules", json={"rules": {"preset": "casual"}})
    assert ("Score the video again" in answer.text, points(board)) == (True, before)


def test_a_backup_holds_the_observations(stored, tmp_path):
    back_up(stored[0], tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        assert {f"evenings/{stored[1]}.json", f"evenings/{stored[1]}.jsonl.gz"} <= set(backup.namelist())


def test_an_evening_of_the_first_version_is_scored_again(tmp_path):
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    (note,) = tmp_path.glob("evenings/*.json")
    with serving(tmp_path, TOKENS) as board:
        board.evening = f"/evenings/{note.stem}"
        before = points(board)
        board.api.put(f"{board.evening}/rules", json={"rules": {"preset": "casual"}})
        assert (points(board), matches(board)[0]["rules"]["preset"]) == (before, "casual")
