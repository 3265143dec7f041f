"""Reads the board at rest: what the piece reader finds, weighed against the bare board and the last reading."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import cast

import cv2
import numpy as np

from calibration.arrays import Array, Image
from rules.layout import Layout
from vision import detections
from vision.colour import to_rgb
from vision.colour_names import names_of
from vision.motion.backdrop import Backdrop, Contrast
from vision.motion.blobs import Blobs, blobs_in
from vision.motion.overhead import PIXELS_PER_RADIUS, Overhead, round_kernel
from vision.motion.parameters import BLOBS, CHANGE, REST, TRACKS
from vision.observation import Place, Point, RestingBoard, RestingPiece, Track
from vision.regions import to_point

# A video's codec widens lines and pieces alike, which the reader's uncertainty leaves out.
CODEC_ERROR_MM = 1.4


@dataclass(frozen=True)
class Reading:
    board: RestingBoard
    view: Image
    hands: Image  # a mask
    left: tuple[RestingPiece, ...] = ()  # pieces that the last reading missed, known by the ghosts that they have left

    @property
    def standing(self) -> list[RestingPiece]:
        """The pieces that show in the view, and are believed in enough to be kept out of the bare board."""
        return [piece for piece in self.board.pieces if piece.is_on_board and not piece.is_hidden]


def pieces_of(found: detections.Detections[detections.DetectedPiece], is_steadied: bool) -> list[RestingPiece]:
    """Convert the reader's pieces and near misses to those of an observation."""
    pieces, read = [], (*found.pieces, *found.near_misses)
    kinds = [piece.kind_name for piece in read if piece.kind_name]
    for piece, label in zip(read, kinds or names_of([piece.rgb for piece in read]), strict=True):
        odds = (piece.confidence + 1e-9) / (1 - piece.confidence + 1e-9)
        pieces.append(
            RestingPiece(
                mm=piece.mm,
                radius_mm=piece.radius_mm,
                rgb=piece.rgb,
                label=label,
                logit=min(math.log(odds), REST.surest_logit),
                place=cast(Place, piece.place_name),
                jitter_mm=max(
                    REST.jitter_share * piece.uncertainty_mm,
                    REST.steadied_jitter_mm if is_steadied else REST.least_jitter_mm,
                ),
                uncertainty_mm=math.hypot(piece.uncertainty_mm, CODEC_ERROR_MM),
            )
        )
    return pieces


def first_reading(overhead: Overhead, time_s: float, view: Image, pieces: Sequence[RestingPiece]) -> Reading:
    """Make a reading with nothing to compare it with: the reader is believed, and no hand is known."""
    board = RestingBoard(time_s, _ditch_told_apart(overhead, pieces), rgb=to_rgb(overhead.board_colour(view)))
    return Reading(board, view, np.zeros_like(overhead.surface))


def next_reading(
    contrast: Contrast, time_s: float, read: Sequence[RestingPiece], last: Reading, runs: Sequence[Track]
) -> Reading:
    """Weigh the reader's pieces, `read`, against the bare board, and add those that it missed.

    `runs` are the tracks of the pieces that have moved since `last`.
    """
    backdrop, view, overhead = contrast.backdrop, contrast.view, contrast.backdrop.overhead
    sure = [(piece.mm, piece.radius_mm) for piece in read if piece.is_on_board]
    others = blobs_in(overhead, contrast.changes & ~overhead.footprints(sure), view, contrast.bare, backdrop.tints)
    others = replace(others, hands_px=[outline for outline in others.hands_px if _is_solid(backdrop, outline)])
    look = _Look(backdrop, view, contrast.bare, contrast.changes, others)

    pieces = [replace(piece, logit=piece.logit + look.evidence(piece)) for piece in read]
    pieces = [piece for piece in pieces if piece.logit > -REST.backdrop_logit]
    left_mm = [run.path_mm[0] for run in runs]
    for piece in last.board.pieces:
        if not _has_near(pieces, piece.mm) and all(math.dist(piece.mm, mm) > REST.same_place_mm for mm in left_mm):
            pieces += look.remembered(piece, last.view)
    pieces += look.unread(pieces)

    stopped = (run for run in runs if len(run.points) > 4 and math.dist(*run.path_mm[-2:]) < TRACKS.slack_mm / 2)
    stops_mm = [run.path_mm[-1] for run in stopped]
    # A track also stays behind on print that its piece has uncovered, or on an older change that it has crossed.
    older = [piece for piece in last.board.pieces if not piece.label]
    plausible = (p for p in pieces if p.label or not (look.is_guessed(p.mm) or _has_near(older, p.mm)))
    arrived = [piece for piece in plausible if any(math.dist(piece.mm, mm) < TRACKS.slack_mm for mm in stops_mm)]
    pieces = [replace(piece, logit=piece.logit + REST.arrived_logit * (piece in arrived)) for piece in pieces]
    hands = overhead.filled(others.hands_px)
    board = RestingBoard(
        time_s, _ditch_told_apart(overhead, pieces), overhead.area(hands), rgb=to_rgb(overhead.board_colour(view))
    )
    return Reading(board, view, hands, tuple(look.ghosts([*last.board.pieces, *pieces])) if runs else ())


