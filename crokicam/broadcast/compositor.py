"""Lays the graphics that are due over each picture, where the live overlay would put them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from calibration.camera import Camera
from crokicam.broadcast import graphics
from crokicam.broadcast.canvas import SHADOW_EM
from crokicam.broadcast.diagram import draw_diagram, turn_like
from crokicam.broadcast.graphics import Branding
from crokicam.broadcast.locating import PARAMETERS as LOCATING
from crokicam.broadcast.planes import Patch, PictureFormat, Planes
from crokicam.broadcast.timeline import Cue, Showing, TimedShot, Timeline
from crokicam.match.banners import Banner
from crokicam.match.overlay import OverlayLook
from crokicam.match.scoreboard import Shape

# As in overlay.css: an em is 26 pixels at 1920 by 1080, and the margin a share of the shorter side.
EM_PX, MARGIN_SHARE, GAP = 26, 0.04, 0.5
DIAGRAM_SIDE, LEAST_DIAGRAM_SIDE, BANNER_ROOM = 15.0, 6.0, 6.0
CARD_SIZE = 1.5
FADE_S = 0.2
TRAIL_MM, TRAIL_EDGE_MM, TRAIL_EDGE_RGB = 5.0, 2.0, (255, 255, 255)
# The patches of one moment: the bug, the diagram, and a banner or the card. Older ones are never needed again.
PATCHES_KEPT = 6


class Compositor:
    def __init__(
        self,
        timeline: Timeline,
        format: PictureFormat,
        look: OverlayLook,
        logo: Image.Image | None,
        empty_board: Sequence[Shape],
        camera: Camera | None,
    ) -> None:
        self._cues, self._format, self._look = timeline.cues, format, look
        self._times_s = [cue.at_s for cue in self._cues]
        self._branding = Branding(look.event, look.stage, logo)
        self._empty_board, self._turn = empty_board, turn_like(camera, empty_board)
        self._patches: dict[object, Patch] = {}
        short_px, long_px = sorted(format.size_px)
        self._margin_px = MARGIN_SHARE * short_px
        self._room_px = [side - 2 * self._margin_px for side in format.size_px]
        self._unit_px = EM_PX * min(long_px / 1920, short_px / 1080)
        # One width for the whole video, so that the bug never twitches.
        self._width = max(graphics.bug_width(cue.scoreboard) for cue in self._cues)
        self._bug_height = max(graphics.bug_height(cue.scoreboard, self._branding) for cue in self._cues)
        needed = self._bug_height + BANNER_ROOM + LEAST_DIAGRAM_SIDE * look.board
        self._em_px = min(self._unit_px * look.size, self._room_px[0] / self._width, self._room_px[1] / needed)
        self._diagram_side = min(DIAGRAM_SIDE, self._room_px[1] / self._em_px - self._bug_height - BANNER_ROOM)

    def draw(self, picture: Planes, time_s: float, since_s: float) -> None:
        """Lay the graphics that are due at `time_s` over the picture.

        `since_s` is where this cut began. A banner from before that belongs to play that was cut out, and is not shown.
        """
        cue = self._cues[max(bisect_right(self._times_s, time_s) - 1, 0)]
        due = (each for each in cue.showings if since_s - FADE_S <= each.start_s <= time_s < each.end_s)
        showing = next(due, None)
        opacity = _opacity(showing, time_s) if showing else 0.0
        is_card = showing is not None and showing.banner is None
        # The card says all that the bug does, so they cross-fade.
        if not is_card or opacity < 1:
            self._patch((cue, "bug"), lambda: self._bug(cue)).lay_over(picture, 1 - opacity * is_card)
            if self._look.board:
                self._patch((cue, "diagram"), lambda: self._diagram(cue)).lay_over(picture, 1 - opacity * is_card)
        if showing:
            self._patch((cue, showing.start_s), lambda: self._showing(cue, showing)).lay_over(picture, opacity)

    def draw_replay(self, picture: Planes, shot: TimedShot, time_s: float, camera: Camera | None) -> None:
        """Draw a slow replay's trails up to `time_s`, its tag and its banner."""
        if camera:
            _draw_trails(picture, shot, time_s, camera)
        self._patch("replay", lambda: self._placed(graphics.draw_replay_tag(self._em_px), 0)).lay_over(picture)
        if shot.rating and self._look.banners:
            banner = Banner(kind="round", headline=shot.rating.title, detail=shot.name, look=shot.look)
            self._patch(shot, lambda: self._banner(banner, graphics.REPLAY_TAG_HEIGHT + GAP)).lay_over(picture)

    def _patch(self, key: object, make: Callable[[], Patch]) -> Patch:
        """Return the patch for this key, and make it only if it is not among the last few that were used."""
        self._patches[key] = patch = self._patches.pop(key, None) or make()
        if len(self._patches) > PATCHES_KEPT:
            del self._patches[next(iter(self._patches))]
        return patch

    def _bug(self, cue: Cue) -> Patch:
        return self._placed(graphics.draw_bug(cue.scoreboard, self._branding, self._width, self._em_px), 0)

    def _diagram(self, cue: Cue) -> Patch:
        graphic = draw_diagram(cue, self._empty_board, self._turn, self._diagram_side, self._em_px)
        return self._placed(graphic, self._bug_height + GAP)

    def _banner(self, banner: Banner, offset: float) -> Patch:
        return self._placed(graphics.draw_banner(banner, self._width, self._em_px), offset)

    def _showing(self, cue: Cue, showing: Showing) -> Patch:
        if showing.banner:
            return self._banner(showing.banner, self._bug_height + GAP + (self._diagram_side + GAP) * self._look.board)
        em_px = min(self._unit_px * CARD_SIZE, self._room_px[0] / graphics.card_width(cue.scoreboard))
        card = graphics.draw_card(cue.scoreboard, self._branding, em_px)
        width_px, height_px = self._format.size_px
        return Patch(card, (width_px - card.width) // 2, (height_px - card.height) // 2, self._format)

    def _placed(self, graphic: Image.Image, offset: float) -> Patch:
        """Place a graphic in the overlay's corner, `offset` ems from the top or the bottom edge."""
        position, (width_px, height_px) = self._look.position, self._format.size_px
        inset_px = self._margin_px - round(SHADOW_EM * self._em_px)
        across = 0.0 if position.endswith("left") else 1.0 if position.endswith("right") else 0.5
        left_px = inset_px + across * (width_px - 2 * inset_px - graphic.width)
        top_px = inset_px + offset * self._em_px
        top_px = height_px - top_px - graphic.height if position.startswith("bottom") else top_px
        return Patch(graphic, round(left_px), round(top_px), self._format)


def _opacity(showing: Showing, time_s: float) -> float:
    return min(1.0, (time_s - showing.start_s) / FADE_S, (showing.end_s - time_s) / FADE_S)


def _draw_trails(picture: Planes, shot: TimedShot, time_s: float, camera: Camera) -> None:
    """Draw each piece's path so far, in its colour on a white edge. The shot piece's lies on top."""
    px_per_mm = float(camera.px_per_mm())
    for trail in reversed(shot.trails):
        points = np.array(trail.points)
        if points[0, 0] < time_s:
            head = [np.interp(time_s, points[:, 0], points[:, axis]) for axis in (1, 2)]
            path_px = camera.to_px(np.vstack([points[points[:, 0] < time_s, 1:], head]), LOCATING.piece_height_mm)
            picture.line(path_px, TRAIL_EDGE_RGB, (TRAIL_MM + 2 * TRAIL_EDGE_MM) * px_per_mm)
            picture.line(path_px, trail.look.rgb, TRAIL_MM * px_per_mm)
