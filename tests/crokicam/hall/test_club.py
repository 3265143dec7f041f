"""What outlives a night: players' pages, ratings, seasons and the club's site."""

import io
import json
import re
import zipfile

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.hall import exports
from crokicam.hall.changes import Begin
from crokicam.hall.club import Club
from crokicam.hall.club_site import site_archive
from crokicam.hall.events import Report
from crokicam.hall.hall import Hall
from crokicam.hall.nights import StoredNights
from crokicam.hall.results import Result
from crokicam.hall.results_page import results_page
from crokicam.hall.seasons import Season
from crokicam.hall.viewing import Viewer
from crokicam.stats import ratings
from crokicam.stats.statistics import Statistics
from crokicam.store.backup import back_up
from crokicam.store.restoring import restore
from tests.crokicam.hall.evening import CHANGES, KNOCKOUT, POOL, SWISS, Evening, plan, restore_version_1
from tests.crokicam.stats.matches import crokinole


def statistics_of(hall):
    return Statistics(hall.store, nights=StoredNights(hall.folder.parent))


@pytest.fixture
def statistics(evening):
    return statistics_of(evening.hall)


@pytest.fixture
def club(evening, statistics):
    club = Club(evening.hall)
    club.statistics = statistics  # which reads everything before it answers
    return club


def night(evening, names, *stages, season=None, **settings):
    """Plays a whole night, in which whoever is named first wins. Gives its id."""
    body = plan(0, 4, *stages or [POOL], **settings) | {"names": "\n".join(names), "season": season}
    evening.hall.begin(Begin(**body))
    evening.play_out()
    return evening.view.id


def page_of(statistics, name):
    return statistics.profile(statistics.find(name).id)


def results_of(statistics, name):
    return [(each.won, each.lost, each.drawn) for each in page_of(statistics, name).games]


def totals(table):
    return [(row.rank, row.name, row.total, row.nights) for row in table.rows]


def match_won_by_the_first(store, names, started=None):
    match = store.keep(crokinole(*names, started=started))
    while not match.state.is_over:
        match.add(match.game.parse({"type": "totals", "points": [60, 20], "twenties": [1, 0]}))
    return match.state.id


def test_a_card_reaches_the_players_page_with_its_points_and_20s(evening, statistics):
    evening.begin(2, 1, POOL, name="March")
    evening.report(evening.games[0], (2, 6), twenties=(9, 7))
    bob = page_of(statistics, "Bob")
    (line,), (against,), (own,) = bob.recent, bob.head_to_head, bob.club.latest
    assert (line.team, line.outcome, line.score, line.tally, line.event.name) == (1, "won", (2, 6), (9, 7), "March")
    assert (against.name, against.won, own.place, own.points, own.tally) == ("Ann", 1, 1, 6, 7)
    assert bob.games[0].rating.value > 1500 > page_of(statistics, "Ann").games[0].rating.value


def test_a_forfeit_and_a_trial_run_are_not_rated(evening, statistics):
    night(evening, ["Ann", "Bob"], is_counted=False)
    evening.begin(2, 1, POOL)
    evening.change("rule", fixture=evening.games[0].id, result={"kind": "forfeit", "absent": (False, True)})
    assert (results_of(statistics, "Ann"), statistics.ratings("crokinole")) == ([], {})


def test_both_partners_get_their_pairs_results_and_a_guest_is_no_player(evening, statistics):
    night(evening, ["Ann & Bob", "Cy & Guest"], teams="doubles")
    assert [results_of(statistics, name) for name in ("Ann", "Bob", "Cy")] == [[(1, 0, 0)], [(1, 0, 0)], [(0, 1, 0)]]
    assert [each.name for each in statistics.players().players] == ["Ann", "Bob", "Cy"]
    assert evening.pairings == ["Ann & Bob v Cy & Guest"]


def test_ratings_that_are_worked_out_a_little_at_a_time_end_the_same(evening, statistics, monkeypatch):
    first = night(evening, ["Ann", "Bob", "Cy", "Di"])
    night(evening, ["Di", "Cy", "Ann"])
    statistics.catch_up()
    game = Viewer(evening.hall.event(first)).whole.stages[0].sittings[0].fixtures[0]
    rule = {"type": "rule", "fixture": game.id, "result": {"kind": "card", "points": (4, 4)}}
    evening.hall.change(CHANGES.validate_python(rule), event=first)
    monkeypatch.setattr(ratings, "BATCH", 2)
    hurried, answers = Statistics(evening.hall.store, 0, StoredNights(evening.hall.folder.parent)), 1
    while hurried.players().pending:
        answers += 1
    in_steps = statistics.ratings("crokinole")
    for file in (evening.hall.folder.parent / "cache").iterdir():
        file.unlink()
    monkeypatch.undo()
    assert (answers > 2, statistics.ratings("crokinole")) == (True, in_steps)


