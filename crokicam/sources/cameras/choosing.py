"""The sources that a page may choose. Unlike those on a command line, none of them is a file."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from threading import Event, Timer

import cv2

from crokicam.errors import CrokicamError
from crokicam.sources.cameras import feed_for
from crokicam.sources.cameras.pi import PiFeed, pi_cameras
from crokicam.sources.cameras.stream import SCHEMES, public_name
from crokicam.sources.cameras.usb import stable_name
from crokicam.sources.pictures import halved_to

NO_CAMERA, PHONE, SAMPLE = "none", "phone", "sample"
LONGEST_SOURCE = 2000
LINUX_DEVICES = Path("/sys/class/video4linux")
# OpenCV cannot list the cameras of Windows or macOS, so this many numbers are tried.
TRIED_NUMBERS = 4
# A webcam's first frames are dark, until its exposure has settled.
SETTLING_FRAMES = 10
# A Pi camera sends nothing until its own exposure has.
PATIENCE_S = 10.0
PICTURE_WIDTH_PX = 640

_ATTACHED = re.compile(r"(pi|usb)(:[0-9]{1,3})?|/dev/video[0-9]{1,3}|/dev/v4l/by-id/\w[^/\s\0]*")
_STREAM = re.compile(rf"({'|'.join(SCHEMES)})://[^\s/]\S*", re.IGNORECASE)


@dataclass(frozen=True)
class AttachedCamera:
    source: str
    name: str


def checked_source(source: str) -> str:
    """Return the source without the spaces around it. Refuse one that a page may not choose."""
    source = source.strip()
    if source in (NO_CAMERA, PHONE, SAMPLE) or _ATTACHED.fullmatch(source):
        return source
    if _STREAM.fullmatch(source) and source.isprintable():
        return source
    # The text is not repeated, as it may hold a password.
    message = "That is no camera. A stream's address starts with rtsp://, http:// or https://, and has no spaces."
    raise CrokicamError("bad_source", message)


def shown_source(source: str) -> str:
    """Return the source as a page may see it: a stream without its password, and a file without its folder."""
    if "://" in source:
        return public_name(source)
    return source if _ATTACHED.fullmatch(source) else Path(source).name


def attached_cameras(in_use: str) -> list[AttachedCamera]:
    """List this computer's cameras. The one `in_use` cannot be opened again to see that it is there."""
    if sys.platform == "linux":
        return [*_pi_cameras(), *_linux_webcams()]
    return list(_numbered_webcams(in_use))


def picture_from(source: str) -> bytes:
    """Open an attached camera for one small JPEG."""
    if not _ATTACHED.fullmatch(source):
        raise CrokicamError("bad_source", "That is not one of this computer's cameras.")
    feed, stop = feed_for(source), Event()
    giving_up = Timer(PATIENCE_S, stop.set)
    giving_up.daemon = True
    giving_up.start()
    with closing(feed.frames(stop)) as frames:
        frame = next(islice(frames, SETTLING_FRAMES, None), None)
        if frame is None:
            raise CrokicamError("no_picture", f"{feed.name} gave no picture.")
        return cv2.imencode(".jpg", halved_to(frame, PICTURE_WIDTH_PX))[1].tobytes()


def _pi_cameras() -> Iterator[AttachedCamera]:
    for number in range(len(pi_cameras())):
        yield AttachedCamera(f"pi:{number}" if number else "pi", PiFeed(number).name)


def _linux_webcams() -> Iterator[AttachedCamera]:
    """Yield each webcam's video device.

    A webcam has a second device, for its metadata. A Pi has many more, for its codecs, which are not on USB.
    """
    for device in sorted(LINUX_DEVICES.glob("video*")):
        try:
            index, name = ((device / fact).read_text("utf-8", "replace").strip() for fact in ("index", "name"))
        except OSError:  # it has just been unplugged
            continue
        if index == "0" and any(part.startswith(("usb", "virtual")) for part in device.resolve().parts):
            # The kernel gives "Maker's name: Maker's na", cut to 31 letters.
            yield AttachedCamera(str(stable_name(f"/dev/{device.name}")), name.partition(": ")[0])


def _numbered_webcams(in_use: str) -> Iterator[AttachedCamera]:
    for number in range(TRIED_NUMBERS):
        source = f"usb:{number}"
        if source == in_use or _opens(number):
            yield AttachedCamera(source, f"Camera {number + 1}")


def _opens(number: int) -> bool:
    capture = cv2.VideoCapture(number)
    try:
        return capture.isOpened()
    finally:
        capture.release()
