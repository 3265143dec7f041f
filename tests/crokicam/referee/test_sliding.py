"""What the physics of sliding, and the readings before and after a shot, add to its tracks."""

from dataclasses import replace

import pytest

from crokicam.referee.evidence import Evidence
from crokicam.referee.shots import situation_of
from tests.crokicam.referee.simulated import BLUE, RED, TO_THE_HOLE, asked, opened, shoot, told
from tests.simulation.bodies import CONSTANTS
from tests.simulation.matches import Refereeing, played
from tests.simulation.table import NORTH, Noise, Table, arm
from vision.observation import RestingPiece, Track


def broken(seen, every=6, lost=2):
    """The same observation with each track cut into short pieces, and frames missing between them."""
    tracks = [
        replace(track, points=track.points[first : first + every - lost])
        for track in seen.tracks
        for first in range(0, len(track.points), every)
    ]
    return replace(seen, tracks=tuple(tracks))


def with_piece(table, index, piece, **changes):
    seen = table.observations[index]
    table.observations[index] = replace(seen, after=replace(seen.after, pieces=(*seen.after.pieces, piece)), **changes)


def test_broken_tracks_are_joined_into_one_run_for_each_piece():
    table, _ = opened()
    shoot(table, BLUE, table.bodies[0].at + 20, 1000)
    seen = broken(table.observations[-1])
    runs = [run for run in Evidence(seen).runs if run.length_mm]
    assert len(seen.tracks) > 5
    assert sorted(run.track.rgb for run in runs) == sorted({track.rgb for track in seen.tracks})


def test_disc_that_comes_back_from_the_ditch_is_out_though_its_track_breaks_again_and_again():
    table, refereeing = opened()
    shoot(table, BLUE, 200, 2000, rebound=0.5)
    table.observations[-1] = broken(table.observations[-1], every=7, lost=1)
    assert [removal.disc.left_surface for removal in refereeing.catch_up().play.to_remove] == [True]


def test_streak_that_two_tracks_follow_back_from_the_ditch_does_not_hit_itself():
    table, refereeing = opened()
    shoot(table, BLUE, 200, 4000, rebound=0.6)
    seen = table.observations[-1]
    points = [point for track in seen.tracks for point in track.points]
    back = next(index for index in range(1, len(points)) if points[index][0] - points[index - 1][0] > 0.04)
    twin = Track(tuple((time_s, x + 17, y) for time_s, x, y in points[back + 1 : back + 6]), seen.tracks[0].rgb)
    table.observations[-1] = replace(seen, tracks=(*seen.tracks, twin))
    shot = refereeing.catch_up().play.shots[-1]
    assert (shot.foul, shot.damage) == ("no_contact", False)


def test_spot_that_jumps_in_from_the_edge_is_no_rebound():
    table = Table()
    shoot(table, RED)
    seen = table.observations[-1]
    (track,) = seen.tracks
    end_s, *end_mm = track.points[-1]
    jump = Track(((end_s - 0.2, 335, 0), (end_s - 0.17, 335, 0), (end_s - 0.1, *end_mm), (end_s, *end_mm)), track.rgb)
    table.observations[-1] = replace(seen, tracks=(replace(track, points=track.points[:-8]), jump))
    assert told(Refereeing(table).finish()) == [(RED, None, (15, 0))]


@pytest.mark.parametrize("friction_mm_s2", [600, 1200])
def test_boards_friction_is_learnt_within_a_round(friction_mm_s2):
    _, refereeing = played("crokinole", 0, Noise(), constants=replace(CONSTANTS, friction_mm_s2=friction_mm_s2))
    situation = situation_of(refereeing.game.referee, refereeing.referee.memory, refereeing.match.state)
    assert situation.friction_mm_s2 == pytest.approx(friction_mm_s2, rel=0.1)


def test_disc_carried_across_at_a_steady_speed_by_unseen_fingers_is_no_shot():
    table, refereeing = opened()
    table.handle(put=[(BLUE, table.on_the_line(NORTH + 100))])
    start, end = table.on_the_line(NORTH), table.bodies[-1].at
    places = [start + (end - start) * step / 14 for step in range(15)]
    points = tuple((table.time_s - 0.8 + step / 30, at.real, at.imag) for step, at in enumerate(places))
    table.observations[-1] = replace(table.observations[-1], tracks=(Track(points, (34, 84, 178)),))
    assert len(refereeing.finish().play.shots) == 1


