"""A score that is put right stays right: whose colour is whose, one count for a round, and rounds that stay put."""

import csv
import io
import json

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CARROM, CROKINOLE
from crokicam.match import Match
from crokicam.match.events import Colours
from crokicam.match.sequels import rematch
from crokicam.photo.results import PhotoWarning
from crokicam.store.exports import export
from crokicam.store.log import match_from_json
from tests.crokicam.match.playing import shoot, totals, tournament
from tests.crokicam.photos import GREEN, RED, add, carrom_photo, crokinole_photo

NAMES = [["Ann"], ["Bob"]]
WINS = {"A": (20, 0), "B": (0, 20), "=": (20, 20)}


def named(game=CROKINOLE, rules=None, **more):
    return Match.start(game.match, rules, NAMES, **more)


def answer(match, label, question=None):
    asked = question or match.state.questions[0]
    labels = [choice.label for choice in asked.question.choices]
    match.enter({"type": "answer", "question": asked.id, "choice": labels.index(label)})
    return asked


def seen_colours(match):
    match.add(Colours(colours=[{"name": name, "rgb": rgb} for name, rgb in (GREEN, RED)], guessed=True))


def colours(match):
    return {team.players[0]: team.colour for team in match.state.teams}


def as_version_1(match):
    """The match as the first release logged it."""
    added = ("version", "game", "seen_points", "seen_twenties", "recounted", "settles_calls", "by_hand")
    records = [{key: value for key, value in each.as_json().items() if key not in added} for each in match.records]
    return match_from_json(match.header, records)


class TestColours:
    def test_a_photo_asks_whose_colour_is_whose_and_lifted_twenties_stay_with_the_name(self):
        match = named()
        assert add(match, crokinole_photo((GREEN, 5), (RED, 15)), (1, 0)) == (25, 15)
        asked = answer(match, "Ann")
        assert (asked.question.text, match.state.rounds[0].points) == ("Who is red?", (35, 5))
        assert (colours(match), match.state.questions) == ({"Ann": "red", "Bob": "green"}, ())
        answer(match, "Ann", asked)
        assert match.state.rounds[0].points == (35, 5)
        answer(match, "Bob", asked)
        assert match.state.rounds[0].points == (25, 15)

    def test_sides_with_no_names_or_with_chosen_colours_are_not_asked(self):
        chosen = named()
        chosen.enter({"type": "colours", "colours": [{"name": "red", "rgb": RED[1]}, None]})
        for match in Match.start(CROKINOLE.match), chosen:
            add(match, crokinole_photo((GREEN, 5), (RED, 15)))
            assert match.state.questions == ()
        assert chosen.state.rounds[0].points == (15, 5)

    def test_the_cameras_shots_follow_their_colour_and_typed_rounds_their_name(self):
        match = totals(named(), (30, 0))
        seen_colours(match)
        shoot(match, 20, team=0)
        match.enter({"type": "swap_colours"})
        assert [played.points for played in match.state.rounds] == [(30, 0), (0, 20)]

    def test_a_recount_is_not_turned_round_with_the_discs(self):
        match = named()
        add(match, crokinole_photo((GREEN, 5), (RED, 15)))
        match.enter({"type": "totals", "round": 1, "points": (15, 5)})
        answer(match, "Ann")
        assert match.state.rounds[0].points == (15, 5)

    @pytest.mark.parametrize("swap", [False, True])
    def test_each_keeps_their_colour_in_a_rematch(self, swap):
        seen_colours(match := named())
        answer(match, "Bob")
        again = rematch(match, swap)
        assert (colours(again), again.state.questions) == ({"Ann": "green", "Bob": "red"}, ())

    def test_both_sides_cannot_pick_one_colour(self):
        seen_colours(match := named())
        with pytest.raises(CrokicamError, match="Both sides cannot play red"):
            match.enter({"type": "colours", "colours": [{"name": "red"}, None]})

    def test_a_carrom_photo_asks_who_played_white_on_each_casual_board(self):
        match = named(CARROM)
        add(match, carrom_photo(0, 4, "white"))
        answer(match, "Ann")
        add(match, carrom_photo(0, 2, "black"))
        answer(match, "Bob")
        assert [board.points for board in match.state.rounds] == [(9, 0), (0, 2)]

    def test_where_the_breaker_is_white_the_first_answer_settles_the_later_boards(self):
        match = named(CARROM, "tournament")
        add(match, carrom_photo(0, 4, "black")), add(match, carrom_photo(0, 2, "black"))
        answer(match, "Bob")
        assert ([board.points for board in match.state.rounds], match.state.questions) == ([(0, 4), (2, 0)], ())


