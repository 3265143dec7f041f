"""Compares the log with the board, and one reading of a board with another."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from crokicam.referee.explanation import Kind, Logged
from crokicam.referee.parameters import BELIEFS, DISTANCES, MEMORIES
from rules.layout import Layout
from vision.observation import Area, Cover, Observation, Point, RestingBoard, RestingPiece

Lying = tuple[RestingPiece, Kind]


@dataclass(frozen=True)
class Difference:
    """How the log's pieces pair up with those seen on the board."""

    layout: Layout
    time_s: float  # when the board was read
    same: list[tuple[Logged, Lying]]  # where the log has them, though perhaps of another kind
    shifted: list[tuple[Logged, Lying]]
    unseen: list[Logged]  # hidden by a hand, or in the log on a player's word
    missing: list[Logged]  # in play by the log
    extra: list[Lying]


def difference(
    logged: Sequence[Logged],
    lying: Sequence[Lying],
    counts: Callable[[Lying], bool],
    board: RestingBoard,
    layout: Layout,
) -> Difference:
    """Pair the logged pieces with those lying on a board.

    `counts` says whether a piece is in play by where it lies. One that is in its logged place pairs up regardless.
    """
    costs = np.array([[_pairing_cost(each, piece, counts(piece)) for piece in lying] for each in logged])
    costs = costs.reshape(len(logged), len(lying))
    pairs = [
        (int(row), int(column))
        for row, column in zip(*linear_sum_assignment(costs), strict=True)
        if costs[row, column] < 0
    ]
    matched = [(logged[row], lying[column]) for row, column in pairs]
    left = [each for row, each in enumerate(logged) if each.is_in_play and row not in dict(pairs)]
    unseen = [each for each in left if each.is_beyond_doubt or (each.mm and board.hidden.gap_mm(each.mm) < 0)]
    return Difference(
        layout,
        board.time_s,
        same=[(each, piece) for each, piece in matched if is_at(piece[0], each.mm)],
        shifted=[(each, piece) for each, piece in matched if not is_at(piece[0], each.mm)],
        unseen=unseen,
        missing=[each for each in left if not any(each is other for other in unseen)],
        extra=[
            piece
            for column, piece in enumerate(lying)
            if column not in dict(pairs).values() and counts(piece) and is_credible(piece[0])
        ],
    )


def is_at(piece: RestingPiece, mm: Point | None) -> bool:
    """Whether a piece lies at a place, to within the error of reading it."""
    return mm is not None and math.dist(piece.mm, mm) < DISTANCES.same_place_mm + piece.jitter_mm


def is_left_at(piece: RestingPiece, mm: Point) -> bool:
    """Whether a piece lies where a shot left one, which may be known only from the end of its track."""
    return piece.place != "ditch" and math.dist(piece.mm, mm) < DISTANCES.track_end_mm


def is_credible(piece: RestingPiece) -> bool:
    """Whether a piece may enter the log without being shot: the reader reported it, or it is plainly there."""
    return bool(piece.label) or piece.logit > BELIEFS.sure_logit


def _pairing_cost(logged: Logged, lying: Lying, counts: bool) -> float:
    """Rank a logged piece and a seen one as a pair. Only pairs under zero may be one piece.

    The same place is best, and there a piece in play comes before one that was ruled off. Next is the nearest piece
    of its kind. A piece that a player added may be of any kind, if it lies about where they put it.
    """
    piece, kind = lying
    if is_at(piece, logged.mm):
        return -4.0 if logged.is_in_play else -3.0
    apart_mm = math.dist(piece.mm, logged.mm or piece.mm)
    is_where_added = logged.is_beyond_doubt and logged.mm is not None and apart_mm < DISTANCES.tap_mm
    if logged.is_in_play and (kind == logged.kind or is_where_added) and counts and is_credible(piece):
        return apart_mm / 2000 - 1
    return 0.0


def settled_places(board: RestingBoard, layout: Layout) -> list[Point]:
    """Return the places that tell one position from another: of plain pieces that are not waiting to be shot."""
    places = (piece.mm for piece in board.pieces if piece.logit > 0 and piece.place == "surface")
    return [mm for mm in places if layout.launch_gap_mm(mm) > DISTANCES.on_the_line_mm]


