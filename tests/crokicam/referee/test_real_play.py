"""What people and cameras really do, shown to the referee as simulated observations."""

from dataclasses import replace

import pytest

from tests.crokicam.referee.simulated import BLUE, RED, TO_THE_HOLE, asked, opened, shoot, told
from tests.simulation.matches import Refereeing
from tests.simulation.table import EAST, LOOKS, NO_NOISE, NORTH, SOUTH, Table, arm
from vision.observation import Cover, RestingPiece, Track

OPENER = (RED, None, (15, 0))
ONE_EACH = {"preset": "tournament", "discs_singles": 1}


def nudge(table, **seen):
    """Blue passes the hole and moves the red disc a little, from its own seat."""
    return shoot(table, BLUE, table.bodies[0].at + 20, 800, **seen)


def truth_after(play):
    table, refereeing = opened()
    play(table)
    return told(refereeing.catch_up())


def test_shot_has_its_speed_and_where_it_started_and_stopped():
    (shot,) = opened()[1].match.state.play.shots
    assert shot.speed_mm_s == pytest.approx(665, rel=0.03)
    assert shot.start_mm == pytest.approx((0, -304.8), abs=0.1)
    assert shot.stop_mm == pytest.approx((0, -44.7), abs=2)


def test_discs_slid_back_while_the_board_is_cleared_are_handling():
    table, refereeing = opened(ONE_EACH)
    nudge(table)
    table.slide_across(RED, table.on_the_line(NORTH), table.on_the_line(NORTH + 120))
    table.handle(take=table.bodies)
    table.slide_across(BLUE, table.on_the_line(SOUTH), table.on_the_line(SOUTH + 120))
    state = refereeing.finish()
    assert [len(played.shots) for played in state.rounds] == [2]
    assert not state.questions


def test_disc_set_down_just_where_the_last_one_stopped_and_was_fetched_from_is_shot():
    table, refereeing = opened()
    spent = shoot(table, BLUE, table.on_the_line(SOUTH - 35), 891, degrees=NORTH + 45)
    table.handle(take=[spent])
    assert 290 < abs(spent.at) < 320
    table.shoot(RED, spent.at, 100j, 600)
    assert [team for team, *_ in told(refereeing.catch_up())] == [RED, BLUE, RED]


def carried_off(table, body, hand=None):
    """A hand carries a disc to the ditch, quickly, and the disc is tracked. The hand shows at `hand`, if at all."""
    start, end = body.at, 330 * body.at / abs(body.at) * 1j
    table.handle(take=[body])
    seen = table.observations[-1]
    places = (start + (end - start) * step / 6 for step in range(7))
    points = tuple((seen.before.time_s + 0.6 + step / 30, at.real, at.imag) for step, at in enumerate(places))
    covers = (Cover(seen.before.time_s, arm(hand)),) if hand else ()
    rgb = LOOKS[body.kind][1]
    table.observations[-1] = replace(seen, tracks=(Track(points, rgb),), covers=covers, camera_mm=(0, -1500, 450))


def test_palm_that_a_low_camera_shows_beyond_a_disc_may_be_carrying_it():
    table, refereeing = opened()
    carried_off(table, table.bodies[0], hand=table.bodies[0].at + 140j)
    assert len(refereeing.finish().rounds[0].shots) == 1


def test_struck_disc_that_stops_on_the_line_and_is_dragged_away_is_no_shot():
    table, refereeing = opened()
    target = table.lay(RED, 150j)
    table.handle()
    table.shoot(BLUE, table.on_the_line(NORTH + 40), target.at, 975)
    assert 295 < abs(target.at) < 315
    carried_off(table, target)
    assert len(refereeing.finish().rounds[0].shots) == 2


@pytest.mark.parametrize("is_taken_off", [True, False])
def test_open_shot_that_barely_reaches_the_inner_line_is_asked_about_and_settled_by_the_players(is_taken_off):
    refereeing = Refereeing(table := Table(noise=replace(NO_NOISE, jitter_mm=0.4)))
    disc = shoot(table, RED, speed_mm_s=565)
    assert abs(disc.at) == pytest.approx(116.8, abs=0.6)
    assert "contact" in asked(refereeing.catch_up())
    carried_off(table, disc) if is_taken_off else table.handle()
    shoot(table, BLUE, 200, 2000)
    state = refereeing.catch_up()
    assert [foul for _, foul, _ in told(state)][:-1] == ["short_of_centre" if is_taken_off else None]
    assert asked(state) == []


