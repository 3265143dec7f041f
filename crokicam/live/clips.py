"""A clip of each shot as it is ruled on, for the slow replay, bug reports and the match's footage."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from threading import BoundedSemaphore, Lock
from typing import Any

from calibration.arrays import Image
from calibration.camera import Camera
from crokicam.live.board_encoder import BoardEncoder
from crokicam.match.scoreboard import BroadcastGame
from crokicam.photo.stills import jpeg_of
from crokicam.recordings.film import even_size
from crokicam.recordings.footage import FilmedShot
from crokicam.recordings.framing import board_box, view_through
from crokicam.recordings.shot_clips import LATE_START_S, ClipHeader, ShotClip
from crokicam.sources.cropping import Box, is_plain
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Tape
from crokicam.watch import Seen

# Every frame at 30 a second, and every other one at 56.
LEAST_GAP_S = 0.025
# A still board is encoded this often, so that a clip has a picture from before the hand came.
RESTING_GAP_S = 0.5
# Frames that come while this many wait for the encoder are left out.
MOST_WAITING = 4
# A new calibration that moves the box by less than this share of its size leaves it as it is.
SAME_BOX_SHARE = 0.03
# Time to see the position, and the hand come in.
LEAD_IN_S = 1.5
# Enough for the shots with which a warm-up turns into a match.
CLIPS, CLIP_BYTES = 8, 30_000_000

REPLAY_LEAD_IN_S, REPLAY_LEAD_OUT_S, LONGEST_REPLAY_S = 0.7, 0.3, 6.0
REPLAY_SIDE_PX, REPLAY_QUALITY = 720, 70

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Clip:
    """A shot that was just ruled on. Its video follows as soon as its last frame is encoded."""

    flick_s: float
    rest_s: float
    trails: list[dict[str, Any]]
    box: Box | None  # the part of the camera's picture that it shows, or None if it has no video
    _video: Future[ShotClip | None]

    def tracks(self) -> dict[str, Any]:
        return {"flick_s": self.flick_s, "rest_s": self.rest_s, "trails": self.trails}

    def video(self) -> ShotClip | None:
        return self._video.result()

    @property
    def size_bytes(self) -> int:
        """So far. It never waits."""
        video = self.video() if self._video.done() else None
        return video.size_bytes if video else 0


class ClipRecorder:
    """Keeps the latest video, and cuts clips from it.

    The analysis thread calls `add` and `cut`, which leave the encoding to a thread of its own.
    """

    def __init__(self) -> None:
        self.clips: tuple[Clip, ...] = ()
        self._worker = ThreadPoolExecutor(1, "clips")
        self._places = BoundedSemaphore(MOST_WAITING)
        self._replay_lock = Lock()
        self._reel: _Reel | None = None
        self._encoder: BoardEncoder | None = None
        self._added_s = -math.inf

    def close(self) -> None:
        self._worker.shutdown()
        _replay_frames.cache_clear()

    def stop(self) -> None:
        """Let go of the video so far. There are no clips until frames are added again."""
        self._reel = self._encoder = None
        self._added_s = -math.inf

    def add(
        self, frame: Frame, camera: Camera, game: BroadcastGame, copied: Tape, is_resting: bool, can_wait: bool
    ) -> None:
        """Take the next frame. It is encoded, unless `copied` holds the camera's own packets."""
        if copied and is_plain(frame):
            self._encoder = None
            box = _box_in(camera, game, frame.size_px)
            self._reel = _Reel(copied, box, camera, game, frame.size_px, box.size_px, is_cropped=False)
            return
        if 0 <= frame.time_s - self._added_s < (RESTING_GAP_S if is_resting else LEAST_GAP_S):
            return
        encoder = self._encoder_for(frame, _box_in(camera, game, frame.size_px))
        self._reel = _Reel(encoder.tape, encoder.box, camera, game, frame.size_px, encoder.size_px, is_cropped=True)
        shrunk = encoder.shrunk(frame)
        if self._places.acquire(blocking=can_wait):
            self._added_s = frame.time_s
            self._worker.submit(self._encode, encoder, frame.time_s, shrunk)

    def cut(self, seen: Seen, now_s: float) -> Clip:
        """Make the clip of a shot, up to the frame that was last added."""
        trails = [{"piece_id": trail.piece, "points": trail.points} for trail in seen.trails]
        reel, times_s = self._reel, (seen.flick_s, seen.frame.time_s, now_s)
        video = self._worker.submit(_or_none, lambda: reel.clip(*times_s) if reel else None)
        clip = Clip(seen.flick_s, seen.rest_s, trails, reel.box if reel else None, video)
        earlier = list(self.clips[1 - CLIPS :])
        while sum(each.size_bytes for each in earlier) > CLIP_BYTES:
            del earlier[0]
        self.clips = (*earlier, clip)
        return clip

    def replay(self) -> list[tuple[float, bytes]]:
        """Return the last shot's frames as (time_s, JPEG). They are made for whoever asks first."""
        with self._replay_lock:
            return list(_replay_frames(self.clips[-1])) if self.clips else []

    def latest_frames(self, clips: int) -> Iterator[Frame]:
        """Decode this many of the last clips, and then what has been seen since."""
        reel, videos = self._reel, [clip.video() for clip in self.clips[-clips:]]
        last_s = -math.inf
        for video in filter(None, [*videos, reel.clip() if reel else None]):
            for frame in video.frames():
                if frame.time_s >= last_s + LEAST_GAP_S:
                    last_s = frame.time_s
                    yield frame

    def _encoder_for(self, frame: Frame, box: Box) -> BoardEncoder:
        encoder = self._encoder
        if encoder and encoder.picture_px == frame.size_px and frame.time_s > self._added_s:
            moved_px = max(abs(new - old) for new, old in zip(box, encoder.box, strict=True))
            if moved_px <= SAME_BOX_SHARE * max(box.size_px):
                return encoder
        self._encoder = BoardEncoder(box, frame)
        return self._encoder

    def _encode(self, encoder: BoardEncoder, time_s: float, shrunk: Image) -> None:
        try:
            _or_none(lambda: encoder.add(time_s, shrunk))
        finally:
            self._places.release()


