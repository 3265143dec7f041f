"""Frames -> observations -> match events. Live play and replay are this one pipeline on different sources."""

from crokicam.watch.referee import Referee, Seen
from vision.motion.observer import Status

__all__ = ["Referee", "Seen", "Status"]
