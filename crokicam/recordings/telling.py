"""Gives a recording's events once each, as soon as it is certain which match they belong to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from crokicam.evening.finder import Finder, Stretch
from crokicam.match import Match, MatchState, Record


class Told(NamedTuple):
    record: Record
    state: MatchState  # as the record left it


class Teller:
    """Follows a finder, and gives the records of its matches but not of its warm-ups."""

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._told: Match | None = None

    def rest_of(self, stretch: Stretch) -> Iterator[Told]:
        """Yield what has not been told of a stretch that is over."""
        if not stretch.is_warm_up:
            yield from self._tell(stretch.match, stretch.match.state.version)
            self._told = None

    def news(self) -> Iterator[Told]:
        """Yield what has become certain of the match in play. Call it after `rest_of`."""
        return self._tell(self._finder.latest, self._finder.settled)

    def all_of(self, found: Iterable[Stretch]) -> Iterator[Told]:
        for stretch in found:
            yield from self.rest_of(stretch)
        yield from self.news()

    def _tell(self, match: Match, version: int) -> Iterator[Told]:
        if version > (self._told.state.version if self._told else 0):
            told = self._told = self._told or Match(match.game, match.header)
            for record in match.records[told.state.version : version]:
                told.follow(record)
                yield Told(record, told.state)
