import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest

from crokicam.cli import main
from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.live.lock import sole_table
from crokicam.match import Match
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore, database, database_copies
from crokicam.store.backup import MANIFEST, back_up, names_in, plan_backup
from crokicam.store.database import Database
from crokicam.store.restoring import plan_restore, restore
from crokicam.store.schemas import PRACTICE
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


def test_a_backup_beside_an_open_log_brings_back_all_but_videos_and_links_on_another_computer(home, tmp_path):
    write(home, {"videos/a.mp4": b"video", "cache/a.mp4": b"clip", "access.json": b"secret"})
    with sole_table(home), MatchStore(home) as store, closing(sqlite3.connect(home / "other.db")) as other:
        play(store, (5, 0))
        other.executescript("PRAGMA journal_mode = WAL; CREATE TABLE cards (name); INSERT INTO cards VALUES ('A')")
        back_up(home, tmp_path / "saved.zip")
    new = tmp_path / "new"
    assert restore(tmp_path / "saved.zip", new).replaced is None
    assert {path.relative_to(new).as_posix() for path in files_in(new)} == {
        *OTHER_FILES,
        *("matches.db", "other.db"),
    }
    assert {name: (new / name).read_bytes() for name in OTHER_FILES} == OTHER_FILES
    assert points_in(new) == [(5, 0), (35, 40)]
    with closing(sqlite3.connect(new / "other.db")) as other:
        assert other.execute("SELECT name FROM cards").fetchall() == [("A",)]
    assert (tmp_path / "saved.zip").stat().st_mode & 0o777 == 0o600


def test_a_backup_inside_the_server_leaves_its_hold_on_each_database(home, tmp_path):
    with Database(home / "practice.db", PRACTICE) as held, held.writing():
        pass
    with Database(home / "practice.db", PRACTICE):
        back_up(home, tmp_path / "saved.zip")
        # The last connection to close deletes the write-ahead log, and this one must see that it is not the last.
        look = "import sqlite3, sys; c = sqlite3.connect(sys.argv[1]); c.execute('SELECT * FROM sets'); c.close()"
        subprocess.run([sys.executable, "-c", look, home / "practice.db"], check=True)
        assert (home / "practice.db-wal").exists()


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


def test_a_restore_revives_no_link_even_from_a_backup_that_holds_them(home, saved):
    for name in "access.json", "hall/access.json", "hall/cameras.json":
        with_member(saved, name, b"revoked")
    links = {"access.json": b"new", "hall/access.json": b"new", "app.json": b"camera"}
    write(home, links)
    restore(saved, home)
    assert {name: (home / name).read_bytes() for name in links} == links
    assert not (home / "hall/cameras.json").exists()


def test_all_else_becomes_exactly_the_backups_and_can_be_brought_back(home, saved):
    newer = {"players.json": b'{"players": [{"id": "1", "name": "Di"}]}', "pictures/b.jpg": b"new"}
    write(home, newer | {"videos/a.mp4": b"video"})
    replaced = restore(saved, home).replaced
    assert set(names_in(home)) == {*OTHER_FILES, "matches.db"}
    assert (home / "videos/a.mp4").exists()
    restore(replaced, home)
    assert {name: (home / name).read_bytes() for name in newer | OTHER_FILES} == newer | OTHER_FILES


def test_an_open_store_follows_a_restore_of_a_backup_that_has_no_matches(home, tmp_path):
    write(tmp_path / "bare", {"settings.json": b"{}"})
    back_up(tmp_path / "bare", tmp_path / "bare.zip")
    with MatchStore(home) as store:
        restore(tmp_path / "bare.zip", home)
        play(store, (5, 0))
    assert points_in(home) == [(5, 0)]


def test_nothing_is_removed_from_a_folder_that_is_not_a_data_folder(saved, tmp_path):
    write(tmp_path / "documents", {"letter.txt": b"Dear"})
    restore(saved, tmp_path / "documents")
    assert (tmp_path / "documents/letter.txt").read_bytes() == b"Dear"


def test_the_plans_say_what_is_left_out_dropped_and_turned_back(home, saved):
    write(home, {"videos/a/a.mp4": b"video", "videos/a/.upload.json": b"{}", "pictures/b.jpg": b"new"})
    with MatchStore(home) as store:
        totals(store.load(store.recent()[0].id), (0, 5))
        for number in range(12):
            store.keep(Match.start(CROKINOLE.match, players=[["Ann"], [f"Bo {number}"]]))
    assert (plan_backup(home).matches, plan_backup(home).videos_left_out) == (13, 1)
    plan = plan_restore(saved, home)
    assert (plan.matches, plan.dropped, plan.turned_back, plan.files_removed) == (1, 12, 1, 1)
    assert re.search("drops 12 matches.*Ann v Bo 11 .*Ann v Bo 2 .*and 2 more", " ".join(plan.sentences))
    assert plan_backup(home).matches == 13


def test_a_match_whose_names_the_backup_brought_up_to_date_is_not_said_to_lose_play(home, tmp_path):
    with MatchStore(home) as store:
        store.keep(Match.start(CROKINOLE.match)).enter({"type": "names", "players": [["Ann"], ["Bo"]]})
        statistics = Statistics(store)
        statistics.delete(statistics.add("Ann").id)
    back_up(home, tmp_path / "saved.zip")
    assert plan_restore(tmp_path / "saved.zip", home).turned_back == 0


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
    write(home, {"videos/a/a.mp4": b"video"})
    code, said = command("backup", file)
    assert (code, "Backed up 5 files" in said, "leaves out 1 video" in said) == (0, True, True)
    assert "exists already" in command("backup", file)[1]
    with MatchStore(home) as store:
        play(store, (5, 0))
    assert re.search("drops 1 match .* Side A v Side B .* Add --yes", command("restore", file)[1])
    for served in home, home / "hall":
        with sole_table(served):
            assert "Stop it" in command("restore", file, "--yes")[1]
    assert len(points_in(home)) == 2
    assert command("restore", file, "--yes")[0] == 0
    assert points_in(home) == [(35, 40)]
