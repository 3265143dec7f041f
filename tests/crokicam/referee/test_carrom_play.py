"""Carrom strokes that a camera sees only in part, shown to the referee as simulated observations."""

from dataclasses import replace

import numpy as np

from tests.crokicam.referee.simulated import asked
from tests.simulation.matches import Refereeing
from tests.simulation.table import LOOKS, NORTH, SOUTH, Table, arm
from vision.observation import RestingPiece, Track

BY_THE_POCKET, FAR_FROM_THE_POCKET = 310 + 310j, 200 + 150j


def board():
    table = Table("carrom")
    table.lay("white", -200 + 60j), table.lay("black", -150 - 60j), table.lay("queen", -60 + 150j)
    return table


def pot_unseen(table, at=BY_THE_POCKET):
    """White pockets a coin that no track follows."""
    coin, start = table.lay("white", at), table.on_the_line(SOUTH, 100)
    towards_pocket = (348 + 348j - at) / abs(348 + 348j - at)
    striker = table.shoot("striker", start, at - 36 * towards_pocket, 1500)
    assert (coin.place, striker.place) == ("pocket", "surface")
    seen = table.observations[-1]
    tracks = tuple(track for track in seen.tracks if abs(complex(*track.path_mm[0]) - at) > 1)
    table.observations[-1] = replace(seen, tracks=tracks)
    table.handle(take=[striker, coin])


def pocketed(state):
    return [[str(kind) for kind in stroke["pocketed"]] for stroke in state.as_json()["rounds"][0]["shots"]]


def test_queen_that_is_not_read_on_the_centre_circle_stays_on_the_board():
    table = Table("carrom")
    table.lay("white", 150 + 60j), table.lay("black", -150 + 60j)
    queen = table.lay("queen", 0)
    for seat, aim in (SOUTH, 150 + 60j), (NORTH, -150 + 60j):
        table.handle(take=[table.shoot("striker", table.on_the_line(seat), aim, 800)])
        table.bodies = [body for body in table.bodies if body is not queen]
    state = Refereeing(table).finish()
    assert (state.play.board.left("queen"), asked(state)) == (1, [])


def test_striker_slid_across_to_the_other_player_is_no_stroke():
    table = Table("carrom")
    table.lay("white", 150 + 60j), table.lay("black", -150 + 60j), table.lay("queen", -60 + 150j)
    table.handle(take=[table.shoot("striker", table.on_the_line(SOUTH), 150 + 60j, 800)])
    table.shoot("striker", table.on_the_line(SOUTH), 250j, 920)
    assert len(Refereeing(table).finish().play.shots) == 1


def test_coin_beside_a_pocket_that_goes_with_no_track_was_pocketed():
    table = board()
    pot_unseen(table)
    state = Refereeing(table).finish()
    assert (pocketed(state), asked(state)) == ([["white"]], [])


def presumed_to_stay():
    """White pockets a coin whose place an arm then hides, so that it is taken to lie there. White strikes again."""
    table = board()
    pot_unseen(table, FAR_FROM_THE_POCKET)
    for index in -2, -1:
        seen = table.observations[index]
        table.observations[index] = replace(seen, after=replace(seen.after, hidden=arm(FAR_FROM_THE_POCKET)))
    assert pocketed(Refereeing(table).catch_up()) == [[]]
    table.shoot("striker", table.on_the_line(SOUTH), table.bodies[0].at, 700)
    return table


def test_arm_over_the_place_of_a_coin_that_was_only_presumed_to_stay_does_not_prove_it():
    table = presumed_to_stay()
    seen = table.observations[-1]
    table.observations[-1] = replace(seen, before=replace(seen.before, hidden=arm(FAR_FROM_THE_POCKET)))
    assert pocketed(Refereeing(table).finish()) == [["white"], []]