class TestOneCount:
    @pytest.mark.parametrize("reopened", [lambda match: match, as_version_1])
    def test_a_close_call_still_counts_after_a_twenty_is_typed_in(self, reopened):
        match = Match.start(CROKINOLE.match)
        add(match, crokinole_photo((GREEN, 0), (RED, 15), close=True))
        match.enter({"type": "totals", "round": 1, "points": (20, 15), "twenties": (1, 0)})
        answer(match := reopened(match), "Touching: 10")
        assert (match.state.rounds[0].points, match.state.rounds[0].discs_known) == ((20, 10), True)

    def test_a_recount_settles_that_sides_close_calls_and_later_fixes_count_on_from_it(self):
        match = Match.start(CROKINOLE.match)
        add(match, crokinole_photo((GREEN, 0), (RED, 15), close=True))
        match.enter({"type": "totals", "round": 1, "points": (0, 40)})
        assert (match.state.questions, match.state.rounds[0].discs_known) == ((), False)
        match.enter({"type": "add_disc", "round": 1, "team": 1, "points": 5})
        assert match.state.rounds[0].points == (0, 45)

    def test_a_fix_that_takes_more_than_the_count_holds_is_refused(self):
        disc = shoot(match := tournament(), 15)
        match.enter({"type": "totals", "points": (5, 0)})
        with pytest.raises(CrokicamError, match="Count it again"):
            match.enter({"type": "correct_disc", "disc": disc, "remove": True})

    def test_a_round_that_is_tapped_in_waits_for_its_discs(self):
        match = named()
        for number in range(24):
            match.enter({"type": "shot", "twenties": (int(number == 0), 0)})
        assert (match.state.play.awaits_count, match.state.score) == (True, (0, 0))
        with pytest.raises(CrokicamError, match="had all its shots"):
            match.enter({"type": "shot"})
        assert as_version_1(match).state.score == (20, 0)  # as it stood then
        match.enter({"type": "totals", "points": (30, 40), "twenties": (1, 0)})
        assert ([played.points for played in match.state.rounds], match.state.score) == ([(30, 40)], (0, 10))
        match.enter({"type": "correct_shot", "shot": 3, "twenties": (1, 0)})
        assert (match.state.rounds[0].points, match.state.rounds[0].twenties) == ((50, 40), (2, 0))

    def test_a_doubt_about_a_twenty_is_asked_like_a_close_call(self):
        match, doubt = Match.start(CROKINOLE.match), PhotoWarning("hole", "There may be a 20.", (0, 0), 17)
        add(match, crokinole_photo((GREEN, 5), (RED, 15), warnings=[doubt]))
        assert (match.state.warnings, answer(match, "Red: 20").question.mm) == ((), (0, 0))
        assert (match.state.rounds[0].points, match.state.rounds[0].twenties) == ((5, 35), (0, 1))

    def test_a_close_call_names_the_owner_of_its_disc(self):
        shoot(match := tournament(), at_mm=86.2, team=1)
        assert match.state.as_json()["questions"][0]["team"] == 1


