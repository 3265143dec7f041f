"""Reads from a match being refereed what each of its flicks says about warm-up and play."""

from __future__ import annotations

import cmath
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from crokicam.match import Match, MatchState
from crokicam.match.rounds import Flag, Played, Round
from crokicam.referee import RefereeGame
from crokicam.referee.comparison import is_at
from crokicam.referee.flicks import Flick
from crokicam.referee.parameters import BELIEFS
from crokicam.sources.recording import ROUNDING_S
from rules.layout import Layout
from vision.observation import Observation, Point, RestingBoard, RestingPiece

# Players count and clear a round in less time than this.
BREAK_S = 40.0
# Two shots are at least this far apart, so lost video hides at most one in each such time.
SHORTEST_TURN_S = 3.0


@dataclass(frozen=True)
class Interval:
    """What happened between a flick and the one before."""

    waited_s: float = 0.0  # 0 if there was none before
    unseen: float = 0  # how many shots may have been played out of sight
    has_new_piece: bool = False  # the board gained one, as from a shot that the referee missed
    swept: int = 0  # how many pieces hands cleared away
    has_kept_pieces: bool = False  # they left most of those in play lying
    ditch_before: int = 0  # how many pieces the flick before left in the ditch
    ditch_after: int = 0  # the fewest that have lain there since

    @property
    def is_a_break(self) -> bool:
        return self.waited_s > BREAK_S

    @property
    def is_ditch_emptied(self) -> bool:
        return not self.has_kept_pieces and 2 * self.ditch_after < self.ditch_before

    @property
    def is_ditch_kept(self) -> bool:
        return self.ditch_after >= self.ditch_before > 0

    @property
    def is_marked(self) -> bool:
        """Whether something sets the two flicks apart."""
        return bool(self.swept or self.is_a_break or self.unseen or self.is_ditch_emptied)


@dataclass(frozen=True)
class SeenFlick:
    """One shot, whether or not the referee counted it."""

    start_s: float  # when the board was read before it
    end_s: float  # and after it
    interval: Interval  # the one before it
    is_fresh: bool  # the board had been set for a round's first shot
    is_out_of_turn: bool = False
    team: int | None = None  # None if the referee did not count it
    opens_round: bool = False  # as the referee has it
    to_go: int = 0  # the fewest shots that could finish its round, in a game whose rounds have no fixed length
    ends_match: bool = False  # in such a game, the rules ended the match with it, even if pieces put back reopened it

    @property
    def may_begin_a_spell(self) -> bool:
        return self.is_fresh or self.opens_round or self.interval.is_marked or not self.interval.has_kept_pieces


@dataclass(frozen=True)
class _Sighting:
    """What the camera showed of a flick. A correction changes none of it."""

    flick: SeenFlick
    time_s: float
    quarter: int | None  # the side of the board that it came from
    after: RestingBoard


class _Left(NamedTuple):
    """The pieces that a shot left in play, as it was ruled."""

    shot: Played
    places_mm: list[Point]


