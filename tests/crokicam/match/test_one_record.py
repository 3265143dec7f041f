"""The camera, a tap, a photo and a typed total are evidence about the same round."""

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CARROM, CROKINOLE
from crokicam.games.crokinole.match.events import Position, Shot
from crokicam.match import Match
from crokicam.match.announcements import Announcer
from crokicam.match.names import mention
from crokicam.match.sequels import rematch
from crokicam.match.values import Choice, Question
from tests.crokicam.match.playing import disc, totals, tournament
from tests.crokicam.photos import GREEN, RED, add, carrom_photo, crokinole_photo

NAMES = [["Ann"], ["Bob"]]


def short(players=((), ())):
    return Match.start(CROKINOLE.match, {"discs_singles": 2}, players)


def camera(match, points, team=None, **fields):
    """Reports a shot as the referee does, from the match as far as the camera has got. It touches every disc."""
    state = match.camera_state
    team, id = state.play.turn if team is None else team, state.next_piece_id
    struck = [disc(each.id, each.team, each.points, moved=True) for each in state.play.discs]
    discs = [disc(id, team, points, moved=True), *struck]
    return match.add(Shot(team=team, time_s=4.0 * state.version, shooter=id, discs=discs, **fields))


def tap(match, **facts):
    return match.enter({"type": "shot", **facts})


def answer(match, label):
    asked = match.state.questions[0]
    choice = [each.label for each in asked.question.choices].index(label)
    match.enter({"type": "answer", "question": asked.id, "choice": choice})


def reopened(match):
    return Match.from_json(match.game, match.header.model_dump(), [each.as_json() for each in match.records])


def story(match):
    assert reopened(match).state == match.state
    return [([shot.team for shot in each.shots], each.points, each.complete) for each in match.state.rounds]


