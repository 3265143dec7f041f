import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE, GAMES, game_named
from crokicam.games.carrom.match.events import Stroke
from crokicam.games.crokinole.match.events import Shot
from crokicam.match import Match, ledger
from crokicam.match.sequels import rematch
from crokicam.match.values import Choice, Question, Trail
from tests.crokicam.match.playing import last_shot, offer, random_event, random_match, shoot, totals, tournament

WIN, LOSS, TIE = (40, 20), (20, 40), (30, 30)
RANDOM = st.randoms(use_true_random=True)
EITHER_GAME = pytest.mark.parametrize("game", GAMES)
MISSED = Question(
    kind="unseen_contact",
    text="Did it touch?",
    choices=(Choice("Yes"), Choice("No", fix={"type": "correct_shot", "foul": "no_contact"})),
)


def result(match):
    return match.state.status, match.state.score, match.state.winner


def test_a_new_match_has_the_documented_shape():
    told = Match.start(CROKINOLE.match, board="table-3").state.as_json()
    assert json.loads(json.dumps(told)) == told
    assert (told["version"], told["status"], told["board"], told["rounds"]) == (1, "playing", "table-3", [])
    assert (told["score"], told["winner"], told["games_won"], told["questions"]) == ([0, 0], None, [0, 0], [])
    assert told["started"].endswith("Z") and told["rules"]["target"] == 100


class TestEnding:
    def test_a_finished_match_with_no_winner_is_a_draw(self):
        assert result(totals(tournament(), WIN, LOSS, TIE, TIE)) == ("finished", (4, 4), None)

    def test_play_after_the_end_is_refused_but_corrections_are_not(self):
        match = totals(tournament(), WIN, LOSS, TIE, TIE)
        with pytest.raises(CrokicamError, match="over"):
            shoot(match, 15)
        match.add({"type": "totals", "round": 3, "points": WIN})
        assert result(match) == ("finished", (5, 3), 0)

    def test_a_recording_that_plays_on_makes_another_game(self):
        match = totals(Match.start(CROKINOLE.match, "tournament", play_on=True), WIN, WIN, WIN, WIN, LOSS)
        assert (result(match), match.state.games_won) == (("playing", (0, 2), None), (1, 0))

    def test_a_correction_that_ends_the_game_sooner_keeps_later_rounds_uncounted(self):
        match = totals(Match.start(CROKINOLE.match), (90, 0), (0, 30))
        match.add({"type": "totals", "round": 1, "points": (100, 0)})
        assert result(match) == ("finished", (100, 0), 0)
        assert [played.counted for played in match.state.rounds] == [True, False]

    def test_time_up_scores_the_open_round_as_it_stands(self):
        match = totals(tournament(), TIE)
        shoot(match, 15)
        match.add({"type": "end_match", "reason": "time_up"})
        assert result(match) == ("finished", (1, 3), 1)

    def test_conceding_gives_the_other_side_the_match(self):
        match = totals(tournament(), WIN)
        match.add({"type": "end_match", "reason": "conceded", "team": 0})
        assert result(match) == ("finished", (2, 0), 1)

    def test_an_abandoned_match_has_no_winner_and_can_be_taken_up_again(self):
        match = totals(tournament(), WIN)
        match.add({"type": "end_match", "reason": "abandoned"})
        assert result(match) == ("abandoned", (2, 0), None)
        match.add({"type": "undo"})
        assert match.state.status == "playing"

    def test_the_sides_alternate_the_start_of_each_game(self):
        match = totals(tournament(best_of=3), WIN, WIN, WIN, LOSS, WIN, LOSS, WIN, LOSS)
        assert [(played.game, played.starter) for played in match.state.rounds[2:4]] == [(1, 0), (2, 1)]
        assert (match.state.play.game, match.state.play.starter, match.state.games_won) == (3, 0, (1, 1))


