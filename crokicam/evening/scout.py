"""Watches a match being refereed for signs that the players have started afresh."""

from __future__ import annotations

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from crokicam.match import Match, MatchState
from crokicam.match.rounds import Flag, Played, Round
from crokicam.referee import RefereeGame
from crokicam.referee.comparison import is_at
from crokicam.referee.parameters import BELIEFS, MEMORIES
from crokicam.referee.sides import Palette
from vision.colour import Appearance
from vision.observation import Observation, Point, RestingBoard, RestingPiece

# A round is real once this many of its shots, and this share of them, have been in turn.
REAL_SHOTS, REAL_SHARE = 10, 0.75
# One wrongly seen shot puts at most two out of turn, and leaves at most two pieces where the players see none.
MISTAKES = 2
# A warm-up that shows only in the count is believed up to this many shots. More may be rules with too few pieces.
LONGEST_UNMARKED = 7
# Players count and clear a round in less time than this.
BREAK_S = 40.0
# Other pieces are in use once those of one new colour have lain in this many places.
STRANGE_PLACES = 3


@dataclass(frozen=True)
class Restart:
    """A point from which the play may be another match. Times are those of readings of the board."""

    start_s: float
    end_s: float | None  # where the match before it ends; None if all that came before was warm-up
    is_plain: bool  # otherwise it holds only if a whole round follows
    is_straight_on: bool = False  # the rules have ended the match, and there has been no break
    is_by_the_rules: bool = False  # they have ended the match
    has_other_pieces: bool = False


@dataclass(frozen=True)
class _Mark:
    """What the board showed around one shot."""

    start_s: float
    end_s: float
    is_fresh: bool  # it was set for a round's first shot
    swept: int  # how many pieces hands had cleared away since the shot before
    follows_gap: bool  # some of the time since then was not seen


