"""From the light that leaves a scene to the file that a camera saves."""

from __future__ import annotations

import math

import cv2
import numpy as np
from numpy.random import Generator

from calibration.arrays import Array, Image
from training.canvas import MM_PER_PX, SIZE_PX, Canvas, clouds, grain, heading, speckle, step
from training.palette import one_of


def draw_sheen(rng: Generator, canvas: Canvas) -> Array:
    """The room and its lamps, mirrored in the varnish. The lower the camera, the more of them shows."""
    grazing = min(canvas.lean / 3, 1)
    sheen = np.exp(clouds(rng, 80) * 0.5) * (one_of(rng, 0, 0, 0.005, 0.02) + grazing * one_of(rng, 0.01, 0.06, 0.3))
    for _ in range(one_of(rng, 0, 0, 0, 0, 0, 0, 1, 1, 2)):
        centre_mm, way, radius_mm = canvas.anywhere(rng, 25), heading(rng), one_of(rng, 8, 15, 25, 60, 100)
        along = np.abs(canvas.along(centre_mm, way)) / one_of(rng, 1, 1, 2, 6)
        across = np.abs(canvas.along(centre_mm, way * 1j))
        reach_mm = np.hypot(along, across) if rng.random() < 0.7 else np.maximum(along, across)
        reach_mm = np.abs(reach_mm + clouds(rng, 6) * rng.uniform(0.5, 3))
        lamp = np.exp(-np.minimum((reach_mm / radius_mm) ** one_of(rng, 2, 2, 4), 30))
        sheen += lamp * grain(rng, one_of(rng, 0.02, 0.2)) * rng.uniform(0.08, 1.0 if radius_mm < 30 else 0.55)
        canvas.lures.append(centre_mm)
    return np.asarray(sheen)


def light_unevenly(rng: Generator, picture: Array) -> None:
    """Falling-off light, and the shadows of people and furniture."""
    picture *= np.exp(clouds(rng, 120) * 0.1)
    if rng.random() < 0.25:
        shade = step(clouds(rng, rng.uniform(40, 170)), one_of(rng, 0.04, 0.15, 0.4, 1))
        depths = rng.uniform(0.2, 0.72) * rng.uniform(0.92, 1.08, (3, 1, 1))
        picture *= 1 - shade * depths.astype(np.float32)


def cut_off(rng: Generator, canvas: Canvas, picture: Array, near_mm: complex) -> Array:
    """End the picture near a place, smearing its last pixels outward as sampling does. Returns what is lost."""
    way, edge_px = heading(rng), canvas.to_px(near_mm + heading(rng) * rng.uniform(0, 20))
    x, y = np.meshgrid(*[np.arange(SIZE_PX, dtype=np.float32)] * 2)
    past_px = np.maximum((x - edge_px.real) * way.real + (y - edge_px.imag) * way.imag, 0)
    for plane in picture:
        plane[:] = cv2.remap(plane, x - past_px * way.real, y - past_px * way.imag, 1, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(np.minimum(past_px, 1))


def record(rng: Generator, canvas: Canvas, picture: Array, board: Array) -> tuple[Image, Image]:
    """The bytes of a JPEG at the camera's own resolution, and what the camera makes of the `board`'s colour."""
    exposure = one_of(rng, 0.15, 0.35, 0.6, 0.8, 0.8, 0.9, 1, 1, 1, 1.1, 1.2, 1.5, 2.0)
    warmth, green = rng.normal(0, 0.13), rng.normal(0, 0.05)
    gains = exposure * np.exp([-warmth, green, warmth])
    image = cv2.merge([plane * gain for plane, gain in zip(picture, gains.tolist(), strict=True)])
    shoulder = one_of(rng, 0.0, 0.0, 0.3, 0.7)
    blur_first = rng.random() < 0.5
    image = image if blur_first else _encoded(image, shoulder)
    image = cv2.GaussianBlur(image, (0, 0), one_of(rng, 0.1, 0.1, 0.3, 0.3, 0.4, 0.6, 0.6, 0.9, 1.4) / MM_PER_PX)
    if rng.random() < 0.08:
        smear, end = np.zeros((9, 9), np.float32), heading(rng) * rng.uniform(1, 4)
        cv2.line(smear, *[(4 + way * round(end.real), 4 + way * round(end.imag)) for way in (1, -1)], (1,))
        image = cv2.filter2D(image, -1, smear / smear.sum())
    px_per_mm = one_of(rng, 0.5, 0.65, 0.8, 0.8, 1.0, 1.0, 1.25, 1.25, 1.25)
    foreshortening = canvas.squeeze / math.hypot(1, canvas.lean)
    size = (round(SIZE_PX * MM_PER_PX * px_per_mm * min(foreshortening, 1)), round(SIZE_PX * MM_PER_PX * px_per_mm))
    image = cv2.resize(image, size, interpolation=cv2.INTER_AREA)
    image = 255 * (_encoded(image, shoulder) if blur_first else image)
    noise = speckle(rng, size[1], 3 * size[0]).reshape(image.shape)
    image += noise * one_of(rng, 0.3, 0.5, 0.5, 1, 1.5, 1.5, 3, 3, 5, 9)
    saturation = one_of(rng, 0.7, 0.85, 1, 1, 1, 1.15, 1.3)
    mixing = saturation * np.eye(3) + (1 - saturation) / 3
    image = cv2.transform(image, mixing)
    board_bgr = np.clip(255 * mixing @ _encoded(board.ravel() * gains, shoulder), 0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        image += (image - cv2.GaussianBlur(image, (0, 0), rng.uniform(0.7, 2.2))) * rng.uniform(0.3, 1.3)
    saved = np.clip(image, 0, 255).astype(np.uint8)
    if rng.random() < 0.25:  # video coding drops fine detail and colour, and then smooths its blocks over
        coarse = cv2.imdecode(_jpeg(saved, rng.uniform(12, 55)), cv2.IMREAD_COLOR)
        assert coarse is not None
        return _jpeg(cv2.bilateralFilter(coarse, 5, 14, 2), 92), board_bgr
    return _jpeg(saved, one_of(rng, 35, 60, 75, 85, 90, 95, 98)), board_bgr


def _encoded(linear: Array, shoulder: float) -> Array:
    """Display levels from 0 to 1, with highlights clipped or rolled off."""
    linear = np.maximum(linear, 1e-5)
    return np.asarray(np.minimum(linear * (1 + shoulder * 0.6) / (1 + shoulder * linear), 1) ** (1 / 2.2))


def _jpeg(image: Image, quality: float) -> Image:
    return np.asarray(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, int(quality)])[1])