class TestLateCamera:
    def test_its_shots_join_those_that_were_tapped_in(self):
        camera(match := short(), 15)
        tap(match), tap(match)
        assert (match.state.play.turn, match.camera_state.play.turn) == (1, 1)
        camera(match, 20)
        assert (match.state.play.turn, match.camera_state.play.turn) == (1, 0)
        camera(match, 5), camera(match, 10)
        assert story(match) == [([0, 1, 0, 1], (20, 30), True)]
        assert not any(shot.flags for shot in match.state.rounds[0].shots)

    def test_a_20_that_both_report_counts_and_is_announced_once(self):
        announcer = Announcer((match := short()).state)
        tap(match, twenties=[1, 0])
        assert [each.name for each in announcer.news(match.state)] == ["shot", "twenty"]
        camera(match, 20)
        assert (story(match), announcer.news(match.state)) == ([([0], (20, 0), False)], [])

    def test_a_foul_that_a_player_tapped_stands(self):
        tap(match := short(), foul="other")
        camera(match, 15)
        assert (match.state.play.shots[0].foul, match.state.play.points) == ("other", (0, 0))

    def test_a_tapped_20_that_it_did_not_see_is_asked_about(self):
        tap(match := short(), twenties=[1, 0])
        camera(match, 15)
        assert match.state.play.twenties == (1, 0)
        answer(match, "As the camera saw it")
        assert story(match) == [([0], (15, 0), False)]

    def test_a_tapped_coin_that_it_saw_otherwise_is_asked_about(self):
        match = Match.start(CARROM.match, "tournament")
        match.enter({"type": "stroke", "pocketed": ["white"]})
        match.add({"type": "stroke", "team": 0, "time_s": 1, "pocketed": ["black"]})
        assert match.state.play.left == {"white": 8, "black": 9}
        answer(match, "Black")
        assert match.state.play.left == {"white": 9, "black": 8}

    def test_after_lost_video_it_joins_the_later_taps_of_a_round_that_was_finished_by_hand(self):
        match = short()
        for _ in range(4):
            tap(match)
        totals(match, (20, 10))
        match.add({"type": "caught_up", "until": 2})
        match.add(Position(discs=[disc(9, 0, 15, moved=True)]))
        camera(match, 5), camera(match, 10)
        assert story(match) == [([0, 1, 0, 1], (20, 10), True)]

    def test_undoing_its_report_leaves_the_tap(self):
        tap(match := short(), twenties=[1, 0])
        before = match.state
        camera(match, 20)
        match.enter({"type": "undo"})
        assert match.state == before

    @pytest.mark.parametrize("taps", [0, 1, 3])
    def test_it_does_not_add_to_totals_that_were_typed_meanwhile_or_start_the_next_round(self, taps):
        camera(match := short(), 15)
        for _ in range(taps):
            tap(match)
        match.enter({"type": "totals", "points": [20, 30], "twenties": [0, 1]})
        tap(match)
        for points in 20, 5, 10, 15:
            camera(match, points)
        assert story(match) == [([0, 1, 0, 1], (20, 30), True), ([1], (0, 15), False)]

    def test_a_tap_for_a_shot_that_it_has_just_reported_adds_none(self):
        camera(match := short(), 15)
        assert match.enter({"type": "shot", "team": 1}, match.state.version)
        camera(match, 5), camera(match, 10, team=0)
        seen = match.state.version - 1
        assert match.enter({"type": "shot", "team": 0}, seen) is None
        match.enter({"type": "shot", "team": 0, "foul": "other"}, seen)
        assert [shot.foul for shot in match.state.play.shots] == [None, None, "other"]

    def test_a_shot_that_it_missed_is_not_joined_by_the_sides_next(self):
        camera(match := short(), 15)
        tap(match)
        asked = Question(kind="out_of_turn", text="Out of turn?", choices=[Choice("Yes")])
        camera(match, 5, team=0, questions=[asked]), camera(match, 10)
        assert (story(match), match.state.questions) == ([([0, 1, 0, 1], (20, 10), True)], ())

    @pytest.mark.parametrize("sign", ["said", "caught_up", "new_disc"])
    def test_taps_for_play_that_it_never_saw_stand(self, sign):
        camera(match := short(), 15)
        tap(match, missed=sign == "said"), tap(match, missed=sign == "said")
        if sign == "caught_up":
            match.add({"type": "caught_up", "until": match.state.version})
        elif sign == "new_disc":
            match.add(Position(discs=[*match.state.play.discs, disc(9, 1, 10, moved=True)]))
        camera(match, 5)
        assert [shot.team for shot in match.state.rounds[0].shots] == [0, 1, 0, 1]

    def test_after_a_round_is_typed_early_a_cleared_board_starts_the_next(self):
        camera(match := short(), 15)
        totals(match, (15, 0))
        match.add({"type": "end_round"})
        camera(match, 10)
        assert story(match) == [([0], (15, 0), True), ([1], (0, 10), False)]

    def test_a_tapped_carrom_stroke_is_joined_unless_the_coins_show_that_it_was_earlier(self):
        def stroke(whites_left):
            coins = [{"kind": kind, "mm": [0, 0]} for kind in ["white"] * whites_left + ["black"] * 9 + ["queen"]]
            return {"type": "stroke", "team": 0, "time_s": 1, "pocketed": ["white"], "coins": coins}

        for whites_left, strokes in (8, 1), (7, 2):
            match = Match.start(CARROM.match)
            match.enter({"type": "stroke", "pocketed": ["white"]})
            match.add(stroke(whites_left))
            assert (len(match.state.play.shots), match.state.play.left["white"]) == (strokes, whites_left)


