"""Cuts a recording's observations into matches and warm-ups, with hindsight.

At each restart that the scout sees, a new referee takes over on trial. The cut stands once a real round follows it.
Otherwise the old referee takes up where it stopped, so a recording of one match is ruled as if nothing had been tried.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from crokicam.evening.scout import Restart, Scout, is_played_alone
from crokicam.match import Match
from crokicam.match.events import EndMatch, Event
from crokicam.referee import Referee, RefereeGame
from crokicam.referee.memory import Memory
from crokicam.watch.referee import lost_frames
from vision.observation import Observation

# Play that never becomes a match is held for no longer than this many observations, which is about an hour.
MOST_HELD = 2000


@dataclass(frozen=True)
class Stretch:
    """A match or a warm-up. It has the observations that begin from `start_s` and before `end_s`."""

    start_s: float
    end_s: float
    match: Match
    is_warm_up: bool = False


@dataclass(frozen=True)
class MatchStart:
    """Where the latest match seems to have begun. The other fields are as in `Restart`."""

    start_s: float
    end_s: float | None
    is_plain: bool
    is_by_the_rules: bool
    has_other_pieces: bool
    is_certain: bool = False


class Refereeing:
    """A match with its own referee."""

    def __init__(self, game: RefereeGame, match: Match) -> None:
        self.match, self.referee = match, Referee(game)

    def see(self, observation: Observation) -> None:
        self._add(lost_frames(observation))
        self._add(self.referee.rule_on(observation, lambda: self.match.state))

    def finish(self, observations: Iterable[Observation] = ()) -> Match:
        for observation in observations:
            self.see(observation)
        self._add(self.referee.finish(lambda: self.match.state))
        return self.match

    def _add(self, events: Iterable[Event]) -> None:
        for event in events:
            self.match.add(event)


class _Trial(Refereeing):
    """A refereeing that is scouted, and that can be wound back to any observation since it was last settled."""

    def __init__(self, game: RefereeGame, match: Match, start_s: float, number: int, restart: Restart | None) -> None:
        super().__init__(game, match)
        self.start_s, self.restart, self.scout = start_s, restart, Scout(game, match)
        self.number = number  # of the next observation that it needs
        self.marks: list[tuple[float, int, Memory]] = []  # before each observation: its time, the log's length, memory

    def see(self, observation: Observation) -> None:
        self.marks.append((observation.before.time_s, self.match.state.version, self.referee.memory))
        self.number += 1
        super().see(observation)
        self.scout.note(observation, self.match.state, self.referee.memory.palette)

    def finish_at(self, end_s: float) -> Match:
        for time_s, version, memory in self.marks:
            if time_s >= end_s:
                self.match = Match(self.match.game, self.match.header, self.match.records[:version])
                self.referee.memory = memory
                break
        return self.finish()

    @property
    def is_real(self) -> bool:
        return any(map(self.scout.is_real, self.match.state.rounds))

    @property
    def has_a_whole_round(self) -> bool:
        """Whether its first round is real, and has had its count of shots and no more."""
        state = self.match.state
        return self.is_real and state.rounds[0].is_played_out and not self.scout.has_overrun(state)


class Finder:
    """Feed it observations in order. `new_match` makes an empty match, given how many have been found before it."""

    def __init__(self, game: RefereeGame, new_match: Callable[[int], Match], start_s: float = 0.0) -> None:
        self._game, self._new_match = game, new_match
        self._found = 0
        self._has_cut = False
        self._standing = self._trial = _Trial(game, new_match(0), start_s, 0, None)
        self._fallbacks: list[_Trial] = []  # those that the one on trial has taken over from, oldest first
        self._first: Restart | None = None  # the one that ended the standing match, while another is on trial
        self._held: list[Observation] = []  # those that may yet be ruled on again
        self._dropped = 0  # how many came before them
        self._refuted_s = -math.inf
        self._start: MatchStart | None = None  # of the standing match
        self.settled = 0  # this many of `standing`'s records are certain to be part of a match

    @property
    def standing(self) -> Match:
        """The match that `settled` is about."""
        return self._standing.match

    @property
    def latest(self) -> Match:
        """The match as it seems now."""
        return self._trial.match

    @property
    def start(self) -> MatchStart | None:
        """Where `latest` began, unless that was at the first observation."""
        trial, first = self._trial, self._first
        if trial is self._standing or not (trial.restart and first):
            return self._start
        return MatchStart(
            trial.start_s, first.end_s, trial.restart.is_plain, first.is_by_the_rules, first.has_other_pieces
        )

    def see(self, observation: Observation) -> Iterator[Stretch]:
        """Yield the stretches that this observation shows to be over."""
        self._held.append(observation)
        yield from self._catch_up()

    def finish(self) -> Iterator[Stretch]:
        """Yield the remaining stretches. There is always a match, if only an empty one."""
        while (trial := self._trial) is not self._standing and trial.restart:
            # In a recording that is one match so far, only what is plainly something else is cut off.
            is_apart = self._has_cut or not trial.restart.is_straight_on
            if (trial.is_real and is_apart) if trial.restart.is_plain else trial.has_a_whole_round:
                yield from self._cut()
            elif not trial.is_real and self._is_idle_play(trial):
                self.settled = 0
                yield from self._close_standing(math.inf)
                return
            else:
                self._refute()
                yield from self._catch_up()
        self.settled = 0
        yield Stretch(self._standing.start_s, math.inf, self._standing.finish())

    def _is_idle_play(self, trial: _Trial) -> bool:
        """Whether the play that ends a recording is a warm-up after a match, rather than more of that match."""
        first = self._first
        if first is None or first.end_s is None:
            return False
        shots = trial.match.state.all_shots()
        return self._has_cut or trial.restart is not first or not first.is_straight_on or is_played_alone(shots)

    def _catch_up(self) -> Iterator[Stretch]:
        while (at := self._trial.number - self._dropped) < len(self._held):
            self._trial.see(self._held[at])
            yield from self._judge()

    def _judge(self) -> Iterator[Stretch]:
        trial, state = self._trial, self._trial.match.state
        if trial is not self._standing and trial.restart:
            if not trial.restart.is_plain:
                if state.rounds and state.rounds[0].complete and not trial.has_a_whole_round:
                    return self._refute()
                if len(state.rounds) > 1:
                    yield from self._cut()
            elif trial.is_real and (state.is_over or self._has_cut or not trial.restart.is_straight_on):
                yield from self._cut()
        if restart := trial.scout.restart(state, max(self._refuted_s, trial.start_s)):
            if trial is not self._standing and restart.end_s is not None:
                yield from self._cut()
            self._try(restart)
        elif len(self._held) > MOST_HELD and trial is not self._standing:
            self._refute()
        elif trial is self._standing and (len(self._held) > MOST_HELD or self._is_certain(trial)):
            self.settled, trial.marks = state.version, []
            self._held, self._dropped = self._held[trial.number - self._dropped :], trial.number

    def _is_certain(self, trial: _Trial) -> bool:
        """Whether the round in play is real, or has just been finished."""
        state = trial.match.state
        is_over = not state.play.shots and trial.marks[-1][1] == state.version
        return not is_over and trial.scout.is_in_a_real_round(state)

    def _try(self, restart: Restart) -> None:
        earlier = self._trial.restart if self._trial is not self._standing else None
        passed = sum(each.before.time_s < restart.start_s for each in self._held)
        start_s = max(restart.start_s, self._held[0].before.time_s)
        self._fallbacks.append(self._trial)
        self._first = self._first if earlier else restart
        number = self._found + (self._first is not None and self._first.end_s is not None)
        self._trial = _Trial(self._game, self._new_match(number), start_s, self._dropped + passed, restart)

    def _refute(self) -> None:
        """Go back to the referee from before a restart that was not plain, or else to the standing one."""
        trial = self._trial
        self._refuted_s = max(self._refuted_s, trial.start_s)
        is_weak = trial.restart is not None and not trial.restart.is_plain
        del self._fallbacks[len(self._fallbacks) if is_weak else 1 :]
        self._trial = self._fallbacks.pop()

    def _cut(self) -> Iterator[Stretch]:
        start = self.start
        yield from self._close_standing(self._trial.start_s)
        self._standing, self._fallbacks = self._trial, []
        self._start = start and replace(start, is_certain=True)
        self._has_cut, self._first, self.settled = True, None, 0

    def _close_standing(self, until_s: float) -> Iterator[Stretch]:
        """Yield the standing match if it is one, and then the warm-up from its end to this time."""
        standing = self._standing
        end_s = self._first.end_s if self._first else None
        if end_s is not None:
            match = standing.finish_at(end_s)
            if until_s < math.inf:
                match.add(EndMatch(reason="abandoned"))  # which changes nothing if it is over
            self._found += 1
            yield Stretch(standing.start_s, end_s, match)
        start_s = standing.start_s if end_s is None else end_s
        between = [each for each in self._held if start_s <= each.before.time_s < until_s]
        if between:
            warm_up = Refereeing(self._game, self._new_match(-1)).finish(between)
            yield Stretch(start_s, until_s, warm_up, is_warm_up=True)