@dataclass(frozen=True)
class _Look(Contrast):
    """A contrast with the bare board, once the reader has been heard."""

    others: Blobs  # the changes that the reader's pieces do not account for

    def evidence(self, piece: RestingPiece) -> float:
        """Return what the bare board adds to a piece's logit, which tells print, paint and glare from pieces."""
        gap_mm = self.others.hand_gap_mm(np.array(piece.mm))
        if gap_mm < 0:
            return -REST.knuckle_logit
        if self.is_guessed(piece.mm) or piece.place == "ditch" or gap_mm < 2 * piece.radius_mm:
            return 0.0
        share = self.backdrop.overhead.patches(self.changes, piece.mm, 1.2).mean() / 255
        return REST.backdrop_logit * float(np.clip(2 * share / BLOBS.changed_share - 1, -1, 1))

    def remembered(self, piece: RestingPiece, earlier: Image) -> Iterator[RestingPiece]:
        """Yield a piece of the last reading that the reader has not reported, if it is hidden or still looks there."""
        overhead = self.backdrop.overhead
        if piece.place == "ditch" or piece.logit < 0:
            return
        if self.others.hand_gap_mm(np.array(piece.mm)) < piece.radius_mm / 2:
            if not is_to_be_shot(overhead.layout, piece.mm, piece.radius_mm):
                yield replace(piece, is_hidden=True)
            return
        now, then, bare = (self._tints(each, piece.mm) for each in (self.view, earlier, self.bare))
        if not piece.is_hidden and 2 * np.abs(now - then).mean() < np.abs(now - bare).mean():
            # A piece that was once sure stays while its place differs from the bare board. Any other fades.
            is_sure = piece.logit >= REST.backdrop_logit and self.evidence(piece) > 0
            logit = min(piece.logit, REST.backdrop_logit) + (0 if is_sure else REST.unread_logit)
            yield replace(piece, logit=logit, jitter_mm=REST.spot_error_mm)

    def unread(self, known: Sequence[RestingPiece]) -> list[RestingPiece]:
        """Return the changes that look like pieces, though the reader passed over them."""
        found: list[RestingPiece] = []
        is_sink_full = any(piece.place == "hole" and piece.logit > 0 for piece in known)
        layout = self.backdrop.overhead.layout
        for blob in self.others.pieces:
            for mm in map(to_point, blob.spots_mm):
                # The shadow of a hand on the rim lies nearer to the edge than a whole piece can.
                has_room = layout.depth_mm(mm) > layout.radius_mm - REST.spot_error_mm
                # From the side, a piece in a sink shows beside it.
                is_sunk_piece = is_sink_full and layout.sink_gap_mm(mm) < layout.radius_mm
                is_new = has_room and not is_sunk_piece and not _has_near([*known, *found], mm)
                if is_new and (layout.sink_gap_mm(mm) < 0 or not self._is_barer(mm)):
                    is_clear = self.others.hand_gap_mm(np.array(mm)) > BLOBS.outside_mm and not self.is_guessed(mm)
                    is_alike = is_clear and blob.likeness > 2 * BLOBS.least_likeness
                    found.append(self._piece_in(self.view, mm, REST.unread_logit + REST.backdrop_logit * is_alike))
        return found

    def ghosts(self, known: Sequence[RestingPiece]) -> Iterator[RestingPiece]:
        """Yield the pieces that had been taken for part of the board, as it is now barer where they lay."""
        layout = self.backdrop.overhead.layout
        for blob in self.others.pieces:
            mm = to_point(blob.centre_mm)
            is_in_play = layout.sink_gap_mm(mm) > 0 and self.others.hand_gap_mm(blob.centre_mm) > BLOBS.outside_mm
            now, before = (np.abs(self._tints(each, mm)).mean() for each in (self.view, self.bare))
            if is_in_play and before > max(2 * now, REST.ghost_levels) and not _has_near(known, mm):
                yield self._piece_in(self.bare, mm, REST.surest_logit)

    def _is_barer(self, mm: Point) -> bool:
        return bool(np.abs(self._tints(self.view, mm)).mean() < np.abs(self._tints(self.bare, mm)).mean())

    def is_guessed(self, mm: Point) -> bool:
        return bool(self.backdrop.overhead.patches(self.backdrop.guessed, mm, 0.5).any())

    def _tints(self, picture: Image, mm: Point) -> Array:
        overhead = self.backdrop.overhead
        return np.asarray(overhead.patches(picture, mm, 1.3)[0] - overhead.board_colour(picture))

    def _piece_in(self, picture: Image, mm: Point, logit: float) -> RestingPiece:
        overhead, error_mm = self.backdrop.overhead, REST.spot_error_mm
        layout = overhead.layout
        # From the side, a piece that lies lower seems to lie nearer.
        is_sunk = layout.sink_gap_mm(mm) < error_mm * math.hypot(*overhead.camera.lean(mm)) - layout.radius_mm / 2
        rgb = to_rgb(overhead.patches(picture, mm, 0.5)[0].mean(axis=0))
        return RestingPiece(
            mm, layout.radius_mm, rgb, "", logit, "hole" if is_sunk else "surface", error_mm, 2 * error_mm
        )