@pytest.mark.parametrize(("is_lifted", "points"), [(True, 20), (False, 15)])
def test_disc_that_only_its_track_puts_in_the_hole_was_a_leaner_if_nobody_lifts_it_out(is_lifted, points):
    def unread(board):
        pieces = (replace(p, mm=(0, -12), label="", jitter_mm=2.5) if p.place == "hole" else p for p in board.pieces)
        return replace(board, pieces=tuple(pieces))

    table = Table()
    disc = shoot(table, RED, speed_mm_s=TO_THE_HOLE)
    table.handle(take=[disc] * is_lifted)
    shoot(table, BLUE, 200, 2000)
    table.observations = [replace(o, before=unread(o.before), after=unread(o.after)) for o in table.observations]
    (track,) = table.observations[1].tracks
    short = replace(track, points=tuple(point for point in track.points if point[2] < -10))
    table.observations[1] = replace(table.observations[1], tracks=(short,))
    assert told(Refereeing(table).finish())[0] == (RED, None, (points, 0))


def test_glimpse_of_a_streak_was_a_shot_if_the_same_side_then_shoots_again():
    table, refereeing = opened()
    shoot(table, BLUE, 250, 4500)
    aiming, seen = table.observations[-2:]
    board = replace(aiming.after, pieces=aiming.before.pieces)
    glimpse = replace(seen.tracks[0], points=seen.tracks[0].points[1:2])
    table.observations[-2:] = replace(aiming, after=board), replace(seen, before=board, tracks=(glimpse,))
    assert told(refereeing.catch_up()) == [OPENER]
    shoot(table, RED, 60, 700)
    state = refereeing.catch_up()
    assert [team for team, *_ in told(state)] == [RED, BLUE, RED]
    assert asked(state) == ["missed_shot"]


def test_shot_whose_flick_a_head_hides_is_inferred_from_the_board():
    table, refereeing = opened()
    nudge(table, is_hidden=True)
    assert told(refereeing.catch_up()) == truth_after(nudge)


def test_shot_with_no_tracks_at_all_is_inferred_once_the_turn_says_that_it_was_played():
    table, refereeing = opened()
    shoot(table, BLUE, 250, 2500)
    table.observations[-1] = replace(table.observations[-1], tracks=())
    assert told(refereeing.catch_up()) == [OPENER]
    shoot(table, RED, 60, 700)
    state = refereeing.catch_up()
    assert [(team, foul) for team, foul, _ in told(state)][:2] == [(RED, None), (BLUE, "no_contact")]
    assert [(each.question.kind, each.shot) for each in state.questions] == [("missed_shot", 2)]


def test_triple_takeout_seen_as_one_streak_is_fair_and_the_shooters():
    table = Table()
    reds = [table.lay(RED, at) for at in (10 - 150j, 60 - 20j, -150 + 40j)]
    table.lay(BLUE, 200 + 100j)
    table.shoot(BLUE, table.on_the_line(SOUTH), 0j, 5000, is_hidden=True)
    seen = table.observations[-1]
    after = replace(seen.after, pieces=tuple(piece for piece in seen.before.pieces if piece.label == "blue"))
    flick_s = table.flicks_s[0]
    tracks = [Track(((flick_s + 0.03, 0.0, -200.0),), (160, 155, 150))]
    for x, y in [(10, -150), (60, -20), (-150, 40)]:
        tracks.append(Track(((flick_s + 0.03, x, y), (flick_s + 0.07, x * 1.5 + 50, y + 90)), (186, 36, 34)))
    table.observations[-1] = replace(seen, after=after, tracks=tuple(tracks))
    state = Refereeing(table).finish()
    assert state.teams[0].colour == "blue"
    assert told(state) == [(0, None, (5, 0))]
    assert state.play.shots[0].takeouts == len(reds)


