from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.games import CROKINOLE
from crokicam.games.crokinole.match.events import Position, Shot
from crokicam.match import Match
from tests.crokicam.match.playing import DISTANCE_MM, disc, last_shot, shoot, totals, tournament

CLOSE_FIFTEEN_MM = 86.2


def twenties(match, count):
    for _ in range(count):
        shoot(match, 20)
    return match


def points(match):
    return match.state.shown.points


class TestRounds:
    def test_discs_and_twenties_add_up_to_seventy_against_eighty(self):
        match = tournament()
        for team, values in enumerate([(15, 10, 5, 20, 20), (10, 10, 20, 20, 20)]):
            for value in values:
                match.add({"type": "add_disc", "team": team, "points": value})
        match.add({"type": "end_round"})
        assert (points(match), match.state.shown.twenties, match.state.score) == ((70, 80), (2, 3), (0, 2))

    def test_a_shots_points_are_the_running_totals_once_its_discs_are_gone(self):
        match = tournament()
        shoot(match, 20), shoot(match, 10)
        first = shoot(match, 15)
        shoot(match, 10, {first: 5})
        shots = match.state.as_json()["rounds"][0]["shots"]
        assert [shot["points"] for shot in shots] == [[20, 0], [20, 0], [35, 0], [25, 10]]
        assert [shot["foul"] for shot in shots] == [None, "short_of_centre", None, None]

    def test_the_view_tells_whose_shot_the_hammer_and_what_to_take_off(self):
        match = tournament()
        shoot(match, 15)
        missed = shoot(match, 10)
        view = match.state.play_view().as_json()
        assert (view["turn"]["team"], view["hammer"], view["shots_left"]) == (0, 1, [7, 7])
        assert [(each["id"], each["reason"]) for each in view["to_remove"]] == [(missed, "It was part of a foul shot.")]

    def test_a_round_ends_by_count_and_the_other_side_starts_the_next(self):
        match = twenties(tournament(), 15)
        assert (match.state.rounds[0].complete, match.state.score) == (False, (0, 0))
        state = twenties(match, 1).state
        assert (state.rounds[0].complete, state.score, state.play.turn, state.play.hammer) == (True, (1, 1), 1, 0)
        assert match.add({"type": "end_round"}) is None

    def test_doubles_go_round_the_table_and_the_start_moves_one_seat(self):
        match = Match.start(CROKINOLE.match, {"players": 4, "discs_doubles": 1}, [["A1", "A2"], ["B1", "B2"]])
        order = []
        for _ in range(12):
            order.append(match.state.play_view().as_json()["turn"]["player"])
            shoot(match, 20)
        assert " ".join(order) == "A1 B1 A2 B2 B1 A2 B2 A1 A2 B2 A1 B1"

    def test_shooting_out_of_turn_is_flagged_and_does_not_derail_the_count(self):
        match = tournament(discs_singles=3)
        for team in (0, 0, 1, 1, 0, 1):
            shoot(match, 20, team=team)
        (played,) = match.state.rounds
        assert played.complete and [shot.flags for shot in played.shots] == [(), ("out_of_turn",), (), (), (), ()]

    def test_a_missed_shot_does_not_spoil_the_next_round(self):
        match = twenties(tournament(), 15)
        match.add({"type": "end_round"})
        assert "15 of its 16 shots" in match.state.warnings[0].message
        second = twenties(match, 16).state.rounds[1]
        assert (second.complete, second.starter, {shot.flags for shot in second.shots}) == (True, 1, {()})

    def test_a_recording_may_start_in_mid_round(self):
        match = tournament()
        match.add(Position(discs=[disc(1, 1, 15)]))
        assert (match.state.rounds, points(match)) == ((), (0, 15))
        shoot(match, 10, {1: 10}, team=0)
        match.add({"type": "end_round"})
        assert (points(match), match.state.shown.hammer, match.state.play.turn) == ((10, 10), 0, 0)

    def test_the_real_last_shot_can_join_a_round_that_a_false_one_ended(self):
        match = twenties(tournament(discs_singles=1), 2)
        shoot(match, 15, team=1, round=1)
        assert (len(match.state.rounds), points(match)) == (1, (20, 35))

    def test_each_sides_figures(self):
        match = tournament(discs_singles=1)
        shoot(match, 20), shoot(match, 10), shoot(match, 10), shoot(match, 15)
        first, second = totals(match, (5, 0)).state.stats()
        assert (first["twenties"], first["twenties_per_shot"], first["fouls"], second["fouls"]) == (1, 0.5, 0, 2)
        assert (first["rounds_won"], first["rounds_won_with_hammer"], first["rounds_won_without_hammer"]) == (3, 1, 1)


