"""What is kept on disk: the match log, its pictures, and the files that go in and out of it."""

from crokicam.store.log import MatchStore

__all__ = ["MatchStore"]
