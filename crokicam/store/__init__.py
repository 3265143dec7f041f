"""What is kept on disk: the data folder, the match log, and the files that go in and out of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.store.home import data_folder

if TYPE_CHECKING:
    from crokicam.store.log import MatchStore

__all__ = ["MatchStore", "data_folder"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Finding the data folder or reading a text file should not load the match log.
        if name != "MatchStore":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from crokicam.store.log import MatchStore

        return MatchStore