class TestUndo:
    def test_it_goes_back_one_act_at_a_time_past_the_cameras_notes(self):
        match = totals(tournament(), WIN, LOSS)
        match.add({"type": "warning", "kind": "light", "message": "The light dimmed."})
        match.add({"type": "undo"})
        assert (match.state.score, len(match.state.warnings)) == ((2, 0), 1)
        match.add({"type": "undo"})
        assert match.state.rounds == ()
        assert match.add({"type": "undo"}) is None

    def test_undoing_an_undo_redoes(self):
        match = totals(tournament(), WIN)
        match.add({"type": "undo", "event": match.add({"type": "undo"}).seq})
        assert match.state.score == (2, 0)

    def test_ids_are_never_used_twice(self):
        match = tournament()
        first = shoot(match, 15)
        match.add({"type": "undo"})
        assert (shoot(match, 15), last_shot(match).id) == (first + 1, 2)


class TestTwoPhones:
    @pytest.mark.parametrize(
        "event",
        [
            {"type": "correct_disc", "disc": 1, "points": 10},
            {"type": "correct_shot", "shot": 1, "foul": "other"},
            {"type": "remove_shot", "shot": 1},
            {"type": "undo", "event": 1},
            {"type": "end_round", "round": 1},
        ],
    )
    def test_the_same_correction_is_stored_once(self, event):
        match = tournament()
        shoot(match, 15)
        assert match.add(event) is not None
        assert (match.add(event), match.state.version) == (None, 2)

    def test_a_key_makes_any_event_apply_once(self):
        match = tournament()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda tap: match.add({"type": "shot"}, key=f"tap {tap // 4}"), range(12)))
        assert len(match.state.play.shots) == 3


class TestQuestions:
    def asked(self):
        match = tournament()
        shoot(match, 15, {shoot(match, 15): 15}, questions=[MISSED])
        return match, match.state.questions[0].id

    def test_one_names_its_shot_and_its_choices(self):
        (question,) = self.asked()[0].state.as_json()["questions"]
        assert (question["shot"], question["applied"]) == (2, 0)
        assert question["choices"] == [{"id": 0, "label": "Yes"}, {"id": 1, "label": "No"}]

    def test_an_answer_makes_its_correction_and_a_second_answer_replaces_it(self):
        match, id = self.asked()
        match.add({"type": "answer", "question": id, "choice": 1})
        assert (last_shot(match).foul, match.state.questions) == ("no_contact", ())
        assert match.add({"type": "answer", "question": id, "choice": 1}) is None
        match.add({"type": "answer", "question": id, "choice": 0})
        assert last_shot(match).foul is None

    def test_correcting_the_shot_settles_it(self):
        match, _ = self.asked()
        match.add({"type": "correct_shot", "shot": 2, "foul": "none"})
        assert match.state.questions == ()


class TestPractice:
    def test_that_was_practice_takes_all_play_off_the_record(self):
        match = totals(tournament(), WIN)
        match.add({"type": "practice"})
        assert (result(match), match.state.rounds) == (("practice", (0, 0), None), ())

    def test_a_replayed_round_starts_again_with_the_same_starter(self):
        match = totals(tournament(), WIN)
        shoot(match, 20)
        match.add({"type": "replay_round"})
        play = match.state.play
        assert (match.state.score, play.id, play.turn, play.points) == ((2, 0), 2, 1, (0, 0))


def test_names_and_colours_can_be_set_later_and_a_rematch_keeps_both():
    match = tournament()
    match.add({"type": "colours", "colours": [{"name": "red", "rgb": [200, 0, 0]}, None]})
    assert [match.state.name_of(team) for team in (0, 1)] == ["Red", "Side B"]
    match.add({"type": "names", "players": [[" Player\n1 "], ["選手", ""]], "board": "Hall"})
    again = rematch(match, swap=True).state
    assert [(team.players, team.colour) for team in again.teams] == [(("選手",), None), (("Player 1",), "red")]
    assert (again.board, again.rules) == ("Hall", match.state.rules) and again.id != match.state.id


def test_a_long_trail_is_thinned_and_keeps_its_ends():
    points = Trail(points=[(step, step, 0) for step in range(1000)]).points
    assert (len(points), points[0][0], points[-1][0]) == (200, 0, 999)


