"""A camera that does not wait, and a referee that is held up."""

from threading import Event

import pytest

from crokicam.live import Setup, Table, analysis
from crokicam.sources.cameras import backlog, capture
from tests.crokicam.live.film import TOURNAMENT, Film, after_shot, right_points, running_points
from tests.waiting import until


class Camera(Film):
    can_wait = False

    def __init__(self, end_s):
        super().__init__(end_s)
        self.has_ended = Event()

    def frames(self, stop):
        yield from super().frames(stop)
        self.has_ended.set()


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(backlog, "LONGEST_WAIT_S", 1000)
    monkeypatch.setattr(capture, "BACKLOG_BYTES", 100_000_000)  # a seventh of what the frames would take whole


def test_shots_that_were_played_while_the_referee_was_held_up_are_ruled_rightly(tmp_path, monkeypatch):
    camera, take = Camera(after_shot(2)), capture.Capture.take
    monkeypatch.setattr(capture.Capture, "take", lambda *given: camera.has_ended.wait(analysis.IDLE_S) and take(*given))
    with Table(Setup(home=tmp_path, rules=TOURNAMENT), camera) as table:
        until(lambda: table.snapshot.state.camera.state == "ended")
        match = table.snapshot.data["match"]
    assert (running_points(match), match["questions"]) == (right_points(2), [])