class TestCarrom:
    @pytest.fixture
    def won(self):
        match = named(CARROM)
        for pocketed in ["white"], [], ["black"], [], ["queen"] + ["white"] * 8:
            match.enter({"type": "stroke", "pocketed": pocketed})
        assert match.state.score == (13, 0)
        return match

    def test_a_fix_of_a_stroke_moves_a_typed_result(self, won):
        won.enter({"type": "totals", "round": 1, "points": (12, 0)})
        won.enter({"type": "correct_stroke", "shot": 3, "pocketed": ["black"] * 3})
        assert won.state.score == (10, 0)

    def test_a_foul_called_just_after_the_winning_stroke_applies_to_it(self, won):
        won.enter({"type": "stroke", "team": 0, "foul": "other"})
        (board,) = won.state.rounds
        assert (board.shots[-1].foul, len(board.shots), board.complete) == ("other", 5, False)

    def test_who_plays_white_between_boards_is_for_the_next(self, won):
        won.enter({"type": "sides", "white": 1})
        assert (won.state.score, won.state.play.colours) == ((13, 0), ("black", "white"))

    @pytest.mark.parametrize("points", [0, 15, 40])
    def test_a_board_cannot_be_worth_nothing_or_more_than_all_it_holds(self, points):
        with pytest.raises(CrokicamError, match="1 to 14 points"):
            named(CARROM).enter({"type": "totals", "points": (points, 0)})

    def test_the_queen_cannot_fall_twice(self):
        match = named(CARROM)
        for pocketed in ["white"], ["queen"]:
            match.enter({"type": "stroke", "pocketed": pocketed})
        with pytest.raises(CrokicamError, match="queen is down already"):
            match.enter({"type": "stroke", "pocketed": ["queen"]})


class TestGames:
    @pytest.fixture
    def final(self):
        return totals(tournament(best_of=3), *(WINS[side] for side in "BAABB" + "AABBA" + "=BB"))

    @pytest.mark.parametrize("reopened", [lambda match: match, as_version_1])
    def test_rounds_stay_in_the_game_that_they_were_played_in(self, final, reopened):
        assert (final.state.winner, final.state.games_won) == (1, (1, 2))
        (match := reopened(final)).enter({"type": "totals", "round": 4, "points": WINS["A"]})
        for state in match.state, match_from_json(match.header, [each.as_json() for each in match.records]).state:
            assert (state.winner, [game.score for game in state.games]) == (0, [(6, 2), (6, 4)])
            assert [(each.game, each.number, each.why_not_counted) for each in state.rounds if not each.counted] == [
                (1, 5, "Game 1 was already decided."),
                *((3, number, "The match was already decided.") for number in (1, 2, 3)),
            ]
        match.enter({"type": "undo"})
        assert (match.state.winner, match.state.games_won) == (1, (1, 2))

    def test_a_game_that_a_correction_leaves_unfinished_stands_and_says_so(self, final):
        final.enter({"type": "totals", "round": 5, "points": WINS["="]})
        assert [(game.score, game.winner) for game in final.state.games[:2]] == [((5, 5), None), ((6, 4), 0)]
        assert "Game 1 is now level, at 5-5" in final.state.warnings[0].message

    def test_the_csv_numbers_rounds_within_their_game(self, final):
        rows = list(csv.DictReader(io.StringIO(export(final, "csv"))))
        assert [f"{row['game']}.{row['round']}" for row in rows[4:7]] == ["1.5", "2.1", "2.2"]

    def test_a_version_1_log_is_left_as_it_was_written(self, final):
        old = as_version_1(final)
        before = json.loads(export(old, "json"))["events"]
        old.enter({"type": "totals", "round": 4, "points": WINS["A"]})
        *kept, added = json.loads(export(old, "json"))["events"]
        assert (kept, added["version"]) == (before, 3)


def test_redo_brings_back_each_undo_until_somebody_plays_on():
    match = totals(tournament(), WINS["A"], WINS["B"])
    scores = []
    for type in "undo", "undo", "redo", "redo", "redo", "undo":
        match.enter({"type": type})
        scores.append(match.state.score)
    assert scores == [(2, 0), (0, 0), (2, 0), (2, 2), (2, 2), (2, 0)]
    totals(match, WINS["A"])
    assert (match.enter({"type": "redo"}), match.state.score) == (None, (4, 0))


def test_a_shot_says_whether_it_was_open_and_what_it_took_out():
    match = tournament()
    first = shoot(match, 15, speed_mm_s=712.4)
    shoot(match, 10, hits={first: 0})
    match.enter({"type": "shot"})
    shots = match.state.as_json()["rounds"][0]["shots"]
    facts = [(shot["open"], shot["takeouts"], shot["speed_mm_s"]) for shot in shots]
    assert facts == [(True, 0, 712), (False, 1, None), (None, None, None)]
