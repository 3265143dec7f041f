"""Live play on a share of one core, on Linux, against `replay` of the same recording.

The recording is sent as a real-time stream on loopback. The server is pinned to one core, and runs for 10 ms in
every 80 for an eighth, or in every 160 for a sixteenth.
"""

import argparse
import json
import os
import signal
import socket
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import av

import crokicam
from benchmarks.judging import print_table
from crokicam.recordings.sample import SAMPLE_CLIP
from tests.crokicam.web.boards import command

SLICE_S = 0.01
# A live shot is the same shot as replay's if their times are this close. A question covers a fault this close to it.
SAME_SHOT_S, COVERED_S = 1.0, 5.0
RULING_KEYS = ("team", "foul", "twenties", "pocketed")


class Stream(threading.Thread):
    """Sends a recording's own packets once, as MPEG-TS over HTTP, each at its time."""

    def __init__(self, video):
        super().__init__(daemon=True)
        self._video, self._listener = video, socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}/board.ts"
        self.has_begun, self.started_s = threading.Event(), 0.0

    def run(self):
        with self._listener:
            viewer, _ = self._listener.accept()
        viewer.recv(4096)
        viewer.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: video/mp2t\r\n\r\n")
        with (
            viewer,
            viewer.makefile("wb", buffering=0) as wire,
            av.open(str(self._video)) as source,
            av.open(wire, "w", format="mpegts", options={"flush_packets": "1"}) as output,
        ):
            stream = output.add_stream_from_template(source.streams.video[0])
            self.started_s = time.monotonic()
            self.has_begun.set()
            for packet in source.demux(video=0):
                if packet.dts is not None:
                    time.sleep(max(0, self.started_s + float(packet.dts * packet.time_base) - time.monotonic()))
                    packet.stream = stream
                    output.mux(packet)


@contextmanager
def throttled(process, share):
    """Let a process run for one slice in every `share`, on one core."""
    core = max(os.sched_getaffinity(0))
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), {core})
    done = threading.Event()

    def ration():
        while not done.wait(SLICE_S) and share > 1:
            process.send_signal(signal.SIGSTOP)
            time.sleep((share - 1) * SLICE_S)
            process.send_signal(signal.SIGCONT)

    thread = threading.Thread(target=ration)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def processor_s(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def live(video, game, rules, share):
    """The match, how long after each shot's rest it was on a screen, and the processor time that it all took."""
    stream, delays_s = Stream(video), {}
    stream.start()
    with (
        tempfile.TemporaryDirectory() as home,
        command("serve", stream.url, "--port", 0, "--home", home, "--game", game, "--rules", rules) as board,
    ):
        board.post("/match")
        stream.has_begun.wait()
        before_s = processor_s(board.process)
        with board.watch(ping_interval=None) as viewer, throttled(board.process, share):
            for message in viewer:
                if not (state := json.loads(message).get("state")):
                    continue
                if shot := state["last_shot"]:
                    delays_s.setdefault(shot["serial"], time.monotonic() - stream.started_s - shot["rest_s"])
                if not stream.is_alive() and state["camera"]["state"] in ("lost", "absent"):
                    break
        spent_s = processor_s(board.process) - before_s
        return board.state()["match"], list(delays_s.values()), spent_s


def shots_of(match):
    """Each with what it changed in the round's points, so that one wrong ruling does not count against all later."""
    shots = []
    for played in match["rounds"]:
        points = [0, 0]
        for shot in played["shots"]:
            after = shot.get("points") or points
            ruling = [shot.get(key) for key in RULING_KEYS], [new - old for new, old in zip(after, points, strict=True)]
            shots.append((shot["time_s"], ruling))
            points = after
    return shots


def faults_s(match, replayed):
    """The times of shots that one match has and the other lacks, or has with another ruling."""

    def unmatched(shots, others):
        return [
            time_s
            for time_s, ruling in shots
            if not any(time_s is not None and abs(time_s - at_s) < SAME_SHOT_S and ruling == it for at_s, it in others)
        ]

    ours, theirs = ([each for each in shots_of(it) if each[0] is not None] for it in (match, replayed))
    return unmatched(theirs, ours), unmatched(ours, theirs)


def compared(match, replayed):
    """Shots ruled as replay ruled them, the last round's points, questions, and faults that nothing points to."""
    missing_s, extra_s = faults_s(match, replayed)
    times_s = {shot["id"]: shot["time_s"] for played in match["rounds"] for shot in played["shots"]}
    asked_s = sorted(filter(None, (times_s.get(each.get("shot")) for each in match["questions"])))
    seen_s = [time_s for time_s in times_s.values() if time_s is not None]

    def is_covered(fault_s):
        # A run of lost shots is covered by a question at the first shot seen after it, or if there is none, before it.
        next_s = min((time_s for time_s in seen_s if time_s >= fault_s), default=max(seen_s, default=None))
        return any(abs(time_s - fault_s) <= COVERED_S or time_s == next_s for time_s in asked_s)

    count = len(shots_of(replayed))
    points = ["-".join(map(str, it["rounds"][-1]["points"])) if it["rounds"] else "none" for it in (match, replayed)]
    return (
        f"{count - len(missing_s)} of {count}",
        f"{points[0]} for {points[1]}",
        f"{len(match['questions'])} for {len(replayed['questions'])}",
        sum(not is_covered(fault_s) for fault_s in missing_s + extra_s),
    )


COMPARED = "Shots as in replay", "Last round's points", "Questions", "Faults with no question"


def replay_of(video, game="crokinole", rules="tournament"):
    replay = crokicam.replay(video, game=game, rules=rules)
    for _ in replay:
        pass
    return replay.to_json()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shares", type=int, nargs="*", default=[4, 8, 16], help="8 for an eighth of a core")
    parser.add_argument("--video", type=Path, default=SAMPLE_CLIP, help="in H.264 or HEVC")
    parser.add_argument("--game", default="crokinole")
    parser.add_argument("--rules", default="tournament")
    chosen = parser.parse_args()
    replayed, rows = replay_of(chosen.video, chosen.game, chosen.rules), []
    for share in chosen.shares:
        match, delays_s, spent_s = live(chosen.video, chosen.game, chosen.rules, share)
        rows.append((f"1/{share}", *compared(match, replayed), f"{max(delays_s, default=0):.1f}", f"{spent_s:.1f}"))
    print_table(("Share of a core", *COMPARED, "Latest ruling, s after rest", "Processor time, s"), rows)
