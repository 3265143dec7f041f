"""A data folder and a backup that the second release wrote, with its own answers about them. Never regenerate them."""

import json
import zipfile
from pathlib import Path

import pytest

from crokicam.hall.hall import Hall
from crokicam.hall.viewing import Viewer
from crokicam.live.settings import load_settings
from crokicam.recordings.footage import Footage
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
from crokicam.store.backup import back_up
from crokicam.store.exports import export
from crokicam.store.pictures import PictureStore
from crokicam.store.practice import PracticeStore
from crokicam.store.restoring import restore

VERSION_2 = Path(__file__).parent / "version_2"
EXPECTED = json.loads((VERSION_2 / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture(params=["data folder", "backup"])
def home(request, tmp_path):
    if request.param == "backup":
        restore(VERSION_2 / "backup.zip", tmp_path)
    else:
        with zipfile.ZipFile(VERSION_2 / "data-folder.zip") as archive:
            archive.extractall(tmp_path)
    return tmp_path


def test_its_matches_keep_their_names_and_results(home):
    with MatchStore(home) as store:
        told = [state.as_json() for state in store.listing(set_aside=True)]
    keys = "id", "game", "names", "status", "score", "winner"
    rounds = [{"rounds": [played["points"] for played in match["rounds"]]} for match in told]
    assert [{key: match[key] for key in keys} | own for match, own in zip(told, rounds, strict=True)] == EXPECTED[
        "matches"
    ]


def test_its_players_keep_their_ids_merges_and_practice_through_a_change(home):
    ((merged, kept),) = EXPECTED["merged"].items()
    with MatchStore(home) as store:
        statistics = Statistics(store)
        statistics.delete(kept)
        statistics.undo()
        assert not (home / "players.json").exists()
        listed = {each.id: each.name for each in statistics.players().players}
        assert listed == {each["id"]: each["name"] for each in EXPECTED["players"]}
        assert (statistics.player(merged).id, store.players.get(EXPECTED["deleted"])) == (kept, None)
        assert [each.score for each in PracticeStore(home).sets_of(statistics.player(kept).ids)] == [9]


def test_the_name_of_a_player_whom_it_deleted_is_in_no_export(home):
    with MatchStore(home) as store:
        texts = [export(store.load(match["id"]), "json") for match in EXPECTED["matches"]]
    assert "Bob" in "".join(texts) and "Zelda" not in "".join(texts)


def test_a_backup_holds_no_deleted_name_in_any_file_and_restores_the_rest(home, tmp_path_factory):
    saved, new = tmp_path_factory.mktemp("backups") / "backup.zip", tmp_path_factory.mktemp("new")
    with MatchStore(home) as store:
        statistics = Statistics(store)
        statistics.delete(statistics.rename(statistics.find("Ann").id, "Annabel").id)
        before = [state.as_json() for state in store.listing(set_aside=True)], statistics.players().players
    back_up(home, saved)
    with zipfile.ZipFile(saved) as archive:
        texts = b"".join(archive.read(name) for name in archive.namelist() if not name.endswith(".jpg"))
    assert [name for name in (b"Ann", b'"ann', b"Zelda", b"Bob") if name in texts] == [b"Bob"]
    restore(saved, new)
    with MatchStore(new) as store:
        assert (
            [state.as_json() for state in store.listing(set_aside=True)],
            Statistics(store).players().players,
        ) == before


def test_its_footage_pictures_and_settings_are_there(home):
    footage = Footage.load(home, EXPECTED["filmed"])
    with MatchStore(home) as store:
        (played,) = store.load(EXPECTED["filmed"]).state.rounds
    assert (footage.name, list(footage.shots)) == ("round.mp4", [shot.id for shot in played.shots])
    assert PictureStore(home / "pictures").get(played.picture).startswith(b"\xff\xd8")
    assert load_settings(home).board_name == "Kitchen"


def test_its_hall_keeps_its_standings_and_draw(home):
    with Hall(home / "hall") as hall:
        (stage,) = Viewer(hall.current).whole.stages
    assert {row.name: row.figures[0] for row in stage.groups[0].standings} == EXPECTED["hall"]["standings"]
    assert [" v ".join(game.names) for game in stage.sittings[stage.current].fixtures] == EXPECTED["hall"]["pairings"]
