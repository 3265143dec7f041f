"""Reads from a match being refereed what each of its flicks says about warm-up and play."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from crokicam.match import Match, MatchState
from crokicam.match.rounds import Flag, Played, Round
from crokicam.referee import RefereeGame
from crokicam.referee.comparison import is_at
from crokicam.referee.evidence import Evidence
from crokicam.referee.flicks import flicks_in
from crokicam.referee.parameters import BELIEFS
from crokicam.sources.recording import ROUNDING_S
from rules.layout import Layout
from vision.observation import Observation, Point, RestingBoard, RestingPiece

# Players count and clear a round in less time than this.
BREAK_S = 40.0
# Two shots are at least this far apart, so lost video hides at most one in each such time.
SHORTEST_TURN_S = 3.0
# A ditch that held this many pieces and now holds none has been cleared.
SWEPT_FROM_THE_DITCH = 2


@dataclass(frozen=True)
class SeenFlick:
    """One shot, whether or not the referee counted it."""

    start_s: float = 0.0  # when the board was read before it
    end_s: float = 0.0  # and after it
    is_fresh: bool = False  # the board was set for a round's first shot
    swept: int = 0  # how many pieces hands had cleared away since the flick before
    follows_break: bool = False
    unseen: float = 0  # how many shots may have been played out of sight since the flick before
    team: int | None = None  # None if the referee did not count it
    is_out_of_turn: bool = False
    opens_round: bool = False  # as the referee has it
    to_go: int = 0  # the fewest shots that could finish its round, in a game whose rounds have no fixed length

    @property
    def is_marked(self) -> bool:
        """Whether something sets it apart from the flick before."""
        return bool(self.swept or self.follows_break or self.unseen)

    @property
    def may_begin_a_spell(self) -> bool:
        return self.is_fresh or self.is_marked or self.opens_round


@dataclass(frozen=True)
class _Sighting:
    """What the camera showed of a flick. A correction changes none of it."""

    flick: SeenFlick
    time_s: float
    in_the_ditch: int  # after it


class _Left(NamedTuple):
    """The pieces that a shot left in play, as it was ruled."""

    shot: Played
    places_mm: list[Point]


class FlickReader:
    """Collects a match's flicks.

    Call `note` after each observation has been ruled on. `first` says what came before the match's first flick.
    """

    def __init__(self, game: RefereeGame, match: Match, first: SeenFlick) -> None:
        self._game, self._first = game, first
        self._blank = Match(match.game, match.header).state
        self._set_up_pieces = len(game.logged(self._blank.play))
        self._sightings: dict[float, _Sighting] = {}  # by the time of the flick
        self._left: dict[float | None, _Left] = {}  # likewise
        self._idle_s: list[float] = []  # flicks among the pieces of a round that the referee has finished
        self._is_cleared = False  # the board has been empty since the last counted shot

    def note(self, observations: Sequence[Observation], match: Match) -> None:
        """Note the flicks that the latest of these observations has shown."""
        state, seen = match.state, observations[-1]
        shots = [(played, shot) for played in state.rounds[-2:] for shot in played.shots[-3:]][-3:]
        new_s = [shot.time_s for _, shot in shots if shot.time_s is not None and not self.has_seen(shot)]
        if new_s:
            for played, shot in shots:
                self._note_what_was_left(match, played, shot)
        elif state.shown.complete and not self._is_cleared and (idle_s := self._idle_flick_s(seen)):
            self._idle_s.append(idle_s)
            new_s.append(idle_s)
        for time_s in new_s:
            self._sight(time_s, observations)
        was_empty = not all(in_play(self._game, board, seen.layout, state) for board in (seen.before, seen.after))
        self._is_cleared = not new_s and (self._is_cleared or was_empty)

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

    def _idle_flick_s(self, seen: Observation) -> float | None:
        """Return when a piece was set on the line and flicked, if one plainly was."""
        flicks = flicks_in(Evidence(seen), self._game.physics.aiming_mm)
        return next((flick.time_s for flick in flicks if flick.has_stood and flick.is_run_plain), None)

    def _sight(self, time_s: float, observations: Sequence[Observation]) -> None:
        seen = next((each for each in reversed(observations) if each.before.time_s <= time_s + ROUNDING_S), None)
        if seen and time_s <= seen.after.time_s + ROUNDING_S:
            self._sightings[time_s] = _Sighting(self._flick(seen, observations), time_s, _in_the_ditch(seen.after))

    def _flick(self, seen: Observation, observations: Sequence[Observation]) -> SeenFlick:
        start_s, pieces = seen.before.time_s, seen.before.pieces
        last = next((each for each in reversed(self._sightings.values()) if each.flick.start_s < start_s), None)
        is_set_up = bool(self._set_up_pieces) and self._game.is_set_up(pieces, seen.layout, self._blank)
        if last is None:
            unseen = 0 if self._is_cleared else self._first.unseen
            return SeenFlick(
                start_s, seen.after.time_s, is_set_up, self._first.swept, self._first.follows_break, unseen
            )
        since = takewhile(lambda each: each.before.time_s >= last.flick.end_s, reversed(observations))
        unseen = sum(_unseen_in(each) for each in since if each.before.time_s <= start_s)
        left_mm = self._left[last.time_s].places_mm if last.time_s in self._left else []
        gone = sum(not any(is_at(piece, mm) for piece in pieces) for mm in left_mm)
        # Some players empty the ditch as they go, so that counts for no more than one piece.
        is_ditch_swept = last.in_the_ditch >= SWEPT_FROM_THE_DITCH and not _in_the_ditch(seen.before)
        swept = gone if 2 * gone > len(left_mm) else int(is_ditch_swept and not left_mm)
        follows_break = start_s - last.flick.end_s > BREAK_S
        return SeenFlick(
            start_s, seen.after.time_s, is_set_up, swept if unseen < math.inf else 0, follows_break, unseen
        )

    def _as_ruled(self, played: Round, at: int) -> SeenFlick:
        shot = played.shots[at]
        sighting = self._sightings[shot.time_s or 0]
        left = len(self._left[shot.time_s].places_mm)
        opening = self._sightings.get(played.shots[0].time_s or 0, sighting).flick
        is_nearly_over = opening.is_fresh and 2 * left <= self._set_up_pieces + 1
        is_last = played.is_played_out and at == len(played.shots) - 1
        return replace(
            sighting.flick,
            is_fresh=sighting.flick.is_fresh if self._set_up_pieces else shot.on_fresh_board,
            team=shot.team,
            is_out_of_turn=at > 0 and _is_out_of_turn(shot, played.shots[at - 1]),
            opens_round=at == 0,
            to_go=0 if is_last else 1 if is_nearly_over else left,
        )


def in_play(game: RefereeGame, board: RestingBoard, layout: Layout, state: MatchState) -> list[RestingPiece]:
    """Return the pieces that plainly lie in play on a board."""
    sure = (piece for piece in board.pieces if piece.logit > BELIEFS.sure_logit and piece.place == "surface")
    return [piece for piece in sure if game.counts(piece, "", layout, state)]


def quarter_of(shot: Played) -> int | None:
    """Return which of the board's four sides a shot was played from, if that was seen."""
    return shot.start_mm and round(cmath.phase(complex(*shot.start_mm)) / (math.pi / 2)) % 4


def _is_out_of_turn(shot: Played, last: Played) -> bool:
    """Whether the same player went on when it was not their turn.

    Somebody who plays alone with both colours looks like two sides to the referee, but stays in one seat.
    """
    if shot.team == last.team:
        return Flag.OUT_OF_TURN in shot.flags
    return quarter_of(shot) is not None and quarter_of(shot) == quarter_of(last)


def _unseen_in(seen: Observation) -> float:
    """Return how many shots an observation may have missed. A video that cuts to a new view may skip any number."""
    if seen.is_new_view:
        return math.inf
    lost_s = (gap.end_s - gap.start_s for gap in seen.gaps)
    return sum(math.ceil(each / SHORTEST_TURN_S) for each in lost_s if each > SHORTEST_TURN_S / 3)


def _in_the_ditch(board: RestingBoard) -> int:
    return sum(piece.place == "ditch" and piece.logit > 0 for piece in board.pieces)
