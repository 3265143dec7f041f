"""Live sources: the Pi camera, USB cameras, phones, network streams, and recordings played in real time."""

from __future__ import annotations

import os
import re
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.feed import Feed
from crokicam.sources.cameras.pi import PiFeed
from crokicam.sources.cameras.playback import FileFeed
from crokicam.sources.cameras.stream import StreamFeed
from crokicam.sources.cameras.usb import UsbFeed


def is_phone(source: str | None) -> bool:
    """Whether the source is a phone, which is not opened like the others: it sends its video to a server."""
    return source is not None and source.lower() == "phone" and not Path(source).is_file()


def feed_for(source: str, loop: bool = False) -> Feed:
    """Pick the feed that `source` names. No camera is opened yet, but a file that cannot be played is refused."""
    if re.match(r"[a-zA-Z]\w+://", source):
        return StreamFeed(source)
    if named := re.fullmatch(r"(pi|usb)(?::([0-9]{1,3}))?", source.lower()):
        return (PiFeed if named[1] == "pi" else UsbFeed)(int(named[2] or 0))
    if is_phone(source):
        message = "A phone can be the camera only for `crokicam serve phone`. Its page gives advice on the set-up."
        raise CrokicamError("bad_source", message)
    if source.startswith(("/dev/video", "/dev/v4l/")):
        return UsbFeed(source)
    if not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        if re.fullmatch("[0-9]{1,3}", source):
            return UsbFeed(int(source))
        if re.search(r":.*@|password=|pwd=", source):  # not repeated in the message: it holds a password
            raise CrokicamError("bad_source", "A stream's address must start with rtsp://, http:// or https://.")
    return FileFeed(Path(source), loop)
