"""Thin lines in a picture, light or dark, as points with a direction."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.filters import is_peak
from calibration.plan import sample


@dataclass(frozen=True)
class RidgeParameters:
    # The picture is shrunk until a printed line is a pixel or three wide.
    smoothing_px: float = 1.0
    side_px: float = 3.0
    faintest_line: float = 0.012  # how far a line must stand out from both its sides, in log brightness
    edge_gain: float = 0.5  # an edge's change of log colour in a pixel counts as this much of a line's depth
    most_points: int = 70_000
    most_runs: int = 800
    shortest_run_px: int = 10  # shorter runs are grain, carpet and lettering
    # Runs are followed within overlapping fans of direction, which cuts them at crossings and corners.
    fans: int = 6


RIDGES = RidgeParameters()


@dataclass(frozen=True)
class Ridges:
    points: Array
    normals: Array
    runs: list[Array]  # indices of points that join up, the longest first

    @cached_property
    def ahead(self) -> Array:
        """A pixel along the line from each point."""
        return np.asarray(self.points + self.normals[:, ::-1] * (1, -1))


def find_ridges(channel: Image) -> Iterator[Ridges]:
    """Return the dark lines of a one-channel picture, then, if asked for, the light ones."""
    return _ridges(cv2.log(channel.astype(np.float32) + 16), (1, -1))


def find_edges(image: Image) -> Ridges:
    """Return the edges between colours, which are light lines in a picture of the colour's gradient."""
    levels = cv2.log(image.astype(np.float32) + 16)
    across, down = cv2.Sobel(levels, -1, 1, 0, scale=1 / 8), cv2.Sobel(levels, -1, 0, 1, scale=1 / 8)
    gradient = cv2.sqrt(cv2.transform(across * across + down * down, np.full((1, 3), 1 / 3)))
    return next(_ridges(RIDGES.edge_gain * gradient, (-1,)))


def _ridges(picture: Array, signs: tuple[int, ...]) -> Iterator[Ridges]:
    """Find the lines where the picture's curvature peaks, for each sign: 1 for dark and -1 for light.

    The curvatures are the Hessian's eigenvalues, (xx + yy ± hypot(xx - yy, 2 xy)) / 2. The normal of a line lies at
    half the angle of (xx - yy, 2 xy).
    """
    levels = cv2.GaussianBlur(picture, (0, 0), RIDGES.smoothing_px)
    xx = cv2.Sobel(levels, cv2.CV_32F, 2, 0, scale=0.25)
    yy = cv2.Sobel(levels, cv2.CV_32F, 0, 2, scale=0.25)
    xy = cv2.Sobel(levels, cv2.CV_32F, 1, 1, scale=0.5)
    spread, bend = cv2.magnitude(xx - yy, xy), xx + yy
    return (_of_sign(levels, (spread + sign * bend) / 2, sign * (xx - yy), sign * xy, sign) for sign in signs)


def _of_sign(levels: Array, curvature: Array, cos_twice: Array, sin_twice: Array, sign: int) -> Ridges:
    """Return the points on dark or on light lines, placed to a fraction of a pixel and joined into runs."""
    # Across a line the curvature peaks, so also along a row or a column.
    across, down = is_peak(curvature, 1, 3), is_peak(curvature, 3, 1)
    is_upright = cos_twice > 0
    peaks = ((across & is_upright) | (down & ~is_upright)) & (curvature > RIDGES.faintest_line / 3)
    rows, columns = np.divmod(np.flatnonzero(peaks), peaks.shape[1])
    if not len(rows):
        return Ridges(np.zeros((0, 2)), np.zeros((0, 2)), [])
    angles = np.arctan2(sin_twice[rows, columns], cos_twice[rows, columns]) / 2
    normals = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    points = np.stack([columns, rows], axis=-1).astype(np.float32)
    steps = np.array([-RIDGES.side_px, -1, 0, 1, RIDGES.side_px], np.float32)
    left, before, middle, after, right = sign * sample(levels, points[:, None] + steps[:, None] * normals[:, None]).T
    # Taking the weaker side leaves out edges, which differ from one side only.
    depths = np.minimum(left, right) - middle
    points += normals * np.clip((before - after) / np.maximum(2 * (before + after - 2 * middle), 1e-6), -1, 1)[:, None]
    kept = np.flatnonzero(depths > RIDGES.faintest_line)
    if len(kept) > RIDGES.most_points:
        kept = kept[np.argpartition(-depths[kept], RIDGES.most_points)[: RIDGES.most_points]]
    runs, in_run = _runs(levels.shape, rows[kept], columns[kept], angles[kept])
    used, renumbered = kept[in_run], np.cumsum(in_run) - 1
    return Ridges(points[used].astype(float), normals[used].astype(float), [renumbered[run] for run in runs])


def _runs(shape: tuple[int, ...], rows: Array, columns: Array, angles: Array) -> tuple[list[Array], Array]:
    """Return the longest runs of touching points of about one direction, and which points are in any long enough."""
    sectors = np.floor(angles / np.pi * RIDGES.fans).astype(int) % RIDGES.fans
    members, labels, taken = [], [], 0
    for fan in range(RIDGES.fans):
        members.append(np.flatnonzero((sectors == fan) | (sectors == (fan + 1) % RIDGES.fans)))
        places = rows[members[-1]], columns[members[-1]]
        mask = np.zeros(shape, np.uint8)
        mask[places] = 1
        count, labelled = cv2.connectedComponents(mask)
        labels.append(labelled[places].astype(int) + taken)
        taken += count
    all_members, all_labels = np.concatenate(members), np.concatenate(labels)
    lengths = np.bincount(all_labels)
    in_run = np.zeros(len(rows), bool)
    in_run[all_members[lengths[all_labels] >= RIDGES.shortest_run_px]] = True
    by_label, ends = all_members[np.argsort(all_labels, kind="stable")], np.cumsum(lengths)
    longest = np.argsort(-lengths, kind="stable")[: RIDGES.most_runs]
    longest = longest[lengths[longest] >= RIDGES.shortest_run_px]
    return [by_label[ends[label] - lengths[label] : ends[label]] for label in longest], in_run
