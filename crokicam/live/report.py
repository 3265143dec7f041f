"""One file with all that is needed to find out why a call was wrong."""

from __future__ import annotations

import io
import json
import platform
import zipfile
from collections.abc import Mapping, Sequence
from fractions import Fraction
from importlib.metadata import PackageNotFoundError, version

import av
import PIL.Image

from crokicam.live.clips import ClipBuffer
from crokicam.live.snapshots import Snapshot
from crokicam.match import Match
from crokicam.store.exports import export

VERSION = 1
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


def bug_report(snapshot: Snapshot, match: Match, buffer: ClipBuffer, files: Mapping[str, bytes]) -> bytes:
    """A zip file. `files` are put in as they are."""
    clips = buffer.clips
    # The latest motion goes in too, since the fault may be a shot that was never seen.
    frames = sorted({*buffer.recent, *(frame for clip in clips for frame in clip.frames)})
    about = {"version": VERSION, "versions": versions(), "video_starts_s": frames[0][0] if frames else None}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("report.json", json.dumps(about | {"state": snapshot.data}, indent=1))
        archive.writestr("match.json", export(match, "json"))
        archive.writestr("tracks.json", json.dumps([clip.tracks() for clip in clips]))
        for name, data in {**files, **({"shots.mkv": _video(frames)} if frames else {})}.items():
            archive.writestr(name, data, zipfile.ZIP_STORED)
    return file.getvalue()


def _video(frames: Sequence[tuple[float, bytes]]) -> bytes:
    """The JPEG frames as they are, with their true times: a Pi 5 has no video encoder."""
    file = io.BytesIO()
    with av.open(file, "w", format="matroska") as video:
        stream = video.add_stream("mjpeg", rate=30)
        stream.width, stream.height = PIL.Image.open(io.BytesIO(frames[0][1])).size
        stream.pix_fmt = "yuvj420p"
        for time_s, jpeg in frames:
            packet = av.Packet(jpeg)
            packet.stream, packet.time_base, packet.is_keyframe = stream, _MILLISECOND, True
            packet.pts = packet.dts = round((time_s - frames[0][0]) / _MILLISECOND)
            video.mux(packet)
    return file.getvalue()
