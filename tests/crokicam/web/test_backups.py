"""Backing up and restoring from the console, while the app runs."""

import shutil
from types import SimpleNamespace

import pytest

from tests.crokicam.web.boards import TOKENS, refusal, serving


@pytest.fixture
def played(tmp_path):
    with serving(tmp_path, TOKENS) as board:
        board.post("/match", players=[["Ann"], ["Bo"]])
        board.record("totals", points=[35, 20])
        yield board


def sides(board):
    return [match["names"] for match in board.api.get("/matches").json()]


def test_a_restore_says_what_it_drops_goes_on_with_the_backups_match_and_can_be_taken_back(played, tmp_path):
    backup = played.api.get("/backup/new.zip").content
    played.post("/match", players=[["Cy"], ["Di"]])
    played.record("totals", points=[5, 10])
    assert played.api.patch("/app", json={"runs_hall": True}).is_success
    assert "Cy" in played.api.post("/backup/restore?preview=true", content=backup).text
    assert sides(played) == [["Cy", "Di"], ["Ann", "Bo"]]

    assert played.api.post("/backup/restore", content=backup).is_success
    assert sides(played) == [["Ann", "Bo"]]
    assert [each["points"] for each in played.record("totals", points=[0, 5])["match"]["rounds"]] == [[35, 20], [0, 5]]
    assert played.api.get(f"{played.origin}/hall/api/v1/state").is_success

    assert played.api.post("/backup/restore", content=played.api.get("/backup/replaced.zip").content).is_success
    assert played.state()["match"]["names"] == ["Cy", "Di"]
    assert not list(tmp_path.glob(".*"))


def test_a_file_that_is_no_backup_changes_nothing(played):
    answer = played.api.post("/backup/restore", content=b"a holiday photo" * 10_000)
    assert refusal(answer) == (422, "bad_backup")
    assert answer.json()["error"]["message"].startswith("That file is not a crokicam backup")
    assert sides(played) == [["Ann", "Bo"]]


def test_a_backup_with_no_room_is_refused_with_the_limit(played, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    answer = played.api.post("/backup/restore", content=iter([bytes(600_000)] * 2))
    assert refusal(answer) == (413, "too_large")
    assert "up to 1 MB" in answer.text


def test_the_overlays_link_cannot_download_a_backup(played):
    assert refusal(played.with_token(TOKENS.view).api.get("/backup/new.zip")) == (403, "read_only")
