import json

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.files import write_whole
from crokicam.live.lock import sole_table
from crokicam.recordings.footage import Footage
from crokicam.store import MatchStore
from crokicam.store.exports import export
from tests.crokicam.match.playing import tournament
from tests.crokicam.store.importing import imported


def filmed(store, picture, video):
    home, match = store.path.parent, store.keep(tournament(), live=True)
    match.add({"type": "totals", "points": [5, 0], "picture": picture})
    id = match.state.id
    for path in video, home / f"pictures/{picture}.jpg", home / f"published/{id}-whole-000001.mp4":
        write_whole(path, b"data")
    Footage.of([video], home, 30, 0, None).save(home, id)
    return id


def erase(home, *words):
    return CliRunner().invoke(app, ["matches", "erase", *words, "--home", str(home)])


def files_in(folder):
    return {path for path in folder.rglob("*") if path.is_file() and path.suffix in (".jpg", ".mp4", ".json")}


@pytest.fixture
def store(tmp_path):
    with MatchStore(tmp_path / "home") as store:
        yield store


def test_erasing_takes_all_that_the_board_keeps_of_one_match_and_not_a_users_recording(store, tmp_path):
    home = store.path.parent
    own = filmed(store, "a", tmp_path / "mine.mp4")
    of_the_first = files_in(tmp_path)
    uploaded = filmed(store, "b", home / "videos" / ("0" * 32) / "game.mp4")
    assert erase(home, uploaded[:8], "--yes").exit_code == 0
    assert (store.ids(), files_in(tmp_path)) == ([own], of_the_first)
    assert erase(home, own, "--yes").exit_code == 0
    assert (store.ids(), files_in(tmp_path)) == ([], {tmp_path / "mine.mp4"})


def test_the_command_asks_first_and_leaves_the_match_on_a_running_table(store, tmp_path):
    id = filmed(store, "a", tmp_path / "mine.mp4")
    assert "Erase Side A v Side B" in str(erase(store.path.parent, id).exception)
    with sole_table(store.path.parent):
        assert "on the table" in str(erase(store.path.parent, id, "--yes").exception)
    assert store.ids() == [id]


def test_erasing_an_imported_copy_leaves_the_originals_pictures(store, tmp_path):
    id, copy = filmed(store, "a", tmp_path / "mine.mp4"), "00000000-0000-4000-8000-000000000000"
    store.keep(imported(json.loads(export(store.load(id), "json")) | {"id": copy}))
    assert erase(store.path.parent, copy, "--yes").exit_code == 0
    assert (store.path.parent / "pictures/a.jpg").exists()


def test_a_damaged_match_can_be_erased(store, tmp_path):
    id = filmed(store, "a", tmp_path / "mine.mp4")
    with store.database.writing() as connection:
        connection.execute("UPDATE events SET record = '{'")
    assert (erase(store.path.parent, id, "--yes").exit_code, store.ids()) == (0, [])
