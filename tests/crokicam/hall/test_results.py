import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.errors import CrokicamError
from crokicam.games.hall import RoundScore
from crokicam.hall import drawing
from crokicam.hall.club import Club
from crokicam.hall.hall import Hall
from crokicam.hall.nights import night_of
from crokicam.hall.results import RoundsEntry, Scoring
from tests.crokicam.hall.evening import KNOCKOUT, POOL, SWISS, Evening

WON, LOST = RoundScore(awarded=(2, 0), twenties=(3, 1)), RoundScore(awarded=(0, 2), twenties=(0, 0))


def test_two_phones_that_disagree_give_no_result_until_the_organiser_rules(evening):
    evening.begin(2, 1, POOL)
    (game,) = evening.games
    evening.report(game, (6, 2), phone="one")
    evening.report(game, (6, 2), twenties=(3, 1), phone="two")
    assert evening.games[0].result.twenties == (3, 1)
    evening.report(game, (2, 6), phone="two")
    assert (evening.games[0].status, evening.table()) == ("disputed", {"Ann": 0, "Bob": 0})
    evening.rule(game, (2, 6))
    assert evening.table() == {"Bob": 6, "Ann": 2}
    with pytest.raises(CrokicamError, match="organiser has settled"):
        evening.report(game, (6, 2))


def test_a_table_changes_only_the_game_that_is_on_it_now(evening):
    evening.begin(4, 2, POOL)
    first, second = evening.games
    with pytest.raises(CrokicamError, match="no longer at this board"):
        evening.report(second.model_copy(update={"board": first.board}), (8, 0))
    evening.play()
    evening.call_next()
    with pytest.raises(CrokicamError, match="no longer at this board"):
        evening.report(first, (8, 0))


@pytest.mark.parametrize(
    ("stage", "points", "cause"),
    [
        (POOL, (6, 3), "shares out 8"),
        (KNOCKOUT, (4, 2), "race to 5"),
        (KNOCKOUT | {"length": "4-rounds"}, (4, 4), "needs a winner"),
        (KNOCKOUT | {"length": "best-of-3"}, (6, 2), "games won"),
    ],
)
def test_an_impossible_card_is_refused_with_the_reason(evening, stage, points, cause):
    evening.begin(2, 1, stage)
    with pytest.raises(CrokicamError, match=cause):
        evening.report(evening.games[0], points)


@pytest.mark.parametrize(
    ("game", "possible", "totals", "cause"),
    [
        ("crokinole", WON.but(totals=(160, 20)), (165, 20), "from 0 to 160"),
        ("crokinole", LOST.but(totals=(0, 5)), (-5, 10**30), "from 0 to 160"),
        ("crokinole", WON.but(totals=(60, 55)), (62, 20), "steps of 5"),
        ("crokinole", WON.but(totals=(60, 20)), (55, 20), "with 3 of them it cannot be 55"),
        ("crokinole", WON.but(totals=(65, 60)), (60, 60), "give 1-1 for the round, not 2-0"),
        ("carrom", RoundScore(awarded=(7, 0), totals=(7, 0)), (-7, 900), "7-0, not -7-900"),
    ],
)
def test_a_rounds_impossible_totals_are_refused_with_the_reason(evening, game, possible, totals, cause):
    evening.begin(2, 1, POOL if game == "crokinole" else SWISS | {"length": "4-boards"}, game=game)
    (played,) = evening.games
    impossible = possible.but(totals=totals)
    with pytest.raises(CrokicamError, match=cause):
        evening.hall.score_round(1, played.id, 1, impossible)
    with pytest.raises(CrokicamError, match=cause):
        evening.hall.report(1, played.id, "phone", RoundsEntry(kind="rounds", rounds=[impossible], time_up=True))
    evening.hall.score_round(1, played.id, 1, possible)
    assert evening.games[0].score == possible.awarded


def test_impossible_totals_that_are_already_stored_open_and_can_be_taken_back(tmp_path, monkeypatch):
    with Hall(tmp_path) as hall, monkeypatch.context() as unchecked:
        Evening(hall).begin(2, 1, POOL)
        (game,) = Evening(hall).games
        unchecked.setattr(Scoring, "check_rounds", lambda *_: None)
        for number in 1, 2:
            hall.score_round(1, game.id, number, WON.but(totals=(-1, 10**12)))
    with Hall(tmp_path) as hall:
        assert Evening(hall).games[0].score == (4, 0)
        hall.score_round(1, game.id, 2, None)
        assert Evening(hall).games[0].score == (2, 0)


