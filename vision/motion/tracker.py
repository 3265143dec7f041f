"""Follows pieces from frame to frame, as they run."""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from scipy.optimize import linear_sum_assignment

from calibration.arrays import Array, Image
from rules.layout import Layout
from vision.colour import blur_match, to_lab, to_rgb
from vision.layout import as_complex
from vision.motion.blobs import Blobs
from vision.motion.parameters import TRACKS
from vision.observation import Point, Track
from vision.regions import to_point

# A spot that is misplaced comes back within this many frames.
FLIPPED_POINTS = 8
# Of this many steps, one is nearly always straight.
PACE_STEPS = 3
# The shares of a step at which pieces are tested for meeting.
_MOMENTS = np.linspace(0, 1, 9)[1:]


@dataclass(eq=False)
class Followed:
    """A piece, and where it has been seen since the board was last read."""

    times_s: list[float]
    points_mm: list[Array]
    bgr: Array
    radius_mm: float
    is_resting: bool = False  # so it is part of the backdrop
    velocity_mm_s: Array = field(default_factory=lambda: np.zeros(2))
    speeds_mm_s: deque[float] = field(default_factory=lambda: deque(maxlen=PACE_STEPS))
    moved: int = 0  # the index of the point at which it last moved

    @property
    def mm(self) -> Array:
        return self.points_mm[-1]

    @property
    def place(self) -> Point:
        return to_point(self.mm)

    @property
    def speed_mm_s(self) -> float:
        return math.hypot(*self.velocity_mm_s)

    @property
    def pace_mm_s(self) -> float:
        """Its greatest speed over the last few steps. A step in which it turned is shorter than its path."""
        return max(self.speeds_mm_s, default=0.0)

    def was_lately_at(self, mm: Array) -> bool:
        """Whether it was just here before it last moved. A spot that flips between two places is a piece at rest."""
        earlier = self.points_mm[max(self.moved - FLIPPED_POINTS, 0) : self.moved]
        return any(math.dist(mm, each) < TRACKS.still_mm / 2 for each in earlier)

    def between(self, start_s: float, end_s: float) -> Track | None:
        """Return its track over a span of time, if it was seen then."""
        seen = zip(self.times_s, np.array(self.points_mm).tolist(), strict=True)
        points = [(round(t, 3), round(x, 1), round(y, 1)) for t, (x, y) in seen if start_s <= t <= end_s]
        return Track(tuple(points), to_rgb(self.bgr)) if points else None


