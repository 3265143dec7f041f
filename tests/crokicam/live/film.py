"""The sample round as a camera that a test winds on by hand."""

import json
from pathlib import Path

from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.cameras.feed import Feed
from crokicam.sources.pictures import retimed
from crokicam.sources.recording import open_recording

SAMPLES = Path(__file__).parents[3] / "sample_images"
SHOTS = json.loads((SAMPLES / "round.json").read_text())["shots"]
TOURNAMENT = {"preset": "tournament"}


def after_shot(number):
    """A time by which that many shots have been ruled on, and the next is not yet flicked."""
    return SHOTS[number]["time_s"] - 0.5


def running_points(match):
    return [shot["points"] for played in match["rounds"] for shot in played["shots"]]


def right_points(count):
    return [shot["points"] for shot in SHOTS[:count]]


class Film(Feed):
    """It holds at `hold_s`, and raises `fault` while there is one."""

    name = "film"
    can_wait = True

    def __init__(self, end_s, hold_s=None, start_s=0.0):
        self.hold_s, self.fault = end_s if hold_s is None else hold_s, None
        self._frames = self._read(start_s, end_s)

    def frames(self, stop):
        start_s = None
        for frame in self._frames:
            start_s = frame.time_s if start_s is None else start_s
            while frame.time_s > self.hold_s and not self.fault and not stop.wait(0.01):
                pass
            if self.fault:
                raise self.fault
            yield retimed(frame, frame.time_s - start_s, 0)

    @staticmethod
    def _read(start_s, end_s):
        with open_recording(SAMPLE_CLIP) as recording:
            for frame in recording:
                if frame.time_s > end_s:
                    return
                if frame.time_s >= start_s:
                    yield frame