def test_a_round_that_two_phones_enter_counts_once_and_a_different_one_is_refused(evening):
    evening.begin(2, 1, POOL)
    (game,) = evening.games
    for _ in range(2):
        evening.hall.score_round(1, game.id, 1, WON)
    with pytest.raises(CrokicamError, match="Another phone"):
        evening.hall.score_round(1, game.id, 1, LOST)
    evening.hall.score_round(1, game.id, 2, LOST)
    for _ in range(2):
        evening.hall.score_round(1, game.id, 2, None)
    assert evening.games[0].score == (2, 0)


@pytest.mark.parametrize(("shares_unplayed", "points"), [(True, (6, 2)), (False, (4, 0))])
def test_at_time_each_round_not_started_may_give_both_sides_one(evening, shares_unplayed, points):
    evening.begin(2, 1, POOL, shares_unplayed=shares_unplayed)
    with pytest.raises(CrokicamError, match="another round"):
        evening.hall.report(1, evening.games[0].id, "one", RoundsEntry(kind="rounds", rounds=(WON, WON)))
    evening.hall.report(1, evening.games[0].id, "one", RoundsEntry(kind="rounds", rounds=(WON, WON), time_up=True))
    assert (evening.games[0].result.points, evening.games[0].result.twenties) == (points, (6, 2))


def semi_finals_and_a_wrong_card(evening):
    evening.begin(5, 2, POOL, KNOCKOUT | {"top": 4})
    evening.play_stage()
    evening.call_next()
    game = evening.game_between("Di", "Ed")
    return game, tuple(8 * (name == "Ed") for name in game.names)


def test_a_correction_shows_its_effect_first_and_then_redraws_what_has_not_begun(evening):
    game, points = semi_finals_and_a_wrong_card(evening)
    preview = evening.rule(game, points, preview=True)
    assert preview.notes == ("Round robin: Ed goes from 5th to 4th and Di goes from 4th to 5th.",)
    assert preview.redraw == "There is a new draw for the semi-finals: Ann v Ed."
    assert evening.pairings == ["Ann v Di", "Bob v Cy"]
    evening.rule(game, points)
    assert evening.pairings == ["Ann v Ed", "Bob v Cy"]
    evening.undo()
    assert (evening.pairings, evening.table()["Di"]) == (["Ann v Di", "Bob v Cy"], 12)


def test_a_draw_in_which_play_has_begun_stands(evening):
    game, points = semi_finals_and_a_wrong_card(evening)
    evening.hall.score_round(1, evening.games[0].id, 1, WON)
    made = evening.rule(game, points)
    assert (made.redraw, evening.pairings) == (None, ["Ann v Di", "Bob v Cy"])
    assert made.notes[-1].endswith("that draw stands. With this result it would have had Ann v Ed.")


def test_undoing_a_draw_says_what_play_it_drops_and_its_games_never_come_back(evening):
    semi_finals_and_a_wrong_card(evening)
    evening.report(evening.games[0], (5, 1))
    assert "The play so far in 1 game is dropped." in evening.undo().notes
    evening.call_next()
    assert [game.status for game in evening.games] == ["called", "called"]


def test_correcting_the_final_names_the_new_champion(evening):
    evening.begin(2, 1, KNOCKOUT)
    evening.play()
    assert evening.rule(evening.games[0], (3, 5), preview=True).notes[-1] == "Bob becomes champion."


def test_the_clock_pauses_takes_a_minute_more_and_is_fresh_for_the_next_game(evening):
    evening.begin(4, 2, POOL)
    for action in "add_minute", "start":
        evening.change("clock", action=action)
    assert evening.hall.current.clock.ends_at is not None
    evening.change("clock", action="pause")
    assert 0 < evening.hall.current.clock.left_s <= 9 * 60
    evening.call_next()
    assert evening.hall.current.clock is None


def test_an_earlier_event_is_kept_and_can_be_opened_again(evening):
    evening.begin(2, 1, POOL, name="March")
    evening.play()
    march = evening.view.id
    evening.begin(4, 2, POOL, name="April")
    evening.hall.reopen(march)
    assert (evening.view.champion, [each.name for each in Club(evening.hall).events()]) == ("Ann", ["April", "March"])


def test_a_version_1_log_opens_whole(tmp_path):
    (tmp_path / "hall").mkdir()
    with closing(sqlite3.connect(tmp_path / "hall" / "hall.db")) as log:
        log.executescript((Path(__file__).parent / "version-1.sql").read_text(encoding="utf-8"))
    with Hall(tmp_path / "hall") as hall:
        evening = Evening(hall)
        assert (evening.table(), evening.view.champion) == ({"Ann": 18, "Bob": 13, "Cy": 11, "Zoë": 6}, "Ann")