def test_side_is_named_after_a_plain_disc_rather_than_a_fingertip():
    table = Table()
    shoot(table, RED, table.lay(BLUE, 60 - 100j).at, 700)
    seen, fingertip = table.observations[-1], RestingPiece((25, -320), 15, (60, 80, 170), "purple", 2.0)
    table.observations[-1] = replace(seen, before=replace(seen.before, pieces=(fingertip, *seen.before.pieces)))
    assert [team.colour for team in Refereeing(table).finish().teams] == ["red", "blue"]


def test_two_shades_of_one_colour_do_not_keep_the_other_side_out():
    table = Table()
    table.handle(take=[shoot(table, RED, speed_mm_s=TO_THE_HOLE)])
    refereeing = Refereeing(table)
    refereeing.catch_up()
    refereeing.match.add({"type": "colours", "colours": [None, {"name": "orange", "rgb": (200, 80, 30)}]})
    for team in BLUE, RED, BLUE:
        table.handle(take=[shoot(table, team, speed_mm_s=TO_THE_HOLE)])
    state = refereeing.finish()
    assert (told(state)[-1], state.teams[1].colour) == ((BLUE, None, (40, 40)), "blue")


def test_painted_circle_of_a_third_colour_names_no_side_and_is_asked_out_of_the_score():
    table, paint = Table(), RestingPiece((170, 120), 16, (130, 200, 150), "green", 5.0)
    shoot(table, RED)
    nudge(table)
    table.handle(take=[shoot(table, RED, -250, 900)])
    table.observations = [
        replace(seen, **{name: replace(board, pieces=(*board.pieces, paint)) for name, board in boards.items()})
        for seen in table.observations
        for boards in [{"before": seen.before, "after": seen.after}]
    ]
    state = Refereeing(table).finish()
    assert [team.colour for team in state.teams] == ["red", "blue"]
    assert told(state)[-1][2] == truth_after(nudge)[-1][2]
    assert "board_differs" in asked(state)


def test_disc_that_stops_under_an_arm_is_a_question_until_the_arm_lifts():
    table = Table()
    shoot(table, RED, arm_at=-45j)
    lifted, refereeing = table.observations.pop(), Refereeing(table)
    assert asked(refereeing.catch_up()) == ["hidden"]
    table.observations.append(lifted)
    state = refereeing.catch_up()
    assert (told(state), asked(state)) == ([OPENER], [])


def test_disc_that_comes_back_after_the_ruling_revises_it():
    table, refereeing = opened()
    shoot(table, BLUE, 200, 2000, rebound=0.5)
    whole = table.observations.pop()
    track = replace(whole.tracks[0], points=tuple(point for each in whole.tracks for point in each.points))
    back = next(
        index for index in range(1, len(track.points)) if track.times_s[index] - track.times_s[index - 1] > 0.04
    )
    rest = replace(whole.before, time_s=float(track.times_s[back]) - 0.01, pieces=whole.before.pieces[:1])
    table.observations.append(replace(whole, after=rest, tracks=(replace(track, points=track.points[:back]),)))
    assert not refereeing.catch_up().play.to_remove
    table.observations.append(
        replace(whole, before=rest, covers=(), tracks=(replace(track, points=track.points[back:]),))
    )
    state = refereeing.catch_up()
    assert [shot.id for shot in state.play.shots] == [1, 2]
    assert [removal.disc.left_surface for removal in state.play.to_remove] == [True]


def test_players_taking_the_shot_disc_off_settles_a_doubtful_touch():
    table, refereeing = opened()
    disc = shoot(table, BLUE, table.bodies[0].at + 32.6, 850, degrees=NORTH + 4)
    seen = table.observations[-1]
    red, blue = seen.after.pieces
    shifted = replace(red, mm=(red.mm[0] + 1.2, red.mm[1]), jitter_mm=0.3)
    table.observations[-1] = replace(seen, after=replace(seen.after, pieces=(shifted, blue)))
    assert asked(refereeing.catch_up()) == ["contact"]
    table.handle(take=[disc])
    shoot(table, RED, 60, 700)
    state = refereeing.catch_up()
    assert (state.play.shots[1].foul, asked(state)) == ("no_contact", [])


