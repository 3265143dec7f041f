"""Matches that earlier releases stored. Those in version_2/ were written by 89bdf94, with the results that it gave."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from crokicam.store import MatchStore
from crokicam.store.imports import read_matches

VERSION_2 = Path(__file__).with_name("version_2")
RESULTS = [json.loads(line) for line in (VERSION_2 / "results.jsonl").read_text().splitlines()]


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "matches.db")) as connection:
        connection.executescript((VERSION_2 / "matches.sql").read_text())
    with MatchStore(tmp_path) as store:
        yield store


def result_of(match):
    told = match.state.as_json()
    rounds = [
        {key: each[key] for key in ("id", "game", "points", "awarded", "complete", "counted")}
        | {"shots": [[shot["id"], shot["team"], shot["foul"]] for shot in each["shots"]]}
        for each in told["rounds"]
    ]
    return {key: told[key] for key in ("id", "names", "status", "score", "games_won", "winner")} | {"rounds": rounds}


def test_a_version_2_log_opens_with_the_results_that_it_had(store):
    assert [result_of(store.load(each["id"])) for each in RESULTS] == RESULTS


def test_a_version_2_match_keeps_its_results_when_a_note_is_added(store):
    for each in RESULTS:
        assert store.load(each["id"]).add({"type": "names", "board": "Table 9"})
    assert [result_of(store.load(each["id"])) for each in RESULTS] == RESULTS


@pytest.mark.parametrize("game", ["crokinole", "carrom"])
def test_a_version_2_export_opens_whole(game):
    text = (VERSION_2 / f"{game}.json").read_text()
    (match,), exported = read_matches(text, game), json.loads(text)
    assert result_of(match) in RESULTS
    assert [record.as_json() for record in match.records] == exported["events"]
    assert match.state.as_json()["stats"] == exported["stats"]
