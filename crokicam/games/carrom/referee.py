"""Refereeing carrom: which events follow from each stroke, and from what hands did between strokes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from calibration.carrom.board import HALF_MM, CarromCalibration
from crokicam.games.carrom.match_events import Position
from crokicam.games.carrom.match_round import Round
from crokicam.games.carrom.referee_run import Exit, Run
from crokicam.games.carrom.referee_seats import Seats, seat_at
from crokicam.games.carrom.referee_stock import FULL_SET, ROSETTE_SLACK, Stock, arms_among, logged
from crokicam.games.carrom.referee_stroke import losses_of, stroke_of, unseen_stroke
from crokicam.match import MatchState
from crokicam.match.events import EndRound, Event, Warn
from crokicam.photo.results import Mark
from crokicam.watch.game import Action, CurrentMatch, RefereeGame
from crokicam.watch.look import Look
from rules.carrom import Queen, Rules
from vision.carrom import Kind
from vision.motion.field import Field
from vision.regions import to_point

COIN_RADIUS_MM, STRIKER_RADIUS_MM = 15.5, 20.65
# The base lines run this share of the way to their corner.
BASE_LINE_REACH = 0.85
# A piece tips in once its centre is this far over a pocket's rim.
TIPPING_MM = 4.0
# A ruling waits this long for a hand to leave the place where a coin may lie.
LONGEST_WAIT_S = 4.0
# More coins than this, gone between two strokes, were cleared away and not pocketed.
MOST_UNSEEN = 3
COINS = (Kind.WHITE, Kind.BLACK, Kind.QUEEN)
RGB = {Kind.WHITE: (240, 232, 210), Kind.BLACK: (35, 33, 33), Kind.QUEEN: (205, 45, 50)}


@dataclass(frozen=True)
class _Held:
    """A stroke that is not yet ruled on."""

    run: Run
    team: int


class Umpire:
    def __init__(self) -> None:
        self._seats = Seats()
        self._stock: Stock | None = None  # the latest
        self._settled: Stock | None = None  # as the last stroke, or setting up, left the board
        self._held: _Held | None = None
        self._has_warned = False

    def on_action(self, action: Action, match: CurrentMatch) -> Iterator[Event]:
        before = self._take_stock(action.before, match())
        yield from self._release(before)
        run = Run.of(action, before, Stock.take(action.after, before, before.counts), _counts(match().play))
        after = self._stock = run.after
        if not run.is_stroke:
            return
        seat = seat_at(run.start_mm)
        if match().play.shots and self._seats.team_at(seat, match()) != match().play.turn and self._is_pass(run):
            return
        if match().shown.complete and len(before.coins) < FULL_SET - ROSETTE_SLACK:
            yield from self._warn_of_play_after_the_end(run)
            return
        yield from self._follow_the_players(run, match)
        team = self._seats.team_at(seat, match())
        self._seats.note(seat, team)
        self._held, self._has_warned = _Held(run, team), False
        is_hidden = any(loss.exit == Exit.HAND and loss.kind != Kind.STRIKER for loss in losses_of(run, after))
        if not (is_hidden and arms_among(after.look.hands).outlines_px):
            yield from self._release(after)

    def on_rest(self, look: Look, match: CurrentMatch) -> Iterator[Event]:
        # Reading the coins is costly, so it waits for the next stroke unless something hangs on it.
        is_clear = not arms_among(look.hands).outlines_px
        if self._held and (is_clear or look.time_s > self._held.run.action.play.rest_s + LONGEST_WAIT_S):
            yield from self._release(self._take_stock(look, match()))
        elif is_clear and (match().play.to_return or not self._stock):
            stock = self._take_stock(look, match())
            if match().play.to_return and stock.counts == _counts(match().play):
                self._settled = stock
                yield Position(coins=logged(stock.pieces))

    def on_end(self, match: CurrentMatch) -> Iterator[Event]:
        if self._stock:
            yield from self._release(self._stock)

    def _take_stock(self, look: Look, state: MatchState[Rules, Round]) -> Stock:
        self._stock = Stock.take(look, self._stock, _counts(state.play))
        if self._stock.is_rosette and not state.play.shots and not self._held:
            self._settled = self._stock
        return self._stock

    def _release(self, later: Stock) -> Iterator[Event]:
        """Rule on the stroke that waits. Only coins that a hand hid are taken from the later stock."""
        if held := self._held:
            run, arms = held.run, arms_among(held.run.after.look.hands)
            found = [coin for coin in later.coins if arms.gap_mm(np.array(coin.mm)) < coin.radius_mm]
            seen = [piece for piece in run.after.pieces if arms.gap_mm(np.array(piece.mm)) >= piece.radius_mm]
            after = run.after if later is run.after else Stock(later.look, (*seen, *found))
            self._held, self._settled = None, after
            yield stroke_of(run, after, losses_of(run, after), held.team)

    def _is_pass(self, run: Run) -> bool:
        """For a run by the side that is not due: the striker is being slid across to the other."""
        return not run.has_struck and run.before.counts == run.after.counts and run.striker_exit() != Exit.POCKET

    def _warn_of_play_after_the_end(self, run: Run) -> Iterator[Event]:
        if not self._has_warned and run.striker and run.has_struck:
            self._has_warned = True
            message = "Strokes after the end of a board are not counted until the coins are set up again."
            yield Warn(kind="after_round", message=message, time_s=run.action.play.flick.time_s)

    def _follow_the_players(self, run: Run, match: CurrentMatch) -> Iterator[Event]:
        """The board that the players shot on is the true one, whatever the log had."""
        before, play = run.before, match().play
        if play.shots and before.is_rosette and _counts(play).total() < FULL_SET:
            yield EndRound()
            return
        if not play.shots and before.is_rosette:
            return
        there, expected = run.had | run.after.counts, _counts(play)
        if self._settled and (play.shots or self._settled.is_rosette):
            # A correction stands while the camera has seen no change in that kind of coin.
            as_left = self._settled.counts
            there |= (as_left & expected) & (there + self._settled.faint)
            handled = [kind for kind in COINS if there[kind] != as_left[kind] or kind in play.to_return]
            if play.shots and all(there[kind] == expected[kind] for kind in handled):
                return
            gone = (expected & as_left) - there
            if (gone or not play.shots) and gone.total() <= MOST_UNSEEN and not there - expected:
                yield unseen_stroke(gone, play.turn, (self._settled.look.time_s + before.look.time_s) / 2)
                play = match().play
                if not play.shots:  # it ended the board
                    return
        if there != _counts(play):
            known = [*run.after.coins, *before.coins, *(self._settled.coins if self._settled else ())]
            missed = (there - before.counts).elements()
            extra = [next(coin for coin in known if coin.kind == kind) for kind in missed]
            yield Position(coins=logged([*before.coins, *extra]))


def _counts(play: Round) -> Counter[Kind]:
    return +Counter({kind: play.board.left(kind) for kind in COINS})


def _field(board: CarromCalibration) -> Field:
    def depth_mm(points: Array) -> Array:
        to_pocket_mm = np.maximum(board.to_pocket_mm(points) + TIPPING_MM, -2 * TIPPING_MM)
        return np.asarray(np.minimum(board.half_mm - np.abs(points).max(axis=-1), to_pocket_mm))

    def launch_gap_mm(points: Array) -> Array:
        along, out = np.moveaxis(np.sort(np.abs(points), axis=-1), -1, 0)
        past_end = np.maximum(along - BASE_LINE_REACH * board.base_lines_mm[1], 0)
        return np.asarray(np.hypot(out - np.mean(board.base_lines_mm), past_end))

    scale = board.half_mm / HALF_MM
    return Field(depth_mm, launch_gap_mm, COIN_RADIUS_MM * scale, STRIKER_RADIUS_MM * scale)


def _marks(shown: Round, state: MatchState[Rules, Round], camera: Camera) -> list[Mark]:
    return [
        Mark(
            to_point(camera.to_px(coin.mm, COIN_RADIUS_MM / 4)),
            COIN_RADIUS_MM * float(camera.px_per_mm(coin.mm)),
            coin.kind.value[0].upper(),
            RGB[coin.kind],
        )
        for coin in shown.coins
        if coin.kind != Kind.STRIKER
    ]


def _standing(shown: Round, team: int) -> str:
    board, colour = shown.board, shown.board.colour_of(team)
    words = [f"{colour} {board.left(colour)} left" if colour else "no colour yet"]
    if board.queen_team == team:
        words.append("queen" if board.queen is Queen.COVERED else "queen to cover")
    if board.dues[team]:
        words.append(f"owes {board.dues[team]}")
    return "   ".join(words)


GAME = RefereeGame(field=_field, umpire=Umpire, marks=_marks, standing=_standing)
