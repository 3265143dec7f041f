"""The score in a published video never runs ahead of the picture."""

import pytest

from crokicam.broadcast.options import Edit
from tests.crokicam.broadcast.filmed import FLICKS_S, played_match
from tests.crokicam.broadcast.test_editors import planned, rounds_at


@pytest.mark.parametrize("edit", [Edit.WHOLE, Edit.TIGHT])
def test_a_last_shot_entered_by_hand_gives_the_result_only_as_the_recording_ends(edit):
    match, length_s = played_match(), FLICKS_S[-1] + 2
    for event in {"type": "remove_shot", "shot": 4}, {"type": "shot", "twenties": [0, 1]}:
        match.enter(event)
    timeline, cuts = planned(match, edit, length_s)
    (final,) = (cue for cue in timeline.cues if not cue.scoreboard.is_playing)
    assert FLICKS_S[-1] + 1.5 < final.at_s < length_s
    assert cuts[-1].end_s > length_s + 3  # the last picture is held, so that the result can be read


def test_totals_typed_for_a_round_that_was_not_all_seen_wait_for_the_next_round():
    match = rounds_at([5])
    match.enter({"type": "totals", "points": [20, 40]})
    match.add({"type": "shot", "time_s": 50})
    scored_s = next(cue.at_s for cue in planned(match, length_s=60)[0].cues if cue.scoreboard.sides[1].score)
    assert scored_s == pytest.approx(47.7)
