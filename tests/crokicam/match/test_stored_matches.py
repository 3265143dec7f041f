"""Matches that earlier releases stored. Those in version_2/ were written by 89bdf94, with the results that it gave."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from crokicam.match.sequels import rematch
from crokicam.store import MatchStore
from crokicam.store.exports import export
from crokicam.store.imports import read_matches
from rules.crokinole import settings
from tests.crokicam.match.playing import result_of, totals, tournament

VERSION_2 = Path(__file__).with_name("version_2")
RESULTS = [json.loads(line) for line in (VERSION_2 / "results.jsonl").read_text().splitlines()]


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "matches.db")) as connection:
        connection.executescript((VERSION_2 / "matches.sql").read_text())
    with MatchStore(tmp_path) as store:
        yield store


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


def stored_carrom(store):
    return store.load(json.loads((VERSION_2 / "carrom.json").read_text())["id"])


def test_a_stored_board_is_corrected_under_the_rules_that_it_was_played_by(store):
    match = stored_carrom(store)
    match.enter({"type": "correct_stroke", "shot": 1, "touched": False})
    assert match.state.rounds[0].awarded == (12, 0)
    assert replayed(match, rematch(match), strokes=2).state.rounds[0].awarded == (0, 3)


def replayed(match, fresh, strokes):
    for stroke in match.state.rounds[0].shots[:strokes]:
        fresh.enter({"type": "stroke", "pocketed": stroke.pocketed})
    return fresh


class TestWhenTheRulesCodeChanges:
    @pytest.fixture
    def exported(self, monkeypatch):
        """A match of two rounds, 0-2 and 2-0, from before a round's winner got 7."""
        text = export(totals(tournament(), (5, 10), (20, 0)), "json")
        monkeypatch.setattr(settings, "ROUND_POINTS", 7)
        return text

    def test_a_finished_round_keeps_its_result_and_new_ones_get_the_new(self, exported):
        (match,) = read_matches(exported, "match")
        assert [each.awarded for each in totals(match, (5, 0)).state.rounds] == [(0, 2), (2, 0), (7, 0)]

    def test_a_correction_rescores_its_own_round_alone_until_it_is_undone(self, exported):
        (match,) = read_matches(exported, "match")
        match.enter({"type": "totals", "round": 1, "points": (15, 10)})
        assert [each.awarded for each in match.state.rounds] == [(7, 0), (2, 0)]
        (match,) = read_matches(export(match, "json"), "match")
        match.enter({"type": "undo"})
        assert match.state.score == (2, 2)

    def test_an_event_that_was_edited_in_an_export_is_scored_afresh(self, exported):
        edited = json.loads(exported)
        edited["events"][0]["points"] = [15, 10]
        assert read_matches(json.dumps(edited), "match")[0].state.score == (9, 0)


@pytest.mark.parametrize("game", ["crokinole", "carrom"])
def test_a_version_3_export_opens_whole(game):
    text = (VERSION_2.with_name("version_3") / f"{game}.json").read_text()
    (match,), exported = read_matches(text, game), json.loads(text)
    told = match.state.as_json()
    assert [record.as_json() for record in match.records] == exported["events"]
    assert [each["points"] for each in told["rounds"]] == [each["points"] for each in exported["rounds"]]
    assert all(told[key] == exported[key] for key in ("title", "names", "score", "games", "stats"))
    # Nothing is left to keep, so each stored result was recognised as its round's.
    assert match.add({"type": "undo", "event": match.add({"type": "practice"}).seq}).results == ()
