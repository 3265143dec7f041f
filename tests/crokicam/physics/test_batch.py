import math

import numpy as np
import pytest

from crokicam.physics import Constants, Happening, Slider, batch, core, simulate
from rules.carrom.layout import REGULATION as CARROM
from rules.crokinole.layout import REGULATION as CROKINOLE

LYING = [Slider(mm) for mm in [(40.0, 62.0), (-150.0, 20.0), (0.0, -150.0), (30.0, -50.0)]]
START = (0.0, -254.0)


def shots(count):
    rng = np.random.default_rng(0)
    return np.tile(START, (count, 1)), rng.uniform(1.2, 2.0, count), rng.uniform(400, 3000, count)


@pytest.mark.parametrize("layout", [CROKINOLE, CARROM])
def test_compiled_shots_end_as_plain_ones_do(layout):
    sets = [Constants(), Constants(friction_mm_s2=900, ditch_rebound=0.6, grip=0.1, curl=0.1, tilt_x_mm_s2=15)]
    starts, headings, speeds = shots(60)
    rests = batch.Batch(layout, sets).play(LYING, starts, headings, speeds, np.arange(60))
    for number, (rest, heading, speed) in enumerate(zip(rests, headings, speeds, strict=True)):
        shot = Slider(START, (speed * math.cos(heading), speed * math.sin(heading)), layout.shot_piece.name)
        motion = simulate(layout, [shot, *LYING], sets[number % 2])
        assert np.c_[rest["x"], rest["y"]] == pytest.approx(np.array([piece.mm for piece in motion.end]), abs=0.01)
        assert rest["place"].tolist() == [piece.place for piece in motion.end]
        hits = [{event.piece, event.other} for event in motion.events if event.what is Happening.HIT_PIECE]
        left = {event.piece for event in motion.events if event.what is Happening.LEFT}
        assert set(np.flatnonzero(rest["history"] & core.MOVED)) == {0}.union(*hits)
        assert set(np.flatnonzero(rest["history"] & core.HAS_LEFT)) == left
        touched = set().union(*(hit for hit in hits if 0 in hit)) - {0}
        assert set(np.flatnonzero(rest["history"] & core.TOUCHED_SHOT_PIECE)) == touched


def test_the_number_of_threads_changes_nothing():
    one, three = (batch.Batch(CROKINOLE, [Constants()], threads).play(LYING, *shots(13_000)) for threads in (1, 3))
    assert (one == three).all()
