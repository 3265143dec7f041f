import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.crokicam.web.boards import disc, refusal, shoot

ROOT = Path(__file__).parents[3]


def test_the_match_has_the_same_shape_live_stored_and_exported(board):
    board.record("totals", points=[35, 40])
    match = board.api.get("/match").json()
    assert match["score"] == [0, 5]
    assert board.api.get(f"/matches/{match['id']}").json() == match
    assert match.items() <= board.api.get(f"/matches/{match['id']}/export").json().items()
    assert (
        board.api.get("/matches").json()[0].items()
        <= (match | {"open_questions": 0, "picture": None, "error": None}).items()
    )


@pytest.mark.parametrize(("format", "suffix"), [("json", ".json"), ("csv", ".csv"), ("cmn", ".cmn.json")])
def test_an_export_keeps_names_in_any_script_and_out_of_its_headers(board, format, suffix):
    match = board.post("/match", players=[['Ünal"; 李'], ["Side B"]])["match"]
    board.record("totals", points=[35, 140])
    answer = board.api.get(f"/matches/{match['id']}/export", params={"format": format})
    assert answer.headers["content-disposition"] == f'attachment; filename="crokicam-{match["id"][:8]}{suffix}"'
    assert "李" in (answer.text if format == "csv" else json.dumps(answer.json(), ensure_ascii=False))


def test_two_phones_adding_the_same_missed_disc_add_one(board):
    state = shoot(board, disc(1, 0, 15, [0, 50]))

    def add_disc(seen):
        event = {"type": "add_disc", "team": 1, "mm": [0, 150]}
        return board.api.post("/match/events", params={"seen": seen}, json=event).json()["play"]

    with ThreadPoolExecutor() as phones:
        answers = list(phones.map(add_disc, [f"{state['match']['id']}:{state['play']['version']}"] * 2))
    assert [answer["points"] for answer in answers] == [[15, 10], [15, 10]]
    assert add_disc(f"{state['match']['id']}:{answers[0]['version']}")["points"] == [15, 20]


def test_two_phones_undoing_the_same_shot_undo_one(board):
    shoot(board, disc(1, 0, 20, [0, 0]))
    event = shoot(board, disc(2, 1, 20, [0, 0]))["play"]["undo"]["event"]
    for _ in range(2):
        assert board.post("/match/undo", event=event)["play"]["twenties"] == [1, 0]


def test_a_refused_change_is_not_taken_for_one_already_made(board):
    for _ in range(2):
        answer = board.api.post("/match/events", params={"seen": "x"}, json={"type": "remove_shot", "shot": 9})
        assert refusal(answer) == (409, "conflict")


def test_a_round_is_scored_from_a_photo_whose_picture_is_kept(board):
    photo = ROOT / "sample_images" / "rendered-overhead.jpg"
    teams = json.loads((photo.parent / "answers.json").read_text())[photo.name]["teams"]
    match = board.api.post("/match/photo", params={"twenties_1": 2}, content=photo.read_bytes()).json()["match"]
    assert match["rounds"][0]["points"] == [teams[0]["points"], teams[1]["points"] + 40]
    assert board.api.get(f"/matches/{match['id']}/rounds/0/picture.jpg").content.startswith(b"\xff\xd8")


def test_changing_one_rule_brings_those_that_follow_from_it(board):
    tournament = board.api.get("/games").json()["crokinole"]["presets"]["tournament"]
    race = board.post("/games/crokinole/rules", rules=tournament, changes={"target": 9})
    assert race == tournament | {"target": 9, "rounds": 0}


def test_vmix_gets_one_flat_row_for_crokinole(board):
    board.post("/match", players=[["Player 1"], ["Player 2"]])
    shoot(board, disc(1, 0, 20, [0, 0]))
    (row,) = board.api.get("/vmix").json()
    assert {type(value) for value in row.values()} == {str, int}
    expected = {"name_1": "Player 1", "turn": "Player 2", "round": 1, "twenties_1": 1, "discs_left_1": 11}
    assert (expected | {"hammer_1": "", "hammer_2": "Hammer"}).items() <= row.items()


def test_vmix_gets_one_flat_row_for_carrom(board):
    board.post("/match", game="carrom", rules={"preset": "casual"})
    board.record("stroke", pocketed=["black"])
    board.record("stroke", pocketed=["queen"])
    (row,) = board.api.get("/vmix").json()
    assert {type(value) for value in row.values()} == {str, int}
    assert {"colour_1": "black", "coins_left_1": 8, "coins_left_2": 9, "queen_1": "covered"}.items() <= row.items()


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "named"),
    [
        ("POST", "/match", {"game": "chess"}, 422, "chess"),
        ("POST", "/match", {"rules": {"tagret": 50}}, 422, "target"),
        ("POST", "/match", {"player": []}, 422, "player"),
        ("POST", "/match/events", {"type": "correct_disc", "disc": 1, "points": 7}, 422, "points"),
        ("POST", "/match/photo", {}, 422, "photo"),
        ("PUT", "/camera/handles", {"points_px": [[0, 0]] * 4}, 404, "no camera"),
        ("GET", "/camera/stream.mjpeg", None, 404, "no camera"),
        ("GET", "/matches/ffffffff-0", None, 404, "ffffffff"),
        ("GET", "/nothing", None, 404, "Not Found"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(board, method, path, body, status, named):
    before = board.state()
    answer = board.api.request(method, path, json=body)
    assert answer.status_code == status
    assert named in answer.json()["error"]["message"]
    assert board.state() == before
