"""Frames -> shots -> match events. Live play and replay are this one pipeline on different sources."""

from crokicam.referee.observer import Status
from crokicam.referee.referee import Effort, Referee, Seen

__all__ = ["Effort", "Referee", "Seen", "Status"]