class TestPlayersLastWord:
    def test_a_fouled_disc_left_in_place_withdraws_the_foul(self):
        match = tournament()
        match.add(Position(discs=[disc(shoot(match, 10), 0, 10)]))
        assert (last_shot(match).foul, last_shot(match).flags, last_shot(match).points) == (
            None,
            ("overruled",),
            (10, 0),
        )

    def test_so_does_shooting_at_it(self):
        match = tournament()
        fouled = shoot(match, 10)
        match.add(Shot(team=1, shooter=2, discs=[disc(2, 1, 10), disc(fouled, 0, 5, moved=True)]))
        assert [(shot.foul, shot.points) for shot in match.state.play.shots] == [(None, (10, 0)), (None, (5, 10))]

    def test_a_legal_disc_taken_off_is_out(self):
        match = tournament()
        shoot(match, 15)
        match.add(Position(discs=[]))
        assert (last_shot(match).foul, last_shot(match).flags, points(match)) == ("other", ("overruled",), (0, 0))

    def test_a_position_that_says_nothing_new_is_not_stored(self):
        match = tournament()
        assert match.add(Position(discs=[disc(shoot(match, 15), 0, 15)])) is None


class TestCorrections:
    def test_a_value_holds_until_the_disc_moves(self):
        match = tournament()
        first = shoot(match, 15)
        match.add({"type": "correct_disc", "disc": first, "points": 10})
        match.add(Shot(team=1, shooter=2, discs=[disc(2, 1, 0), disc(first, 0, 15)]))
        assert points(match) == (10, 0)
        shoot(match, 15, {first: 15})
        assert points(match) == (30, 0)

    def test_a_value_can_be_corrected_as_it_lay_after_an_earlier_shot(self):
        match = tournament()
        first = shoot(match, 15)
        shoot(match, 10, {first: 5})
        match.add({"type": "correct_disc", "disc": first, "points": 10, "shot": 1})
        assert [shot.points for shot in match.state.play.shots] == [(10, 0), (5, 10)]

    def test_a_new_value_rules_the_last_shot_afresh(self):
        match = tournament()
        match.add({"type": "correct_disc", "disc": shoot(match, 10), "points": 20})
        assert (last_shot(match).foul, last_shot(match).twenties, match.state.play.discs) == (None, (1, 0), ())

    def test_later_rulings_stand(self):
        match = tournament()
        false = shoot(match, 15)
        shoot(match, 15)
        match.add({"type": "correct_disc", "disc": false, "remove": True})
        assert (last_shot(match).foul, points(match)) == ("no_contact", (0, 0))

    def test_the_camera_cannot_bring_back_a_disc_that_a_player_struck_out(self):
        match = tournament()
        match.add(Position(discs=[disc(1, 1, 15)]))
        match.add({"type": "correct_disc", "disc": 1, "remove": True})
        assert match.add(Position(discs=[disc(3, 1, 15)])) is None

    def test_a_missed_disc_stays_until_the_camera_finds_it_and_then_counts_once(self):
        match = tournament()
        match.add({"type": "add_disc", "team": 1, "points": 10})
        match.add(Position(discs=[]))
        assert points(match) == (0, 10)
        match.add(Position(discs=[disc(5, 1, 10)]))
        assert [each.id for each in match.state.play.discs] == [5]

    def test_a_disc_added_by_its_place_is_valued(self):
        match = tournament()
        match.add({"type": "add_disc", "team": 0, "mm": [0, -250]})
        assert points(match) == (5, 0)

    def test_a_shot_discs_colour_is_its_shooters(self):
        match = tournament()
        match.add({"type": "correct_disc", "disc": shoot(match, 15), "team": 1})
        assert (last_shot(match).team, points(match), match.state.play.turn) == (1, (0, 15), 0)

    def test_a_foul_called_on_an_earlier_shot_puts_its_disc_out_for_good(self):
        match = tournament()
        shoot(match, 15), shoot(match, 5)
        match.add({"type": "correct_shot", "shot": 1, "foul": "other"})
        assert [shot.points for shot in match.state.play.shots] == [(0, 0), (0, 0)]

    def test_withdrawing_a_foul_restores_its_discs_and_twenties(self):
        match = tournament()
        shoot(match, 15), shoot(match, 20)
        match.add({"type": "correct_shot", "shot": 2, "foul": "none"})
        assert points(match) == (15, 20)

    def test_a_twenty_that_was_snatched_unseen_clears_the_foul(self):
        match = tournament()
        shoot(match, 0)
        match.add({"type": "correct_shot", "shot": 1, "twenties": [1, 0]})
        assert (last_shot(match).foul, points(match)) == (None, (20, 0))
        match.add({"type": "correct_shot", "shot": 1, "foul": "other"})
        assert points(match) == (0, 0)

    def test_unseen_damage_waives_the_foul(self):
        match = tournament()
        shoot(match, 15), shoot(match, 0)
        match.add({"type": "correct_shot", "shot": 2, "damage": True})
        assert (last_shot(match).foul, last_shot(match).damage) == (None, True)

    def test_a_missed_shot_goes_in_its_place_and_mends_the_turn_order(self):
        match = tournament()
        shoot(match, 20, team=0), shoot(match, 20, team=0)
        match.add({"type": "shot", "before": 2, "twenties": [0, 1]})
        shots = [(shot.id, shot.team, shot.flags) for shot in match.state.play.shots]
        assert (shots, points(match)) == ([(1, 0, ()), (3, 1, ("by_hand",)), (2, 0, ())], (40, 20))

    def test_removing_a_false_last_shot_reopens_the_round(self):
        match = twenties(tournament(), 16)
        match.add({"type": "remove_shot", "shot": 16})
        assert (match.state.play.id, match.state.play.shots_left, match.state.score) == (1, (0, 1), (0, 0))

    def test_correcting_an_earlier_round_changes_the_score_and_no_other_round(self):
        match = twenties(tournament(), 18)
        match.add({"type": "remove_shot", "shot": 3})
        assert (match.state.score, [len(played.shots) for played in match.state.rounds]) == ((0, 2), [15, 2])