class Scout:
    """Show it each observation once the referee has ruled on it."""

    def __init__(self, game: RefereeGame, match: Match) -> None:
        self._game = game
        self._blank = Match(match.game, match.header).state
        self._starts_empty = not game.logged(self._blank.play)
        self._marks: dict[int, _Mark] = {}
        self._left: list[Point] = []  # in play after the last shot
        self._in_the_ditch = 0  # then
        self._has_gap = False
        self._bare_s: float | None = None  # when the board was last cleared, until both sides have had a piece on it
        self._strange: dict[Point, Appearance] = {}  # the pieces of neither side's colour since then
        self._sides_seen: set[int] = set()  # and the sides whose colours have been in play

    def note(self, seen: Observation, state: MatchState, palette: Palette) -> None:
        self._has_gap |= any(gap.end_s - gap.start_s > 1 for gap in seen.gaps)
        self._note_colours(seen, state, palette)
        for shot in state.shown.shots[-2:]:
            if shot.id not in self._marks and shot.time_s is not None:
                self._marks[shot.id] = self._mark(shot, seen)
                self._left = [each.mm for each in self._game.logged(state.shown) if each.mm and each.is_in_play]
                self._in_the_ditch, self._has_gap = _in_the_ditch(seen.after), False

    def is_real(self, played: Round) -> bool:
        """Whether a round is part of a match, whatever follows it."""
        marks = [self._marks.get(shot.id) for shot in played.shots]
        # Somebody has scored it by hand, or it was begun before the scout came.
        if not marks or None in marks or _is_long_run(played.shots):
            return True
        # Part of it was out of sight: the video was lost, or began with pieces in play.
        is_partial = any(mark and mark.follows_gap for mark in marks[1:])
        is_partial |= self._starts_empty and not self._marks[played.shots[0].id].is_fresh
        is_whole = played.is_played_out or (is_partial and played.complete)
        return is_whole and sum(in_turn(played.shots)) >= REAL_SHARE * len(marks)

    def is_in_a_real_round(self, state: MatchState) -> bool:
        """Whether every shot so far is certain to be part of the match."""
        last, _, loose = self._divided(state)
        is_in_doubt = bool(self._unmarked_starts(state)) and (len(state.rounds) == 1 or self.has_overrun(state))
        return last is not None and not loose and not is_in_doubt

    def has_overrun(self, state: MatchState) -> bool:
        """Whether the players went on with the first round after its count of shots was full."""
        first, *later = state.rounds
        if not first.is_played_out or len(later) > 1 or not self._starts_empty:
            return False
        if not later:
            return any(warning.kind == "after_round" for warning in state.warnings)
        mark = self._marks.get(later[0].shots[0].id) if later[0].shots else None
        return mark is not None and not (mark.is_fresh or mark.follows_gap)

    def _unmarked_starts(self, state: MatchState) -> list[float]:
        """Return where the first round may have begun, after a warm-up that happened to leave nothing to clear."""
        shots = state.rounds[0].shots[MISTAKES + 1 : LONGEST_UNMARKED + 1] if state.rounds else ()
        return [mark.start_s for shot in shots if (mark := self._marks.get(shot.id)) and mark.is_fresh]

    def restart(self, state: MatchState, after_s: float) -> Restart | None:
        """Return the restart that the latest observation shows, if there is one after this time."""
        if (starts_s := [each for each in self._unmarked_starts(state) if each > after_s]) and self.has_overrun(state):
            return Restart(starts_s[0], None, is_plain=False)
        restart = self._marked_restart(state)
        return restart if restart and restart.start_s > after_s else None

    def _marked_restart(self, state: MatchState) -> Restart | None:
        last, kept, loose = self._divided(state)
        is_decided = last is not None and last.complete and _is_decided(state, last)
        if self._has_other_pieces and self._bare_s is not None:
            earlier = [shot for shot in loose if self._marks[shot.id].end_s <= self._bare_s and not is_decided]
            end_s = self._end_s(state, kept, earlier, self._bare_s) if last else None
            return Restart(self._bare_s, end_s, is_plain=True, has_other_pieces=True)
        if not loose:
            return None
        *earlier, shot = loose
        mark, has_paused = self._marks[shot.id], has_break([*kept, *loose])
        if is_decided and not earlier:
            return Restart(mark.start_s, mark.start_s, True, is_straight_on=not has_paused, is_by_the_rules=True)
        if not (mark.is_fresh and (earlier or last)):
            return None
        is_alone = is_played_alone(earlier)
        is_cleared = mark.swept > MISTAKES or (shot is state.rounds[-1].shots[0] and not mark.follows_gap)
        if last is None:
            is_plain = is_alone or is_cleared
            is_likely = mark.swept > 0 or _out_of_turn(earlier) >= MISTAKES or has_paused
        elif earlier:  # a match that has begun is not given up for one short round
            is_third_try = len({played.id for played in state.rounds if played.id > last.id}) > 2
            is_plain, is_likely = is_alone or (is_cleared and (has_paused or is_third_try)), has_paused
        else:
            is_plain = has_paused and is_cleared and not (last.is_played_out or any(last.awarded))
            is_likely = has_paused and shot in last.shots
        if not (is_plain or is_likely):
            return None
        return Restart(mark.start_s, self._end_s(state, kept, earlier, mark.start_s) if last else None, is_plain)

    def _divided(self, state: MatchState) -> tuple[Round | None, list[Played], list[Played]]:
        """Return the last real round, the last shot that is certain to be part of it, and the shots since."""
        count = next((at for at in range(len(state.rounds), 0, -1) if self.is_real(state.rounds[at - 1])), 0)
        loose = [shot for played in state.rounds[count:] for shot in played.shots]
        if not count:
            return None, [], loose
        last = state.rounds[count - 1]
        shots = list(last.shots)
        resumed = next((at for at in range(len(shots) - 1, 0, -1) if has_break(shots[at - 1 : at + 1])), 0)
        tail = shots[resumed:]
        if resumed and not (last.is_played_out or _is_long_run(tail)) and all(each.id in self._marks for each in tail):
            return last, [shots[resumed - 1]], tail + loose
        return last, shots[-1:], loose

    def _end_s(self, state: MatchState, kept: Sequence[Played], loose: Sequence[Played], latest_s: float) -> float:
        """Return where an unfinished match ends. A round that was begun in turn, and given up, is still part of it."""
        if not loose:
            return latest_s
        played = state.round_of(loose[0].id)
        begun = [shot for shot in loose if played and shot in played.shots]
        begun = [shot for at, shot in enumerate(begun, 1) if not has_break([*kept, *begun[:at]])]
        if begun and _out_of_turn(begun) < MISTAKES:
            return self._marks[begun[-1].id].end_s
        return self._marks[loose[0].id].start_s

    def _mark(self, shot: Played, seen: Observation) -> _Mark:
        pieces = seen.before.pieces
        is_set_up = not self._starts_empty and self._game.is_set_up(pieces, seen.layout, self._blank)
        gone = sum(not any(is_at(piece, mm) for piece in pieces) for mm in self._left)
        # Some players empty the ditch as they go, so that alone is never plain.
        is_ditch_swept = self._in_the_ditch >= MISTAKES and not _in_the_ditch(seen.before)
        swept = gone if 2 * gone > len(self._left) else int(is_ditch_swept)
        is_fresh = shot.on_fresh_board if self._starts_empty else is_set_up
        return _Mark(seen.before.time_s, seen.after.time_s, is_fresh, swept, self._has_gap)

    def _note_colours(self, seen: Observation, state: MatchState, palette: Palette) -> None:
        """Follow the pieces of neither side's colour that have come into play since the board was last empty."""
        if not self._game.has_colours:
            return
        lying = [piece for piece in _sure(seen.after) if self._game.counts(piece, "", seen.layout, state)]
        is_between_rounds = not state.play.shots or (bool(self._left) and not self.is_real(state.play))
        if not lying and is_between_rounds and not (self._strange and self._bare_s):
            self._bare_s, self._strange, self._sides_seen = seen.after.time_s, {}, set()
        for piece in lying if self._bare_s is not None else ():
            shade = palette.shade_of(piece.rgb, seen.after.rgb)
            if not palette.is_neither(piece.rgb, seen.after.rgb):
                self._sides_seen.add(palette.team_costs(shade)[0] > 0)
            elif not any(is_at(piece, mm) for mm in self._strange):
                self._strange[piece.mm] = shade
        # With both sides' own colours in play, anything else is a stray piece or a trick of the light.
        if len(self._sides_seen) == 2:
            self._bare_s, self._strange = None, {}

    @property
    def _has_other_pieces(self) -> bool:
        shades = self._strange.values()
        alike = (sum(math.dist(shade, other) < MEMORIES.other_colour for other in shades) for shade in shades)
        return max(alike, default=0) >= STRANGE_PLACES