@pytest.mark.parametrize(
    ("damage", "kind"), [("PRAGMA user_version = 99", "newer_log"), ("UPDATE entries SET entry = '{'", "damaged_log")]
)
def test_a_newer_or_damaged_log_is_refused_by_name(tmp_path, damage, kind):
    with Hall(tmp_path / "hall") as hall:
        Evening(hall).begin(2, 1, POOL)
    with closing(sqlite3.connect(tmp_path / "hall" / "hall.db")) as log:
        log.executescript(damage)
    with pytest.raises(CrokicamError, match=r"hall\.db") as refused, Hall(tmp_path / "hall"):
        pass
    assert refused.value.kind == kind


def mishap(evening, kind, number):
    view = evening.view
    entrant = view.entrants[number % len(view.entrants)].id
    games = [game for stage in view.stages for sitting in stage.sittings for game in sitting.fixtures]
    game = games[number % len(games)]
    match kind:
        case "play":
            evening.play()
        case "next":
            evening.play()
            evening.call_next()
        case "skip":
            evening.call_next()
        case "late":
            evening.change("enter", names=f"Late {'x' * len(view.entrants)}", redraw=number % 2)
        case "withdraw" | "bring_back":
            evening.change(kind, entrant=entrant, redraw=number % 2)
        case "correct":
            evening.rule(game, (3, 5), redraw=number % 2)
        case "clear":
            evening.change("rule", fixture=game.id, result=None)
        case "forfeit":
            evening.change("rule", fixture=game.id, result={"kind": "forfeit", "absent": (True, number % 2)})
        case "boards":
            evening.change("configure", settings=view.settings.but(boards=1 + number % 4))
        case "undo" if view.undo:
            evening.undo()


MISHAPS = [
    "play",
    "next",
    "next",
    "next",
    "skip",
    "late",
    "withdraw",
    "bring_back",
    "correct",
    "clear",
    "forfeit",
    "boards",
    "undo",
]
FORMATS = [
    [POOL, KNOCKOUT | {"top": 4}],
    [SWISS, KNOCKOUT],
    [SWISS | {"rounds": 1}, KNOCKOUT | {"top": 4}],
    [POOL | {"pools": 2}, POOL | {"kind": "regroup", "pools": 2}, KNOCKOUT | {"top": 2, "each_pool": True}],
    [KNOCKOUT],
]


@settings(max_examples=25)
@given(
    st.sampled_from(FORMATS),
    st.integers(4, 7),
    st.booleans(),
    st.lists(st.tuples(st.sampled_from(MISHAPS), st.integers(0, 99)), min_size=6, max_size=18),
)
def test_whatever_happens_nobody_sits_at_two_boards_and_a_restart_changes_nothing(
    tmp_path_factory, stages, count, do_partners_change, mishaps
):
    folder = tmp_path_factory.mktemp("home") / "hall"
    with Hall(folder) as hall:
        evening = Evening(hall)
        if do_partners_change and stages[0]["kind"] != "pools":
            evening.begin(count + 4, 2, *stages, teams="changing")
        else:
            evening.begin(count, 2, *stages)
        for kind, number in mishaps:
            before = hall.current
            try:
                mishap(evening, kind, number)
            except CrokicamError:
                assert hall.current is before or kind in ("play", "next")
            for stage in hall.current.stages:
                for sitting in stage.sittings:
                    seated = [entrant for fixture in sitting.fixtures for entrant in fixture.entrants]
                    seats = hall.current.settings.entrants_per_game * len({each.board for each in sitting.fixtures})
                    assert seats == len(set(seated)) == len(seated)
                if hall.current.settings.stages[stage.index].has_pools:
                    pairs = sum(len(group) * (len(group) - 1) // 2 for group in stage.groups)
                    assert (
                        len({frozenset(each.entrants) for each in stage.fixtures.values()})
                        == len(stage.fixtures)
                        == pairs
                    )
            night = night_of(hall.current, 1)
            assert len({game.order for game in night.games}) == len(night.games)
            assert {each for game in night.games for side in game.sides for each in side} <= night.results.keys()
        view, coming = evening.view, drawing.upcoming(hall.current)
    with Hall(folder) as hall:
        assert (Evening(hall).view, drawing.upcoming(hall.current)) == (view, coming)
    shutil.rmtree(folder.parent)


def test_a_long_level_game_whose_tally_passes_any_cards_still_shows(evening):
    evening.begin(2, 1, KNOCKOUT, preset="casual")
    (game,) = evening.games
    for number in range(1, 18):
        evening.hall.score_round(game.board, game.id, number, RoundScore(awarded=(1, 1), twenties=(12, 12)))
    assert evening.games[0].score == (17, 17)
