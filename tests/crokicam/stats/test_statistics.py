"""Who the players are, and a cache that follows the log whoever changes it."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.errors import CrokicamError
from crokicam.stats import cache_file
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore, backup, restoring
from tests.crokicam.stats.matches import HOLE, carrom, crokinole, decided, figures_of, flick, profile_of, strike

VERSION_1_LOG = Path(__file__).parents[1] / "store" / "version_1" / "matches.sql"


def results(statistics):
    return {each.name: [(own.won, own.lost) for own in each.games] for each in statistics.players().players}


def everything(statistics):
    listed = statistics.players()
    return listed, [statistics.profile(each.id) for each in listed.players]


def rebuilt(statistics, home):
    shutil.rmtree(home / "cache")
    return everything(statistics)


@pytest.fixture
def club(store):
    sides = [("Ann", "Bo"), ("ann", "Cy"), ("Annie", "Bo"), ("Bo & Cy", "Ann & Di")]
    matches = [store.keep(crokinole(*names)) for names in sides]
    for match in matches:
        flick(match, HOLE)
        flick(match, (0, 40))
        decided(match, 0)
    return matches


def test_with_no_log_there_are_no_players_and_nothing_is_written(statistics, tmp_path):
    assert statistics.players().players == ()
    assert not list(tmp_path.iterdir())


def test_the_names_in_a_version_1_log_become_players_and_no_event_changes(tmp_path):
    def dump():
        with closing(sqlite3.connect(tmp_path / "matches.db")) as log:
            return [log.execute(f"SELECT * FROM {table}").fetchall() for table in ("matches", "events")]

    with closing(sqlite3.connect(tmp_path / "matches.db")) as log:
        log.executescript(VERSION_1_LOG.read_text(encoding="utf-8"))
    before = dump()
    with MatchStore(tmp_path) as store:
        statistics = Statistics(store)
        assert {each.name: [own.game for own in each.games] for each in statistics.players().players} == {
            "Équipe 1": ["carrom", "crokinole"],
            "选手": ["carrom", "crokinole"],
        }
        assert dump() == before
        scores = [(state.score, [each.points for each in state.rounds]) for state in store.recent()]
        statistics.rename(statistics.find("选").id, "Lin")
        assert [(state.score, [each.points for each in state.rounds]) for state in store.recent()] == scores
        assert [state.names for state in store.recent()] == [("Équipe 1", "Lin")] * 2


def test_a_rename_keeps_the_id_and_frees_the_old_name(club, store, statistics, tmp_path):
    ann = statistics.find("Ann")
    assert statistics.rename(ann.id, "Ann Ash").id == ann.id
    assert store.load(club[3].state.id).state.names == ("Bo & Cy", "Ann Ash & Di")
    store.keep(decided(crokinole("Ann", "Bo"), 1))
    assert (results(statistics)["Ann Ash"], results(statistics)["Ann"]) == ([(2, 1)], [(0, 1)])
    assert statistics.find("Ann").id != ann.id
    assert everything(statistics) == rebuilt(statistics, tmp_path)


def test_a_rename_to_another_players_name_is_refused(club, statistics):
    with pytest.raises(CrokicamError, match="merge them"):
        statistics.rename(statistics.find("Annie").id, "BO")
    assert statistics.rename(statistics.find("Bo").id, "BO").name == "BO"


def test_a_merge_joins_the_matches_and_the_old_id_still_leads_there(club, statistics, tmp_path):
    annie, ann = statistics.find("Annie"), statistics.find("Ann")
    statistics.merge(annie.id, ann.id)
    assert results(statistics) == {"Ann": [(3, 1)], "Bo": [(1, 2)], "Cy": [(1, 1)], "Di": [(0, 1)]}
    assert (statistics.profile(annie.id).id, figures_of(statistics, "Ann")["open_twenties"]) == (ann.id, (3, 4))
    assert everything(statistics) == rebuilt(statistics, tmp_path)


def test_two_who_played_in_one_match_cannot_be_merged(club, statistics):
    with pytest.raises(CrokicamError, match="cannot be one person"):
        statistics.merge(statistics.find("Di").id, statistics.find("Ann").id)


def test_a_deleted_players_matches_stay_for_the_others_and_can_be_claimed(club, store, statistics, tmp_path):
    bo, cy_before = statistics.find("Bo"), figures_of(statistics, "Cy")
    statistics.delete(bo.id)
    with pytest.raises(CrokicamError, match="no such player"):
        statistics.profile(bo.id)
    assert (results(statistics)["Ann"], figures_of(statistics, "Cy")) == ([(2, 1)], cy_before)
    assert everything(statistics) == rebuilt(statistics, tmp_path)
    unnamed = statistics.players().unnamed
    assert [line.names for line in unnamed] == [("Annie", "Side B"), ("Ann", "Side B")]
    store.load(unnamed[0].id).add({"type": "names", "players": [["Annie"], ["Eve"]]})
    assert (results(statistics)["Eve"], len(statistics.players().unnamed)) == ([(0, 1)], 1)


def test_a_match_that_is_held_open_plays_on_through_a_rename(store, statistics):
    live = store.keep(crokinole())
    flick(live, HOLE)
    statistics.rename(statistics.find("Bo").id, "Bob")
    flick(live, HOLE)
    assert store.load(live.state.id).state.names == ("Ann", "Bob")
    assert figures_of(statistics, "Bob")["open_twenties"] == (1, 1)


def test_a_match_that_is_called_practice_leaves_the_figures(club, statistics):
    assert "Annie" in results(statistics)
    club[2].add({"type": "practice"})
    assert "Annie" not in results(statistics)
    assert [each.name for each in profile_of(statistics, "Bo").head_to_head] == ["Ann", "Di"]


def test_a_restore_is_followed_even_to_a_log_of_the_same_length(club, store, statistics, tmp_path, tmp_path_factory):
    saved = tmp_path_factory.mktemp("backups") / "backup.zip"
    backup.back_up(tmp_path, saved)
    store.keep(decided(crokinole("Eve", "Flo"), 0))
    club[0].add({"type": "names", "players": [["Gus"], ["Bo"]]})
    assert {"Eve", "Gus"} <= results(statistics).keys()
    restoring.restore(saved, tmp_path)
    with MatchStore(tmp_path) as other_program:
        other_program.keep(decided(crokinole("Hal", "Ivy"), 0))
        other_program.load(club[0].state.id).add({"type": "names", "players": [["Jan"], ["Bo"]]})
    assert list(results(statistics)) == ["Ann", "Annie", "Bo", "Cy", "Di", "Hal", "Ivy", "Jan"]
    assert everything(statistics) == rebuilt(statistics, tmp_path)


@pytest.mark.parametrize("harm", ["deleted", "overwritten", "from another release"])
def test_the_cache_can_be_lost_and_nothing_with_it(club, statistics, tmp_path, harm):
    before, path = everything(statistics), tmp_path / cache_file.PATH
    if harm == "deleted":
        path.unlink()
    elif harm == "overwritten":
        path.write_bytes(b"not a database" * 1000)
    else:
        with closing(sqlite3.connect(path)) as other:
            other.executescript("DELETE FROM seats; PRAGMA user_version = 7")
    assert everything(statistics) == before


def test_an_impatient_reader_is_told_how_many_matches_are_left(club, store, statistics, tmp_path):
    hurried = Statistics(store, patience_s=0)
    assert [hurried.players().pending for _ in range(4)] == [3, 2, 1, 0]
    assert everything(hurried) == rebuilt(statistics, tmp_path)


def test_a_damaged_match_is_left_out(club, statistics, tmp_path):
    with closing(sqlite3.connect(tmp_path / "matches.db")) as log, log:
        log.execute("UPDATE events SET record = '{' WHERE match = 3")
    assert list(results(statistics)) == ["Ann", "Bo", "Cy", "Di"]


def stats(home, *words):
    result = CliRunner().invoke(app, ["stats", *words, "--home", str(home)], catch_exceptions=False)
    return result.stdout_bytes.decode("utf-8-sig")


def test_the_command_prints_tables_and_json(club, tmp_path):
    assert "2-1-0" in next(line for line in stats(tmp_path).splitlines() if line.startswith("Ann "))
    assert [json.loads(line)["name"] for line in stats(tmp_path, "--json").splitlines()][:2] == ["Ann", "Annie"]
    open_twenties = next(line for line in stats(tmp_path, "ann").splitlines() if line.startswith("Open 20s"))
    assert open_twenties.split()[2:6] == ["67%", "3", "open", "shots"]
    assert json.loads(stats(tmp_path, "d", "--json"))["figures"][0]["value"] is None
    with pytest.raises(CrokicamError, match="Ann, Annie"):
        stats(tmp_path, "an")


def test_the_csv_has_a_row_for_each_shot_and_no_formula(store, tmp_path):
    flick(store.keep(crokinole("=1+1", 'B "o", jr')), (-5, -40), speed_mm_s=900)
    strike(store.keep(carrom()), "white")
    shot, stroke = csv.DictReader(io.StringIO(stats(tmp_path, "--csv")))
    columns = "player", "opponent", "open", "takeouts", "speed_mm_s", "stop_x_mm", "own_coins"
    assert [shot[column] for column in columns] == ["'=1+1", 'B "o", jr', "1", "0", "900.0", "-5.0", ""]
    assert [stroke[column] for column in columns] == ["Ann", "Bo", "", "", "", "", "1"]
    assert len(stats(tmp_path, "--csv", "--game", "carrom").splitlines()) == 2