class TestPhotos:
    def test_one_of_the_round_that_the_camera_has_just_seen_end_is_not_another_round(self):
        match = short()
        match.enter({"type": "colours", "colours": [{"name": name, "rgb": rgb} for name, rgb in (GREEN, RED)]})
        for points in 20, 15, 15, 0:
            camera(match, points)
        add(match, crokinole_photo((GREEN, 15), (RED, 15)), None)
        assert story(match) == [([0, 1, 0, 1], (35, 15), True)]
        add(match, crokinole_photo((GREEN, 15), (RED, 0)))
        assert len(match.state.rounds) == 2

    @pytest.mark.parametrize("are_tapped", [False, True])
    @pytest.mark.parametrize(
        ("owner", "scores"), [("Green", {"Green": 45, "Red": 15}), ("Red", {"Green": 5, "Red": 55})]
    )
    def test_with_no_names_it_is_asked_whose_the_lifted_20s_are(self, are_tapped, owner, scores):
        match = short()
        for team in (0, 0) * are_tapped:
            tap(match, team=team, twenties=[1, 0])
        add(match, crokinole_photo((GREEN, 5), (RED, 15)), (2, 0))
        assert [asked.question.text for asked in match.state.questions] == ["Whose are the 2 lifted 20s?"]
        answer(match, owner)
        assert dict(zip(match.state.names, story(match)[0][1], strict=True)) == scores

    def test_with_no_names_it_is_asked_who_won_a_typed_round_and_later_ones_follow_their_colour(self):
        add(match := totals(short(), (35, 0)), crokinole_photo((GREEN, 5), (RED, 5)))
        totals(match, (10, 0))  # typed under "Green"
        assert match.state.questions[0].question.text == "Who scored 35 in round 1?"
        answer(match, "Red")
        assert dict(zip(match.state.names, match.state.score, strict=True)) == {"Red": 35, "Green": 10}

    @pytest.mark.parametrize(
        "five_for_red",
        [{"type": "totals", "points": [25, 20], "twenties": [1, 0]}, {"type": "add_disc", "team": 1, "points": 5}],
    )
    @pytest.mark.parametrize(("red", "points"), [("Bob", (25, 20)), ("Ann", (40, 5))])
    def test_a_disc_added_while_the_colours_are_in_doubt_follows_the_answer(self, five_for_red, red, points):
        add(match := short(NAMES), crokinole_photo((GREEN, 5), (RED, 15)), (1, 0))
        match.enter(five_for_red | {"round": 1})
        answer(match, red)
        assert story(match) == [([], points, True)]

    def test_a_queen_covered_by_strokes_counts_on_a_photographed_board(self):
        match = Match.start(CARROM.match)
        for pocketed in ["white"], ["queen"]:
            match.enter({"type": "stroke", "pocketed": pocketed})
        assert (add(match, carrom_photo(0, 4, "pocketed")), match.state.warnings) == ((9, 0), ())

    def test_who_played_white_is_not_asked_of_sides_that_nothing_tells_apart(self):
        add(match := Match.start(CARROM.match), carrom_photo(0, 4, "white"))
        assert match.state.questions == ()
        add(match, carrom_photo(0, 4, "white"))
        assert [asked.question.kind for asked in match.state.questions] == ["white"]

    @pytest.mark.parametrize(
        ("entry", "still_asked"),
        [({"type": "sides", "white": 1}, "queen"), ({"type": "queen_covered", "colour": "white"}, "white")],
    )
    def test_entering_what_a_question_offers_settles_it(self, entry, still_asked):
        add(match := Match.start(CARROM.match, players=NAMES), carrom_photo(0, 4, "pocketed"))
        match.enter(entry | {"round": 1})
        assert [asked.question.kind for asked in match.state.questions] == [still_asked]

    def test_the_losers_queen_does_not(self):
        match = Match.start(CARROM.match)
        for pocketed in ["black"], ["queen"]:
            match.enter({"type": "stroke", "pocketed": pocketed})
        assert add(match, carrom_photo(0, 4, "pocketed")) == (0, 4)


A, B = (20, 0), (0, 20)


