"""One file with all that is needed to find out why a call was wrong."""

from __future__ import annotations

import io
import json
import platform
import zipfile
from collections.abc import Iterator, Mapping
from fractions import Fraction
from importlib.metadata import PackageNotFoundError, version
from itertools import chain

import av
import numpy as np

from crokicam.games import game_named
from crokicam.live.clips import ClipRecorder
from crokicam.live.snapshots import Snapshot
from crokicam.match import Match
from crokicam.photo.stills import Still, jpeg_of
from crokicam.recordings.film import even_size
from crokicam.recordings.framing import board_box
from crokicam.sources.frame import Frame
from crokicam.store.exports import export

VERSION = 1
CLIPS = 3
VIDEO_SIDE_PX, VIDEO_QUALITY = 400, 70
STILL_QUALITY = 95
_PACKAGES = ("crokicam", "numpy", "opencv-python-headless", "opencv-python", "av", "pillow", "picamera2")
_MILLISECOND = Fraction(1, 1000)


def versions() -> dict[str, str]:
    found = {"system": platform.platform(), "python": platform.python_version()}
    for package in _PACKAGES:
        try:
            found[package] = version(package)
        except PackageNotFoundError:
            continue
    return found


def bug_report(snapshot: Snapshot, match: Match, recorder: ClipRecorder, files: Mapping[str, bytes]) -> bytes:
    """Return a zip file. `files` are put in as they are."""
    clips = recorder.clips[-CLIPS:]
    # The latest motion goes in too, since the fault may be a shot that was never seen.
    video, starts_s = _video(recorder.latest_frames(CLIPS))
    about = {"version": VERSION, "versions": versions(), "video_starts_s": starts_s}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.json", json.dumps(about | {"state": snapshot.data}, indent=1))
        archive.writestr("match.json", export(match, "json"))
        archive.writestr("tracks.json", json.dumps([clip.tracks() for clip in clips]))
        for name, data in {**files, **({"shots.mkv": video} if video else {})}.items():
            archive.writestr(name, data, zipfile.ZIP_STORED)
    return file.getvalue()


def without_the_room(still: Still, game: str) -> bytes:
    """Return the picture as JPEG, black outside the board's box. It keeps its size, so that the profile still fits."""
    box = board_box(still.calibration.camera.resized(still.frame.size_px), game_named(game).broadcast)
    inside = np.s_[box.top : box.top + box.height, box.left : box.left + box.width]
    image = still.frame.image()
    shown = np.zeros_like(image)
    shown[inside] = image[inside]
    return jpeg_of(shown, STILL_QUALITY)


def _video(frames: Iterator[Frame]) -> tuple[bytes, float | None]:
    """Return the frames as Motion JPEG with their true gaps, and the time of the first. A Pi 5 has no video encoder."""
    if (first := next(frames, None)) is None:
        return b"", None
    file, size_px = io.BytesIO(), even_size(first.size_px, VIDEO_SIDE_PX)
    with av.open(file, "w", format="matroska") as video:
        stream = video.add_stream("mjpeg", rate=30)
        stream.codec_context.width, stream.codec_context.height = size_px
        stream.codec_context.pix_fmt = "yuvj420p"
        for frame in chain([first], frames):
            packet = av.Packet(jpeg_of(frame.small(size_px), VIDEO_QUALITY))
            packet.stream, packet.time_base, packet.is_keyframe = stream, _MILLISECOND, True
            packet.pts = packet.dts = round((frame.time_s - first.time_s) / _MILLISECOND)
            video.mux(packet)
    return file.getvalue(), first.time_s
