"""Frames -> shots -> match events. Live play and replay are this one pipeline on different sources."""

from crokicam.watch.observer import Status
from crokicam.watch.referee import Effort, Referee, Seen

__all__ = ["Effort", "Referee", "Seen", "Status"]