def test_fast_disc_that_passes_close_and_moves_nothing_is_a_foul_with_no_question():
    table, refereeing = opened()
    table.shoot(BLUE, table.on_the_line(NORTH - 6.6), table.bodies[0].at + 35, 2500)
    state = refereeing.catch_up()
    assert (told(state)[-1][1], asked(state)) == ("no_contact", [])


def test_disc_nudged_by_one_that_slid_with_no_track_was_hit():
    table = Table()
    table.lay(BLUE, -150j)
    far = table.lay(BLUE, -95j)
    shoot(table, RED, speed_mm_s=525)
    seen = table.observations[-1]
    table.observations[-1] = replace(seen, tracks=tuple(track for track in seen.tracks if track.rgb[0] > 100))
    assert 1 < abs(far.at + 95j) < 16
    state = Refereeing(table).finish()
    assert (len(state.play.shots[0].trails), asked(state)) == (3, [])


def test_knuckle_where_the_board_was_seen_bare_is_not_a_disc_that_the_aiming_hand_hid():
    refereeing = Refereeing(table := Table())
    table.handle(take=[shoot(table, RED, speed_mm_s=TO_THE_HOLE)])
    shoot(table, BLUE, speed_mm_s=TO_THE_HOLE)
    before = replace(table.observations[-1].before, hidden=arm(120 + 160j))
    with_piece(table, -1, RestingPiece((120, 160), 16, (186, 60, 50), "red", 3.3), before=before)
    assert told(refereeing.finish()) == [(RED, None, (20, 0)), (BLUE, None, (20, 20))]


@pytest.mark.parametrize("is_lifted", [True, False])
def test_hand_that_comes_to_the_hole_or_does_not_settles_whether_a_lost_disc_dropped_in(is_lifted):
    table = Table()
    disc = shoot(table, RED, speed_mm_s=TO_THE_HOLE)
    seen = table.observations[-1]
    tracks = tuple(replace(track, points=track.points[:-14]) for track in seen.tracks)
    table.observations[-1] = replace(seen, after=replace(seen.after, pieces=()), tracks=tracks)
    table.handle(take=[disc]) if is_lifted else table.bodies.clear()
    table.observations[-1] = replace(table.observations[-1], before=replace(table.observations[-1].before, pieces=()))
    shoot(table, BLUE)
    state = Refereeing(table).finish()
    assert state.play.twenties == (int(is_lifted), 0)


def test_disc_that_the_reader_misses_after_a_shot_and_sees_next_time_was_there_all_along():
    table, refereeing = opened()
    shoot(table, BLUE, table.bodies[0].at + 20, 800)
    expected = told(Refereeing(table).finish())
    seen = table.observations[-1]
    pieces = tuple(piece for piece in seen.after.pieces if piece.label == "blue")
    tracks = tuple(replace(track, points=track.points[:3]) if track.rgb[0] > 100 else track for track in seen.tracks)
    table.observations[-1] = replace(seen, after=replace(seen.after, pieces=pieces), tracks=tracks)
    assert told(refereeing.catch_up()) != expected
    table.handle()
    state = refereeing.catch_up()
    assert (told(state), asked(state)) == (expected, [])


@pytest.mark.parametrize("game", ["crokinole", "carrom"])
def test_every_question_has_short_distinct_answers_and_the_time_of_a_reading(game):
    refereeings = (played(game, seed, Noise().times(6))[1] for seed in range(20))
    refereeing = next(each for each in refereeings if set(asked(each.match.state)) - {"close_line"})
    questions = [each.question for each in refereeing.match.state.questions if each.question.kind != "close_line"]
    readings_s = {round(seen.after.time_s, 3) for seen in refereeing.table.observations}
    for question in questions:
        labels = [choice.label for choice in question.choices]
        assert 2 <= len(set(labels)) == len(labels) <= 6
        assert [choice.fix is None for choice in question.choices] == [index == 0 for index in range(len(labels))]
        assert question.time_s in readings_s or question.kind in ("cut_short", "unseen")


def test_answers_to_a_shot_that_was_partly_unseen_give_a_foul_a_twenty_or_no_shot():
    def answered(label):
        table, refereeing = opened()
        shoot(table, BLUE, table.bodies[0].at + 20, 800, lost_s=(0.1, 0.3))
        (question,) = refereeing.catch_up().questions
        assert question.question.text == "Part was not filmed. Recorded: a fair shot. What happened?"
        choice = [each.label for each in question.question.choices].index(label)
        refereeing.match.add({"type": "answer", "question": question.id, "choice": choice})
        return refereeing.match.state.play

    assert answered("A foul").shots[-1].foul == "no_contact"
    assert answered("A 20").twenties == (0, 1)
    assert len(answered("No such shot").shots) == 1
