import pytest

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
