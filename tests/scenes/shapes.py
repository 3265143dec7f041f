"""Flat shapes, as functions from (x, y) to the distance outside them in millimetres."""

import math

import numpy as np


def circle(radius_mm, centre_mm=(0.0, 0.0)):
    cx, cy = map(float, centre_mm)
    return lambda x, y: length(x - cx, y - cy) - float(radius_mm)


def square(half_mm):
    return lambda x, y: np.maximum(np.abs(x), np.abs(y)) - float(half_mm)


def octagon(half_mm):
    return lambda x, y: np.maximum(square(half_mm)(x, y), (np.abs(x) + np.abs(y)) / math.sqrt(2) - float(half_mm))


def capsule(start_mm, end_mm, start_radius_mm, end_radius_mm):
    (ax, ay), (dx, dy) = map(float, start_mm), np.subtract(end_mm, start_mm).tolist()

    def distance(x, y):
        along = np.clip(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-9), 0, 1)
        radius = start_radius_mm + along * (end_radius_mm - start_radius_mm)
        return length(x - ax - along * dx, y - ay - along * dy) - radius

    return distance


def length(x, y):
    return np.sqrt(x * x + y * y)  # several times quicker than hypot


def heading(degrees):
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