class FlickReader:
    """Collects a match's flicks.

    Call `note` after each observation has been ruled on. `first` is the interval before the match's first flick.
    """

    def __init__(self, game: RefereeGame, match: Match, first: Interval) -> None:
        self._game, self._first = game, first
        self._blank = Match(match.game, match.header).state
        self._set_up_pieces = len(game.logged(self._blank.play))
        self._takes_turns = game.round_length(self._blank.rules) is not None  # nobody ever earns another shot
        self._sightings: dict[float, _Sighting] = {}  # by the time of the flick
        self._left: dict[float | None, _Left] = {}  # likewise
        self._idle_s: set[float] = set()  # flicks among the pieces of a round that the referee has finished
        self._deciding_s: set[float | None] = set()  # flicks with which the rules have ended the match

    def note(self, observations: Sequence[Observation], match: Match, idle: Sequence[Flick]) -> None:
        """Note the flicks that the latest of these observations has shown. The referee passed over the `idle` ones."""
        shots = [(played, shot) for played in match.state.rounds[-2:] for shot in played.shots[-3:]][-3:]
        new = {shot.time_s: shot.start_mm for _, shot in shots if shot.time_s is not None and not self.has_seen(shot)}
        if new:
            for played, shot in shots:
                self._note_what_was_left(match, played, shot)
        if shots and match.state.is_over and shots[-1][0].is_played_out and not self._takes_turns:
            self._deciding_s.add(shots[-1][1].time_s)
        new |= {flick.time_s: flick.mm for flick in idle if flick.time_s not in self._idle_s}
        self._idle_s.update(flick.time_s for flick in idle)
        for time_s in sorted(new):
            self._sight(time_s, new[time_s], observations, [shot.time_s for _, shot in shots])

    def has_seen(self, shot: Played) -> bool:
        return shot.time_s in self._sightings

    def flicks_of(self, rounds: Sequence[Round]) -> list[SeenFlick]:
        """Return the flicks that were seen of these rounds, with those that the referee passed over among them."""
        flicks = [
            self._as_ruled(played, at)
            for played in rounds
            for at, shot in enumerate(played.shots)
            if self.has_seen(shot)
        ]
        counted_s = {flick.start_s for flick in flicks}
        idle = [self._sightings[time_s].flick for time_s in self._idle_s if time_s in self._sightings]
        flicks += [
            each for each in idle if flicks and each.start_s > flicks[0].start_s and each.start_s not in counted_s
        ]
        return sorted(flicks, key=lambda flick: flick.start_s)

    def _note_what_was_left(self, match: Match, played: Round, shot: Played) -> None:
        """Note the pieces in play after a shot that is new, or has been ruled again.

        The referee takes pieces that are cleared away in mid-round for a foul that the players called. That is ignored.
        """
        noted = self._left.get(shot.time_s)
        if noted is None or (noted.shot != shot and Flag.OVERRULED not in shot.flags):
            state = match.state if shot is match.state.shown.shots[-1] else match.state_at(played.id, shot.id)
            places = [each.mm for each in self._game.logged(state.shown) if each.mm and each.is_in_play]
            self._left[shot.time_s] = _Left(shot, places)

    def _sight(
        self, time_s: float, mm: Point | None, observations: Sequence[Observation], counted_s: Collection[float | None]
    ) -> None:
        """Note a new flick. It follows the last that still stands, as the referee may have taken some back."""
        seen = next((each for each in reversed(observations) if each.before.time_s <= time_s + ROUNDING_S), None)
        if not seen or time_s > seen.after.time_s + ROUNDING_S:
            return
        standing = (self._sightings[each] for each in (*counted_s, *self._idle_s) if each in self._sightings)
        earlier = (each for each in standing if each.flick.start_s < seen.before.time_s)
        last = max(earlier, key=lambda each: each.time_s, default=None)
        since = takewhile(lambda each: not last or each.before.time_s >= last.flick.end_s, reversed(observations))
        between = [each for each in since if each.before.time_s <= seen.before.time_s][::-1] or [seen]
        flick = self._after(last, time_s, between) if last else self._as_first(between)
        if last and mm:
            flick = replace(flick, is_out_of_turn=_quarter_at(mm) == last.quarter)
        self._sightings[time_s] = _Sighting(flick, time_s, _quarter_at(mm), seen.after)

    def _as_first(self, between: Sequence[Observation]) -> SeenFlick:
        """Return the match's first flick, which is in the last of these observations."""
        seen = between[-1]
        was_empty = not all(self._in_play(each.before, each.layout) for each in between)
        interval = replace(self._first, unseen=0) if was_empty else self._first
        return SeenFlick(seen.before.time_s, seen.after.time_s, interval, self._is_set_up(seen))

    def _after(self, last: _Sighting, time_s: float, between: Sequence[Observation]) -> SeenFlick:
        """Return the flick in the last of these observations, which are all that there have been since `last`."""
        seen = between[-1]
        interval = Interval(time_s - last.flick.end_s, sum(map(_unseen_in, between)))
        if interval.unseen == math.inf:  # what has changed may be another view of another round
            return SeenFlick(seen.before.time_s, seen.after.time_s, interval, self._is_set_up(seen))
        ruled = self._left.get(last.time_s)
        left_mm = ruled.places_mm if ruled else [piece.mm for piece in self._in_play(last.after, seen.layout)]
        gone = _gone_from(seen.before, left_mm)
        # Earlier readings count too, as the referee may have missed a shot since.
        was_empty = gone == len(left_mm) and not all(self._in_play(each.before, each.layout) for each in between)
        is_fresh = self._is_set_up(seen) if self._set_up_pieces else was_empty
        has_new_piece = any(self._shot_pieces(each.before, each.layout) > len(last.after.pieces) for each in between)
        # Where few pieces are in play, a missed shot may have knocked them all away.
        may_be_a_shot = has_new_piece and not (is_fresh or self._set_up_pieces)
        is_swept = 2 * gone > len(left_mm) and not may_be_a_shot
        interval = replace(
            interval,
            has_new_piece=has_new_piece,
            swept=gone if is_swept else 0,
            has_kept_pieces=bool(left_mm) and not is_swept,
            ditch_before=_in_the_ditch(last.after),
            ditch_after=min(_in_the_ditch(each.before) for each in between),
        )
        return SeenFlick(seen.before.time_s, seen.after.time_s, interval, is_fresh)

    def _is_set_up(self, seen: Observation) -> bool:
        return bool(self._set_up_pieces) and self._game.is_set_up(seen.before.pieces, seen.layout, self._blank)

    def _in_play(self, board: RestingBoard, layout: Layout) -> list[RestingPiece]:
        return in_play(self._game, board, layout, self._blank)

    def _shot_pieces(self, board: RestingBoard, layout: Layout) -> int:
        """Count the pieces that have plainly been shot, wherever they came to rest."""
        fallen = sum(piece.place != "surface" and piece.logit > BELIEFS.sure_logit for piece in board.pieces)
        return fallen + len(self._in_play(board, layout))

    def _has_sunk(self, played: Round, at: int) -> bool:
        """Whether a shot left fewer pieces than it found. A referee with the wrong start mistakes whose they were."""
        shot = played.shots[at]
        if not self.has_seen(shot):
            return False
        earlier = self._left.get(played.shots[at - 1].time_s) if at else None
        is_fresh = self._sightings[shot.time_s or 0].flick.is_fresh
        found = len(earlier.places_mm) if earlier and not is_fresh else self._set_up_pieces
        return len(self._left[shot.time_s].places_mm) < found

    def _as_ruled(self, played: Round, at: int) -> SeenFlick:
        shot = played.shots[at]
        sighting = self._sightings[shot.time_s or 0]
        left = len(self._left[shot.time_s].places_mm)
        opening = self._sightings.get(played.shots[0].time_s or 0, sighting).flick
        is_nearly_over = opening.is_fresh and 2 * left <= self._set_up_pieces + 1
        ends_match = shot.time_s in self._deciding_s
        is_last = ends_match or (played.is_played_out and at == len(played.shots) - 1)
        # Somebody who plays alone with both colours looks like two sides to the referee, but stays in one seat.
        is_out_of_turn = sighting.flick.is_out_of_turn
        if at and shot.team == played.shots[at - 1].team:
            is_out_of_turn = self._takes_turns or (
                Flag.OUT_OF_TURN in shot.flags and not self._has_sunk(played, at - 1)
            )
        return replace(
            sighting.flick,
            is_fresh=sighting.flick.is_fresh or (shot.on_fresh_board and not self._set_up_pieces),
            is_out_of_turn=is_out_of_turn,
            team=shot.team,
            opens_round=at == 0,
            to_go=0 if is_last else 1 if is_nearly_over else left,
            ends_match=ends_match,
        )


