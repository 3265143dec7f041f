"""What ran where: whether it was a stroke at all, and how each piece that is gone left the board."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from calibration.arrays import Array
from calibration.carrom.symmetry import CENTRE_MM
from crokicam.games.carrom.referee_stock import SAME_PLACE_MM, Stock, arms_among, board_of, nearest
from crokicam.watch.game import Action
from vision.carrom import Coin, Kind
from vision.carrom.kinds import QUEEN_REDNESS, redness
from vision.motion.tracks import Track, follow
from vision.regions import to_point

# A striker in play stands this near the band between the base lines, and its flick is placed to the second.
ON_THE_LINE_MM, FROM_THE_FLICK_MM = 25.0, 200.0
# A track ends this near the piece that it followed.
TRACK_END_MM = 14.0
# A falling piece is last seen this near the pocket, or this long before it would have reached it.
AT_POCKET_MM, UNSEEN_S = 28.0, 0.08
# A piece that jumps the frame is last seen going at least this fast.
JUMPING_MM_S = 600.0
# A striker that is slid along its lines to aim strays no farther from them.
AIMING_MM = 45.0
# Fingers that take a piece come this near the place where it was last seen alone.
TAKEN_MM = 45.0
SAME_TINT_LEVELS = 20.0
# At full speed, a piece is seen at least once this near the pocket that it falls into.
APPROACH_MM = 75.0


class Exit(Enum):
    POCKET = auto()
    HAND = auto()
    FRAME = auto()
    UNSEEN = auto()


@dataclass(frozen=True)
class Departure:
    """The end of a track at which no piece lies."""

    kind: Kind
    exit: Exit
    time_s: float
    mm: Array


@dataclass(frozen=True)
class Run:
    action: Action
    before: Stock
    after: Stock
    striker: Coin | None  # as it stood on its lines, unless fingers hid it
    struck: list[Coin]  # the coins that left their places, as they lay
    tracks: list[Track]  # the shot piece's, then one for each of `struck`
    expected: Counter[Kind]  # the coins that the log had on the board

    @classmethod
    def of(cls, action: Action, before: Stock, after: Stock, expected: Counter[Kind]) -> Run:
        field = action.play.overhead.field
        waiting = [
            piece
            for piece in before.strikers
            if field.launch_gap_mm(np.array(piece.mm)) < ON_THE_LINE_MM and not _stays(piece, after)
        ]
        reach_mm = math.inf if len(waiting) == 1 else FROM_THE_FLICK_MM
        striker = nearest(waiting, action.play.flick.mm.tolist(), reach_mm)
        struck = [coin for coin in before.coins if not _stays(coin, after)]
        ends = [np.array(piece.mm) for piece in after.pieces if not _stays(piece, before)]
        start = np.array(striker.mm) if striker else None
        tracks = follow(action.play, start, [np.array(coin.mm) for coin in struck], ends)
        return cls(action, before, after, striker, struck, tracks, expected)._with_faint_coins()._with_queen()

    @cached_property
    def had(self) -> Counter[Kind]:
        """The coins before the stroke. One that was missed there counts if the log has it and a fall needs it."""
        return self.before.counts | (self.expected & (self.after.counts + self._fallen()))

    @property
    def start_mm(self) -> Array:
        """Where the striker stood. If it was not seen there, the shooter's fingers say more than a blurred run."""
        overhead, flick_mm = self.action.play.overhead, self.tracks[0].points_mm[0]
        arms = arms_among(self.action.before.hands)
        if self.striker or not arms.outlines_px or arms.gap_mm(flick_mm) < TAKEN_MM:
            return flick_mm
        outline_mm = overhead.plan.to_mm(np.concatenate(arms.outlines_px).reshape(-1, 2))
        return np.asarray(outline_mm[overhead.field.launch_gap_mm(outline_mm).argmin()])

    @property
    def resting_striker(self) -> Coin | None:
        """Not the other player's, which may lie on the board all along."""
        moved = [piece for piece in self.after.strikers if not _stays(piece, self.before)]
        return nearest(moved, self.tracks[0].mm.tolist(), math.inf)

    @property
    def has_struck(self) -> bool:
        """Whether a coin ran free, or at least left its place with no hand near."""
        if any(track.travel_mm > SAME_PLACE_MM for track in self.tracks[1:]):
            return True
        arms = [arms_among(glimpse.hands) for glimpse in self.action.play.glimpses]
        return sum(all(each.gap_mm(np.array(coin.mm)) > TAKEN_MM for each in arms) for coin in self.struck) > 1

    @property
    def has_strays(self) -> bool:
        """Whether a coin has turned up at the end of no track."""
        arrived = [coin for coin in self.after.coins if not _stays(coin, self.before)]
        return any(all(math.dist(coin.mm, track.mm) > TRACK_END_MM for track in self.tracks) for coin in arrived)

    @property
    def has_heap(self) -> bool:
        """Whether a coin ran to where another ended, so that one may lie on the other."""
        ends = [track.mm for track in self.tracks[1:] if not track.is_off]
        ends += [np.array(coin.mm) for coin in self.after.coins if _stays(coin, self.before)]
        return any(math.dist(first, second) < TRACK_END_MM for first, second in combinations(ends, 2))

    @property
    def is_stroke(self) -> bool:
        """Not a striker slid along its lines or sent back to its player, nor a coin tossed or pushed."""
        if not self.striker and not self._was_the_striker():
            return False
        side = int(np.abs(self.start_mm).argmax())
        ends = [*self.tracks[0].points_mm, *([np.array(end.mm)] if (end := self.resting_striker) else [])]
        return self.has_struck or max(abs(point[side] - self.start_mm[side]) for point in ends) > AIMING_MM

    def departures(self) -> list[Departure]:
        """Of the striker too. In a knot of pieces one track may be taken for another, so counts come first."""
        kinds = [Kind.STRIKER, *(coin.kind for coin in self.struck)]
        return [
            Departure(kind, self._exit(track), track.times_s[-1], track.mm)
            for kind, track in zip(kinds, self.tracks, strict=True)
            if track.is_off or not nearest(self.after.pieces, track.mm.tolist(), TRACK_END_MM)
        ]

    def untracked_fall_s(self) -> float | None:
        """When something ran to a pocket and vanished there, though no track went all the way."""
        board, glimpses = board_of(self.after.look), self.action.play.glimpses
        falls = [each for each in self.departures() if each.exit == Exit.POCKET]
        for each in self.departures():
            if each.exit == Exit.UNSEEN and board.to_pocket_mm(each.mm) < APPROACH_MM:
                return each.time_s
        for glimpse, following in pairwise(glimpses):
            for mover in glimpse.movers:
                if board.to_pocket_mm(mover.mm) > APPROACH_MM or nearest(
                    self.after.pieces, mover.mm.tolist(), AT_POCKET_MM
                ):
                    continue
                then, now = (
                    sum(math.dist(mover.mm, other.mm) < 1.5 * APPROACH_MM for other in each.movers)
                    for each in (glimpse, following)
                )
                is_told = any(
                    math.dist(fall.mm, mover.mm) < APPROACH_MM and abs(fall.time_s - glimpse.time_s) < 2 * UNSEEN_S
                    for fall in falls
                )
                if now < then and not is_told:
                    return glimpse.time_s
        return None

    def striker_exit(self) -> Exit:
        return self._exit(self.tracks[0])

    def _fallen(self) -> Counter[Kind]:
        return Counter(each.kind for each in self.departures() if each.exit == Exit.POCKET)

    def _with_faint_coins(self) -> Run:
        """A coin of the wood's own colour may be missed at rest, though it was followed all the way there."""
        after, overhead = self.after, self.after.look.viewpoint.overhead
        due = self.before.counts[Kind.WHITE] - self._fallen()[Kind.WHITE]
        for coin, track in zip(self.struck, self.tracks[1:], strict=True):
            if coin.kind != Kind.WHITE or after.counts[Kind.WHITE] >= due or track.tint is None:
                continue
            # The place that a coin has left can look like one.
            is_clear = not nearest(self.struck, track.mm.tolist(), 2 * coin.radius_mm)
            is_resting = track.is_seen and not track.is_off and is_clear
            is_alike = np.abs(overhead.tint_at(after.look.view, track.mm) - track.tint).max() < SAME_TINT_LEVELS
            if is_resting and is_alike and not nearest(after.pieces, track.mm.tolist(), 1.5 * coin.radius_mm):
                after = replace(after, pieces=(*after.pieces, replace(coin, mm=to_point(track.mm))))
        return replace(self, after=after)

    def _with_queen(self) -> Run:
        """A queen who ends on the red print at the centre may look just like it."""
        for coin, track in zip(self.struck, self.tracks[1:], strict=True):
            is_missed = coin.kind == Kind.QUEEN and not self.after.counts[Kind.QUEEN]
            if is_missed and math.hypot(*track.mm) < CENTRE_MM and not self.has_red_run_to_a_pocket():
                pieces = (*self.after.pieces, replace(coin, mm=to_point(track.mm)))
                return replace(self, after=replace(self.after, pieces=pieces))
        return self

    def has_red_run_to_a_pocket(self) -> bool:
        board, overhead = board_of(self.after.look), self.action.play.overhead
        wood = np.log(overhead.board_colour(self.after.look.view) + 16)
        return any(
            board.to_pocket_mm(mover.mm) < 1.5 * APPROACH_MM
            and redness(np.log(overhead.colour_at(glimpse.view, mover.mm) + 16) - wood) > QUEEN_REDNESS
            for glimpse in self.action.play.glimpses
            for mover in glimpse.movers
        )

    def _was_the_striker(self) -> bool:
        """For a run whose start was hidden by fingers, or was noticed late."""
        if any(not _stays(piece, self.after) for piece in self.before.strikers):
            return self.has_struck and len(self.struck) > 1
        if len(self.after.coins) > len(self.before.coins):
            return False
        if arms_among(self.action.before.hands).gap_mm(self.start_mm) > TAKEN_MM:
            return False
        if self.resting_striker:
            return True
        is_coin = nearest(self.after.coins, self.tracks[0].mm.tolist(), TRACK_END_MM)
        return not is_coin and (self.striker_exit() == Exit.POCKET or self.has_struck)

    def _exit(self, track: Track) -> Exit:
        board = board_of(self.after.look)
        ahead = track.mm + np.linspace(0, UNSEEN_S, 9)[:, None] * track.velocity_mm_s
        # A piece that meets the frame beside a pocket slides along it.
        to_pocket_mm = board.to_pocket_mm(np.clip(ahead, -board.half_mm, board.half_mm))
        later = [glimpse.hands for glimpse in self.action.play.glimpses if glimpse.time_s >= track.times_s[-1]]
        is_taken = any(arms_among(hands).gap_mm(ahead[2]) < TAKEN_MM for hands in later[:4] or [self.after.look.hands])
        if to_pocket_mm.min() < (0 if is_taken else AT_POCKET_MM):
            return Exit.POCKET
        if is_taken or arms_among(self.after.look.hands).gap_mm(track.mm) < TAKEN_MM:
            return Exit.HAND
        is_leaving = np.abs(ahead[-1]).max() > board.half_mm and math.hypot(*track.velocity_mm_s) > JUMPING_MM_S
        return Exit.FRAME if is_leaving else Exit.UNSEEN


def _stays(piece: Coin, stock: Stock) -> bool:
    same = nearest(stock.pieces, piece.mm, SAME_PLACE_MM / 2)
    return same is not None and same.kind == piece.kind
