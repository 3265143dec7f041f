import math
import random
import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import pytest

from crokicam.physics import Constants, Happening, Slider, Whereabouts, core, simulate
from rules.carrom.layout import REGULATION as CARROM
from rules.crokinole.layout import REGULATION as CROKINOLE
from tests.scenes.sliding import another_board

SOUTH = (0.0, -304.8)
USUAL = Constants()


def speed_to_go(distance_mm, arriving_mm_s=0.0):
    return math.sqrt(arriving_mm_s**2 + 2 * USUAL.friction_mm_s2 * distance_mm)


def happenings(motion):
    return [event.what for event in motion.events]


def test_a_lone_piece_slows_at_a_constant_rate():
    motion = simulate(CROKINOLE, [Slider(SOUTH, (0, 450))])
    assert motion.end[0].mm == pytest.approx((0, -304.8 + 135))
    assert motion.times_s[-1] == pytest.approx(0.6)
    assert motion.mm_at(0, 0.3) == pytest.approx((0, -304.8 + 101.25))
    assert motion.mm_at(0, 9) == motion.end[0].mm


@pytest.mark.parametrize(
    ("aside_mm", "arriving_mm_s", "sinks"),
    [(0, 470, True), (0, 490, True), (0, 500, False), (8, 200, True), (10, 200, False)],
)
def test_the_hole_takes_a_disc_that_is_near_and_slow_at_one_moment(aside_mm, arriving_mm_s, sinks):
    motion = simulate(CROKINOLE, [Slider((aside_mm, -300), (0, speed_to_go(300, arriving_mm_s)))])
    assert (motion.end[0].place is Whereabouts.SUNK) == sinks


def test_the_hole_holds_one_disc():
    motion = simulate(CROKINOLE, [Slider((0, -300), (0, speed_to_go(330))), Slider((0, 0), place=Whereabouts.SUNK)])
    assert motion.end[0].mm == pytest.approx((0, 30))


def test_a_full_hit_passes_on_most_of_the_speed():
    motion = simulate(CROKINOLE, [Slider((0, -300), (0, speed_to_go(100, 400))), Slider((0, -200 + 31.75))])
    assert [piece.velocity_mm_s[1] for piece in motion.moments[1]] == pytest.approx([24, 376])


def test_a_heavy_striker_follows_through():
    pieces = [Slider((0, -250), (0, speed_to_go(100, 400)), "striker"), Slider((0, -150 + 36.15), kind="white")]
    striker, coin = (piece.velocity_mm_s[1] for piece in simulate(CARROM, pieces).moments[1])
    assert 15 * striker + 5.5 * coin == pytest.approx(15 * 400)
    assert coin - striker == pytest.approx(0.88 * 400)


def test_two_sliding_pieces_meet_where_they_should():
    motion = simulate(CROKINOLE, [Slider((-100, -200), (500, 0)), Slider((100, -200), (-500, 0))])
    assert motion.events[0].what is Happening.HIT_PIECE
    assert motion.events[0].mm == pytest.approx((-15.875, -200))


def test_a_peg_and_a_cushion_give_back_their_share():
    x, y = CROKINOLE.fixtures[5].mm
    off_peg = simulate(CROKINOLE, [Slider((x, y - 120.375), (0, speed_to_go(100, 400)))])
    assert off_peg.moments[1][0].velocity_mm_s == pytest.approx((0, -300))
    off_cushion = simulate(CARROM, [Slider((254.5, 0), (speed_to_go(100, 400), 0))])
    assert off_cushion.moments[1][0].velocity_mm_s == pytest.approx((-288, 0))


def test_a_pocket_takes_coins_at_any_speed():
    motion = simulate(CARROM, [Slider((0, 0), (4000, 4000)), Slider((-100, -100), (2000, 2000))])
    assert [piece.place for piece in motion.end] == [Whereabouts.SUNK] * 2