def on_the_surface(board: RestingBoard) -> list[RestingPiece]:
    """Return the pieces that plainly lie on a board's surface."""
    return [piece for piece in board.pieces if piece.logit > BELIEFS.sure_logit and piece.place == "surface"]


def in_play(game: RefereeGame, board: RestingBoard, layout: Layout, state: MatchState) -> list[RestingPiece]:
    """Return the pieces that plainly lie in play on a board."""
    return [piece for piece in on_the_surface(board) if game.counts(piece, "", layout, state)]


def quarter_of(shot: Played) -> int | None:
    """Return which of the board's four sides a shot was played from, if that was seen."""
    return _quarter_at(shot.start_mm)


def _quarter_at(mm: Point | None) -> int | None:
    return mm and round(cmath.phase(complex(*mm)) / (math.pi / 2)) % 4


def _gone_from(board: RestingBoard, places_mm: Sequence[Point]) -> int:
    return sum(not any(is_at(piece, mm) for piece in board.pieces) for mm in places_mm)


def _unseen_in(seen: Observation) -> float:
    """Return how many shots an observation may have missed. A video that cuts to a new view may skip any number."""
    if seen.is_new_view:
        return math.inf
    lost_s = (gap.end_s - gap.start_s for gap in seen.gaps)
    return sum(math.ceil(each / SHORTEST_TURN_S) for each in lost_s if each > SHORTEST_TURN_S / 3)


def _in_the_ditch(board: RestingBoard) -> int:
    return sum(piece.place == "ditch" and piece.logit > 0 for piece in board.pieces)
