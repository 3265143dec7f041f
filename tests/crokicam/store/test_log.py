import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.errors import CrokicamError
from crokicam.games import CARROM, GAMES
from crokicam.home import data_folder
from crokicam.match import Match
from crokicam.store import MatchStore, log
from crokicam.store.database import Database, Schema
from crokicam.store.log import match_from_json
from tests.crokicam.match.playing import random_match, shoot, totals, tournament
from tests.crokicam.store.importing import VERSION_1

ROOT = Path(__file__).parents[3]


@pytest.fixture
def store(tmp_path):
    with MatchStore(tmp_path / "home") as store:
        yield store


def numbered(number, **header):
    id = f"{number:08d}-0000-4000-8000-000000000000"
    return Match.from_json(
        CARROM.match, {"id": id, "game": "carrom", "rules": {}, "started": "2026-03-01T14:00:00Z"} | header, []
    )


def change(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


def test_the_data_folder_follows_the_flag_then_the_environment(monkeypatch):
    monkeypatch.setenv("CROKICAM_HOME", "/from/environment")
    assert (data_folder(), data_folder("/from/flag")) == (Path("/from/environment"), Path("/from/flag"))
    monkeypatch.setenv("CROKICAM_HOME", "")
    assert "crokicam" in data_folder().parts


def test_looking_at_an_empty_log_makes_no_file(store):
    assert (store.recent(), store.last_live(), store.path.parent.exists()) == ([], None, False)


@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=12)
@given(random=st.randoms(use_true_random=True))
def test_a_match_read_back_from_disk_equals_the_live_one(game, random):
    with tempfile.TemporaryDirectory() as folder, MatchStore(folder) as writer, MatchStore(folder) as reader:
        live = random_match(game, random, 20, writer.keep(random_match(game, random, 10)))
        read = reader.load(live.state.id)
        assert (read.records, read.state, read.state.play_view().as_json()) == (
            live.records,
            live.state,
            live.state.play_view().as_json(),
        )
        assert (read.state.next_shot_id, read.state.next_piece_id) == (
            live.state.next_shot_id,
            live.state.next_piece_id,
        )


def test_a_key_is_remembered_across_a_restart(store):
    match = store.keep(tournament())
    match.add({"type": "shot"}, key="tap")
    assert store.load(match.state.id).add({"type": "shot"}, key="tap") is None


def test_matches_are_listed_newest_first_without_practice(store):
    for match in (numbered(1), numbered(2, started="2020-01-01T00:00:00Z"), numbered(3, practice=True), numbered(4)):
        store.keep(match)
    assert [state.id[7] for state in store.recent()] == ["4", "1", "2"]
    assert [state.id[7] for state in store.recent(1, offset=1)] == ["1"]


def test_the_start_of_an_id_is_enough_if_it_is_unique(store):
    store.keep(numbered(11)), store.keep(numbered(12))
    assert store.load("00000011").state.id == numbered(11).state.id
    for id, message in [("0000001", "Several"), ("9", "no match"), ("%", "no match"), ("", "no match")]:
        with pytest.raises(CrokicamError, match=message):
            store.load(id)


def test_the_last_live_match_is_the_last_that_was_put_on_the_table(store):
    live = store.keep(tournament(players=4), live=True)
    store.keep(tournament())
    resumed = store.last_live()
    assert (resumed.state.id, resumed.state.rules.players) == (live.state.id, 4)
    totals(resumed, *[(5, 0)] * 4)
    later = store.keep(tournament(), live=True)
    assert store.last_live().state.id == later.state.id
    store.mark_live(live.state.id)
    assert store.last_live().state.status == "finished"


def test_a_reader_is_not_held_up_by_a_writer(store):
    match = store.keep(totals(tournament(), (5, 0)))
    with closing(sqlite3.connect(store.path, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        writer.execute("DELETE FROM events")
        with MatchStore(store.path.parent) as reader:
            assert reader.load(match.state.id).state.score == (2, 0)


def test_two_programs_cannot_both_write_one_event(store):
    match = store.keep(tournament())
    shoot(store.load(match.state.id), 20)
    with pytest.raises(CrokicamError, match="Another program"):
        shoot(match, 15)


def test_a_full_disk_loses_nothing_and_shows_nothing_unsaved(store):
    match = store.keep(tournament(discs_singles=24))
    store.database._connection.execute("PRAGMA max_page_count = 1")  # SQLite takes this as "no larger than now"
    with pytest.raises(CrokicamError, match="disk is full"):
        for _ in range(48):
            shoot(match, 20)
    assert store.load(match.state.id).state == match.state
    store.database._connection.execute("PRAGMA max_page_count = 1000")
    shoot(match, 15)
    assert store.load(match.state.id).state == match.state


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: change(path, "PRAGMA user_version = 99"), "newer crokicam"),
        (lambda path: change(path, "PRAGMA application_id = 7"), "another program's"),
        (lambda path: path.write_bytes(b"not a database " * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
    ],
    ids=["newer", "foreign", "garbage", "cut off"],
)
def test_a_log_that_cannot_be_used_is_named_and_left_untouched(store, spoil, message):
    store.keep(tournament())
    store.close()
    spoil(store.path)
    before = store.path.read_bytes()
    with pytest.raises(CrokicamError, match=f"matches.db.*{message}"):
        store.keep(tournament())
    store.close()
    assert store.path.read_bytes() == before


def test_one_damaged_match_does_not_hide_the_others(store):
    store.keep(totals(numbered(1), (5, 0))), store.keep(numbered(2))
    change(store.path, "UPDATE events SET record = '{\"seq\": 1'")
    whole, damaged = store.listing()
    assert (whole.id[7], damaged.id[7], store.recent()) == ("2", "1", [whole])
    assert "Match 00000001" in damaged.error.message


def test_a_data_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "home").write_text("")
    with pytest.raises(CrokicamError, match="cannot be used"):
        MatchStore(tmp_path / "home").keep(tournament())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and SIGKILL")