class TestCloseCalls:
    def test_one_is_a_question_that_a_tap_settles(self):
        match = tournament()
        shoot(match, at_mm=CLOSE_FIFTEEN_MM)
        (question,) = match.state.as_json()["questions"]
        assert [choice["label"] for choice in question["choices"]] == ["Clear: 15", "Touching: 10"]
        match.add({"type": "answer", "question": question["id"], "choice": 1})
        assert (points(match), last_shot(match).foul, match.state.questions) == ((10, 0), None, ())

    def test_it_lapses_when_the_disc_moves_and_a_late_answer_leaves_the_new_value(self):
        match = tournament()
        first = shoot(match, at_mm=CLOSE_FIFTEEN_MM)
        shoot(match, 10, {first: 5})
        assert match.state.questions == ()
        match.add({"type": "answer", "question": "1-0", "choice": 1})
        assert points(match) == (5, 10)


@settings(max_examples=40)
@given(st.sampled_from(["casual", "tournament"]), st.randoms(use_true_random=True))
def test_every_disc_shot_is_in_play_sunk_or_out(preset, random):
    match, values, out = Match.start(CROKINOLE.match, preset), list(DISTANCE_MM), []
    for taken in range(1, 16):
        hits = {each.id: random.choice(values) for each in match.state.play.discs if random.random() < 0.3}
        shoot(match, random.choice(values), hits)
        out += match.records[-1].event.ruling.out
        play = match.state.play
        assert len(play.discs) + sum(play.twenties) + len(set(out)) == taken
        assert sum(play.points) == 20 * sum(play.twenties) + sum(each.points for each in play.discs)