class Tracker:
    def __init__(self) -> None:
        self.followed: list[Followed] = []
        self.ran_s = -math.inf  # until when a piece was last seen, or known, to be running free
        self._last_s = -math.inf
        self._was_at_rest: set[Followed] = set()

    @property
    def resting(self) -> list[Followed]:
        return [piece for piece in self.followed if piece.is_resting]

    @property
    def top_speed_mm_s(self) -> float | None:
        """The speed of the fastest moving piece: None if none moves, and infinite if one's is not yet known."""
        loose = [(self._last_s - piece.times_s[-1], piece) for piece in self.followed if not piece.is_resting]
        if all(absent_s >= TRACKS.spurt_s / 2 for absent_s, _ in loose):
            return None
        # One that has just run off may come back as fast.
        away_s = TRACKS.spurt_s + TRACKS.ditch_s
        recent = (piece for absent_s, piece in loose if absent_s < (away_s if piece.moved else TRACKS.spurt_s / 2))
        return max(piece.pace_mm_s if len(piece.times_s) > 2 else math.inf for piece in recent)

    @property
    def changed(self) -> list[Followed]:
        """The pieces that have come, gone or moved since the board was read."""
        return [p for p in self.followed if p.is_resting != (p in self._was_at_rest) or (p.is_resting and p.moved)]

    def was_at_rest(self, piece: Followed) -> bool:
        """Whether it lay on the board at the last reading."""
        return piece in self._was_at_rest

    def restart(self, time_s: float, resting: Iterable[tuple[Array, Array, float]]) -> None:
        """Start again from a reading's resting pieces, each as (place, colour, radius)."""
        self.followed = [Followed([time_s], [mm], bgr, radius_mm, is_resting=True) for mm, bgr, radius_mm in resting]
        self._was_at_rest = set(self.followed)

    def tracks(self, start_s: float, end_s: float) -> tuple[Track, ...]:
        """Return the tracks of the pieces that came, went or moved in this time."""
        stayed = {piece for piece in self._was_at_rest if not piece.moved and piece.is_resting}
        tracks = (piece.between(start_s, end_s) for piece in self.followed if piece not in stayed)
        return tuple(track for track in tracks if track)

    def disturb(self, piece: Followed, still_until_s: float) -> None:
        """Start to follow a resting piece whose place has changed."""
        piece.is_resting, piece.velocity_mm_s = False, np.zeros(2)
        piece.speeds_mm_s.clear()
        if piece.moved == 0 and piece in self._was_at_rest:
            piece.times_s, piece.points_mm = [still_until_s], piece.points_mm[:1]
        elif still_until_s > piece.times_s[-1]:
            piece.times_s.append(still_until_s)
            piece.points_mm.append(piece.mm)

    def settle(self, time_s: float) -> list[Followed]:
        """Mark and return the pieces that have just come to rest."""
        settled = [
            piece
            for piece in self.followed
            if not piece.is_resting
            and piece.times_s[-1] == self._last_s
            and time_s - piece.times_s[piece.moved] >= TRACKS.settle_s
        ]
        for piece in settled:
            piece.is_resting = True
        return settled

    def advance(self, time_s: float, view: Image, blobs: Blobs) -> None:
        """Extend the tracks by one frame."""
        loose = [piece for piece in self.followed if not piece.is_resting and self._is_sought(piece, time_s)]
        if blobs.pieces:
            self._assign(loose, time_s, view, blobs)
        for piece in loose:
            if piece.times_s[-1] == self._last_s:
                self._lose(piece, time_s, blobs)
        self._last_s = time_s

    def _assign(self, loose: list[Followed], time_s: float, view: Image, blobs: Blobs) -> None:
        """Give each spot to a track. A blob that only one track claims is that piece's streak, or its side wall."""
        spots = [(blob, spot) for blob in blobs.pieces for spot in blob.spots_mm]
        spots_mm, board = np.array([spot for _, spot in spots]), blobs.overhead.board_colour(view)
        colours = blobs.overhead.patches(view, spots_mm, 0.5).mean(axis=1)
        pairs = []
        if loose:
            gains = self._costs(loose, spots_mm, time_s, blobs.overhead.layout) - TRACKS.unseen_cost
            gains += _tint_costs(loose, colours, board)
            rows, columns = linear_sum_assignment(np.minimum(gains, 0))
            pairs = [(loose[row], int(spot)) for row, spot in zip(rows, columns, strict=True) if gains[row, spot] < 0]
        claims = Counter(id(spots[index][0]) for _, index in pairs)
        for piece, index in pairs:
            blob, spot = spots[index]
            self._extend(piece, time_s, blob.centre_mm if claims[id(blob)] == 1 else spot, blobs, blob.is_plain)
            if piece not in self._was_at_rest and math.dist(colours[index], board) > math.dist(piece.bgr, board):
                piece.bgr = colours[index]
        for (blob, spot), bgr in zip(spots, colours, strict=True):
            if not claims[id(blob)] and spot is blob.spots_mm[0]:
                self.followed.append(Followed([time_s], [blob.centre_mm], bgr, blobs.overhead.layout.radius_mm))

    @staticmethod
    def _is_sought(piece: Followed, time_s: float) -> bool:
        """Whether a piece is still looked for. One lost at rest always is, as a hand may only be passing over it."""
        is_standing = piece.speed_mm_s * TRACKS.settle_s < TRACKS.still_mm and len(piece.times_s) != 1
        return is_standing or not piece.moved or time_s - piece.times_s[-1] < TRACKS.coast_s

    def _extend(self, piece: Followed, time_s: float, mm: Array, blobs: Blobs, is_plain: bool) -> None:
        """Add a point to a track, and note the time if the piece is running free."""
        has_moved = math.dist(mm, piece.points_mm[piece.moved]) > TRACKS.still_mm and not piece.was_lately_at(mm)
        is_first_sight = len(piece.times_s) == 1 and math.dist(mm, piece.mm) < TRACKS.slack_mm / 2
        if is_first_sight and piece in self._was_at_rest:
            # Its first place was measured another way.
            has_moved, piece.points_mm[0] = False, mm
        last_mm_s, piece.velocity_mm_s = piece.velocity_mm_s, (mm - piece.mm) / (time_s - piece.times_s[-1])
        # A faint spot may be a flaw in the light, which jumps about. A piece keeps its velocity from step to step.
        is_steady = math.dist(last_mm_s, piece.velocity_mm_s) < piece.speed_mm_s / 2
        is_piece = is_plain or is_steady or piece in self._was_at_rest
        piece.times_s.append(time_s)
        piece.points_mm.append(mm)
        piece.speeds_mm_s.append(piece.speed_mm_s)
        if has_moved:
            piece.moved = len(piece.times_s) - 1
            if is_piece and blobs.hand_gap_mm(mm) > blobs.overhead.layout.radius_mm + TRACKS.free_mm:
                self.ran_s = max(self.ran_s, time_s)

    def _lose(self, piece: Followed, time_s: float, blobs: Blobs) -> None:
        """Note for how long a piece that has just vanished may go on running. One at rest far from hands was struck."""
        layout, last_s = blobs.overhead.layout, piece.times_s[-1]
        due_mm = to_point(piece.mm + piece.velocity_mm_s * (time_s - last_s))
        if self.ran_s >= last_s and piece.moved:
            is_leaving = layout.depth_mm(due_mm) < layout.radius_mm or layout.sink_gap_mm(due_mm) < layout.radius_mm
            sliding_s = min(piece.speed_mm_s / TRACKS.friction_mm_s2, TRACKS.coast_s) / 2
            self.ran_s = max(self.ran_s, last_s + (TRACKS.ditch_s if is_leaving else sliding_s))
        elif piece in self._was_at_rest and blobs.hand_gap_mm(due_mm) > layout.radius_mm + TRACKS.free_mm:
            self.ran_s = max(self.ran_s, time_s)

    def _costs(self, loose: list[Followed], spots_mm: Array, time_s: float, layout: Layout) -> Array:
        """Return the (pieces, spots) costs of each piece being at each spot: the lesser of two ways to get there.

        Going straight costs (miss / slack)^2. Bouncing costs `bounce_cost` beside the piece, rising with the square of
        the distance to `unseen_cost` at the farthest that it could reach.
        """
        gap_s, spots = time_s - self._last_s + 1e-3, as_complex(spots_mm)
        absences_s = [time_s - piece.times_s[-1] for piece in loose]
        are_fresh = [absent_s < max(TRACKS.spurt_s, gap_s) for absent_s in absences_s]
        steps = [piece.velocity_mm_s * min(time_s - piece.times_s[-1], TRACKS.coast_s) for piece in loose]
        dues_mm = _places_due(np.array([piece.mm for piece in loose]), np.array(steps), are_fresh, loose[0].radius_mm)
        # Any piece may have been struck by the fastest.
        struck_mm_s = TRACKS.pace_slack * max((piece.pace_mm_s for piece in compress(loose, are_fresh)), default=0)
        rows = []
        for piece, absent_s, is_fresh, due_mm in zip(loose, absences_s, are_fresh, dues_mm.tolist(), strict=True):
            slack_mm = max(TRACKS.slack_mm, TRACKS.slack_share * piece.speed_mm_s * min(absent_s, TRACKS.spurt_s * 2))
            costs = (np.abs(spots - complex(*due_mm)) / slack_mm) ** 2
            if is_fresh:
                # One whose speed is not yet known may itself be the fastest.
                pace = struck_mm_s if piece.moved else TRACKS.fastest_mm_s
                if layout.depth_mm(due_mm) < -layout.radius_mm:  # it has only what the wall gives back
                    pace = min(pace, piece.pace_mm_s)
                reach_mm = pace * min(absent_s, TRACKS.spurt_s) + 2 * TRACKS.slack_mm
                shares = np.abs(spots - complex(*piece.place)) / reach_mm
                costs = np.minimum(costs, TRACKS.bounce_cost + (TRACKS.unseen_cost - TRACKS.bounce_cost) * shares**2)
            rows.append(costs + (absent_s > gap_s))
        return np.array(rows)


