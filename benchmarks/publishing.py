"""`crokicam publish` against a plain re-encode, on Linux: processor time, peak memory, and the sync at the end."""

import argparse
import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

import crokicam
from crokicam.broadcast.encoding import BIT_RATE_PER_CHANNEL, X264_OPTIONS
from crokicam.broadcast.options import Quality
from crokicam.cli import app
from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.store import MatchStore

ROUND_S, FPS, RATE = 70, 30, 48000
# A beep marks this frame of each round.
BEEP_FRAME = 2070


def shrunk_round(path: Path, width_px: int) -> Path:
    with av.open(str(SAMPLE_CLIP)) as source, av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", FPS, options={"preset": "veryfast"})
        stream.width, stream.height = width_px, width_px * 3 // 8 * 2
        for frame in source.decode(video=0):
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


def looped(clip: Path, rounds: int, path: Path) -> None:
    """The clip again and again, with quiet noise and a beep."""
    samples = np.random.default_rng(0).normal(0, 0.01, (1, ROUND_S * RATE)).astype(np.float32)
    samples[0, BEEP_FRAME * RATE // FPS :][: RATE // 5] = 0.7 * np.sin(np.arange(RATE // 5) / 8)
    with av.open(str(path), "w") as file:
        with av.open(str(clip)) as source:
            video = file.add_stream_from_template(source.streams.video[0])
        sound = file.add_stream("alac", RATE, layout="mono")
        for number in range(rounds):
            with av.open(str(clip)) as source:
                for packet in filter(lambda packet: packet.size, source.demux(video=0)):
                    shift = round(number * ROUND_S / packet.time_base)
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, video
                    file.mux(packet)
            frame = av.AudioFrame.from_ndarray(samples, "fltp", "mono")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), number * samples.size
            file.mux(sound.encode(frame))
        file.mux(sound.encode())


def stored_match(events: list[dict], rounds: int, home: Path) -> str:
    match = Match.start(CROKINOLE.match, "tournament", [["Player 1"], ["Player 2"]], play_on=True)
    for number in range(rounds):
        shift_s = number * ROUND_S
        for event in (event for event in events if event["type"] in ("colours", "shot")):
            event = {key: value for key, value in event.items() if key not in ("id", "round", "ruling")}
            if event["type"] == "shot":
                trails = [t | {"points": [(s + shift_s, x, y) for s, x, y in t["points"]]} for t in event["trails"]]
                event |= {"time_s": event["time_s"] + shift_s, "trails": trails}
            match.add(event)
    with MatchStore(home) as store:
        return store.keep(match).state.id


def re_encode(path: Path, output: Path) -> None:
    """With the same library and settings, and nothing else."""
    with av.open(str(path)) as source, av.open(str(output), "w") as file:
        picture = source.streams.video[0]
        video = file.add_stream("libx264", FPS, options=X264_OPTIONS[Quality.GOOD])
        video.width, video.height, video.thread_type, picture.thread_type = (
            picture.width,
            picture.height,
            "FRAME",
            "AUTO",
        )
        sound = file.add_stream("aac", RATE, layout="mono")
        sound.bit_rate = BIT_RATE_PER_CHANNEL
        for frame in source.decode():
            file.mux((video if isinstance(frame, av.VideoFrame) else sound).encode(frame))
        file.mux([*video.encode(), *sound.encode()])


def publish(*arguments: object) -> None:
    app(["publish", *map(str, arguments)], standalone_mode=False)


def _measured(work, *arguments) -> tuple[float, float]:
    before = resource.getrusage(resource.RUSAGE_SELF)
    work(*arguments)
    after = resource.getrusage(resource.RUSAGE_SELF)
    peak_kb = next(line for line in Path("/proc/self/status").read_text().splitlines() if "VmHWM" in line).split()[1]
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, int(peak_kb) / 1000


def cost(work, *arguments) -> tuple[float, float]:
    """Processor seconds and peak megabytes, in a process of its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, *arguments).result()


def last_beep_late_ms(path: Path, rounds: int) -> float:
    with av.open(str(path)) as file:
        times_s = sorted(float(packet.pts * packet.time_base) for packet in file.demux(video=0) if packet.size)
        frame_s = times_s[BEEP_FRAME - len(times_s) // rounds]
        file.seek((rounds * ROUND_S - 10) * av.time_base)
        loud = next(frame for frame in file.decode(audio=0) if frame.to_ndarray().max() > 0.3)
    return 1000 * (loud.time + np.argmax(loud.to_ndarray()[0] > 0.3) / RATE - frame_s)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, nargs="+", default=[1], help="Of 70 s each; 52 make an hour.")
    parser.add_argument("--width", type=int, help="Shrink the sample round from 1280 pixels, and skip the check.")
    parser.add_argument("--no-baseline", action="store_true", help="Leave out the plain re-encode.")
    options = parser.parse_args()
    events = list(crokicam.replay(SAMPLE_CLIP, rules="tournament"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clip = shrunk_round(folder / "round.mp4", options.width) if options.width else SAMPLE_CLIP
        video, output = folder / "match.mov", folder / "out.mp4"
        for rounds in options.rounds:
            looped(clip, rounds, video)
            flags = ["--home", folder, "--output", output, "--force", "--event", "Final"]
            flags += ["--no-check"] * bool(options.width)
            used_s, peak_mb = cost(publish, stored_match(events, rounds, folder), video, *flags)
            late_ms = last_beep_late_ms(output, rounds)
            print(f"{rounds * ROUND_S} s: {used_s:.1f} processor s, {peak_mb:.0f} MB, last beep {late_ms:+.1f} ms")
            if not options.no_baseline:
                plain_s, plain_mb = cost(re_encode, video, output)
                print(f"  plain re-encode: {plain_s:.1f} s, {plain_mb:.0f} MB. Ratio {used_s / plain_s:.2f}")


if __name__ == "__main__":
    main()
