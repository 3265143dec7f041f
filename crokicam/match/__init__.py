"""A match is an append-only list of events. Everything else about it is derived."""

from crokicam.match.match import Match
from crokicam.match.records import Record
from crokicam.match.state import MatchState

__all__ = ["Match", "MatchState", "Record"]
