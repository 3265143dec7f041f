"""Processor time and peak memory on one core, and the accuracy of the product beside a textbook baseline."""

import argparse
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import av
import cv2
import numpy as np

from benchmarks import baseline
from benchmarks.judging import OUTCOMES, ROOT, answer_for, judge, print_table
from benchmarks.variations import draw
from calibration.board import Hints
from crokicam import calibrate
from crokicam.games import CROKINOLE
from crokicam.photo.annotation import annotate
from crokicam.photo.scorer import Scorer
from crokicam.sources.photos import read_photo
from tests.scenes.crokinole import Disc, Scene, scatter
from tests.scenes.film import develop
from tests.scenes.hands import Hand
from tests.scenes.shapes import heading
from tests.scenes.view import View

CLIP_SIZE_PX, CLIP_FPS = (1280, 960), 30
# A short clip's time is taken from a long one's, to leave out start-up and the search for the board.
SHORT_S, LONG_S = 2, 22

# A child's peak memory starts from its parent's, so each command is started by a parent that has loaded nothing.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))
"""


def command_cost(home, *arguments):
    """Processor seconds and peak megabytes of one `crokicam` command."""
    command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "crokicam", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"CROKICAM_HOME": str(home)}, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr)
    return tuple(map(float, done.stdout.split()))


def time_photos(paths):
    game, times_ms, verdicts = CROKINOLE.photo, defaultdict(list), defaultdict(list)

    def timed(stage, work, *arguments):
        start_s = time.process_time()
        result = work(*arguments)
        times_ms[stage].append(1000 * (time.process_time() - start_s))
        return result

    for path in paths:
        timed("only decoding, with cv2.imread", cv2.imread, str(path))
        photo = timed("stage: read the file", read_photo, path)
        calibration = timed("stage: find the board", game.calibrate, photo.image, Hints(photo.focal_px))
        timed("stage: check a profile", game.fits, photo.image, calibration)
        reader = timed("stage: build the maps", game.reader, calibration)
        sighting = timed("stage: find the discs", reader.read, photo.image)
        score = timed("stage: value them", game.score, sighting, calibration, game.options())
        timed("stage: annotate", annotate, photo.image, score)
        mounted = Scorer(CROKINOLE.photo, calibration=calibration)
        mounted.score(path)  # builds the maps, which a mounted camera does once
        results = {
            "crokicam": timed("a photo", Scorer(CROKINOLE.photo).score, path).to_json(),
            "crokicam with a profile": timed("a photo with a profile", mounted.score, path).to_json(),
            "textbook baseline": timed("a photo by the textbook baseline", baseline.score, path),
        }
        for method, result in results.items():
            verdicts[method].append(judge(answer_for(path), result))

    medians_ms = {stage: statistics.median(times) for stage, times in times_ms.items()}
    decoding_ms = next(iter(medians_ms.values()))
    rows = [[stage, f"{ms:.1f}", f"{ms / decoding_ms:.1f}"] for stage, ms in medians_ms.items()]
    print_table([f"median of {len(paths)} rendered photos, 1440 x 1080", "ms", "times decoding"], rows)
    rows = []
    for method, judged in verdicts.items():
        counts = Counter(verdict.outcome for verdict in judged)
        wrong_calls = sum(len(verdict.faults) for verdict in judged)
        error_mm = np.percentile([error for verdict in judged for error, _ in verdict.errors], 95)
        rows.append([method, *(counts[outcome] for outcome in OUTCOMES), wrong_calls, f"{error_mm:.2f}"])
    discs = sum(disc["place"] != "ditch" for path in paths for disc in answer_for(path))
    print_table(["the same photos", *OUTCOMES, f"wrong calls, on {discs} discs", "margin error p95, mm"], rows)


def time_commands(home, path, count):
    profile = home / "board.json"
    calibrate(path).save(profile)
    runs = {
        "--help": ["--help"],
        "score, 1 photo": ["score", path],
        **{
            f"score with a profile, {n} photos": ["score", "--calibration", profile, *[path] * n]
            for n in (count, 10 * count)
        },
    }
    costs = {name: command_cost(home, *arguments) for name, arguments in runs.items()}
    print_table(
        ["command, with start-up", "s", "peak MB"], [[name, f"{s:.2f}", f"{mb:.0f}"] for name, (s, mb) in costs.items()]
    )


def time_replays(home):
    scene = Scene(view=View(CLIP_SIZE_PX))
    discs = scatter(scene.board, np.random.default_rng(0), 8)
    still = scene.picture(discs)
    resting = [develop(still, seed=seed) for seed in range(CLIP_FPS)]
    moving = [
        develop(
            scene.picture([*discs, Disc(tuple(250 * heading(turn)))], [Hand(tuple(60 * heading(turn) - (0, 200)))]),
            seed=turn,
        )
        for turn in range(0, 360, 6)
    ]
    rows = []
    for name, loop in {"at rest": resting, "a hand and a disc always moving": moving}.items():
        clips = [home / f"{seconds}.mp4" for seconds in (SHORT_S, LONG_S)]
        for clip, seconds in zip(clips, (SHORT_S, LONG_S), strict=True):
            _encode(clip, (resting + loop * CLIP_FPS * seconds)[: CLIP_FPS * seconds])
        (short_s, _), (long_s, peak_mb) = (command_cost(home, "replay", clip, "--json") for clip in clips)
        replay_s, decoding_s = long_s - short_s, _decoding_s(clips[1]) - _decoding_s(clips[0])
        rows.append(
            [name, f"{(LONG_S - SHORT_S) * CLIP_FPS / replay_s:.0f}", f"{replay_s / decoding_s:.1f}", f"{peak_mb:.0f}"]
        )
    print_table(["replay of rendered H.264, 1280 x 960", "frames a second", "times decoding", "peak MB"], rows)


def _encode(path, images):
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", CLIP_FPS, options={"preset": "superfast"})
        stream.width, stream.height = CLIP_SIZE_PX
        for image in images:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, "bgr24")))
        file.mux(stream.encode())


def _decoding_s(path):
    start_s = time.process_time()
    with av.open(str(path)) as file:
        for frame in file.decode(video=0):
            frame.to_ndarray(format="bgr24")
    return time.process_time() - start_s


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=int, default=12, help="how many to render and score (default 12)")
    parser.add_argument("--no-replay", action="store_true", help="leave out the videos, which take longest")
    flags = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    cv2.setNumThreads(1)
    print(
        f"{platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}; processor time, one core"
    )
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        # Half are overhead views, the only kind that the baseline is meant for.
        paths = [draw(("ordinary", "no-exif")[seed % 2], seed, home) for seed in range(flags.photos)]
        time_photos(paths)
        time_commands(home, paths[0], flags.photos)
        if not flags.no_replay:
            time_replays(home)


if __name__ == "__main__":
    main()
