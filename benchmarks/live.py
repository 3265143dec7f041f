"""Live play of the sample round, on Linux: how soon a ruling is on the screens, and the memory that it takes."""

import argparse
import json
import multiprocessing
import re
import socket
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from websockets.sync.client import connect

from crokicam.live import Setup
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.cameras.feed import Feed, in_real_time
from crokicam.sources.cameras.two_streams import TwoStreamFrame, small_stream_of
from crokicam.sources.chapters import chapters_of
from crokicam.sources.pictures import PlanarFrame, PlaneLayout, retimed
from crokicam.sources.recording import Video
from crokicam.web.access import Access
from crokicam.web.addresses import Addresses
from crokicam.web.app import create_app
from crokicam.web.server import listen
from crokicam.web.station import StartOptions, Station

HOST, LIVE = "127.0.0.1", "/api/v1/live"
VIEWERS, STALLED = 18, 2
PI_SIZE_PX, PI_FPS = (2304, 1296), 56
HOUR_SIZE_PX = (640, 480)
# By this shot the slow replays are all in memory. The referee is then held up while frames wait.
STALLED_SHOT, STALL_S = 6, 18


class Sample(Feed):
    """The sample round, over and over. Unless it is `live`, it runs as fast as it is read."""

    name = "sample"

    def __init__(self, seconds, size_px=None, fps=None, live=False):
        self.can_wait = not live
        self.seconds, self.size_px, self.fps = seconds, size_px, fps
        self.time_s = self.started_s = 0.0

    def frames(self, stop):
        yield from self._looped() if self.can_wait else in_real_time(self._looped(), stop)

    def _looped(self):
        made = 0
        for lap in count():
            # Not `open_recording`, which decodes 60 MB of frames ahead. A camera has none ahead.
            with closing(Video(chapters_of([SAMPLE_CLIP]))) as recording:
                for frame in recording:
                    self.started_s = self.started_s or time.monotonic()
                    until_s = lap * recording.duration_s + frame.time_s
                    while (time_s := made / (self.fps or recording.fps)) <= until_s + 1e-3:
                        if time_s >= self.seconds:
                            return
                        self.time_s, made = time_s, made + 1
                        yield retimed(self._sized(frame) if self.size_px else frame, time_s, 0)

    def _sized(self, frame):
        """In memory of its own with a small stream, as a Pi camera's frame is, and widened with its edge's colour."""
        planes = []
        for plane, by in zip(frame.planes, (1, 2, 2), strict=True):
            width, height = self.size_px[0] // by, self.size_px[1] // by
            scaled = cv2.resize(plane, (plane.shape[1] * height // plane.shape[0], height))
            planes.append(cv2.copyMakeBorder(scaled, 0, 0, 0, width - scaled.shape[1], cv2.BORDER_REPLICATE))
        halves = tuple(cv2.resize(plane, None, fx=0.5, fy=0.5) for plane in planes)
        small = small_stream_of(PlanarFrame(halves, PlaneLayout(halves[0].shape[::-1]), frame.time_s))
        return TwoStreamFrame(tuple(planes), PlaneLayout(self.size_px), frame.time_s, small_stream=small)


@contextmanager
def serving(feed, listener):
    with tempfile.TemporaryDirectory() as home:
        setup = Setup(home=Path(home), rules={"preset": "tournament"})
        start = StartOptions(setup=setup, addresses=Addresses(HOST, 0), access=Access(), feed=feed)
        with Station(start, listener, create_app) as station:
            yield station.board.table


def has_ended(state):
    return state["camera"]["state"] == "ended"


def memory_mb(kind="VmRSS"):
    return round(int(re.search(rf"{kind}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6)


def watch(port, results):
    """In a process of its own: when each viewer got each version. The stalled ones connect and never read."""
    arrivals = []

    def view():
        times_s = {}
        with connect(f"ws://{HOST}:{port}{LIVE}", open_timeout=60) as viewer:
            for message in viewer:
                now_s, state = time.monotonic(), json.loads(message).get("state")
                if state:
                    times_s[state["version"]] = now_s
                    if has_ended(state):
                        break
        arrivals.append(times_s)

    with ExitStack() as stack:
        for _ in range(STALLED):
            stalled = stack.enter_context(socket.socket())
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            stalled.connect((HOST, port))
            stalled.sendall(
                f"GET {LIVE} HTTP/1.1\r\nHost: {HOST}:{port}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n\r\n".encode()
            )
        threads = [threading.Thread(target=view) for _ in range(VIEWERS)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    results.put(arrivals)


def latency(seconds):
    """Rest is the frame in which the referee last saw a disc move. A ruling is timed once it is on disk."""
    feed, rulings, rests_s, shed = Sample(seconds, live=True), [], {}, set()
    ruled = [None]

    def note(snapshot):
        data = snapshot.data
        shot = data["play"]["last"]
        if shot and shot["time_s"] != ruled[-1]:
            ruled.append(shot["time_s"])
            rulings.append((snapshot.version, time.monotonic()))
        if data["last_shot"] and rulings:
            rests_s.setdefault(data["last_shot"]["serial"], (rulings[-1], data["last_shot"]["rest_s"]))
        shed.add(data["camera"]["shed"])

    with listen(HOST, 0) as listener:
        results = multiprocessing.Queue()
        viewers = multiprocessing.Process(target=watch, args=(listener.getsockname()[1], results), daemon=True)
        viewers.start()
        with serving(feed, listener) as table:
            table.subscribe(note)
            arrivals = results.get(timeout=seconds + 120)
    assert len(arrivals) == VIEWERS, "a viewer was turned away"
    to_ruling = [ruled_s - feed.started_s - rest_s for (_, ruled_s), rest_s in rests_s.values()]
    to_screen = [
        min(time_s for seen, time_s in times_s.items() if seen >= version) - ruled_s
        for version, ruled_s in rulings
        for times_s in arrivals
    ]
    in_all = [
        min(time_s for seen, time_s in times_s.items() if seen >= version) - feed.started_s - rest_s
        for (version, _), rest_s in rests_s.values()
        for times_s in arrivals
    ]
    spans_s = {"Rest to ruling": to_ruling, f"Ruling to each of {VIEWERS} viewers": to_screen, "Rest to each": in_all}
    rows = [
        (name, len(times_s), *(f"{1000 * each:.0f}" for each in np.percentile(times_s, (50, 95, 100))))
        for name, times_s in spans_s.items()
    ]
    print(f"{STALLED} more viewers had stalled. Work shed: {max(filter(None, shed), key=len, default='none')}")
    return ("From", "Count", "Median, ms", "95th percentile, ms", "Most, ms"), rows


def memory(seconds):
    """The worst case: a stall that fills the backlog, the annotated picture being watched, and a bug report."""
    stalls = [STALL_S]

    def stall_once(snapshot):
        shot = snapshot.state.last_shot
        if stalls and shot and shot.serial == STALLED_SHOT and threading.current_thread().name == "analysis":
            time.sleep(stalls.pop())

    with listen(HOST, 0) as listener, serving(Sample(seconds, PI_SIZE_PX, PI_FPS, live=True), listener) as table:
        table.subscribe(stall_once)
        while not has_ended(table.snapshot.data):
            time.sleep(0.2)
            if table.snapshot.data["fit"]:
                table.picture(annotated=True)
        table.bug_report()
        shots = table.snapshot.data["last_shot"]["serial"]
    row = f"2304 x 1296, {PI_FPS} a second", shots, memory_mb("VmHWM")
    return ("Frames", "Shots", "Peak memory, MB"), [row]


def hour(seconds):
    """Matches finish and start by themselves as the round repeats."""
    feed, samples = Sample(seconds, HOUR_SIZE_PX), [[] for _ in range(6)]
    shots = [0] * len(samples)
    with listen(HOST, 0) as listener, serving(feed, listener) as table:
        while not has_ended(table.snapshot.data):
            time.sleep(0.5)
            part = int(feed.time_s / seconds * len(samples))
            samples[part].append(memory_mb())
            shots[part] = (table.snapshot.data["last_shot"] or {}).get("serial", 0)
    rows = [
        (f"{(part + 1) * seconds / len(samples) / 60:.0f}", shots[part], round(np.median(each)), max(each))
        for part, each in enumerate(samples)
    ]
    return ("Up to minute", "Shots so far", "Median memory, MB", "Most, MB"), rows


MEASURES = {"latency": (latency, 140), "memory": (memory, 70), "hour": (hour, 3600)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("--seconds", type=float, help="of play")
    chosen = parser.parse_args()
    measure, seconds = MEASURES[chosen.measure]
    results = measure(chosen.seconds or seconds)
    # Only now, as it loads libraries that would count towards the memory.
    from benchmarks.judging import print_table

    print_table(*results)
