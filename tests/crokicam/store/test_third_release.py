"""A data folder, a backup and an export that release 0.2.0 wrote, with what it told of them. Never regenerate them.

They hold version 2 of the match log and of the hall's log, and version 3 of the records.
"""

import json
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest

from crokicam.hall.club import Club
from crokicam.hall.hall import Hall
from crokicam.hall.mqtt.hall_link import HallLink
from crokicam.hall.mqtt.roster import BoardRoster
from crokicam.hall.viewing import Viewer
from crokicam.live.settings import load_settings
from crokicam.review.uploads import Uploads
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
from crokicam.store.imports import read_matches
from crokicam.store.practice import PracticeStore
from crokicam.store.restoring import restore
from tests.crokicam.hall.evening import Evening, summary
from tests.crokicam.match.playing import result_of

VERSION_3 = Path(__file__).parent / "version_3"


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(VERSION_3 / "data-folder.zip") as archive:
        archive.extractall(tmp_path / "folder")
    return tmp_path / "folder"


@pytest.fixture
def restored(tmp_path):
    restore(VERSION_3 / "backup.zip", tmp_path / "restored")
    return tmp_path / "restored"


def told_of(home):
    with Hall(home / "hall") as hall:
        club = Club(hall)
        club.statistics.catch_up()
        matches = [hall.store.load(id) for id in sorted(hall.store.ids(set_aside=True))]
        events = [Viewer(hall.event(id)).whole for id in hall.log.ids()]
        players = club.statistics.players().players
        told = {
            "matches": [result_of(match) | {"questions": [e.id for e in match.state.questions]} for match in matches],
            "events": [summary(view) | {"places": [(e.place, e.name) for e in view.placings]} for view in events],
            "seasons": [(row.name, row.total, row.nights) for id in hall.log.seasons() for row in club.table(id).rows],
            "players": [(e.id, e.name, [(g.game, g.won, g.lost, g.drawn) for g in e.games]) for e in players],
            "practice": [each[1:] for each in PracticeStore(home).sets_of([player.id for player in players])],
        }
    return json.loads(json.dumps(told))


@pytest.mark.parametrize("home", ["folder", "restored"])
def test_its_matches_events_seasons_players_and_practice_are_as_they_were(home, request):
    expected = json.loads((VERSION_3 / "expected.json").read_text(encoding="utf-8"))
    assert told_of(request.getfixturevalue(home)) == expected


def test_every_stored_record_is_read_whole_and_every_kept_result_is_recognised(folder):
    with MatchStore(folder) as store:
        for number, id in store.database.rows("SELECT number, id FROM matches"):
            rows = store.database.rows("SELECT record FROM events WHERE match = ? ORDER BY seq", number)
            match = store.load(id)
            for record, (text,) in zip(match.records, rows, strict=True):
                # Loading takes the names out of a `rename_player` event.
                assert record.as_json().keys() == json.loads(text).keys() - {"new"}
            assert match.add({"type": "undo", "event": match.add({"type": "practice"}).seq}).results == ()


def test_its_last_change_to_the_players_can_still_be_undone(folder):
    with MatchStore(folder) as store:
        assert Statistics(store).undo().name == "Zelda"
        assert ("Cyrille", "Zelda") in [state.names for state in store.recent()]


def test_its_event_in_play_is_played_to_its_end(folder):
    with Hall(folder / "hall") as hall:
        evening = Evening(hall)
        evening.play_out()
        assert (evening.view.is_over, sum(evening.table().values())) == (True, 9 * 8)


def test_its_export_keeps_who_covered_the_queen():
    text = (VERSION_3 / "carrom-queen.json").read_text(encoding="utf-8")
    (match,), exported = read_matches(text, "carrom-queen.json"), json.loads(text)
    assert [record.as_json() for record in match.records] == exported["events"]
    assert [played.points for played in match.state.rounds] == [(5, 0), (0, 7), (0, 6), (2, 0)]
    assert [asked.question.kind for asked in match.state.questions] == ["queen"]


def test_its_settings_are_read_whole(folder):
    stored = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    settings = load_settings(folder).model_dump(mode="json")
    assert settings["overlay"].items() >= stored.pop("overlay").items() and settings.items() >= stored.items()


def test_its_camera_board_and_its_hall_still_know_each_other(folder):
    membership = json.loads((folder / "hall-link.json").read_text(encoding="utf-8"))["membership"]
    status = HallLink(SimpleNamespace(home=folder), MatchStore(folder)).status
    roster = BoardRoster(folder / "hall")
    assert (status.number, status.fault, roster.hall) == (2, None, membership["hall"])
    assert roster.passwords()[roster.names[2]] == membership["broker"]["password"]


def test_its_half_received_upload_is_taken_up(folder):
    with (uploads := Uploads(folder)).running():
        (upload,) = uploads.all()
    assert (upload.stage, upload.received_bytes, upload.size_bytes) == ("receiving", 4, 10)
    assert upload.instructions and [each.name for each in upload.chapters] == ["evening-2.mp4"]