def _places_due(places: Array, steps: Array, is_solid: list[bool], radius_mm: float) -> Array:
    """Return where each of n pieces would be after its (n, 2) step, stopping where it meets another.

    Stopping there keeps a piece from being taken for the one of its own colour that it has struck.
    """
    if len(places) == 1:
        return np.asarray(places + steps)
    moves = as_complex(steps)
    paths = as_complex(places) + _MOMENTS[:, None] * moves  # (moments, n)
    offsets = paths[:, None] - paths[:, :, None]  # offsets[moment, i, j] is from i to j
    is_closing = (offsets * np.conj(moves - moves[:, None])).real < 0
    meets = np.asarray(((np.abs(offsets) < 2 * radius_mm) & is_closing & is_solid).any(axis=2))
    meets[-1] = True
    due = paths[meets.argmax(axis=0), np.arange(len(places))]
    return np.column_stack([due.real, due.imag])


def _tint_costs(loose: list[Followed], colours: Array, board: Array) -> Array:
    """Return the (pieces, spots) costs of each piece having each spot's colour.

    Either may be the blurred one. A fainter tint of the same hue costs little, as blur mixes in the board's colour.
    """
    labs = to_lab([*(piece.bgr for piece in loose), *colours, board])
    tints = labs[:-1] - labs[-1]  # for one conversion
    known, seen = tints[: len(loose), None], tints[None, len(loose) :]
    is_stronger = (np.vecdot(known, known) > np.vecdot(seen, seen))[..., None]
    sharp, blurred = np.where(is_stronger, known, seen), np.where(is_stronger, seen, known)
    shares, gaps = blur_match(sharp, blurred, TRACKS.faintest_blur_share)
    return np.asarray(np.minimum((gaps / TRACKS.tint_spread) ** 2 + (1 - shares), TRACKS.most_tint_cost))
