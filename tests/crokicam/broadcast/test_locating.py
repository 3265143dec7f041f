import math

import numpy as np
import pytest

import crokicam
from crokicam.broadcast.locating import Locator
from crokicam.broadcast.options import Edit, Timing
from crokicam.broadcast.publishing import Publication
from crokicam.broadcast.source import VideoSource, source_of
from crokicam.broadcast.timeline import cues_of, shifts_to
from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.match.overlay import OverlayLook
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.chapters import chapters_of
from tests.crokicam.broadcast.filmed import played_match, record


@pytest.fixture(scope="module")
def events():
    """The sample round's first shot."""
    return list(crokicam.replay(SAMPLE_CLIP, start_s=2, end_s=6.5))


def match_of(events, turn=1):
    match = Match.start(CROKINOLE.match)
    for event in events:
        trails = [
            trail | {"points": [(time_s, *divided(complex(*mm) * turn)) for time_s, *mm in trail["points"]]}
            for trail in event.get("trails", ())
        ]
        match.add(event | {"trails": trails} if trails else event)
    return match


def divided(point):
    return point.real, point.imag


def refusal(match, path, **timing):
    with pytest.raises(CrokicamError) as caught:
        Publication(match, VideoSource([path]), Edit.WHOLE, OverlayLook(), Timing(**timing))
    return caught.value.kind, caught.value.message


def test_a_shot_is_found_in_its_video_however_the_matchs_axes_were_turned(events):
    locator, starts_px = Locator(CROKINOLE, chapters_of([SAMPLE_CLIP]), {}), []
    for turn in 1, 1j:
        match = match_of(events, turn)
        shot = cues_of(match, CROKINOLE.broadcast, shifts_to(None, match.state), 70)[1].shot
        starts_px.append(locator.confirm([shot]).to_px(np.array(shot.trails[0].points[0][1:])))
    assert math.dist(*starts_px) < 2


def test_a_video_of_the_same_board_with_other_play_is_refused(events):
    kind, message = refusal(match_of(events), SAMPLE_CLIP, first_shot_s=21.2)
    assert (kind, "does not show this match" in message) == ("wrong_video", True)


def test_a_video_that_is_too_short_or_has_no_board_is_refused(tmp_path):
    path = record(tmp_path / "first chapter.mp4", end_s=6)
    assert (
        "first chapter.mp4 ends at 0:06.0, and this match's last shot is at 0:27.0" in refusal(played_match(), path)[1]
    )
    assert "No crokinole board was found" in refusal(played_match(), path, end_s=5)[1]


def test_a_match_with_no_times_or_no_known_video_says_so(video, tmp_path):
    match = Match.start(CROKINOLE.match)
    match.add({"type": "totals", "points": [40, 10]})
    assert refusal(match, video)[0] == "no_times"
    with pytest.raises(CrokicamError, match="No video is known"):
        source_of(tmp_path, match.state.id)
