"""A rename, merge or delete is all or nothing, and can be undone."""

import shutil
import sqlite3

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
from crokicam.store.exports import export
from tests.crokicam.match.playing import totals
from tests.crokicam.store.importing import imported, notation

CHANGES = {
    "rename": lambda players, ann, annie: players.rename(annie, "Anne"),
    "merge": lambda players, ann, annie: players.merge(annie, ann),
    "delete": lambda players, ann, annie: players.delete(annie),
}
each_change = pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)


def play(store, first, second):
    return store.keep(totals(Match.start(CROKINOLE.match, players=[[first], [second]]), (5, 0)))


def names_in(store):
    return [state.names for state in reversed(store.recent(None))]


def everything(store):
    return names_in(store), [(each.id, each.name) for each in Statistics(store).players().players]


def ann_and_annie(store):
    return map(store.players.load().named, ("Ann", "Annie"))


@pytest.fixture
def store(tmp_path):
    with MatchStore(tmp_path / "home") as store:
        play(store, "Ann", "Bo")
        play(store, "Annie", "Bo")
        play(store, "Cy", "Bo").add({"type": "names", "players": [["Bo"], ["Annie"]]})
        yield store


@each_change
def test_a_change_is_undone_whole(store, change):
    before = everything(store)
    change(store.players, *ann_and_annie(store))
    assert "Annie" not in str(everything(store))
    assert Statistics(store).undo().name == "Annie"
    assert everything(store) == before
    with pytest.raises(CrokicamError, match="no change"):
        Statistics(store).undo()


@each_change
def test_a_disk_that_fails_at_any_write_leaves_nothing_changed(store, change):
    before, connection = everything(store), store.database._connection
    for failing in range(100):
        writes = iter(range(100))

        def authorise(action, *_, writes=writes, failing=failing):
            is_write = action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE)
            return sqlite3.SQLITE_DENY if is_write and next(writes) == failing else sqlite3.SQLITE_OK

        connection.set_authorizer(authorise)
        try:
            change(store.players, *ann_and_annie(store))
            break
        except CrokicamError:
            assert everything(store) == before
    assert failing >= 3 and everything(store) != before


@each_change
def test_a_power_cut_at_any_page_leaves_all_of_the_change_or_none(store, change, tmp_path):
    before = everything(store)
    store.close()  # which empties the write-ahead log
    change(store.players, *ann_and_annie(store))
    written = store.path.with_name("matches.db-wal").read_bytes()
    outcomes = []
    for length in *range(0, len(written), 4096), len(written):
        (cut := tmp_path / f"cut {length}").mkdir()
        shutil.copy(store.path, cut)
        (cut / "matches.db-wal").write_bytes(written[:length])
        with MatchStore(cut) as restarted:
            outcomes.append(everything(restarted))
    assert store.database.rows("PRAGMA synchronous") == [(2,)]  # so all of it is on the disk before the answer
    assert len(outcomes) > 3 and outcomes == [before] * (len(outcomes) - 1) + [everything(store)]


def test_changes_are_undone_in_turn_and_later_matches_go_with_their_player(store):
    statistics = Statistics(store)
    statistics.rename(statistics.find("Annie").id, "Anne")
    play(store, "Anne", "Di")
    statistics.merge(statistics.find("Anne").id, statistics.find("Ann").id)
    play(store, "Ann", "Di")
    statistics.delete(statistics.find("Ann").id)
    assert "Ann" not in str(names_in(store))
    for _ in range(3):
        statistics.undo()
    assert names_in(store) == [("Ann", "Bo"), ("Annie", "Bo"), ("Bo", "Annie"), ("Annie", "Di"), ("Ann", "Di")]
    assert [each.name for each in statistics.players().players] == ["Ann", "Annie", "Bo", "Di"]


def test_a_freed_name_that_is_typed_into_an_old_match_is_somebody_new(store):
    statistics, match = Statistics(store), play(store, "Annie", "Di")
    statistics.rename(statistics.find("Annie").id, "Anne")
    store.load(match.state.id).add({"type": "names", "players": [["Anne"], ["Annie"]]})
    assert names_in(store)[-1] == ("Anne", "Annie")
    with pytest.raises(CrokicamError, match="Someone else is called Annie"):
        statistics.undo()


def test_a_change_by_another_program_is_noticed_and_not_undone_unseen(store):
    ann, annie = ann_and_annie(store)
    store.players.rename(ann, "Anna")
    stamp, seen = store.players.stamp(), store.players.load().undoable.number
    with MatchStore(store.path.parent) as another:
        another.players.delete(annie)
    assert store.players.stamp() != stamp
    for stale in lambda: store.players.undo(seen), lambda: store.players.rename(annie, "Anne"):
        with pytest.raises(CrokicamError, match="has changed since"):
            stale()


def test_a_name_that_an_earlier_release_copied_into_a_question_goes_too(store):
    question = {"kind": "out_of_turn", "text": "Did Eve shoot out of turn?", "choices": [{"label": "One by Eve"}] * 2}
    shot = {"seq": 1, "at": "", "version": 2, "type": "shot", "id": 1, "team": 0, "round": 1, "questions": [question]}
    header = Match.start(CROKINOLE.match, players=[["Eve"], ["Bo"]]).header.model_dump()
    id = store.keep(Match.from_json(CROKINOLE.match, header, [shot])).state.id
    eve = store.players.rename(store.players.load().named("Eve"), "Flo")
    assert store.load(id).state.as_json()["questions"][0]["text"] == "Did Flo shoot out of turn?"
    store.players.delete(eve)
    assert "Eve" not in export(store.load(id), "json") + repr(store.tail(id, 0, 100))


def test_a_deleted_name_is_in_no_export_copy_or_search_even_where_it_was_corrected_away(store):
    told = notation()
    told["match"]["teams"][0]["players"] = [{"name": "Cy", "cid": "CY-123"}]
    store.keep(imported(told))
    store.players.delete(store.players.load().named("Cy"))
    for id in store.ids():
        texts = [export(store.load(id), "json"), export(store.load(id), "csv"), repr(store.tail(id, 0, 100))]
        assert not any(word in text for text in texts for word in ("Cy", "CY-123"))
    assert not list(store.listing(search="cy"))