def test_a_game_that_a_camera_board_reported_counts_once_and_as_the_organiser_rules(evening, statistics):
    evening.begin(2, 1, POOL)
    id = match_won_by_the_first(evening.hall.store, ["Ann", "Bob"], started="2020-01-01T00:00:00Z")
    assert results_of(statistics, "Ann") == [(1, 0, 0)]
    evening.hall.camera_saw(evening.view.id, evening.games[0].id, Report(result=Result(points=(8, 0))), f"{id}:4")
    ann = page_of(statistics, "Ann")
    assert results_of(statistics, "Ann") == [(1, 0, 0)]
    assert [(each.id, each.has_report) for each in ann.recent] == [(id, True)]
    assert any(figure.count for figure in ann.figures)
    evening.rule(evening.games[0], (2, 6))
    assert (results_of(statistics, "Ann"), page_of(statistics, "Ann").games[0].rating.matches) == ([(0, 1, 0)], 1)
    evening.change("configure", settings=evening.view.settings.but(is_counted=False))
    assert results_of(statistics, "Ann") == [(1, 0, 0)]


def test_a_game_counts_once_on_a_board_that_has_not_joined_and_a_friendly_counts_besides(evening, statistics):
    match_won_by_the_first(evening.hall.store, ["Ann", "Bob"], started="2020-01-01T00:00:00Z")
    evening.begin(2, 1, POOL)
    match_won_by_the_first(evening.hall.store, ["Bob", "Ann"])
    evening.report(evening.games[0], (0, 8))
    assert results_of(statistics, "Ann") == [(1, 1, 0)]


def test_a_halls_export_that_is_imported_at_the_board_counts_once(evening, statistics):
    night(evening, ["Ann", "Bob", "Cy"])
    batch = json.loads(exports.in_notation(evening.hall.current, "results.cmn.json"))
    for match in CROKINOLE.match.notations["cmn"].read(batch):
        evening.hall.store.keep(match)
    assert results_of(statistics, "Ann") == [(2, 0, 0)]


def test_ratings_can_seed_a_draw(evening, statistics):
    night(evening, ["Di", "Cy", "Bob", "Ann"])
    body = plan(4, 2, KNOCKOUT, seeded=False) | {"by_rating": True}
    evening.hall.begin(Begin(**body), ratings=statistics.ratings("crokinole"))
    assert evening.pairings == ["Di v Ann", "Cy v Bob"]


def test_stored_events_are_taken_in_and_likely_duplicates_are_offered_for_merging(tmp_path):
    with Hall(restore_version_1(tmp_path / "hall")) as hall:
        statistics = statistics_of(hall)
        listed = statistics.players()
        names = {each.id: each.name for each in listed.players}
        assert {(names[one], names[other]) for one, other in listed.duplicates} == {("Bob", "Bob Roy"), ("Zoe", "Zoë")}
        assert page_of(statistics, "Ann").club.nights == 4
        apart = sum(page_of(statistics, name).club.games for name in ("Bob", "Bob Roy"))
        statistics.merge(statistics.find("Bob").id, statistics.find("Bob Roy").id)
        hall.follow_players()
        assert (page_of(statistics, "Bob Roy").club.games, hall.current.name_of([2])) == (apart, "Bob Roy")
        statistics.undo()
        hall.follow_players()
        assert (page_of(statistics, "Bob Roy").club.nights, hall.current.name_of([2])) == (1, "Bob")


@pytest.mark.parametrize(
    ("one", "other", "is_offered"),
    [
        ("Bob R.", "Bob Roy", True),
        ("Roy Bob", "Bob Roy", True),
        ("Jon Smith", "John Smith", True),
        ("Bob Lee", "Bob Roy", False),
        ("Ann", "Dan", False),
        ("Player 1", "Player 2", False),
    ],
)
def test_only_like_names_are_offered_as_duplicates(evening, statistics, one, other, is_offered):
    night(evening, [one, "Zed"])
    night(evening, [other, "Zed"])
    assert bool(statistics.players().duplicates) == is_offered


def test_two_who_were_at_one_night_are_neither_offered_nor_merged(evening, statistics):
    night(evening, ["Bob", "Cy", "Di", "Ed", "Bob Roy", "Flo"], SWISS | {"rounds": 1}, name="March")
    assert not statistics.players().duplicates
    with pytest.raises(CrokicamError, match="were both in March"):
        statistics.merge(statistics.find("Bob").id, statistics.find("Bob Roy").id)