def best_turn(places: Sequence[Point], others: Sequence[Point]) -> tuple[int, int]:
    """Return the quarter turns that best match some places to others, and how many are then left unmatched."""
    first, second = (np.array([complex(*mm) for mm in each]) for each in (places, others))

    def differing(turns: int) -> int:
        is_near = np.abs(first[:, None] * 1j**turns - second) < MEMORIES.repeat_mm
        return int((~is_near.any(axis=0)).sum() + (~is_near.any(axis=1)).sum())

    count, turns = min((differing(turns), turns) for turns in range(4))
    return turns, count


def in_first_view(first: RestingBoard, seen: Observation) -> Observation:
    """Turn an observation that ends in a new view to the view that an earlier board was seen in."""
    turns = best_turn(settled_places(seen.after, seen.layout), settled_places(first, seen.layout))[0]
    pieces = (replace(p, mm=_turned(p.mm, turns), jitter_mm=DISTANCES.new_view_jitter_mm) for p in seen.after.pieces)
    return replace(
        seen,
        after=replace(seen.after, pieces=tuple(pieces), hidden=_turned_area(seen.after.hidden, turns)),
        tracks=tuple(
            replace(each, points=tuple((t, *_turned((x, y), turns)) for t, x, y in each.points)) for each in seen.tracks
        ),
        covers=tuple(Cover(cover.time_s, _turned_area(cover.area, turns)) for cover in seen.covers),
    )


def joined(first: Observation, second: Observation) -> Observation:
    """Join two observations in a row into one."""
    return replace(
        second,
        before=first.before,
        tracks=(*first.tracks, *second.tracks),
        covers=(*first.covers, *second.covers),
        gaps=(*first.gaps, *second.gaps),
    )


def revealed(observation: Observation, later: RestingBoard) -> Observation:
    """Fill in the part of an observation's last board that hands hid, from a later reading."""
    after, layout = observation.after, observation.layout
    kept = [piece for piece in after.pieces if not piece.is_hidden]
    shown = [
        piece
        for piece in later.pieces
        if after.hidden.gap_mm(piece.mm) < piece.radius_mm and not _overlaps(piece, kept)
        if layout.launch_gap_mm(piece.mm) > DISTANCES.on_the_line_mm or piece.label != layout.shot_piece.name
    ]
    kept += [piece for piece in after.pieces if piece.is_hidden and not _overlaps(piece, shown)]
    return replace(observation, after=replace(after, pieces=(*kept, *shown), hidden=after.hidden.overlap(later.hidden)))


def reread(observation: Observation, later: RestingBoard, handled: Area) -> Observation:
    """Settle what an observation's last reading was unsure of or missed, from a later one of the same position.

    Pieces come and go only by hand, so wherever no hand has been, the two readings are of the same thing.
    """

    def is_untouched(piece: RestingPiece) -> bool:
        is_in_play = observation.layout.launch_gap_mm(piece.mm) > DISTANCES.on_the_line_mm
        return piece.place == "surface" and is_in_play and handled.gap_mm(piece.mm) > DISTANCES.aiming_hand_mm

    after = observation.after
    sure = [piece for piece in after.pieces if piece.logit > BELIEFS.sure_logit]
    found = [p for p in later.pieces if p.logit > BELIEFS.sure_logit and not _overlaps(p, sure) and is_untouched(p)]
    doubtful = (piece for piece in after.pieces if 0 < piece.logit <= BELIEFS.sure_logit)
    gone = [piece for piece in doubtful if not _overlaps(piece, later.pieces) and is_untouched(piece)]
    if not (found or gone):
        return observation
    kept = (piece for piece in after.pieces if piece not in gone and not _overlaps(piece, found))
    return replace(observation, after=replace(after, pieces=(*kept, *found)))


def _overlaps(piece: RestingPiece, others: Iterable[RestingPiece]) -> bool:
    return any(math.dist(piece.mm, other.mm) < piece.radius_mm for other in others)


def _turned(mm: Point, turns: int) -> Point:
    point = complex(*mm) * 1j**turns
    return point.real, point.imag


def _turned_area(area: Area, turns: int) -> Area:
    return Area.from_grid(np.rot90(area.grid, -turns))
