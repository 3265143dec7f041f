"""Measures how the camera has moved, which is far cheaper than finding the board in each frame."""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import Array, Image, median
from calibration.plan import sample
from vision.motion.overhead import Overhead
from vision.motion.parameters import BLOBS, STEADY

UNMOVED = np.eye(2, 3)


class Steadier:
    """Aligns small frames with an anchor, by least squares over the edges in and round the board.

    A board is mostly circles, along which single landmarks slip, but all its edges together pin it down. This runs on
    every frame of a shaking camera, and OpenCV's ECC and SciPy's solver cost several times as much: see
    `benchmarks.steadying`.
    """

    def __init__(self, overhead: Overhead, anchor: Image) -> None:
        self._overhead, self._anchor = overhead, anchor
        camera = overhead.camera.resized(overhead.frame_size_px)
        self._reach_mm = overhead.plan.size_px * overhead.mm_per_px / 3
        self._corners_px = camera.to_px(self._reach_mm * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))
        self._px_per_mm = float(camera.px_per_mm())

    def shift(self, small: Image, last: Array | None = None) -> Array | None:
        """Return the (2, 3) affine map from the anchor's pixels to this frame's, or None for another view."""
        detail = _detail(small)
        shift = self._refined(detail, UNMOVED if last is None else last)
        if shift is None:  # a jolt is too far for the edges to pull back
            (right, down), _ = cv2.phaseCorrelate(_detail(self._anchor) * (self._board > 0), detail)
            shift = self._refined(detail, UNMOVED + np.array([(0, 0, right), (0, 0, down)]))
        return shift if shift is not None and self.size_mm(shift) < STEADY.farthest_mm else None

    def size_mm(self, shift: Array) -> float:
        """Return how far a shift moves the board, at most."""
        moved_px = self._corners_px @ shift[:, :2].T + shift[:, 2]
        return float(np.linalg.norm(moved_px - self._corners_px, axis=1).max()) / self._px_per_mm

    def _refined(self, detail: Image, shift: Array) -> Array | None:
        """Improve a shift by Gauss-Newton steps, or return None if too few edges then agree.

        With errors e (n,) between this frame and the anchor at the edge pixels, and the anchor's Jacobian J (n, 6),
        each step solves (J' W J + damping) step = J' W e. The weights W are Cauchy's, so that an edge which a hand
        covers counts for little. J is the anchor's, so it is worked out once.
        """
        points, levels, jacobian, to_offsets = self._edges
        scale, agreeing = float(np.abs(levels).mean()) + 1, 0.0
        for _ in range(STEADY.most_steps):
            seen = sample(detail, (points @ shift.T)[None])[0]
            errors = seen * (scale / (np.abs(seen).mean() + 1)) - levels
            weights = 1 / (1 + (errors / (2 * median(np.abs(errors)) + 1)) ** 2)
            normal = (jacobian.T * weights) @ jacobian
            step = np.linalg.solve(
                normal + STEADY.damping * (np.trace(normal) + 1) * np.eye(6), jacobian.T @ (weights * errors)
            )
            shift = shift - step.reshape(2, 3) @ to_offsets
            agreeing = float(np.mean(np.abs(errors) < STEADY.agreement_share * scale))
            if np.abs(step).max() < STEADY.settled_px:
                break
        return shift if agreeing > STEADY.agreeing_share else None

    @cached_property
    def _board(self) -> Image:
        return self._overhead.frame_mask(self._overhead.frame_size_px, BLOBS.outside_mm)

    @cached_property
    def _edges(self) -> tuple[Array, Array, Array, Array]:
        """Return the anchor's n edge pixels (n, 3), their levels (n,), the Jacobian (n, 6), and a (3, 3) scaling.

        The scaling takes a pixel to its offset from the board's centre, so that all six parameters are in pixels.
        """
        detail = _detail(self._anchor)
        across, down = (cv2.Sobel(detail, -1, *order, ksize=1, scale=0.5) for order in ((1, 0), (0, 1)))
        strengths = np.hypot(across, down) * (self._board > 0)
        strongest = np.argsort(strengths, axis=None)[-np.count_nonzero(self._board) // 5 :]
        rows, columns = np.unravel_index(strongest[:: max(len(strongest) // STEADY.edge_pixels, 1)], strengths.shape)
        points = np.column_stack([columns, rows, np.ones(len(rows))])
        (x, y), reach_px = self._corners_px.mean(axis=0), self._reach_mm * self._px_per_mm
        to_offsets = np.array([(1, 0, -x), (0, 1, -y), (0, 0, reach_px)]) / reach_px
        offsets = points @ to_offsets.T
        jacobian = np.hstack([across[rows, columns, None] * offsets, down[rows, columns, None] * offsets])
        return points, detail[rows, columns], jacobian, to_offsets


def _detail(small: Image) -> Image:
    """Keep only a frame's edges, so that a change of light is not taken for movement."""
    grey = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), (5, 5), 1.2)
    return cv2.subtract(grey, cv2.blur(grey, (15, 15)), dtype=cv2.CV_32F)
