"""A small square of board to paint on, and the shapes that get painted.

Everything is in millimetres on the playing surface. The camera stands off to the left, so a point at height z
appears `lean * z` to the right of its foot.
"""

import colorsys

import cv2
import numpy as np

MM_PER_PX = 0.75
SIZE_PX = 184
SIZE_MM = SIZE_PX * MM_PER_PX
X, Y = np.meshgrid(*[np.arange(SIZE_PX, dtype=np.float32) * MM_PER_PX] * 2)


def colour(hue, saturation, value):
    """Linear BGR from an sRGB hue, saturation and value."""
    return np.float32(colorsys.hsv_to_rgb(hue % 1, saturation, value)[::-1]) ** 2.2 + 0.002


def wood(rng):
    return colour(rng.uniform(0.05, 0.13), rng.uniform(0.12, 0.8), rng.uniform(0.5, 0.97))


def paint(rng):
    return colour(rng.random(), rng.uniform(0.3, 0.95), rng.uniform(0.25, 0.95))


def black(rng):
    return colour(rng.random(), rng.uniform(0, 0.35), rng.uniform(0.06, 0.3))


def white(rng):
    return colour(rng.uniform(0.05, 0.2), rng.uniform(0, 0.15), rng.uniform(0.75, 0.98))


def red(rng):
    return colour(rng.uniform(-0.06, 0.04), rng.uniform(0.55, 0.92), rng.uniform(0.35, 0.9))


def pick(rng, *weighted):
    """A colour from one of several (weight, palette) pairs."""
    weights = np.array([weight for weight, _ in weighted], float)
    return weighted[rng.choice(len(weighted), p=weights / weights.sum())][1](rng)


def unit(angle):
    return np.array([np.cos(angle), np.sin(angle)])


def anywhere(rng, inset_mm=15):
    return rng.uniform(inset_mm, SIZE_MM - inset_mm, 2)


def step(inside_mm, soft_mm=MM_PER_PX):
    """Coverage from a signed distance."""
    return np.clip(inside_mm / np.float32(soft_mm) + 0.5, 0, 1)


def distance(point):
    return cv2.magnitude(X - np.float32(point[0]), Y - np.float32(point[1]))


def along(point, angle):
    return (X - np.float32(point[0])) * np.float32(np.cos(angle)) + (Y - np.float32(point[1])) * np.float32(
        np.sin(angle)
    )


def segment_distance(start, end):
    (x, y), (dx, dy) = np.float32(start), np.float32(end - start)
    share = np.clip(((X - x) * dx + (Y - y) * dy) / (dx * dx + dy * dy + 1e-6), 0, 1)
    return cv2.magnitude(X - x - share * dx, Y - y - share * dy)


def clouds(rng, size_mm, stretch=1.0, angle=0.0):
    """Smooth noise of unit spread, drawn out `stretch` times in one direction."""
    cells = min(int(2 * SIZE_MM / size_mm) + 6, 200)
    turn = cv2.getRotationMatrix2D((0, 0), np.degrees(angle), MM_PER_PX / size_mm)
    turn[0] /= stretch
    turn[:, 2] = cells / 2 - turn[:, :2] @ (SIZE_PX / 2, SIZE_PX / 2)
    noise = rng.standard_normal((cells, cells), np.float32)
    flags = cv2.WARP_INVERSE_MAP | (cv2.INTER_CUBIC if size_mm > 6 else cv2.INTER_LINEAR)
    return cv2.warpAffine(noise, turn, (SIZE_PX, SIZE_PX), flags=flags, borderMode=cv2.BORDER_REFLECT)


def blur(layer, sigma_mm):
    return cv2.GaussianBlur(layer, (0, 0), max(sigma_mm / MM_PER_PX, 0.1))


def lay(canvas, coverage, tint):
    canvas += coverage[..., None] * (tint - canvas)


def grain(rng, strength):
    """A brightness factor that looks like wood."""
    angle = rng.uniform(0, np.pi)
    curl = clouds(rng, rng.uniform(14, 40), rng.choice([1, 1.5, 3]), angle) * rng.uniform(3, 12)
    figure = np.sin(along((0, 0), angle + np.pi / 2) * rng.uniform(0.2, 1.6) + curl)
    streaks = clouds(rng, rng.uniform(0.8, 3), rng.uniform(4, 30), angle)
    return np.exp(
        np.float32(strength) * (streaks * np.float32(rng.uniform(0.3, 1)) + figure * np.float32(rng.random()))
    )