@pytest.mark.parametrize("is_from_version_1", [False, True])
def test_a_deleted_players_name_is_gone_from_the_pages_and_exports_and_a_namesake_is_new(tmp_path, is_from_version_1):
    with Hall(restore_version_1(tmp_path / "hall") if is_from_version_1 else tmp_path / "hall") as hall:
        evening, statistics = Evening(hall), statistics_of(hall)
        if not is_from_version_1:
            night(evening, ["Ann", "Bob", "Di"])
            evening.rule(evening.game_between("Ann", "Di"), (4, 4))
        statistics.delete(statistics.find("Di").id)
        hall.follow_players()
        view, site = evening.view, zipfile.ZipFile(io.BytesIO(site_archive(hall, statistics)))
        texts = [view.model_dump_json(), exports.games_csv(view), exports.standings_csv(view), results_page(view)]
        texts += [exports.in_notation(hall.current, "results.cmn.json"), page_of(statistics, "Ann").model_dump_json()]
        texts += [site.read(name).decode() for name in site.namelist()]
        assert "Former player" in texts[1]
        assert not any(re.search(r"\bDi\b", text) for text in texts)
        night(evening, ["Di", "Ann"])
        assert results_of(statistics, "Di") == [(1, 0, 0)]


def test_a_season_counts_each_players_best_nights_by_points_or_by_placing(evening, club):
    season = Season(name="Winter", best=2)
    id = club.save_season(season).id
    for names in ["Ann", "Bob", "Cy"], ["Bob", "Cy", "Ann", "Di"], ["Cy", "Ann"]:
        night(evening, names, season=id)
    night(evening, ["Di", "Ann"])
    # Each win is 6 points and each loss 2. Ann has 12, 10 and 2; Bob 8 and 18; Cy 4, 14 and 6; Di 6.
    table = club.table(id)
    assert totals(table) == [(1, "Bob", 26, 2), (2, "Ann", 22, 3), (3, "Cy", 20, 3), (4, "Di", 6, 1)]
    assert ([row.average for row in table.rows], table.nights_played) == ([13, 8, 8, 6], 3)
    club.save_season(table.season.but(counts="placing", place_points=(5, 3, 1)), id)
    assert totals(club.table(id)) == [(1, "Ann", 8, 3), (1, "Bob", 8, 2), (1, "Cy", 8, 3), (4, "Di", 1, 1)]


def test_a_season_is_of_one_game(evening, club):
    stored = club.save_season(Season(name="Winter", events=(night(evening, ["Ann", "Bob"]),)))
    other = POOL | {"length": "4-boards"}
    with pytest.raises(CrokicamError, match="season of crokinole"):
        night(evening, ["Ann", "Bob"], other, game="carrom", season=stored.id)
    events = (*stored.season.events, night(evening, ["Ann", "Bob"], other, game="carrom"))
    with pytest.raises(CrokicamError, match="of one game"):
        club.save_season(stored.season.but(events=events), stored.id)


def test_the_clubs_site_has_a_page_for_each_season_night_and_player_and_no_broken_link(evening, club):
    match_won_by_the_first(evening.hall.store, ["Ann", "Granny"], started="2020-01-01T00:00:00Z")
    nights = night(evening, ["Ann", "<b>Bob", "Cy"], POOL, KNOCKOUT), night(evening, ["Cy", "Ann"])
    club.save_season(Season(name="<i>Winter", events=nights, best=1))
    site = zipfile.ZipFile(io.BytesIO(site_archive(evening.hall, club.statistics)))
    kinds = sorted(name.partition("-")[0] for name in site.namelist())
    assert kinds == ["index.html", "night", "night", "player", "player", "player", "season"]
    whole = "".join(site.read(name).decode() for name in site.namelist())
    assert set(re.findall(r'href="(.*?)"', whole)) == set(site.namelist())
    assert not re.search("<b>Bob|<i>|Granny|<script|http", whole)


def test_a_backup_holds_the_nights_the_seasons_and_who_the_players_are(evening, club, tmp_path_factory):
    nights = night(evening, ["Ann", "Bob"]), night(evening, ["Robert", "Ann"])
    id = club.save_season(Season(name="Winter", events=nights)).id
    club.statistics.merge(club.statistics.find("Bob").id, club.statistics.find("Robert").id)
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    back_up(evening.hall.folder.parent, elsewhere / "backup.zip")
    restore(elsewhere / "backup.zip", elsewhere / "home")
    with Hall(elsewhere / "home" / "hall") as hall:
        restored = Club(hall)
        restored.events()
        assert totals(restored.table(id)) == [(1, "Ann", 8, 2), (1, "Robert", 8, 2)]


def test_a_backup_made_after_a_delete_still_says_what_undo_would_take_back(evening, tmp_path, tmp_path_factory):
    evening.begin(3, 1, POOL)
    evening.change("rename", entrant=1, name="Anna")
    statistics, new = Club(evening.hall).statistics, tmp_path_factory.mktemp("new")
    statistics.delete(statistics.find("Cy").id)
    back_up(tmp_path, new / "backup.zip")
    restore(new / "backup.zip", new / "home")
    with Hall(new / "home" / "hall") as hall:
        assert Evening(hall).view.undo.label == "the change of name to Anna"