@dataclass(frozen=True)
class _Reel:
    """A tape, and where the board is in the camera's picture."""

    tape: Tape
    box: Box
    camera: Camera
    game: BroadcastGame
    picture_px: tuple[int, int]
    clip_px: tuple[int, int]
    is_cropped: bool  # the tape holds the box alone

    def clip(self, flick_s: float | None = None, ruled_s: float = 0.0, end_s: float = math.inf) -> ShotClip | None:
        """Return the clip of a shot, unless the tape began too late for it. With no flick, return all the tape."""
        start_s = -math.inf if flick_s is None else flick_s - LEAD_IN_S
        packets = self.tape.between(start_s, end_s)
        if not packets or (flick_s is not None and packets[0].time_s > flick_s + LATE_START_S):
            return None
        view = view_through(self.box, self.camera.resized(self.picture_px), self.game).resized(self.clip_px)
        header = ClipHeader(
            codec=packets[0].coding.codec,
            extradata=packets[0].coding.extradata,
            crop_px=None if self.is_cropped else self.box,
            start_s=max(start_s, packets[0].time_s),
            shot=FilmedShot.of(flick_s or 0.0, ruled_s, view),
        )
        return ShotClip(header, packets)


def _or_none(work: Callable[[], ShotClip | None]) -> ShotClip | None:
    """Do some work on the footage. A fault is logged and gives None, as it must not reach the referee."""
    try:
        return work()
    except Exception:
        log.exception("Part of a clip could not be made.")
        return None


@lru_cache(maxsize=1)
def _box_in(camera: Camera, game: BroadcastGame, size_px: tuple[int, int]) -> Box:
    return board_box(camera.resized(size_px), game)


@lru_cache(maxsize=1)
def _replay_frames(clip: Clip) -> tuple[tuple[float, bytes], ...]:
    video, start_s = clip.video(), clip.flick_s - REPLAY_LEAD_IN_S
    end_s = min(clip.rest_s + REPLAY_LEAD_OUT_S, start_s + LONGEST_REPLAY_S)
    frames: list[tuple[float, bytes]] = []
    for frame in video.frames() if video else ():
        if frame.time_s > end_s:
            break
        if frame.time_s >= (frames[-1][0] + LEAST_GAP_S if frames else start_s):
            image = frame.small(even_size(frame.size_px, REPLAY_SIDE_PX))
            frames.append((frame.time_s, jpeg_of(image, REPLAY_QUALITY)))
    return tuple(frames)
