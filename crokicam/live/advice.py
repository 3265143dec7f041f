"""What would make this camera's calls better: framing, focus, light and fit."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from calibration.arrays import Array, Image
from calibration.board import Calibration
from calibration.plan import sample, shrunk_size
from crokicam.photo.drawing import in_steps
from crokicam.sources.cameras.feed import CameraAdvice
from crokicam.sources.frame import Frame

# Under this, a printed line is thinner than two pixels, and many calls are close ones.
LEAST_PX_PER_MM = 0.9
# Beyond this, discs hide each other and the lines behind them.
MOST_TILT_DEGREES = 55.0
# A fit is normally within a third of a millimetre.
POOR_FIT_MM = 0.8
# In focus, the side of a printed line is about two pixels wide.
SOFT_EDGE_MM = 2.7
SOFT_EDGE_PX = 3.0
# Grey levels out of 255. The brighter part of the board is judged, as some boards are dark.
DARK_LEVEL = 60
CLIPPED_LEVEL = 250
# About the area of four discs.
GLARE_SHARE = 0.01
# The darker side of the board against the brighter: more than a stop of light.
UNEVEN_RATIO = 0.62
# Under this, a hard shot shows in only two or three frames.
LEAST_FPS = 20

_GRID = 64
_ACROSS_MM = np.arange(-7, 7.1, 0.5)
_ALONG_MM = np.arange(-3, 3.1, 1.0)


SLOW_CAMERA = CameraAdvice("speed", "The camera sends few frames a second. Add light, or choose a faster mode.")
_DARK = CameraAdvice("light", "The picture is dark. Put a lamp over the board, or take off the lens cap.")
_BLURRED = CameraAdvice("focus", "The lines are blurred. Wipe the lens, and focus it on the board.")
_SMALL = CameraAdvice("framing", "The board covers few pixels. Lower the camera, or raise its resolution.")
# A phone's page has no modes, no choice of resolution and no focus ring.
FOR_A_PHONE = {
    SLOW_CAMERA: CameraAdvice(
        "speed", "The phone sends few frames a second. Add light, and switch off its power saving."
    ),
    _DARK: CameraAdvice("light", "The picture is dark. Put a lamp over the board."),
    _BLURRED: CameraAdvice("focus", "The lines are blurred. Wipe the lens, and keep the phone still."),
    _SMALL: CameraAdvice("framing", "The board is small in the picture. Bring the phone closer."),
}


def advice_on(frame: Frame, calibration: Calibration | None) -> list[CameraAdvice]:
    if calibration is None:
        grey = frame.grey(shrunk_size(frame.size_px, 1 / 8))
        return [_DARK] if np.percentile(grey, 90) < DARK_LEVEL else []
    grey = frame.grey(calibration.camera.size_px)
    lines_mm = [in_steps(line) for line in calibration.lines_mm()]
    advice = [*_framing(calibration, np.concatenate(lines_mm)), *_light(grey, calibration)]
    pixel_mm = 1 / float(calibration.camera.px_per_mm())
    if _DARK not in advice and _edge_mm(grey, calibration, lines_mm) > max(SOFT_EDGE_MM, SOFT_EDGE_PX * pixel_mm):
        advice.append(_BLURRED)
    if calibration.fit_mm > POOR_FIT_MM:
        message = (
            f"The fitted lines are {calibration.fit_mm:.1f} mm off the printed ones. Check them, and drag the handles."
        )
        advice.append(CameraAdvice("fit", message))
    return advice


def _framing(calibration: Calibration, lines_mm: Array) -> Iterator[CameraAdvice]:
    camera = calibration.camera
    lines_px = camera.to_px(lines_mm)
    beyond = [*(lines_px.min(axis=0) < 0), *(lines_px.max(axis=0) > np.subtract(camera.size_px, 1))]
    if sides := [side for side, is_cut in zip(("left", "top", "right", "bottom"), beyond, strict=True) if is_cut]:
        yield CameraAdvice(
            "framing", f"The board is cut off at the {' and '.join(sides)}. Raise the camera, or aim it again."
        )
    elif camera.px_per_mm() < LEAST_PX_PER_MM:
        yield _SMALL
    if camera.tilt_degrees > MOST_TILT_DEGREES:
        yield CameraAdvice(
            "framing", f"The camera is {camera.tilt_degrees:.0f} degrees off overhead. Raise it for fewer close calls."
        )


def _light(grey: Image, calibration: Calibration) -> Iterator[CameraAdvice]:
    steps = np.linspace(-1, 1, _GRID)
    grid = np.stack(np.meshgrid(steps, steps), axis=-1)
    # Three quarters of the reach is playing surface in any game.
    points_px = calibration.camera.to_px(grid * 0.75 * calibration.reach_mm)
    seen = (np.linalg.norm(grid, axis=-1) <= 1) & calibration.camera.sees(points_px)
    levels, (x, y) = sample(grey, points_px)[seen], grid[seen].T
    if not levels.size:
        return
    if np.percentile(levels, 90) < DARK_LEVEL:
        yield _DARK
    elif np.mean(levels >= CLIPPED_LEVEL) > GLARE_SHARE:
        yield CameraAdvice("light", "Glare washes out part of the board. Dim the lamp, or move it to one side.")
    else:
        halves = [(levels[along > 0.3], levels[along < -0.3]) for along in (x, y, x + y, x - y)]
        pairs = [sorted(float(np.median(half)) for half in pair) for pair in halves if min(map(len, pair))]
        if any(darker < UNEVEN_RATIO * brighter for darker, brighter in pairs):
            yield CameraAdvice("light", "One side of the board is much darker than the other. Light it evenly.")


def _edge_mm(grey: Image, calibration: Calibration, lines_mm: list[Array]) -> float:
    """Return how wide the printed lines' sides look: their depth over their steepest slope."""
    middles = np.concatenate([(line[1:] + line[:-1])[::3] / 2 for line in lines_mm])[:, None, None]
    steps = np.concatenate([np.diff(line, axis=0)[::3] for line in lines_mm])[:, None, None]
    along = steps / np.maximum(np.linalg.norm(steps, axis=-1, keepdims=True), 1e-9)
    points_mm = middles + along * _ALONG_MM[:, None, None] + along[..., ::-1] * (1, -1) * _ACROSS_MM[:, None]
    profiles = sample(grey, calibration.camera.to_px(points_mm)).mean(axis=1)
    slopes = np.abs(np.gradient(profiles, _ACROSS_MM, axis=1)).max(axis=1)
    return float(np.median(np.ptp(profiles, axis=1) / np.maximum(slopes, 1e-9)))