class TestExtraRound:
    @pytest.fixture
    def match(self):
        """Game 1 was won 6-2, and a correction has made it 4-4 after the other side won game 2."""
        match = totals(tournament(best_of=3), A, A, B, A, B, B, B)
        match.enter({"type": "totals", "round": 4, "points": B})
        return match

    def test_it_can_be_entered_at_once_without_closing_the_round_in_play(self, match):
        tap(match)
        assert match.state.open_games == (1,)
        match.enter({"type": "totals", "game": 1, "points": A})
        state = reopened(match).state
        assert (state.games_won, state.open_games, state.warnings) == ((1, 1), (), ())
        assert [(each.game, each.number) for each in state.rounds[4:6]] == [(1, 5), (2, 1)]
        assert (state.play.game, len(state.play.shots)) == (3, 1)
        with pytest.raises(CrokicamError, match="Game 1 is over"):
            match.enter({"type": "totals", "game": 1, "points": A})

    def test_it_is_played_last_rather_than_leave_the_match_drawn(self, match):
        state = totals(match, A, A, A).state
        assert (state.status, state.label_of(state.play), state.play.game) == ("playing", "Round 5", 1)
        tap(match)
        assert (match.state.score, match.state.shown.game) == ((4, 4), 1)
        totals(match, (5, 5))
        assert match.state.status == "playing"
        state = totals(match, B).state
        assert (state.status, state.winner, state.games_won, state.games[0].score) == ("finished", 1, (0, 2), (5, 7))
        assert reopened(match).state == state

    def test_it_is_not_needed_once_a_side_has_two_games(self, match):
        assert (totals(match, B, B, B).state.status, match.state.winner) == ("finished", 1)


class TestNames:
    @pytest.mark.parametrize("players", [[["Sam"], ["sam"]], [["Sam", "SAM"], []]])
    def test_two_players_of_one_name_are_refused_with_a_way_to_tell_them_apart(self, players):
        for start in lambda: short(players), lambda: short().enter({"type": "names", "players": players}):
            with pytest.raises(CrokicamError, match="such as Sam A and Sam B"):
                start()

    def test_a_player_cannot_take_the_opponents_name(self):
        with pytest.raises(CrokicamError, match="Two players are called"):
            short(NAMES).enter({"type": "rename_player", "old": "Ann", "new": "bob"})

    def test_any_number_may_be_guests(self):
        assert rematch(short([["Ann", "Guest"], ["Guest", "Bob"]])).state.names == ("Ann & Guest", "Guest & Bob")

    def test_a_question_calls_each_side_what_it_is_called_now(self):
        def words():
            return match.state.as_json()["questions"][0]["choices"][0]["label"]

        asked = Question(kind="unseen", text="Missed?", choices=[Choice(f"One by {mention(0)}")])
        camera(match := short(), 15, questions=[asked])
        assert words() == "One by Side A"
        match.add({"type": "colours", "colours": [{"name": "green"}, {"name": "red"}]})
        match.enter({"type": "swap_colours"})
        assert words() == "One by Green"
        match.enter({"type": "names", "players": NAMES})
        assert words() == "One by Bob"


def test_a_concession_says_who_gave_it_whoever_was_ahead():
    totals(match := short(NAMES), (50, 0)).enter({"type": "end_match", "reason": "conceded", "team": 0})
    told = match.state.as_json()
    assert (told["ended"], told["conceded_by"], told["winner"]) == ("conceded", 0, 1)


def test_undo_and_redo_say_what_they_would_take_and_bring_back():
    tap(match := totals(short(NAMES), (35, 10)))
    match.enter({"type": "end_round"})
    taken = []
    for _ in range(3):
        taken.append(match.state.play_view().undo.what)
        match.enter({"type": "undo"})
        assert match.state.play_view().redo.what == taken[-1]
    assert taken == ["the end of round 2", "Bob\N{RIGHT SINGLE QUOTATION MARK}s shot", "round 1, 35\N{EN DASH}10"]
