"""From frames to the two things that an umpire is shown: each shot's action, and the board at rest."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from calibration.arrays import Image
from crokicam.sources.frame import Frame
from crokicam.watch.board_tracker import BoardTracker, Urgency, Viewpoint
from crokicam.watch.game import Action
from crokicam.watch.look import Look
from vision.motion.cover import Cover
from vision.motion.steady import Steadier, softened
from vision.motion.watcher import Play, Watcher

# Whole frames are kept this far apart, for long enough to reach back to before a flick.
KEPT_EVERY_S, KEPT_FRAMES = 0.075, 10
# Averaging this many takes most of the noise out of a resting piece's edge.
AVERAGED_FRAMES = 3
# A flick's time is known to about this.
FLICK_SLACK_S = 0.03
# Hands that cover this much more of the surface make a frame worse to read.
HAND_SHARE_SLACK = 0.005
# The board is looked at once it has been quiet this long, or this often while a hand stays on it.
QUIET_S, RESTLESS_S = 0.4, 3.0
# A piece crosses the board in a few times this.
GAP_S = 0.15
# Two fits of a board that has not moved differ by less than this, even in a noisy picture.
SLIGHT_MM = 0.8
# With this share of the printed lines changed, the camera may be trembling. That is checked this often.
TREMBLING_SHARE, SUSPECT_S = 0.12, 0.25


class Status(StrEnum):
    NO_BOARD = "no_board"
    AT_REST = "at_rest"
    HANDS = "hands"
    SHOT = "shot"


@dataclass(frozen=True)
class _Kept:
    frame: Frame
    viewpoint: Viewpoint
    is_steadied: bool  # so the viewpoint fits it only roughly


class Observer:
    """Watches one unbroken run of frames."""

    def __init__(self, tracker: BoardTracker) -> None:
        self.status = Status.NO_BOARD
        self.averaged_frames = AVERAGED_FRAMES
        self.time_s = -math.inf  # of the last frame
        self._tracker = tracker
        self._viewpoint: Viewpoint | None = None  # None while the board is lost
        self._watcher: Watcher | None = None
        self._steadier: Steadier | None = None
        self._is_steadied = False
        self._cover: Cover | None = None
        self._kept: deque[_Kept] = deque(maxlen=KEPT_FRAMES)
        self._before: _Kept | None = None  # the flick that is in play
        self._gap_s = self._looked_s = self._suspected_s = -math.inf
        self._is_covered = False

    def see(self, frame: Frame) -> Action | Look | None:
        if frame.dropped or frame.time_s - self.time_s > GAP_S:
            self._gap_s = frame.time_s
        self.time_s = frame.time_s
        play = self._watch(frame)
        if not self._viewpoint or not self._watcher:
            self._gap_s = frame.time_s
            return None
        self._keep(_Kept(frame, self._viewpoint, self._is_steadied), self._watcher, is_last=play is not None)
        seen: Action | Look | None = None
        if play:
            seen = self._action(play)
        elif self._is_worth_a_look(self._watcher):
            seen = self._resting_look([frame])
        is_handled = frame.time_s - self._watcher.stirred_s < QUIET_S or self._is_covered
        self.status = Status.SHOT if self._watcher.flick else Status.HANDS if is_handled else Status.AT_REST
        return seen

    def close(self) -> Action | None:
        """There are no more frames, so a shot that is in play is as finished as it will be."""
        play = self._watcher.close() if self._watcher else None
        if not play:
            return None
        if self.time_s <= play.rest_s:
            self._gap_s = self.time_s
        return self._action(play)

    def _watch(self, frame: Frame) -> Play | None:
        viewpoint, watcher = self._viewpoint, self._watcher
        if viewpoint and watcher and frame.size_px == viewpoint.calibration.camera.size_px:
            if not watcher.flick and not viewpoint.gate.opens(frame.grey(viewpoint.gate.size_px)):
                return watcher.wait(frame.time_s)
            if (view := self._steady_view(viewpoint, frame)) is not None:
                play = watcher.see(frame.time_s, view)
                if play or self._starts_to_steady(watcher, view) or not watcher.is_jolted:
                    return play
        self._viewpoint = self._tracker.survey(frame, Urgency.CHECK if viewpoint else Urgency.NONE)
        if self._viewpoint:
            self._reframe(self._viewpoint, frame)
        elif self._tracker.message:
            self.status = Status.NO_BOARD
        return None

    def _steady_view(self, viewpoint: Viewpoint, frame: Frame) -> Image | None:
        if self._steadier and self._is_steadied:
            return self._steadier.steadied(frame.time_s, viewpoint.soft_view(frame))
        return viewpoint.view(frame)

    def _starts_to_steady(self, watcher: Watcher, view: Image) -> bool:
        """Lines change under an arm or a new light too, so see whether the board has really moved."""
        is_suspect = watcher.changed_lines_share > TREMBLING_SHARE and self.time_s - self._suspected_s > SUSPECT_S
        if self._is_steadied or not self._steadier or not (watcher.is_jolted or is_suspect):
            return False
        self._suspected_s, steady = self.time_s, self._steadier.steadied(self.time_s, view)
        if steady is not None and self._steadier.is_shaking(self.time_s):
            self._is_steadied = True
            watcher.reframe(watcher.overhead, self.time_s, steady)
        return self._is_steadied

    def _reframe(self, viewpoint: Viewpoint, frame: Frame) -> None:
        self._viewpoint, view = viewpoint, viewpoint.view(frame)
        self._steadier = Steadier(viewpoint.overhead, view, self._steadier.shaken_s if self._steadier else -math.inf)
        self._is_steadied = self._steadier.is_shaking(self.time_s)
        view = softened(viewpoint.soft_view(frame)) if self._is_steadied else view
        if self._watcher and self._watcher.latest.view.shape == view.shape:
            self._watcher.reframe(viewpoint.overhead, self.time_s, view)
        else:
            self._watcher, self._before, self._cover = Watcher(viewpoint.overhead, self.time_s, view), None, None
            self._kept.clear()

    def _keep(self, kept: _Kept, watcher: Watcher, is_last: bool) -> None:
        if is_last or not self._kept or kept.frame.time_s - self._kept[-1].frame.time_s >= KEPT_EVERY_S:
            self._kept.append(kept)
        if watcher.flick and not self._before:
            earlier = [old for old in self._kept if old.frame.time_s < watcher.flick.time_s - FLICK_SLACK_S]
            self._before = earlier[-1] if earlier else self._kept[0]

    def _is_worth_a_look(self, watcher: Watcher) -> bool:
        is_stale = self._looked_s < watcher.stirred_s
        is_quiet = self.time_s - watcher.stirred_s >= QUIET_S
        is_overdue = self.time_s - self._looked_s >= RESTLESS_S
        return not watcher.flick and (
            (is_stale and is_quiet) or ((is_stale or self._is_covered or self._is_steadied) and is_overdue)
        )

    def _action(self, play: Play) -> Action:
        start, self._before = self._before or self._kept[0], None
        fitted = self._tracker.survey(start.frame, Urgency.SEARCH) if start.is_steadied else None
        before = self._look(fitted or start.viewpoint, [start.frame])
        after = self._resting_look(self._clearest(play))
        is_shaken = before.viewpoint is not after.viewpoint
        is_slight = not start.is_steadied and after.viewpoint.shift_mm(before.viewpoint) < SLIGHT_MM
        if is_shaken and (is_slight or after.viewpoint.fits(before.image)):
            before, is_shaken = self._look(after.viewpoint, [start.frame]), False
        return Action(play, before, after, self._gap_s > play.flick.time_s, is_shaken)

    def _clearest(self, play: Play) -> list[Frame]:
        """The latest frames at rest with the least hand in them, as a piece may be snatched up at once."""

        def covered(frame: Frame) -> float:
            seen = [glimpse for glimpse in play.glimpses if glimpse.time_s <= frame.time_s]
            return seen[-1].hands.share_of_surface() if seen else 0.0

        here = [kept.frame for kept in self._kept if kept.viewpoint is self._kept[-1].viewpoint]
        frames = [frame for frame in here if frame.time_s > play.rest_s] or here[-1:]
        shares = [covered(frame) for frame in frames]
        clear = [frame for frame, share in zip(frames, shares, strict=True) if share <= min(shares) + HAND_SHARE_SLACK]
        return clear[-self.averaged_frames :]

    def _resting_look(self, frames: Sequence[Frame]) -> Look:
        """The board is fitted anew here after a shake, or a creep too small to count as one."""
        last, was_steadied = self._kept[-1], self._is_steadied
        frames = frames[-1:] if was_steadied else frames
        viewpoint = self._tracker.survey(frames[-1], Urgency.SEARCH if was_steadied else Urgency.CHECK)
        if viewpoint and (was_steadied or viewpoint is not last.viewpoint):
            self._reframe(viewpoint, frames[-1])
            self._kept.append(_Kept(last.frame, viewpoint, self._is_steadied))
        self._looked_s, viewpoint = self.time_s, viewpoint or last.viewpoint
        look = self._look(viewpoint, frames)
        self._is_covered = look.hands.share_of_surface() > HAND_SHARE_SLACK
        return look

    def _look(self, viewpoint: Viewpoint, frames: Sequence[Frame]) -> Look:
        view = viewpoint.view(frames[-1])
        self._cover = self._cover or Cover(view)
        hands = self._cover.hands(viewpoint.overhead, frames[-1].time_s, view)
        assert self._watcher
        return Look(viewpoint, frames[-1].time_s, frames, view, hands, self._watcher.stirred_map_s())
