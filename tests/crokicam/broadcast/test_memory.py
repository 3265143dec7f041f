"""What publishing holds for each shot, which is what makes a long match take more memory than a short one."""

import gc
import tracemalloc

import pytest

from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.store import MatchStore
from tests.crokicam.broadcast.filmed import disc
from tests.crokicam.broadcast.test_editors import cues_in

SHOTS = 32


@pytest.fixture(scope="module")
def match():
    match = Match.start(CROKINOLE.match, "tournament")
    for id in range(1, SHOTS + 1):
        team, flick_s = match.state.play.turn, 5.0 * id
        trail = {"piece": id, "points": [(flick_s + step / 30, 0.5, 7.5 * step - 300) for step in range(40)]}
        seen = {"shooter": id, "discs": [disc(id, team, 20, (0, 0))], "trails": [trail]}
        match.add({"type": "shot", "team": team, "time_s": flick_s, **seen})
    return match


def held_and_peak_bytes(make):
    make()  # what is made once for all matches is not counted
    tracemalloc.start()
    try:
        made = make()
        gc.collect()
        assert made
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def test_a_videos_plan_holds_under_eight_kilobytes_a_shot(match):
    held, _ = held_and_peak_bytes(lambda: cues_in(match, length_s=200))
    assert held < 8000 * SHOTS


def test_loading_a_match_takes_little_more_memory_than_holding_it(match, tmp_path):
    with MatchStore(tmp_path) as store:
        store.keep(Match(match.game, match.header, match.records))
        held, peak = held_and_peak_bytes(lambda: store.load(match.state.id))
    assert peak < 1.5 * held