def test_shot_lost_in_a_stall_is_counted_with_a_question():
    table, refereeing = opened()
    nudge(table, lost_s=(-0.1, 2.5))
    state = refereeing.catch_up()
    assert told(state) == truth_after(nudge)
    assert [each.shot for each in state.questions] == [2]


def test_shot_that_never_comes_to_rest_is_never_ruled_without_doubt():
    table, refereeing = opened()
    nudge(table)
    table.observations[-1] = replace(table.observations[-1], is_at_rest=False)
    assert asked(refereeing.catch_up()) == ["unseen"]


def test_one_side_shooting_twice_is_a_question_that_can_add_the_missed_shot():
    table, refereeing = opened()
    shoot(table, RED, 60, 700)
    (question,) = refereeing.catch_up().questions
    assert question.question.kind == "out_of_turn"
    refereeing.match.add({"type": "answer", "question": question.id, "choice": 1})
    assert [shot.team for shot in refereeing.match.state.play.shots] == [RED, BLUE, RED]


@pytest.mark.parametrize("quarter_turns", range(4))
def test_round_goes_on_from_another_camera(quarter_turns):
    table, refereeing = opened()
    table.cut(quarter_turns=quarter_turns)
    nudge(table)
    state = refereeing.catch_up()
    assert (told(state), asked(state)) == (truth_after(nudge), [])


def test_shot_that_a_cut_interrupts_is_ruled_from_the_next_cameras_board():
    table, refereeing = opened()
    table.lay(RED, 150 + 150j)
    table.handle()
    nudge(table)
    whole = table.observations.pop()
    (track,) = (track for track in whole.tracks if track.rgb[2] > 100)
    cut = replace(whole.before, time_s=float(track.times_s[3]), pieces=whole.before.pieces[:-1])
    table.observations.append(
        replace(whole, after=cut, tracks=(replace(track, points=track.points[:4]),), is_at_rest=False)
    )
    assert refereeing.catch_up().play.shots[-1].team == BLUE
    table.cut(quarter_turns=1)
    table.observations[-1] = replace(table.observations[-1], before=cut)
    state = refereeing.catch_up()
    assert told(state)[-1] == (BLUE, None, (truth_after(nudge)[-1][2][0] + 5, truth_after(nudge)[-1][2][1]))
    assert "unseen" in asked(state)


@pytest.mark.parametrize("speed_mm_s", [800, 1500])
def test_repeat_of_a_shot_is_no_new_shot(speed_mm_s):
    table, refereeing = opened()
    before = table.copy_of_bodies()
    shoot(table, BLUE, table.bodies[0].at + 20, speed_mm_s)
    live, expected = table.bodies, told(refereeing.catch_up())
    table.cut(quarter_turns=1, bodies=before)
    shoot(table, BLUE, table.bodies[0].at + 20, speed_mm_s)
    table.cut(quarter_turns=3, bodies=live)
    assert told(refereeing.catch_up()) == expected
    shoot(table, RED, 200, 2000)
    state = refereeing.catch_up()
    assert (told(state)[:-1], asked(state)) == (expected, [])


def test_repeat_of_an_open_twenty_is_no_new_shot_and_the_other_sides_twenty_is():
    table = Table()
    for team, has_cut in (RED, False), (RED, True), (BLUE, True):
        if has_cut:
            table.cut()
        table.handle(take=[shoot(table, team, speed_mm_s=TO_THE_HOLE)])
    assert told(Refereeing(table).finish()) == [(RED, None, (20, 0)), (BLUE, None, (20, 20))]


def test_doubles_partners_are_one_side():
    table, refereeing = opened({"preset": "tournament", "players": 4})
    for team, seat in (BLUE, EAST), (RED, NORTH):
        table.handle(take=[shoot(table, team, table.on_the_line(seat + 110), 1500, degrees=seat)])
    state = refereeing.catch_up()
    assert ([team for team, *_ in told(state)], asked(state)) == ([RED, BLUE, RED], [])
