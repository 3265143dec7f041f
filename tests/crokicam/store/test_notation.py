"""All that Crokinole Match Notation says of a match comes out as it went in."""

import json

import pytest

from crokicam.errors import CrokicamError
from crokicam.store.exports import export
from crokicam.store.imports import read_matches
from tests.crokicam.match.playing import totals, tournament
from tests.crokicam.store.importing import imported, notation

EVENT = {"name": "Winter Open", "type": "tournament", "round": "Final", "venue": "Town hall", "location": "Elmira"}


def exported(match):
    return json.loads(export(match, "cmn"))


def test_the_event_and_the_players_ids_are_kept():
    teams = [{"players": [{"name": "Ann", "cid": "CA-17"}]}, {"players": [{"name": "Bob"}]}]
    told = exported(imported(notation(teams=teams) | {"event": EVENT}))
    assert (told["event"], told["match"]["teams"]) == (EVENT, teams)


def test_unknown_scores_and_twenties_stay_unknown():
    games = [{"winner": 0}, {"winner": None}, {"winner": 1, "twenties": [2, 1]}, {"winner": None, "scores": [0, 0]}]
    match = imported(notation(games=games))
    assert (exported(match)["match"]["games"], match.state.score) == (games, (4, 4))
    assert exported(imported(match.state.as_json()))["match"]["games"] == games


def test_a_stated_draw_stands():
    match = imported(notation(winner=None))
    assert (match.state.status, match.state.score, exported(match)["match"]["winner"]) == ("finished", (3, 5), None)


def test_an_unfinished_match_is_not_passed_off_as_a_draw():
    with pytest.raises(CrokicamError, match="unfinished"):
        exported(totals(tournament(), (5, 0)))


def test_a_batch_gives_each_match_its_event():
    entries = [{"match": notation()["match"]}, {"match": notation((5, 0))["match"], "event": {"round": "Pool A"}}]
    matches = read_matches(json.dumps({"cmn": "1.0", "batch": True, "event": EVENT, "matches": entries}), "a.json")
    assert [exported(match)["event"] for match in matches] == [EVENT, EVENT | {"round": "Pool A"}]
    assert len({match.state.id for match in matches}) == 2
