"""One unbroken view of the board: what moves in it, frame by frame, and how it stands at rest."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.board import Calibration
from vision import detections
from vision.colour import tint
from vision.layout import gaps_mm, launch_gaps_mm
from vision.motion.backdrop import Backdrop, Contrast
from vision.motion.blobs import Blobs, blobs_in
from vision.motion.difference import Reference
from vision.motion.overhead import Gate, Overhead
from vision.motion.parameters import BLOBS, CHANGE, REST, STEADY, TRACKS
from vision.motion.resting import Reading, first_reading, next_reading, pieces_of, still_s
from vision.motion.steadier import Steadier
from vision.motion.tints import examples_on
from vision.motion.tracker import Followed, Tracker
from vision.observation import Area, Cover, RestingPiece, Track


class FrameLike(Protocol):
    """A frame, as `crokicam.sources` yields them."""

    @property
    def time_s(self) -> float: ...

    @property
    def size_px(self) -> tuple[int, int]: ...

    def image(self) -> Image: ...

    def small(self, size_px: tuple[int, int]) -> Image: ...

    def grey(self, size_px: tuple[int, int]) -> Image: ...

    def warped(self, size_px: tuple[int, int], warp: Callable[[Image], Image]) -> Image: ...

    def reduced(self, size_px: tuple[int, int]) -> FrameLike: ...


class ReaderLike(Protocol):
    def read(self, image: Image) -> detections.Detections[detections.DetectedPiece]: ...


@runtime_checkable
class QuickReader(Protocol):
    def pieces_in(
        self, image: Image, is_bare: Callable[[Array], Array] | None
    ) -> detections.Detections[detections.DetectedPiece]:
        """Read only the pieces. `is_bare` marks places that hold none, or is None if one may be too faint to tell."""

    def piece_at(self, image: Image, mm: Array) -> detections.DetectedPiece | None:
        """Return the piece within a few millimetres of a place, for far less than a whole reading costs."""


class ViewpointLike(Protocol):
    """A calibration, and a piece reader for it."""

    @property
    def calibration(self) -> Calibration: ...

    @property
    def reader(self) -> ReaderLike: ...


@dataclass(frozen=True)
class Kept:
    """A recent frame, in case the board is to be read in it."""

    frame: FrameLike
    view: Image
    hand_depth_mm: float
    shift: Array | None  # how its small pixels had moved from where the camera was calibrated


class Scene:
    def __init__(self, viewpoint: ViewpointLike, frame: FrameLike) -> None:
        self._put_off: list[FrameLike] = []
        self._hands: Image
        self._shift: Array | None
        self._aim(viewpoint, frame)
        self._view, self._seen_s, self._steadied_s = self._look(frame), frame.time_s, -math.inf
        pieces = pieces_of(viewpoint.reader.read(frame.image()), is_steadied=False)
        self.reading = first_reading(self.overhead, frame.time_s, self._view, pieces)
        self._last_read: list[RestingPiece] | None = pieces  # the reader's own, while the calibration stands
        self._backdrop = Backdrop(self.overhead, frame.time_s, self._view, self._footprints(self.reading))
        self._learn_tints(self.reading)
        self.tracker = Tracker()
        self._follow(self.reading)
        self.covers = [Cover(frame.time_s, Area())]  # since the last reading
        self._keep_only(frame)
        # How far in from the edge hands reach now, and reached at the last reading.
        self.hand_depth_mm = self.hidden_depth_mm = -math.inf
        self.stirred_s = -math.inf  # when anything last changed on the surface

    @property
    def tints(self) -> Sequence[Array]:
        return self._backdrop.tints.known

    def see(self, frame: FrameLike) -> bool:
        """Follow the board into a frame, if enough may have changed. Return False if it does not show the board."""
        if frame.size_px != self.overhead.camera.size_px:
            return False
        speed_mm_s, waited_s = self.tracker.top_speed_mm_s, frame.time_s - self._seen_s
        if speed_mm_s is None and waited_s < (REST.idle_step_s if self.hand_depth_mm > 0 else REST.empty_step_s):
            self._put_off.append(frame.reduced(self.overhead.frame_size_px))
            return True
        if speed_mm_s is not None and speed_mm_s < TRACKS.slow_mm_s and waited_s < REST.idle_step_s:
            return True
        put_off, self._put_off = self._put_off, []
        if is_fast := speed_mm_s is not None and TRACKS.slow_mm_s < speed_mm_s < math.inf:
            self._gate.reset()  # it would open anyway
        if (is_fast or self._gate.opens(frame.grey(self._gate.size_px))) and not self._take(frame, put_off):
            self._gate.reset()
            return False
        self._seen_s = frame.time_s
        if settled := self.tracker.settle(frame.time_s):
            self._backdrop.lay(self._view, self.overhead.footprints((piece.mm, piece.radius_mm) for piece in settled))
        if self._backdrop.forget_ghosts(frame.time_s, self._view, self._hands):
            self._gate.reset()
        if frame.time_s - self.kept[-1].frame.time_s >= REST.kept_every_s:
            self.keep(frame)
        elif frame.time_s - self._views[-1][0] >= REST.idle_step_s:
            self._views.append((frame.time_s, self._view))
        return True

    def keep(self, frame: FrameLike) -> None:
        """Hold on to the frame that has just been seen."""
        if frame is not self.kept[-1].frame:
            if self._shift is not None and frame.time_s > self._seen_s:
                self._changes(frame)  # it was passed over, and a shaking camera has moved since the last that was not
            self.kept.append(Kept(frame, self._view, self.hand_depth_mm, self._shift))
            self._views.append((frame.time_s, self._view))
        self.release_before(frame.time_s - REST.memory_s)
        while frame.time_s - self._views[0][0] > REST.memory_s:
            self._views.popleft()

    def release_before(self, time_s: float) -> None:
        """Let go of the kept frames before this time, except the latest. They are most of a live board's memory."""
        while len(self.kept) > 1 and self.kept[0].frame.time_s < time_s:
            self.kept.popleft()

    def read(self, frames: Sequence[Kept], start_mm: Sequence[Array] = ()) -> Reading:
        """Read the board in some kept frames of one rest. `start_mm` are places that a piece may be about to leave."""
        image = self._steadied(frames[0])
        for count, kept in enumerate(frames[1:], 2):
            cv2.addWeighted(image, 1 - 1 / count, self._steadied(kept), 1 / count, 0, dst=image)
        time_s, view, is_steadied = frames[-1].frame.time_s, frames[-1].view, frames[-1].shift is not None
        tracks = self.tracker.tracks(self.reading.board.time_s, time_s)
        contrast = self._backdrop.contrast(view)
        read = self._recalled(image, tracks, start_mm) or pieces_of(self._detected(image, contrast), is_steadied)
        self._last_read = read
        radius_mm = self.overhead.layout.radius_mm
        runs = [track for track in tracks if math.dist(track.path_mm[0], track.path_mm[-1]) > radius_mm]
        reading = next_reading(contrast, time_s, read, self.reading, runs)
        self._learn_tints(reading)
        self.hidden_depth_mm = self.overhead.depth_of(reading.hands)
        views = list(self._views)
        index = max(sum(seen_s <= time_s for seen_s, _ in views) - 1, 0)
        pieces = [
            replace(piece, still_s=still_s(self.overhead, piece, views, index))
            if self.overhead.layout.launch_gap_mm(piece.mm) < 2 * radius_mm and piece.place == "surface"
            else piece
            for piece in reading.board.pieces
        ]
        earlier = min(views, key=lambda each: abs(time_s - REST.stirring_s - each[0]))[1]
        stirring = self.overhead.area(
            Reference(self.overhead, earlier).changes(view, least_levels=CHANGE.most_noise_levels)
        )
        self.reading = replace(reading, board=replace(reading.board, pieces=tuple(pieces), stirring=stirring))
        return self.reading

    def start_from(self, frame: FrameLike, viewpoint: ViewpointLike) -> None:
        """Go on from the latest reading, which was made at rest in this frame."""
        reading = self.reading
        if viewpoint is not self.viewpoint:
            size_px = self.overhead.plan.size_px
            self._aim(viewpoint, frame)
            self._view, self._last_read = self._look(frame), None
            if self.overhead.plan.size_px == size_px:
                self._backdrop.overhead, reading = self.overhead, replace(reading, view=self._view)
            else:
                reading = first_reading(self.overhead, frame.time_s, self._view, reading.board.pieces)
                self._backdrop = Backdrop(self.overhead, frame.time_s, self._view, self._footprints(reading))
                self._keep_only(frame)
        if self._shift is not None and self._steadier.size_mm(self._shift) < STEADY.still_mm:
            self._shift = None
        self.reading = reading
        self._backdrop.refresh(reading.view, self._footprints(reading), reading.hands)
        self._follow(reading)
        self._gate.reset()

    def covers_until(self, time_s: float) -> tuple[Cover, ...]:
        """Remove and return the covers up to this time."""
        count = max(sum(cover.time_s <= time_s for cover in self.covers), 1)
        covers, self.covers = self.covers[:count], self.covers[count - 1 :]
        return tuple(covers)

    def _aim(self, viewpoint: ViewpointLike, frame: FrameLike) -> None:
        """Set up the views for a calibration."""
        self.viewpoint = viewpoint
        self.overhead = Overhead(viewpoint.calibration)
        self._gate = Gate(self.overhead)
        self._steadier = Steadier(self.overhead, frame.small(self.overhead.frame_size_px))
        self._put_off = []
        self._shift = None
        self._hands = np.zeros_like(self.overhead.surface)

    def _keep_only(self, frame: FrameLike) -> None:
        self.kept = deque([Kept(frame, self._view, -math.inf, shift=None)])
        self._views = deque([(frame.time_s, self._view)])  # recent ones, which show how long a piece has stood

    def _detected(self, image: Image, contrast: Contrast) -> detections.Detections[detections.DetectedPiece]:
        reader = self.viewpoint.reader
        if isinstance(reader, QuickReader):
            return reader.pieces_in(image, None if self._backdrop.tints.may_be_faint else contrast.is_bare)
        return reader.read(image)

    def _recalled(self, image: Image, tracks: Sequence[Track], start_mm: Sequence[Array]) -> list[RestingPiece]:
        """Return the last reading's pieces and the one to be shot, or nothing if anything else in play has changed."""
        layout, reader = self.overhead.layout, self.viewpoint.reader
        places = np.reshape([track.path_mm[end] for track in tracks for end in (0, -1)], (-1, 2))
        is_in_play = (gaps_mm(layout.sinks, places) > 0) & (launch_gaps_mm(layout, places) > layout.radius_mm)
        is_known = not is_in_play.any() and self.hidden_depth_mm <= BLOBS.aiming_mm
        if not isinstance(reader, QuickReader) or self._last_read is None or not is_known:
            return []
        shot = next(filter(None, (reader.piece_at(image, mm) for mm in start_mm)), None)
        if not shot:
            return []
        pieces = pieces_of(detections.Detections((shot,)), is_steadied=False)
        # What lay in a sink or on the line is weighed afresh, as any piece is that the reader does not report.
        lying = (piece for piece in self._last_read if layout.sink_gap_mm(piece.mm) > 0)
        return pieces + [piece for piece in lying if layout.launch_gap_mm(piece.mm) > layout.radius_mm]

    def _steadied(self, kept: Kept) -> Image:
        """Return a frame at full size, as the camera would have seen it from where it was calibrated."""
        image, size_px = kept.frame.image(), kept.frame.size_px
        if kept.shift is None:
            return image
        scale = size_px[0] / self.overhead.frame_size_px[0]
        to_full = np.array([(scale, 0, (scale - 1) / 2), (0, scale, (scale - 1) / 2), (0, 0, 1)])
        shift = (to_full @ np.vstack([kept.shift, (0, 0, 1)]) @ np.linalg.inv(to_full))[:2]
        return cv2.warpAffine(
            image, shift, size_px, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
        )

    def _look(self, frame: FrameLike, shift: Array | None = None) -> Image:
        return frame.warped(self.overhead.frame_size_px, lambda small: self.overhead.view(small, shift))

    def _footprints(self, reading: Reading) -> Image:
        return self.overhead.footprints((piece.mm, piece.radius_mm) for piece in reading.standing)

    def _learn_tints(self, reading: Reading) -> None:
        sure = [piece.mm for piece in examples_on(reading.board)]
        for each in tint(self.overhead.patches(reading.view, sure, 0.5).mean(axis=1), reading.board.rgb[::-1]):
            self._backdrop.tints.learn(each)

    def _follow(self, reading: Reading) -> None:
        """Restart the tracker from a reading's pieces."""
        places = [np.array(piece.mm) for piece in reading.standing]
        colours = self.overhead.patches(reading.view, places, 0.5).mean(axis=1)
        radii_mm = [piece.radius_mm for piece in reading.standing]
        self.tracker.restart(reading.board.time_s, zip(places, colours, radii_mm, strict=True))

    def _changes(self, frame: FrameLike) -> Image | None:
        """Take a frame's view, allowing for any movement of the camera. Return its changes, or None with no board."""
        size_px = self.overhead.frame_size_px
        if self._shift is not None and (shift := self._steadier.shift(frame.small(size_px), self._shift)) is not None:
            self._shift = shift
        view = self._look(frame, self._shift)
        changes, lines_share = self._compare(view)
        is_suspect = lines_share > STEADY.trembling_share and frame.time_s - self._steadied_s > STEADY.check_s
        if self._shift is None and (is_suspect or lines_share > STEADY.jolted_share):
            # Lines change under an arm or in a new light too, so see whether the board has really moved.
            self._steadied_s, shift = frame.time_s, self._steadier.shift(frame.small(size_px))
            if shift is not None and self._steadier.size_mm(shift) > STEADY.still_mm:
                self._shift, view = shift, self._look(frame, shift)
                changes, lines_share = self._compare(view)
        if lines_share > STEADY.jolted_share:
            return None
        self._view = view
        return changes

    def _compare(self, view: Image) -> tuple[Image, float]:
        """Return a mask of the changes from the resting board, and the share of its printed lines that they cover."""
        resting = self._backdrop.resting
        changes = resting.changes(view, CHANGE.tremble_share if self._shift is None else CHANGE.steadied_tremble_share)
        return changes, cv2.mean(changes, resting.lines)[0] / 255

    def _take(self, frame: FrameLike, put_off: Sequence[FrameLike]) -> bool:
        """Follow the pieces into this frame, and first through those that were put off if any piece has stirred."""
        changes = self._changes(frame)
        if changes is None:
            return False
        disturbed = self._disturbed(changes)
        blobs = None if disturbed else self._blobs_in(changes)
        if put_off and (blobs is None or blobs.pieces):
            return all(self._take(each, ()) for each in (*put_off, frame))
        if blobs is None:
            for piece in disturbed:
                self.tracker.disturb(piece, self._seen_s)
            others = self.overhead.footprints(((piece.mm, piece.radius_mm) for piece in self.tracker.resting), 0)
            self._backdrop.lift(self.overhead.footprints((piece.mm, piece.radius_mm) for piece in disturbed) & ~others)
            blobs = self._blobs_in(self._compare(self._view)[0])
        self.tracker.advance(frame.time_s, self._view, blobs)
        self._hands, self._seen_s = self.overhead.filled(blobs.hands_px), frame.time_s
        if (area := self.overhead.area(self._hands)) != self.covers[-1].area:
            self.covers.append(Cover(frame.time_s, area))
            self.hand_depth_mm = self.overhead.depth_of(self._hands)
        if blobs.pieces or disturbed:
            self.stirred_s = frame.time_s
        return True

    def _disturbed(self, changes: Image) -> list[Followed]:
        """Return the resting pieces whose places have changed."""
        if not (resting := self.tracker.resting):
            return []
        patches = self.overhead.patches(changes, [piece.mm for piece in resting])
        least, totals = BLOBS.changed_share * 255 * patches.shape[1], patches.sum(axis=1).tolist()
        return [piece for piece, total in zip(resting, totals, strict=True) if total > least]

    def _blobs_in(self, changes: Image) -> Blobs:
        """Find the moving pieces and the hands among the changes."""
        blobs = blobs_in(self.overhead, changes, self._view, self._backdrop.resting.lit, self._backdrop.tints)
        # No piece can lie where one is resting, so such a blob is its shadow changing.
        places = [piece.mm for piece in self.tracker.resting]
        least_mm = self.overhead.layout.radius_mm + TRACKS.still_mm
        solid = (blob for blob in blobs.pieces if not blob.is_ghost)
        clear = [blob for blob in solid if all(math.dist(blob.centre_mm, mm) > least_mm for mm in places)]
        return Blobs(self.overhead, clear, blobs.hands_px)