@pytest.mark.parametrize(
    ("event", "named"),
    [
        ({"type": "stroke"}, "needs a type"),
        (Stroke(), "not an event of a crokinole match"),
        ({"type": "shot", "tem": 1}, "tem"),
        ({"type": "shot", "questions": [{"kind": "a", "text": "b", "choices": [{"label": "c", "self": 1}]}]}, "self"),
        ({"type": "shot", "time_s": float("nan")}, "time_s"),
        ({"type": "correct_disc", "disc": 1, "points": 7}, "0, 5, 10, 15 or 20"),
        ({"type": "correct_disc", "disc": 9, "points": 5}, "no piece 9"),
        ({"type": "correct_shot", "shot": 9, "foul": "other"}, "no shot 9"),
        ({"type": "totals", "round": 9, "points": [0, 0]}, "no round 9"),
        ({"type": "undo", "event": 9}, "no event 9"),
        ({"type": "end_match", "reason": "conceded"}, "which team"),
        ({"type": "names", "board": "\ud800"}, "board"),
        ({"type": "shot", "questions": [MISSED.as_json() | {"applied": 2}]}, "one of the choices"),
        (Shot(questions=(MISSED.but(choices=(Choice("No", fix={"type": "undo"}),)),)), "answered with undo"),
    ],
)
def test_a_bad_event_is_refused_by_name_and_changes_nothing(event, named):
    match = tournament()
    with pytest.raises(CrokicamError, match=named):
        match.add(event)
    assert match.records == ()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"type": "shot", "id": 10**9}, {"type": "shot"}),
        (
            {"type": "position", "discs": [{"id": 10**9, "team": 0, "points": 5}]},
            {"type": "add_disc", "team": 0, "points": 5},
        ),
    ],
)
def test_an_event_that_could_not_be_read_back_is_refused(first, second):
    match = tournament()
    match.add(first)
    with pytest.raises(CrokicamError, match="id: Input should be less"):
        match.add(second)
    assert (
        Match.from_json(match.game, match.header, [record.as_json() for record in match.records]).state == match.state
    )


def test_a_round_that_never_ends_is_refused_at_its_limit(monkeypatch):
    monkeypatch.setattr(ledger, "ROUND_EVENT_LIMIT", 2)
    match = tournament()
    shoot(match, 20), shoot(match, 20)
    with pytest.raises(CrokicamError, match="at most 2 events"):
        shoot(match, 20)


def test_a_shot_does_not_play_earlier_rounds_through_again():
    match = totals(Match.start(CROKINOLE.match), *[TIE] * 5)
    before = match.state.rounds
    shoot(match, 15)
    assert all(now is then for now, then in zip(match.state.rounds[:4], before[:4], strict=True))


@EITHER_GAME
@settings(max_examples=40)
@given(random=RANDOM)
def test_an_event_followed_by_its_undo_changes_nothing(game, random):
    match = random_match(game, random, 20)
    for _ in range(10):
        before = match.state
        if record := offer(match, random_event(before, random)):
            match.add({"type": "undo", "event": record.seq})
        assert match.state == before
        assert match.state.as_json() == before.as_json()


@EITHER_GAME
@settings(max_examples=40)
@given(random=RANDOM)
def test_swapping_the_sides_swaps_the_result(game, random):
    match = random_match(game, random)
    parse = game_named(game).match.parse
    records = [replace(each, event=each.event.swapped(parse), results=()) for each in match.records]
    mirror = Match(match.game, match.header, records).state
    state = match.state
    assert [played.points[::-1] for played in mirror.rounds] == [played.points for played in state.rounds]
    assert (mirror.score[::-1], mirror.winner) == (state.score, None if state.winner is None else 1 - state.winner)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.sampled_from(["", "other", "white", "1-0", 15]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["id", "team", "points"]), inner),
    max_leaves=4,
)


@EITHER_GAME
@settings(max_examples=60)
@given(random=RANDOM, values=st.lists(JSON, min_size=10, max_size=10))
def test_any_json_is_taken_or_refused_plainly(game, random, values):
    match = random_match(game, random, 8)
    for value in values:
        event = random_event(match.state, random)
        field = random.choice(list(game_named(game).match.event_type(event).model_fields))
        offer(match, event | {field: value})
    json.dumps([match.state.as_json(), match.state.play_view().as_json()], allow_nan=False)
    assert (
        Match.from_json(match.game, match.header, [record.as_json() for record in match.records]).state == match.state
    )
