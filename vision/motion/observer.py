"""Cuts frames into observations: one for each time that pieces ran, and one for the handling in between."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Generic, Protocol, TypeVar, cast

import numpy as np

from calibration.arrays import Array
from rules.layout import Layout
from vision.layout import launch_gaps_mm
from vision.motion.parameters import BLOBS, REST, STEADY, TRACKS
from vision.motion.resting import is_to_be_shot
from vision.motion.scene import FrameLike, Kept, Scene, ViewpointLike
from vision.motion.tracker import Followed
from vision.observation import Gap, Observation, RestingBoard
from vision.regions import to_point

FrameT = TypeVar("FrameT", bound=FrameLike)
FrameT_contra = TypeVar("FrameT_contra", bound=FrameLike, contravariant=True)


class ObserverStatus(StrEnum):
    NO_BOARD = "no_board"
    AT_REST = "at_rest"
    HANDS = "hands"
    SHOT = "shot"


class BoardFinder(Protocol[FrameT_contra]):
    def find(self, frame: FrameT_contra, insist: bool) -> ViewpointLike | None:
        """Return a viewpoint that fits the frame, the same object while it fits. Unless `insist`, a search may wait."""


class Observer(Generic[FrameT]):
    """Takes frames in order of time, and yields an observation each time that it reads the board."""

    def __init__(self, finder: BoardFinder[FrameT]) -> None:
        self.status = ObserverStatus.NO_BOARD
        self.time_s = -math.inf  # of the last frame
        self.read_on: FrameT | None = None  # the frame in which the last observation's `after` was read
        self.rest_s = -math.inf  # when pieces last ran
        self._finder = finder
        self._scene: Scene | None = None
        self._last: FrameT | None = None  # the last frame that showed the board
        self._board: RestingBoard | None = None  # as the last observation left it
        self._running_since_s: float | None = None
        self._fitted_s = -math.inf
        self._gaps: list[Gap] = []
        self._is_lost = self._is_new_view = self._is_closed = False

    @property
    def is_idle(self) -> bool:
        """Whether nothing moves, no hand is over the surface, and no piece stands ready to be shot."""
        scene = self._scene
        if not scene or self.status in (ObserverStatus.NO_BOARD, ObserverStatus.SHOT) or scene.hand_depth_mm > 0:
            return False
        ready = (is_to_be_shot(scene.overhead.layout, piece.place, piece.radius_mm) for piece in scene.tracker.resting)
        return scene.tracker.top_speed_mm_s is None and not any(ready)

    @property
    def tints(self) -> Sequence[Array]:
        """Those of the pieces that it has learnt to follow."""
        return self._scene.tints if self._scene else ()

    def see(self, frame: FrameT) -> Iterator[Observation]:
        """Yield the observations that this frame completes."""
        self.time_s = frame.time_s
        unseen_s = frame.time_s - self._last.time_s if self._last else 0.0
        if unseen_s > REST.long_gap_s:
            yield from self.close()
        scene = self._scene
        if not scene or self._is_lost or not scene.see(frame):
            scene = yield from self._find_board(frame)
        if not scene:
            self.status = ObserverStatus.NO_BOARD if unseen_s > REST.gap_s or not self._last else self.status
            return
        if self._last and (unseen_s > REST.gap_s or (self._is_new_view and self._is_closed)):
            self._gaps.append(Gap(self._last.time_s, frame.time_s, "no_board" if self._is_lost else "lost_frames"))
        if self._is_closed:
            # Anything may be going on, so the board is read when it is next at rest.
            self._running_since_s = scene.tracker.ran_s = frame.time_s
        self._last, self._is_lost, self._is_closed = frame, False, False
        yield from self._observe(scene, frame)
        is_handled = frame.time_s - scene.stirred_s < REST.quiet_s or scene.hand_depth_mm > 0
        is_running = self._running_since_s is not None
        self.status = (
            ObserverStatus.SHOT if is_running else ObserverStatus.HANDS if is_handled else ObserverStatus.AT_REST
        )

    def close(self) -> Iterator[Observation]:
        """Read the board in the last frame seen, as the view has ended for good or for a while."""
        if self._scene and self._last and self._board and not self._is_closed:
            self._is_closed = True
            self._scene.keep(self._last)
            is_at_rest = self._last.time_s - self._scene.tracker.ran_s > REST.creep_s / 2
            if self._last.time_s > self._board.time_s:
                yield self._read_at_rest(self._scene, [self._scene.kept[-1]], is_at_rest)

    def _find_board(self, frame: FrameT) -> Generator[Observation, None, Scene | None]:
        """Return a scene that shows this frame, if one can be found. A new one first closes the old."""
        scene, viewpoint = self._scene, self._finder.find(frame, insist=not self._is_lost)
        if scene and viewpoint is scene.viewpoint and self._is_lost and scene.see(frame):
            return scene
        # The board may fit where it was and yet look quite different: under a head, for a moment, or in a new light.
        is_brief = scene and self._last and frame.time_s - self._last.time_s < REST.long_gap_s
        self._is_lost = True
        if not viewpoint or (scene and is_brief and viewpoint is scene.viewpoint):
            return None
        yield from self.close()
        self._is_new_view = scene is not None and not _is_near(scene.viewpoint, viewpoint)
        self._scene, self._fitted_s = Scene(viewpoint, frame), frame.time_s
        self._board = self._board or self._scene.reading.board
        return self._scene

    def _observe(self, scene: Scene, frame: FrameT) -> Iterator[Observation]:
        """Read the board if this frame shows that pieces have set off or stopped, or that hands have left."""
        ran_s, board = scene.tracker.ran_s, scene.reading.board
        if self._running_since_s is None and ran_s > board.time_s:
            self._running_since_s = frame.time_s
            latest_s = _set_off_s(scene, frame.time_s) - REST.lead_s
            before = next((kept for kept in reversed(scene.kept) if kept.frame.time_s <= latest_s), scene.kept[0])
            scene.release_before(ran_s)
            if before.frame.time_s > board.time_s:
                yield self._read(scene, [before], is_at_rest=True, start_mm=_starts_mm(scene))
        elif self._running_since_s is not None:
            scene.release_before(ran_s)
            is_at_rest = frame.time_s - ran_s >= REST.rest_s
            if is_at_rest or frame.time_s - self._running_since_s > REST.longest_motion_s:
                scene.keep(frame)
                yield self._read_at_rest(scene, self._clearest(scene, ran_s + REST.creep_s), is_at_rest)
        elif self._is_worth_reading(scene, frame.time_s):
            scene.keep(frame)
            yield self._read_at_rest(scene, [scene.kept[-1]], is_at_rest=True)

    def _is_worth_reading(self, scene: Scene, time_s: float) -> bool:
        """Whether hands have drawn back from a board that they changed, or hid."""
        board = scene.reading.board
        if time_s - max(scene.stirred_s, board.time_s) < REST.quiet_s:
            return False
        if scene.hand_depth_mm > BLOBS.aiming_mm:
            return False
        layout = scene.overhead.layout
        # The next shot's own reading shows soon enough that a 20 was lifted, or the piece to be shot set down.
        in_play = (
            layout.sink_gap_mm(piece.place) > 0 and not is_to_be_shot(layout, piece.place, piece.radius_mm)
            for piece in scene.tracker.changed
        )
        return scene.hidden_depth_mm > BLOBS.aiming_mm or any(in_play)

    def _clearest(self, scene: Scene, since_s: float) -> list[Kept]:
        """Return the latest frames at rest with the least hand in them, as a piece may be snatched up at once."""
        frames = [kept for kept in scene.kept if kept.frame.time_s >= since_s] or [scene.kept[-1]]
        depths_mm = [max(kept.hand_depth_mm, BLOBS.aiming_mm) for kept in frames]
        clear = [kept for kept, depth_mm in zip(frames, depths_mm, strict=True) if depth_mm == min(depths_mm)]
        return clear[-REST.averaged_frames :]

    def _read_at_rest(self, scene: Scene, frames: list[Kept], is_at_rest: bool) -> Observation:
        """Read the board, and have the scene go on from that reading."""
        self.rest_s = min(scene.tracker.ran_s, self.time_s)
        observation = self._read(scene, frames, is_at_rest)
        scene.start_from(frames[-1].frame, self._refitted(scene, frames[-1]))
        self._running_since_s, scene.tracker.ran_s = None, -math.inf
        return observation

    def _read(self, scene: Scene, frames: list[Kept], is_at_rest: bool, start_mm: Sequence[Array] = ()) -> Observation:
        """Read the board in these frames, and return the observation since the last reading."""
        assert self._board
        self.read_on = cast(FrameT, frames[-1].frame)
        reading = scene.read(frames, start_mm)
        before, after = replace(self._board, pieces=(*self._board.pieces, *reading.left)), reading.board
        observation = Observation(
            scene.overhead.layout,
            before,
            after,
            scene.tracker.tracks(before.time_s, after.time_s),
            scene.covers_until(after.time_s),
            tuple(gap for gap in self._gaps if gap.start_s < after.time_s),
            is_at_rest,
            self._is_new_view,
            scene.overhead.camera.position_mm,
        )
        self._board, self._is_new_view = after, False
        self._gaps = [gap for gap in self._gaps if gap.start_s >= after.time_s]
        return observation

    def _refitted(self, scene: Scene, kept: Kept) -> ViewpointLike:
        """Return the viewpoint to go on with. It is refitted only between shots, so a shot has one calibration."""
        if self._is_closed or self.time_s - self._fitted_s < (
            REST.fit_check_s if kept.shift is None else STEADY.refit_s
        ):
            return scene.viewpoint
        self._fitted_s, found = self.time_s, self._finder.find(cast(FrameT, kept.frame), insist=True)
        return found if found and _is_near(scene.viewpoint, found) else scene.viewpoint


def _is_near(one: ViewpointLike, other: ViewpointLike) -> bool:
    """Whether two viewpoints are one camera, the same way round, before and after a small move."""
    first, second = one.calibration, other.calibration
    return first.camera.size_px == second.camera.size_px and first.distance_mm(second) < STEADY.farthest_mm


def _set_off_s(scene: Scene, time_s: float) -> float:
    """Return the earliest that the pieces now running can have been set going by a flick."""
    earliest_s, layout = time_s, scene.overhead.layout
    for piece in scene.tracker.followed:
        if not piece.is_resting and time_s - piece.times_s[-1] < TRACKS.spurt_s:
            first = next(index for index, seen_s in enumerate(piece.times_s) if time_s - seen_s < TRACKS.coast_s / 2)
            gap_mm, speed_mm_s = layout.launch_gap_mm(to_point(piece.points_mm[first])), piece.speed_mm_s
            starts = _line_behind(layout, piece) if piece.moved and not scene.tracker.was_at_rest(piece) else []
            if starts:
                gap_mm = max(gap_mm, math.dist(starts[0], piece.points_mm[first]))
            else:
                speed_mm_s = TRACKS.fastest_mm_s / 2  # a shot that is first noticed by a streak, or a hit, is fast
            earliest_s = min(earliest_s, piece.times_s[first] - min(gap_mm / (speed_mm_s + 1), REST.hidden_run_s))
    return earliest_s


def _starts_mm(scene: Scene) -> list[Array]:
    """Return where on the line the fastest piece, which has just set off, may have stood."""
    piece = max(scene.tracker.followed, key=lambda piece: piece.speed_mm_s * (not piece.is_resting), default=None)
    return _line_behind(scene.overhead.layout, piece) if piece else []


def _line_behind(layout: Layout, piece: Followed) -> list[Array]:
    """Follow a piece back to a launch line. Return that point and one to either side, or none if there is no line."""
    if not piece.speed_mm_s:
        return []
    backward = piece.mm - np.arange(0, REST.hidden_run_mm, 2)[:, None] * piece.velocity_mm_s / piece.speed_mm_s
    gaps_mm = launch_gaps_mm(layout, backward)
    nearest = int(gaps_mm.argmin())
    return list(backward.take([nearest, nearest - 5, nearest + 5], axis=0, mode="clip")) if gaps_mm[nearest] < 2 else []