def still_s(overhead: Overhead, piece: RestingPiece, views: Sequence[tuple[float, Image]], index: int) -> float:
    """Return for how long these timed views show a piece standing as it does in the one with this index."""
    patches = np.array([overhead.patches(view, piece.mm, 0.9)[0] - overhead.board_colour(view) for _, view in views])
    contrast = max(float(np.abs(patches[index].mean(axis=0)).max()), CHANGE.most_noise_levels)
    has_moved = (np.abs(patches - patches[index]).max(axis=2) > contrast / 2).mean(axis=1) > 2 * BLOBS.changed_share
    moved = np.flatnonzero(has_moved)
    first, last = int(moved[moved < index].max(initial=-1)) + 1, int(moved[moved > index].min(initial=len(views))) - 1
    return views[last][0] - views[first][0]


def _ditch_told_apart(overhead: Overhead, pieces: Sequence[RestingPiece]) -> tuple[RestingPiece, ...]:
    """Put in the ditch the pieces that only seem to lie behind the launch line.

    From a low camera, one in the far ditch shows over the edge, displaced towards the camera by its depth.
    """
    layout = overhead.layout

    def is_in_ditch(mm: Point) -> bool:
        is_near_the_edge = layout.depth_mm(mm) < 2 * layout.radius_mm
        if layout.has_cushions or not is_near_the_edge or layout.launch_gap_mm(mm) < layout.radius_mm / 2:
            return False
        lowered = to_point(mm + overhead.camera.lean(mm) * REST.ditch_depth_mm)
        return layout.depth_mm(lowered) < -layout.radius_mm / 2

    return tuple(replace(piece, place="ditch") if is_in_ditch(piece.mm) else piece for piece in pieces)


def _has_near(pieces: Sequence[RestingPiece], mm: Point) -> bool:
    """Whether one of the pieces takes up this place."""
    return any(math.dist(piece.mm, mm) < 1.5 * piece.radius_mm for piece in pieces)


def is_to_be_shot(layout: Layout, mm: Point, radius_mm: float) -> bool:
    """Whether a piece is waiting to be shot: by its size where only one kind is shot, and otherwise by its place."""
    if layout.shot_radius_mm > layout.radius_mm:
        return radius_mm > (layout.radius_mm + layout.shot_radius_mm) / 2
    return layout.launch_gap_mm(mm) < layout.radius_mm


def _is_solid(backdrop: Backdrop, outline: Array) -> bool:
    """Whether an outline is a hand, and not print that pieces have uncovered.

    Such print can be as large, but does not reach in from outside, and is thin or lies where the board was guessed.
    """
    overhead = backdrop.overhead
    if overhead.depths_mm[outline[:, 0, 1], outline[:, 0, 0]].min() < -BLOBS.outside_mm:
        return True
    known = cv2.subtract(overhead.filled([outline]), backdrop.guessed)
    return bool(cv2.hasNonZero(cv2.erode(known, round_kernel(2 * PIXELS_PER_RADIUS))))
