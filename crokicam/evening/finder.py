"""Cuts a recording's observations into matches and warm-ups, where the scout says."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from crokicam.evening.refereeing import Refereeing, close
from crokicam.evening.scout import Scout
from crokicam.evening.spells import Kind
from crokicam.match import Match
from crokicam.referee import RefereeGame
from crokicam.referee.memory import Memory
from vision.observation import Observation

# Hindsight reaches back this many observations, which is about an hour.
MOST_HELD = 2000


@dataclass(frozen=True)
class Stretch:
    """A match or a warm-up. It has the observations that begin from `start_s` and before `end_s`."""

    start_s: float
    end_s: float
    match: Match
    is_warm_up: bool = False


class _Mark(NamedTuple):
    """How a refereeing stood before an observation."""

    time_s: float
    version: int
    memory: Memory


class _Rewindable(Refereeing):
    """A refereeing that can be wound back to any observation since it was last settled."""

    def __init__(self, game: RefereeGame, match: Match, start_s: float) -> None:
        super().__init__(game, match)
        self.start_s = start_s
        self.settled = 0  # it will never be wound back to fewer records than this
        self._marks = deque[_Mark](maxlen=MOST_HELD)

    def see(self, observation: Observation) -> None:
        self._marks.append(_Mark(observation.before.time_s, self.match.state.version, self.referee.memory))
        super().see(observation)

    def settle(self, until_s: float) -> None:
        while self._marks and self._marks[0].time_s < until_s:
            self._marks.popleft()
            self.settled = self._marks[0].version if self._marks else self.match.state.version

    def finish_at(self, end_s: float) -> Match:
        """Return the match as it would be if the recording had ended at this time."""
        if (at := bisect_left(self._marks, end_s, key=lambda mark: mark.time_s)) < len(self._marks):
            self.match = Match(self.match.game, self.match.header, self.match.records[: self._marks[at].version])
            self.referee.memory = self._marks[at].memory
        return self.finish()


class Finder:
    """Finds a recording's matches, as it is fed the observations in order.

    `new_match` makes an empty match, given how many have been found before it.
    """

    def __init__(self, game: RefereeGame, new_match: Callable[[int], Match], start_s: float = 0.0) -> None:
        self._game, self._new_match = game, new_match
        self._found = 0
        self._found_to_s = start_s  # where the last stretch that was yielded ends
        self._playing = _Rewindable(game, new_match(0), start_s)
        self._scout = Scout(game, self.latest, MOST_HELD)

    @property
    def latest(self) -> Match:
        """The match in play, as it seems now."""
        return self._playing.match

    @property
    def settled(self) -> int:
        """How many of `latest`'s records are certain to be part of a match."""
        return self._playing.settled

    def see(self, observation: Observation) -> Iterator[Stretch]:
        """Yield the stretches that this observation shows to be over."""
        self._playing.see(observation)
        self._scout.note(observation, self.latest, self._playing.referee.memory)
        yield from self._follow_restarts(is_final=False)
        if (settled_s := self._scout.settled_s) > -math.inf:
            yield from self._warm_up(self._playing.start_s)
            self._playing.settle(settled_s)

    def finish(self) -> Iterator[Stretch]:
        """Yield the remaining stretches. There is always a match, if only an empty one."""
        yield from self._follow_restarts(is_final=True)
        playing, held = self._playing, self._scout.held
        if self._scout.has_a_match or (not self._found and playing.start_s == self._found_to_s):
            yield from self._warm_up(playing.start_s)
            yield Stretch(playing.start_s, math.inf, playing.finish())
        elif self._found:
            yield from self._warm_up(math.inf)
        else:  # with no match to tell it from, all the play counts
            yield Stretch(self._found_to_s, math.inf, Refereeing(self._game, self._new_match(0)).finish(held))
        playing.settled = 0

    def all_in(self, observations: Iterable[Observation]) -> Iterator[Stretch]:
        """Yield every stretch of a whole recording."""
        for observation in observations:
            yield from self.see(observation)
        yield from self.finish()

    def _follow_restarts(self, is_final: bool) -> Iterator[Stretch]:
        while restart := self._scout.restart(self.latest, is_final):
            if restart.end_s is not None:
                yield from self._warm_up(self._playing.start_s)
                match = self._playing.finish_at(restart.end_s)
                close(self._game, match, restart.last_round is Kind.ROUND)
                yield Stretch(self._playing.start_s, restart.end_s, match)
                self._found, self._found_to_s = self._found + 1, restart.end_s
            self._playing = _Rewindable(self._game, self._new_match(self._found), restart.start_s)
            self._scout.follow(restart, self._playing)

    def _warm_up(self, until_s: float) -> Iterator[Stretch]:
        """Yield whatever lies between the last stretch and this time, as a warm-up."""
        start_s = self._found_to_s
        if start_s < until_s:
            self._found_to_s = until_s
            between = [each for each in self._scout.held if start_s <= each.before.time_s < until_s]
            yield Stretch(start_s, until_s, Refereeing(self._game, self._new_match(-1)).finish(between), True)
