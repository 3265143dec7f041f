import shutil

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.hall.hall import Hall
from crokicam.store import MatchStore
from tests.crokicam.hall.evening import POOL, Evening
from tests.crokicam.web.boards import disc, refusal, serving, shoot


@pytest.fixture
def board(tmp_path):
    with serving(tmp_path) as served:
        served.post("/match", players=[["Ann"], ["Bo"]], rules={"preset": "tournament"})
        shoot(served, disc(1, 0, 20, [0, 0]), time_s=1)
        yield served


def ids(board):
    return {each["name"]: each["id"] for each in board.api.get("/players").json()["players"]}


def test_the_match_on_the_board_follows_a_rename_and_a_deletion_and_plays_on(board):
    ann, bo = ids(board).values()
    assert board.api.patch(f"/players/{ann}", json={"name": "Anne"}).json()["id"] == ann
    assert board.api.delete(f"/players/{bo}").is_success
    state = shoot(board, disc(2, 1, 20, [0, 0]), time_s=5)
    assert (state["match"]["names"], state["settings"]["players"]) == (["Anne", "Side B"], [["Anne"], []])
    assert board.api.get(f"/players/{ann}").json()["figures"][0]["value"] == 1
    assert refusal(board.api.get(f"/players/{bo}")) == (404, "no_player")
    assert len(board.api.get(f"/players/{ann}/shots.csv").text.splitlines()) == 2


def test_practice_is_kept_apart_and_follows_its_player(board):
    before = board.api.get(f"/players/{ids(board)['Ann']}").json()
    match = board.post("/practice", drill="shoot_out", player="Annie")["match"]
    for score in [1] * 9 + [0] * 3:
        state = board.post("/practice/shots", score=score)
    assert (state["practice"]["score"], state["practice"]["complete"], state["match"]) == (9, True, match)
    assert board.api.get(f"/players/{before['id']}").json() == before

    def best(name):
        return board.api.get("/practice", params={"player": name}).json()[1]["best"]

    board.post(f"/players/{ids(board)['Annie']}/merge", into=before["id"])
    assert (best("Ann"), best("Annie"), best("")) == (9, None, None)
    board.api.delete(f"/players/{before['id']}")
    assert (best("Ann"), board.state()["practice"]) == (None, None)


def test_a_drill_ends_with_a_new_match_and_must_suit_the_board(board):
    assert refusal(board.api.post("/practice", json={"drill": "clearance"})) == (409, "conflict")
    assert board.post("/practice", drill="takeouts")["practice"]["target"]["placed"] is False
    assert board.post("/match/rematch")["practice"] is None
    assert refusal(board.api.post("/practice/shots", json={"score": 1})) == (409, "conflict")


@pytest.mark.parametrize("table", ["playing", "finished", "warming up"])
def test_a_deleted_name_is_in_nothing_that_is_shown_and_comes_back_with_an_undo(board, table):
    id, ann = board.state()["match"]["id"], ids(board)["Ann"]
    board.record("totals", points=[20, 5])
    if table != "playing":
        board.record("end_match", reason="time_up")
    if table == "warming up":
        board.post("/match/rematch")
        board.post("/match/practice")
    paths = "/state", "/overlay/recent?seconds=120", "/vmix", "/matches", f"/matches/{id}/export", "/players"

    def showing_her():
        return [path for path in paths if "Ann" in board.api.get(path).text]

    assert showing_her() == list(paths)
    board.api.delete(f"/players/{ann}")
    assert showing_her() == []
    undo = board.api.get("/players").json()["undo"]
    assert board.post("/players/undo", change=undo["change"])["id"] == ann
    assert (board.state()["match"]["names"], ids(board)["Ann"]) == (["Ann", "Bo"], ann)


def test_a_deleted_players_practice_comes_back_with_them(board):
    board.post("/practice", drill="shoot_out", player="Annie")
    for _ in range(12):
        board.post("/practice/shots", score=1)
    board.api.delete(f"/players/{ids(board)['Annie']}")
    board.post("/players/undo")
    assert board.api.get("/practice", params={"player": "Annie"}).json()[1]["best"] == 12


def test_the_remembered_names_follow_a_change_that_a_kill_kept_from_the_settings(tmp_path):
    with serving(tmp_path) as board:
        board.record("names", players=[["Ann"], ["Bo"]])
    with MatchStore(tmp_path) as store:
        store.players.rename(store.players.add("Ann"), "Anne")
    with serving(tmp_path) as board:
        assert board.state()["match"]["names"] == ["Anne", "Bo"]
        board.api.patch(f"/players/{ids(board)['Anne']}", json={"name": "Annie"})
        assert board.state()["match"]["names"] == ["Annie", "Bo"]


def test_a_players_page_does_not_give_away_a_score_that_is_hidden_at_the_table(board):
    page = f"/players/{ids(board)['Ann']}"
    for is_hidden, shots in (True, 0), (False, 1):
        board.api.patch("/settings", json={"hide_table": is_hidden})
        assert board.api.get(page).json()["figures"][0]["count"] == shots
        assert len(board.api.get(f"{page}/shots.csv").text.splitlines()) == 1 + shots


def test_a_match_that_the_leader_conceded_says_so_on_their_page(board):
    board.record("totals", points=[20, 5])
    board.record("end_match", reason="conceded", team=0)
    (line,) = board.api.get(f"/players/{ids(board)['Ann']}").json()["recent"]
    assert (line["outcome"], line["ended"]) == ("lost", "conceded")


def test_erasing_the_match_on_the_table_leaves_a_warm_up_and_no_trace(board):
    id = board.state()["match"]["id"]
    assert refusal(board.api.delete(f"/matches/{id[:8]}")) == (404, "no_match")
    assert board.api.delete(f"/matches/{id}").json()["match"]["status"] == "practice"
    for path in "/state", "/overlay/recent?seconds=120", "/matches?set_aside=true", "/players":
        assert not any(trace in board.api.get(path).text for trace in (id, "Ann"))
    assert board.record("totals", points=[5, 0])["match"]["status"] == "playing"


def test_a_halls_results_are_on_the_boards_pages_and_in_the_stats_command(board, tmp_path):
    with Hall(tmp_path / "hall") as hall:
        evening = Evening(hall)
        evening.begin(2, 1, POOL)
        evening.report(evening.games[0], (6, 2), twenties=(9, 7))
    assert list(ids(board)) == ["Ann", "Bo", "Bob"]
    page = board.api.get(f"/players/{ids(board)['Ann']}").json()
    assert (page["games"][0]["won"], page["club"]["tally"]) == (1, 9)
    shutil.rmtree(tmp_path / "cache")
    printed = CliRunner().invoke(app, ["stats", "bob", "--home", str(tmp_path)]).stdout
    assert "Club nights 1, games 1, points 2, 20s 7" in printed
