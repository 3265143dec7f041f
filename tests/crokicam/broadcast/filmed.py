"""A small match, and recordings of it in which every frame shows its own time and every flick beeps."""

from dataclasses import dataclass
from fractions import Fraction

import av
import numpy as np

from calibration.camera import Camera
from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.recordings.footage import FilmedShot, Footage
from crokicam.sources.recording import open_recording
from crokicam.store import MatchStore

FPS, SIZE_PX, LENGTH_S = 10, (320, 180), 40
FLICKS_S = (3.0, 11.0, 19.0, 27.0)
SHOT_S = 1.0
CLOCK_BITS, CLOCK_TICK_S, BIT_PX = 12, 0.01, 16
# About four millimetres to a pixel, with the board's centre at (240, 100).
CAMERA = Camera(SIZE_PX, np.array([[0.25, 0, 240], [0, -0.2, 100], [0, 0, 1]]))


def disc(id, team, points, mm):
    return {"id": id, "team": team, "points": points, "mm": mm, "moved": True}


def played_match(names=("Ann", "Bob")):
    """Ann lands a 15, Bob takes it out for a 20, and then both shoot a 15. Bob wins the match by 20."""
    rules = {"preset": "casual", "discs_singles": 2, "target": 20}
    match = Match.start(CROKINOLE.match, rules, [[name] for name in names])
    shots = [
        [disc(1, 0, 15, (0, 60))],
        [disc(2, 1, 20, (0, 0)), disc(1, 0, 0, (0, -340))],
        [disc(3, 0, 15, (60, 0))],
        [disc(4, 1, 15, (-60, 0)), disc(3, 0, 15, (70, 0))],
    ]
    for flick_s, discs in zip(FLICKS_S, shots, strict=True):
        shooter = discs[0]
        trail = {"piece": shooter["id"], "points": [(flick_s, 0, -300), (flick_s + SHOT_S, *shooter["mm"])]}
        facts = {"team": shooter["team"], "shooter": shooter["id"], "discs": discs, "trails": [trail]}
        match.add({"type": "shot", "time_s": flick_s, **facts})
    return match


def remember(video, home, match):
    """As if the match had been refereed from this video."""
    footage = Footage.of([video], home, FPS, 0, None)
    footage.shots = {id: FilmedShot.of(at_s, at_s + SHOT_S, CAMERA) for id, at_s in enumerate(FLICKS_S, 1)}
    footage.save(home, match.state.id)


def filmed_match(home):
    """Stores the match with its recording, and gives its id."""
    with MatchStore(home) as store:
        match = store.keep(played_match())
    remember(record(home / "match.mp4", end_s=30), home, match)
    return match.state.id


def record(path, times_s=None, start_s=0.0, end_s=LENGTH_S, is_sideways=False, sound_clock=1.0, sound_gap_s=(0, 0)):
    """`sound_clock` above 1 is a sound card that runs fast: more samples than its timestamps allow for."""
    times_s = np.arange(round(start_s * FPS), round(end_s * FPS)) / FPS if times_s is None else times_s
    rate, tick = 8000, Fraction(1, 1000)
    with av.open(str(path), "w") as file:
        video = file.add_stream("libx264", FPS, options={"preset": "ultrafast", "g": "20"})
        video.width, video.height = SIZE_PX[::-1] if is_sideways else SIZE_PX
        video.codec_context.time_base = tick
        sound = file.add_stream("pcm_s16le" if path.suffix == ".mkv" else "aac", rate, layout="mono")
        for time_s in times_s:
            pixels = np.full(SIZE_PX[::-1], 128, np.uint8)
            bits = round(time_s / CLOCK_TICK_S) >> np.arange(CLOCK_BITS) & 1
            pixels[-BIT_PX:, : CLOCK_BITS * BIT_PX] = np.repeat(255 * bits, BIT_PX)
            frame = av.VideoFrame.from_ndarray(np.rot90(pixels, is_sideways).copy(), "gray")
            frame.pts, frame.time_base = round((time_s - start_s) * 1000), tick
            file.mux(video.encode(frame))
        for first in range(0, round((end_s - start_s) * rate * sound_clock), 400):
            moments_s = start_s + (first + np.arange(400)) / rate / sound_clock
            if not sound_gap_s[0] <= moments_s[0] < sound_gap_s[1]:
                beeps = sum((flick_s <= moments_s) & (moments_s < flick_s + 0.2) for flick_s in FLICKS_S)
                samples = (beeps * 20000 * np.sin(2 * np.pi * 800 * moments_s)).astype(np.int16)
                frame = av.AudioFrame.from_ndarray(samples[None], "s16", "mono")
                frame.sample_rate, frame.pts, frame.time_base = rate, round(first / sound_clock), Fraction(1, rate)
                file.mux(sound.encode(frame))
        file.mux([*video.encode(), *sound.encode()])
    return path


@dataclass
class Watched:
    times_s: np.ndarray
    source_times_s: np.ndarray  # as each frame's clock shows
    pictures: list
    beeps_s: list
    sound_s: float

    def shown_at(self, source_s):
        return self.times_s[np.argmax(self.source_times_s >= source_s - 0.001)]

    def picture_at(self, source_s):
        return self.pictures[np.argmax(self.source_times_s >= source_s - 0.001)].astype(int)


def watch(path):
    with open_recording(path) as recording:
        times_s, pictures = zip(*((frame.time_s, frame.image()) for frame in recording), strict=True)
    bits = np.array([picture[-BIT_PX // 2, BIT_PX // 2 :: BIT_PX, 1][:CLOCK_BITS] > 128 for picture in pictures])
    with av.open(str(path)) as file:
        frames = list(file.decode(audio=0))
    samples, rate = np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].sample_rate
    loud_s = frames[0].time + np.flatnonzero(np.abs(samples) > 0.3) / rate
    beeps_s = loud_s[np.diff(loud_s, prepend=-1) > 0.5].tolist()
    return Watched(
        np.array(times_s), bits @ 2 ** np.arange(CLOCK_BITS) * CLOCK_TICK_S, pictures, beeps_s, len(samples) / rate
    )
