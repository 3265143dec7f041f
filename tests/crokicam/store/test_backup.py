import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing

import pytest

from crokicam.cli import main
from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.live.lock import sole_table
from crokicam.match import Match
from crokicam.store import MatchStore, database, database_copies
from crokicam.store.backup import MANIFEST, back_up, restore
from tests.crokicam.match.playing import totals

OTHER_FILES = {"settings.json": b"{}", "pictures/a.jpg": b"jpeg", "profiles/crokinole.json": b"[]", "logo.png": b"png"}


def play(store, points):
    totals(store.keep(Match.start(CROKINOLE.match)), points)


def points_in(home):
    with MatchStore(home) as store:
        return sorted(state.rounds[0].points for state in store.recent())


def write(home, files):
    for name, data in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(data)


def files_in(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.fixture
def home(tmp_path):
    with MatchStore(tmp_path / "home") as store:
        play(store, (35, 40))
    write(tmp_path / "home", OTHER_FILES)
    return tmp_path / "home"


@pytest.fixture
def saved(home, tmp_path):
    back_up(home, tmp_path / "saved.zip")
    return tmp_path / "saved.zip"


def test_a_backup_beside_an_open_log_brings_back_all_but_videos_on_another_computer(home, tmp_path):
    write(home, {"videos/a.mp4": b"video", "cache/a.mp4": b"clip", "access.json": b"secret"})
    (home / "access.json").chmod(0o600)
    with sole_table(home), MatchStore(home) as store, closing(sqlite3.connect(home / "other.db")) as other:
        play(store, (5, 0))
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE cards (name); INSERT INTO cards VALUES ('A')")
        back_up(home, tmp_path / "saved.zip")
    new = tmp_path / "new"
    assert restore(tmp_path / "saved.zip", new).replaced is None
    assert {path.relative_to(new).as_posix() for path in files_in(new)} == {
        *OTHER_FILES,
        *("matches.db", "other.db", "access.json"),
    }
    assert {name: (new / name).read_bytes() for name in OTHER_FILES} == OTHER_FILES
    assert points_in(new) == [(5, 0), (35, 40)]
    with closing(sqlite3.connect(new / "other.db")) as other:
        assert other.execute("SELECT name FROM cards").fetchall() == [("A",)]
    assert {path.stat().st_mode & 0o777 for path in (new / "access.json", tmp_path / "saved.zip")} == {0o600}


def test_after_a_power_cut_restore_works_and_keeps_the_matches_that_it_replaces(home, saved, tmp_path):
    cut = tmp_path / "cut"
    with MatchStore(home) as store:
        play(store, (5, 0))
        shutil.copytree(home, cut)  # the second match is only in the write-ahead log
    assert (cut / "matches.db-wal").stat().st_size > 0
    write(cut, {"settings.json": b"newer"})
    replaced = restore(saved, cut).replaced
    assert (points_in(cut), (cut / "settings.json").read_bytes()) == ([(35, 40)], b"{}")
    restore(replaced, cut)
    assert (points_in(cut), (cut / "settings.json").read_bytes()) == ([(5, 0), (35, 40)], b"newer")


def test_a_log_that_cannot_be_opened_in_place_is_backed_up_with_its_write_ahead_log(home, tmp_path, monkeypatch):
    def full_disk(*_):
        raise sqlite3.OperationalError("disk I/O error")

    with MatchStore(home) as store, monkeypatch.context() as patched:
        play(store, (5, 0))
        patched.setattr(database_copies, "_copy_pages", full_disk)
        back_up(home, tmp_path / "saved.zip")
    restore(tmp_path / "saved.zip", tmp_path / "new")
    assert points_in(tmp_path / "new") == [(5, 0), (35, 40)]


@pytest.mark.parametrize("kept_bytes", [0, 4096], ids=["header", "pages"])
def test_a_damaged_log_is_never_backed_up_but_can_be_restored_over(home, saved, tmp_path, kept_bytes):
    whole = (home / "matches.db").read_bytes()
    damaged = whole[:kept_bytes] + b"\xff" * (len(whole) - kept_bytes)
    (home / "matches.db").write_bytes(damaged)
    with pytest.raises(CrokicamError, match="damaged"):
        back_up(home, tmp_path / "second.zip")
    assert not (tmp_path / "second.zip").exists()
    replaced = restore(saved, home).replaced
    assert points_in(home) == [(35, 40)]
    assert zipfile.ZipFile(replaced).read("matches.db") == damaged


def with_member(saved, name, data):
    with zipfile.ZipFile(saved) as archive:
        members = {each: archive.read(each) for each in archive.namelist()} | {name: data}
    with zipfile.ZipFile(saved, "w") as archive:
        for each, content in members.items():
            archive.writestr(each, content)


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (lambda saved: saved.write_bytes(saved.read_bytes()[:-40]), "bad_backup"),
        (lambda saved: saved.write_bytes(saved.read_bytes().replace(b"jpeg", b"jpXg")), "bad_backup"),
        (lambda saved: with_member(saved, "matches.db", b"not a log" * 100), "bad_backup"),
        (lambda saved: with_member(saved, "../outside.json", b""), "bad_backup"),
        (lambda saved: with_member(saved, MANIFEST, b'{"version": 2, "created": ""}'), "newer_backup"),
        (lambda saved: saved.unlink(), "not_found"),
    ],
    ids=["cut off", "one byte changed", "no log inside", "a path out of the folder", "newer", "missing"],
)
def test_a_bad_backup_is_refused_and_changes_nothing(home, saved, spoil, kind):
    write(home, {"settings.json": b"newer"})
    spoil(saved)
    before = files_in(home.parent)
    with pytest.raises(CrokicamError) as refusal:
        restore(saved, home)
    assert (refusal.value.kind, files_in(home.parent)) == (kind, before)


def test_restore_is_refused_while_another_program_is_writing(home, saved, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_S", 0)
    write(home, {"settings.json": b"newer"})
    with closing(sqlite3.connect(home / "matches.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(CrokicamError, match="holding"):
            restore(saved, home)
    assert (home / "settings.json").read_bytes() == b"newer"


def test_the_commands_overwrite_no_backup_and_restore_only_when_confirmed_and_not_serving(
    home, tmp_path, monkeypatch, capsys
):
    def command(*words):
        monkeypatch.setattr(sys, "argv", ["crokicam", "matches", *map(str, words), "--home", str(home)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, " ".join("".join(capsys.readouterr()).split())

    file = tmp_path / "saved.zip"
    assert command("backup", file) == (0, f"Backed up 5 files to {file}.")
    assert "exists already" in command("backup", file)[1]
    with MatchStore(home) as store:
        play(store, (5, 0))
    assert "Add --yes" in command("restore", file)[1]
    for served in home, home / "hall":
        with sole_table(served):
            assert "Stop it" in command("restore", file, "--yes")[1]
    assert len(points_in(home)) == 2
    assert command("restore", file, "--yes")[0] == 0
    assert points_in(home) == [(35, 40)]
