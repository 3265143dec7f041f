"""Flat pictures of materials: RGB, one pixel a millimetre, centred on the board, with y up."""

import cv2
import numpy as np

SIDE_MM = 960


def wood(rng, rgb, grain=0.06):
    """Planed wood. `grain` is its contrast, as a share of the brightness; near 0 it is paint."""
    streaks = 0.7 * clouds(rng, 2.5, 90) + 0.6 * clouds(rng, 14, 300) + 0.4 * clouds(rng, 90, 240)
    turn = cv2.getRotationMatrix2D((SIDE_MM / 2, SIDE_MM / 2), rng.uniform(0, 180), 1)
    streaks = cv2.warpAffine(streaks, turn, streaks.shape, borderMode=cv2.BORDER_REFLECT)
    # Darker grain is also redder.
    channels = [
        value * (1 + grain * depth * streaks) for value, depth in zip(map(float, rgb), (0.6, 0.8, 1.1), strict=True)
    ]
    return np.clip(cv2.merge(channels), 0, 255).astype(np.uint8)


def clouds(rng, across_mm, along_mm=None):
    """Smooth noise of about unit size."""
    knots = [max(2, round(SIDE_MM / scale)) for scale in (across_mm, along_mm or across_mm)]
    return cv2.resize(rng.standard_normal(knots, np.float32), (SIDE_MM, SIDE_MM), interpolation=cv2.INTER_CUBIC)


def stain(texture, coverage, rgb):
    """Mix a colour into the texture, in place."""
    share = np.clip(coverage, 0, 1).astype(np.float32)
    flat = cv2.merge([np.full(share.shape, value, np.uint8) for value in rgb])
    texture[:] = cv2.blendLinear(flat, texture, share, 1 - share)


def write(texture, text, at_mm, height_mm, rgb, turn_degrees=0.0):
    stamp = np.zeros((120, 480), np.uint8)
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, 2, 5)
    cv2.putText(stamp, text, (240 - width // 2, 60 + height // 2), cv2.FONT_HERSHEY_DUPLEX, 2, 255, 5, cv2.LINE_AA)
    side = round(1.2 * height_mm * max(width, height) / height) + 8
    place = cv2.getRotationMatrix2D((240, 60), turn_degrees, height_mm / height)
    place[:, 2] += (side / 2 - 240, side / 2 - 60)
    left, top = round(SIDE_MM / 2 + at_mm[0] - side / 2), round(SIDE_MM / 2 - at_mm[1] - side / 2)
    coverage = cv2.warpAffine(cv2.blur(stamp, (3, 3)), place, (side, side)) / 255
    stain(texture[top : top + side, left : left + side], coverage, rgb)


def add_artwork(texture, rng, strength):
    """Painted patches, a club's name and a few printed rings about the size of a disc."""
    for _ in range(2):
        stain(texture, np.clip((clouds(rng, rng.uniform(40, 120)) - 0.9) * 40, 0, strength), rng.integers(30, 230, 3))
    ink = rng.integers(10, 130, 3).tolist()
    write(texture, "CLUB", rng.uniform(-190, 190, 2), rng.uniform(16, 30), ink, rng.uniform(0, 360))
    for centre in rng.integers(SIDE_MM // 2 - 200, SIDE_MM // 2 + 200, (2, 2)).tolist():
        cv2.circle(texture, centre, int(rng.integers(12, 22)), ink, 2, cv2.LINE_AA)


def add_wear(texture, rng, strength):
    """Powder, in drifts and grains, and scratches."""
    grains = rng.random((SIDE_MM, SIDE_MM), np.float32) > 0.97
    stain(texture, strength * np.clip(clouds(rng, 70), 0, 1) * (0.3 + 0.6 * grains), (245, 243, 235))
    scratches = np.zeros((SIDE_MM, SIDE_MM), np.uint8)
    for start in rng.uniform(160, SIDE_MM - 160, (60, 2)):
        ends = np.array([start, start + rng.normal(0, 45, 2)]).astype(int).tolist()
        cv2.line(scratches, *ends, int(rng.integers(40, 160)), 1, cv2.LINE_AA)
    stain(texture, scratches * (strength / 255), (235, 228, 210))


def add_clutter(texture, rng, count):
    """Papers, coasters and cables, for the table round the board."""
    for _ in range(count):
        rgb, (x, y) = rng.integers(10, 250, 3).tolist(), rng.integers(0, SIDE_MM, 2).tolist()
        width, height = rng.integers(10, 90, 2).tolist()
        cv2.rectangle(texture, (x, y), (x + width, y + height), rgb, -1)
        cv2.circle(texture, (y, SIDE_MM - x), width // 2, rgb[::-1], -1, cv2.LINE_AA)
        cv2.ellipse(texture, (SIDE_MM - y, x), (3 * width, 2 * height), x, 0, 120, rgb, 2, cv2.LINE_AA)