def is_played_alone(shots: Sequence[Played]) -> bool:
    """Whether more of these shots were out of turn than mistakes of the camera's would explain."""
    return _out_of_turn(shots) > max(MISTAKES, (1 - REAL_SHARE) * len(shots))


def in_turn(shots: Sequence[Played]) -> list[bool]:
    """Say of each shot whether it was in turn. The first is, whoever should have begun.

    Somebody who plays alone with one colour looks like two sides to the referee, but stays in one seat.
    """
    follows = (
        Flag.OUT_OF_TURN not in shot.flags and (shot.team == last.team or not _share_a_seat(last, shot))
        for last, shot in pairwise(shots)
    )
    return [True, *follows][: len(shots)]


def quarter_of(shot: Played) -> int | None:
    """Return which of the board's four sides a shot was played from, if that was seen."""
    return shot.start_mm and round(cmath.phase(complex(*shot.start_mm)) / (math.pi / 2)) % 4


def _share_a_seat(one: Played, other: Played) -> bool:
    return quarter_of(one) is not None and quarter_of(one) == quarter_of(other)


def _is_long_run(shots: Sequence[Played]) -> bool:
    counts = accumulate(in_turn(shots))
    return any(count >= max(REAL_SHOTS, REAL_SHARE * played) for played, count in enumerate(counts, 1))


def _out_of_turn(shots: Sequence[Played]) -> int:
    return in_turn(shots).count(False)


def has_break(shots: Sequence[Played]) -> bool:
    """Whether the players stopped between any two of these shots."""
    return any((later.time_s or 0) - (earlier.time_s or math.inf) > BREAK_S for earlier, later in pairwise(shots))


def _is_decided(state: MatchState, last: Round) -> bool:
    """Whether the rules ended the match with this round."""
    games = [game for game in state.games if game.number <= last.game]
    if (
        not games
        or not games[-1].complete
        or any(each.game == last.game and each.id > last.id for each in state.rounds)
    ):
        return False
    most_won = max(sum(game.winner == team for game in games) for team in (0, 1))
    return most_won > state.rules.best_of // 2 or len(games) >= state.rules.best_of


def _sure(board: RestingBoard) -> list[RestingPiece]:
    return [piece for piece in board.pieces if piece.logit > BELIEFS.sure_logit and piece.place == "surface"]


def _in_the_ditch(board: RestingBoard) -> int:
    return sum(piece.place == "ditch" and piece.logit > 0 for piece in board.pieces)
