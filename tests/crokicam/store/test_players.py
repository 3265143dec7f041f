import json
import time

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.match.events import BringBack, Practice, RenamePlayer
from crokicam.store import MatchStore
from crokicam.store.roster import Roster
from tests.crokicam.match.playing import shoot, totals


def sides(match):
    return [team.players for team in match.state.teams]


@pytest.fixture
def store(tmp_path):
    with MatchStore(tmp_path) as matches:
        yield matches.players


def test_names_that_differ_in_case_spacing_or_unicode_form_are_one_player():
    names = ["Zoë Ash", "zoe\u0308  ash", "ZOË ASH", "\uff3aoë Ash", "Zoe Ash", "guest", ""]
    assert [player.name for player in Roster().with_names(names)] == ["Zoe Ash", "Zoë Ash"]


def test_an_added_player_has_the_id_that_their_name_had_in_matches(store):
    added = store.add(" Ann ")
    assert added == Roster().named("Ann") == store.add("ANN") == store.get(added.id)


def test_an_id_is_never_given_to_a_second_person(store):
    ann, bo = store.add_all(["Ann", "Bo"])
    store.rename(ann, "Anne")
    store.delete(bo)
    assert not {ann.id, bo.id} & {each.id for each in store.add_all(["Ann", "Bo"])}


def test_a_name_in_an_old_record_leads_to_whoever_first_had_it(store):
    ann, bo, cy = store.add_all(["Ann", "Bo", "Cy"])
    store.merge(bo, store.rename(store.rename(ann, "Anne"), "Annie"))
    store.delete(cy)
    store.add_all(["Ann", "Cy"])
    found = [store.load().first_named(name) for name in ("ann", "Anne", "Bo", "Cy", "Di")]
    assert [each and each.name for each in found] == ["Annie", "Annie", "Annie", None, "Di"]


def test_names_noted_elsewhere_follow_only_later_changes(store, monkeypatch):
    ann, bo = store.add_all(["Ann", "Bo"])
    monkeypatch.setattr(time, "time", lambda: 4e9)
    store.rename(ann, "Anne")
    store.delete(bo)
    assert store.renamed_since(["Bo", "Ann"], 3e9) == ("Guest", "Anne")
    assert store.renamed_since(["Bo", "Ann"], 5e9) == ("Bo", "Ann")


def test_a_list_that_a_power_cut_left_empty_is_passed_over(store, tmp_path):
    (tmp_path / "players.json").write_bytes(b"")
    assert store.add("Ann").name == "Ann"


@pytest.mark.parametrize("name", ["", " \n", "GUEST", "x" * 101])
def test_a_name_that_cannot_be_a_players_is_refused(store, name):
    with pytest.raises(CrokicamError) as refusal:
        store.add(name)
    assert refusal.value.kind == "bad_name"


@pytest.mark.parametrize("text", ["{", json.dumps({"version": 2, "players": []})])
def test_a_damaged_or_newer_list_is_left_as_it_is(store, tmp_path, text):
    (tmp_path / "players.json").write_text(text)
    with pytest.raises(CrokicamError, match="left as it is"):
        store.add("Ann")
    assert (tmp_path / "players.json").read_text() == text


def test_a_deleted_players_partner_keeps_the_second_seat():
    match = Match.start(CROKINOLE.match, {"players": 4}, [["Ann", "Bo"], ["Cy", "Di"]])
    match.add(RenamePlayer(old="ann"))
    assert sides(match) == [("Guest", "Bo"), ("Cy", "Di")]
    match.add(RenamePlayer(old="Bo"))
    assert sides(match) == [(), ("Cy", "Di")]


def test_a_rename_is_passed_over_by_undo_and_reaches_a_match_that_was_set_aside():
    match = totals(Match.start(CROKINOLE.match, players=[["Ann"], ["Bo"]]), (10, 0), (5, 0))
    match.add(RenamePlayer(old="Bo", new="Bob"))
    match.add({"type": "undo"})
    assert (match.state.score, match.state.names) == ((10, 0), ("Ann", "Bob"))
    for event in Practice(), RenamePlayer(old="Ann", new="Anne"), BringBack():
        match.add(event)
    assert match.state.names == ("Anne", "Bob")


def test_a_lone_player_always_has_the_turn_in_a_round_that_never_ends():
    match = Match.start(CROKINOLE.match, practice=True)
    match.add(Practice(solo=True))
    for _ in range(30):
        shoot(match, 20)
    match.add({"type": "end_round"})
    assert (match.state.is_solo, len(match.state.play.shots), match.state.play.twenties) == (True, 30, (30, 0))