def test_a_writer_killed_at_fifty_random_moments_loses_nothing_that_it_acknowledged(store):
    command = [sys.executable, "-m", "tests.crokicam.store.killed_writer", store.path.parent, "50"]
    acknowledged = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)
    assert len(acknowledged) >= 40 and any(int(count) for count in acknowledged.values())
    for id, count in acknowledged.items():
        assert store.load(id).state.version - int(count) in (0, 1)
    assert store.database._connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_page_replays_only_its_own_matches_and_those_called_practice(store, monkeypatch):
    for number in range(40):
        match = store.keep(totals(numbered(number), (5, 0)))
        if number % 10 == 5:
            match.add({"type": "practice"})
    replayed = []
    monkeypatch.setattr(log, "match_from_json", lambda *given: replayed.append(1) or match_from_json(*given))
    for replays in 3 + 3, 3:
        replayed.clear()
        assert [int(state.id[:8]) for state in store.listing(offset=27, limit=3)] == [9, 8, 7]
        assert len(replayed) == replays
    assert [int(state.id[:8]) for state in store.listing(set_aside=True, offset=33, limit=3)] == [6, 5, 4]


@pytest.mark.parametrize(
    ("words", "found"),
    [("ZOË", [2, 1]), ("bo zoe\u0308", [1]), ("kitchen", [2]), ("cy", []), ("di", [3]), ("carr", [3, 2, 1]), ("%", [])],
)
def test_a_search_finds_every_word_in_the_present_names_board_or_game(store, words, found):
    store.keep(numbered(1, players=[["Zoë"], ["Bo"]]))
    store.keep(numbered(2, players=[["Ann"], ["Zoë Ash"]], board="Kitchen"))
    store.keep(numbered(3, players=[["Cy"], []])).add({"type": "names", "players": [["Di"], []]})
    assert [int(state.id[:8]) for state in store.listing(search=words)] == found


def test_an_erased_match_takes_no_more_events_and_leaves_the_table_empty(store):
    store.keep(numbered(1), live=True)
    erased = store.keep(numbered(2), live=True)
    store.erase(erased.state.id)
    successor = store.keep(numbered(3))
    with pytest.raises(CrokicamError, match="erased"):
        totals(erased, (5, 0))
    assert (store.load(successor.state.id).records, store.last_live()) == ((), None)


def test_a_migration_that_fails_leaves_the_earlier_version_whole(tmp_path):
    first = ["CREATE TABLE cards (name)", "INSERT INTO cards VALUES ('A')"]
    with Database(tmp_path / "a.db", Schema("list", 1, [first])) as database, database.writing():
        pass
    with pytest.raises(CrokicamError):
        Database(tmp_path / "a.db", Schema("list", 1, [first, ["DELETE FROM cards", "nonsense"]]))
    with Database(tmp_path / "a.db", Schema("list", 1, [first, ["ALTER TABLE cards ADD score DEFAULT 0"]])) as database:
        assert database.rows("SELECT * FROM cards") == [("A", 0)]


# No file may grow at all, as on a full disk. Then there is room again.
ON_A_FULL_DISK = """
import json, resource, sys
from crokicam.errors import CrokicamError
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
limits = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
with MatchStore(sys.argv[1]) as store:
    told = [len(store.recent()), len(Statistics(store).players().players)]
    for _ in range(2):
        try:
            told.append(store.players.add("Di").name)
        except CrokicamError:
            told.append("refused")
        told.append(len(store.recent()))
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
print(json.dumps(told))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("history", ["closed", "after a power cut", "from the first release"])
def test_matches_and_players_are_read_on_a_full_disk(store, tmp_path, history):
    home = tmp_path / "full"
    if history == "from the first release":
        home.mkdir()
        with closing(sqlite3.connect(home / "matches.db")) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript((VERSION_1 / "matches.sql").read_text(encoding="utf-8"))
    else:
        for number in 1, 2:
            store.keep(totals(numbered(number, players=[["Ann"], ["Bo"]]), (5, 0)))
        if history == "closed":
            store.close()
        shutil.copytree(store.path.parent, home, ignore=shutil.ignore_patterns("*-shm"))
    told = subprocess.run([sys.executable, "-B", "-c", ON_A_FULL_DISK, home], stdout=subprocess.PIPE, check=True)
    assert json.loads(told.stdout) == [2, 2, "refused", 2, "Di", 2]
