"""Frames -> observations -> match events. Live play and replay are this one pipeline on different sources."""

from crokicam.watch.referee import Seen, Watcher
from vision.motion.observer import ObserverStatus

__all__ = ["ObserverStatus", "Seen", "Watcher"]