def test_a_disc_stays_in_the_ditch_unless_the_wall_sends_it_back():
    shot = [Slider((0, 200), (0, 1500)), Slider((0, 160))]
    assert happenings(simulate(CROKINOLE, shot)) == [Happening.LEFT, Happening.HIT_DITCH_WALL]
    lively = simulate(CROKINOLE, shot, Constants(ditch_rebound=0.6))
    assert happenings(lively)[2:4] == [Happening.RETURNED, Happening.HIT_PIECE]


def test_a_tilted_board_and_spin_bend_a_path():
    def end_x(spin_mm_s=0.0, **constants):
        return simulate(CARROM, [Slider((0, -250), (0, 700), spin_mm_s=spin_mm_s)], Constants(**constants)).end[0].mm[0]

    assert end_x(spin_mm_s=300) == 0
    assert 2 < end_x(tilt_x_mm_s2=20) < 9
    assert end_x(spin_mm_s=300, curl=0.1) < -2


def test_grip_throws_a_cut_disc_along_the_shot():
    def struck(grip):
        pieces = [Slider((0, -300), (0, 900)), Slider((16, -200))]
        return simulate(CROKINOLE, pieces, Constants(grip=grip)).moments[1][1]

    smooth, gripped = (math.atan2(*struck(grip).velocity_mm_s) for grip in (0, 0.05))
    assert smooth - gripped == pytest.approx(math.atan(0.05))
    assert struck(0.05).spin_mm_s < 0


def crowd(seed):
    chance = random.Random(seed)
    layout = chance.choice([CROKINOLE, CARROM])
    cluster = [(32.0 * column, 32.0 * row) for column in (-1, 0, 1) for row in (-1, 0, 1) if column or row]
    shot = Slider((chance.uniform(-60, 60), -250), (chance.uniform(-300, 300), chance.uniform(700, 5000)), "striker")
    return layout, [shot, *map(Slider, cluster)], chance


def energy(layout, pieces):
    return sum(
        layout.piece(piece.kind).mass_g * (math.hypot(*piece.velocity_mm_s) ** 2 + piece.spin_mm_s**2 / 2)
        for piece in pieces
    )


@pytest.mark.parametrize("seed", range(20))
def test_a_crowd_loses_energy_and_never_overlaps(seed):
    layout, pieces, chance = crowd(seed)
    constants = Constants(piece_restitution=chance.uniform(0.1, 0.95), grip=chance.uniform(0, 0.2))
    motion = simulate(layout, pieces, constants)
    energies = [energy(layout, moment) for moment in motion.moments]
    assert energies[-1] == 0
    # Parting at 1 mm/s may add a trace.
    assert all(after < before + 100 for before, after in pairwise(energies))
    for moment in motion.moments:
        for one, other in combinations([piece for piece in moment if piece.place is Whereabouts.SURFACE], 2):
            reach_mm = layout.piece(one.kind).radius_mm + layout.piece(other.kind).radius_mm
            assert math.dist(one.mm, other.mm) > reach_mm - 0.01


@pytest.mark.parametrize("seed", range(6))
def test_all_comes_to_rest_on_a_warped_board(seed):
    layout, pieces, chance = crowd(seed)
    motion = simulate(layout, pieces, replace(another_board(USUAL, chance.uniform), ditch_rebound=0.5))
    assert energy(layout, motion.end) == 0 and len(motion.times_s) < core.MOST_EVENTS / 5


@pytest.mark.parametrize("seed", range(6))
def test_a_shot_played_frame_by_frame_ends_the_same(seed):
    layout, pieces, _ = crowd(seed)
    whole = simulate(layout, pieces).end
    while energy(layout, pieces):
        pieces = simulate(layout, pieces, until_s=1 / 30).end
    assert [piece.mm for piece in pieces] == [pytest.approx(piece.mm, abs=0.01) for piece in whole]


def test_plain_simulation_imports_neither_numba_nor_numpy():
    code = "import sys, crokicam.physics; print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