def test_shadow_that_the_reader_passed_over_does_not_stand_in_for_a_pocketed_coin():
    table = presumed_to_stay()
    seen, shadow = table.observations[-1], RestingPiece((300, -100), 15.5, (225, 215, 185), "", 1.5)
    boards = {name: getattr(seen, name) for name in ("before", "after")}
    table.observations[-1] = replace(seen, **{n: replace(b, pieces=(*b.pieces, shadow)) for n, b in boards.items()})
    state = Refereeing(table).finish()
    assert (pocketed(state), asked(state)) == ([["white"], []], [])


def test_striker_that_waits_on_the_line_is_shot_though_the_hand_was_still_settling():
    table = board()
    table.handle(take=[table.shoot("striker", table.on_the_line(SOUTH), -200 + 60j, 800)])
    start = table.on_the_line(NORTH, 100)
    table.shoot("striker", start, 100 - 300j, 1100)
    seen = table.observations[-1]
    pieces = tuple(replace(piece, still_s=0.0) for piece in seen.before.pieces)
    before = replace(seen.before, time_s=seen.before.time_s - 0.1, pieces=pieces, stirring=arm(start))
    table.observations[-1] = replace(seen, before=before)
    state = Refereeing(table).finish()
    assert ([stroke.team for stroke in state.play.shots], asked(state)) == ([0, 1], [])


def test_track_that_loses_its_coin_and_follows_the_striker_does_not_keep_the_coin_on_the_board():
    table = board()
    pot_unseen(table)
    seen = table.observations[-2]
    (striker,) = seen.tracks
    hit = int(np.hypot(*(striker.path_mm - (310, 310)).T).argmin())
    points = ((striker.points[hit][0], 310, 310), *((t, x + 6, y) for t, x, y in striker.points[hit + 3 : -3]))
    table.observations[-2] = replace(seen, tracks=(striker, Track(points, LOOKS["white"][1])))
    state = Refereeing(table).finish()
    assert (pocketed(state), asked(state)) == ([["white"]], [])


def test_striker_that_unseen_fingers_draw_away_from_where_it_stopped_on_a_line_is_no_stroke():
    table = board()
    striker = table.shoot("striker", table.on_the_line(SOUTH, 100), 100 + 254j, 930)
    assert table.layout.launch_gap_mm((striker.at.real, striker.at.imag)) < 15
    seen = table.observations[-1]
    points = tuple((seen.after.time_s + 0.6 + step / 30, 100, striker.at.imag - 130 * step) for step in range(4))
    table.handle(take=[striker], put=[("striker", table.on_the_line(NORTH, 150))])
    table.observations[-1] = replace(table.observations[-1], tracks=(Track(points, LOOKS["striker"][1]),), covers=())
    assert len(Refereeing(table).finish().play.shots) == 1


def both_colours_fall():
    """The first coins of the board fall within a frame of each other, with black a little ahead."""
    table = board()
    black = table.lay("black", -310 + 310j)
    pot_unseen(table)
    table.bodies.remove(black)
    stroke = table.observations[-2]
    after = replace(stroke.after, pieces=tuple(p for p in stroke.after.pieces if p.mm != (-310, 310)))
    end_s = stroke.after.time_s - 0.5
    tracks = [
        Track(((end_s + lag_s - 0.04, x, 310), (end_s + lag_s, 1.1 * x, 341)), LOOKS[kind][1])
        for kind, x, lag_s in (("black", -310, 0), ("white", 310, 0.03))
    ]
    table.observations[-2:] = [replace(stroke, after=after, tracks=(*stroke.tracks, *tracks))]
    return table


def test_which_of_two_colours_fell_first_is_asked_when_it_settles_the_sides():
    refereeing = Refereeing(both_colours_fall())
    (question,) = refereeing.finish().questions
    assert [choice.label for choice in question.question.choices] == ["Black", "White"]
    refereeing.match.add({"type": "answer", "question": question.id, "choice": 1})
    assert refereeing.match.state.play.board.colour_of(0) == "white"
