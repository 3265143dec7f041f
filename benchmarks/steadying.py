"""The steadier's own solver against OpenCV's ECC and SciPy's least squares, on a rendered board that shakes.

python -m benchmarks.steadying [--frames N]
"""

import argparse
import time

import cv2
import numpy as np
from scipy.optimize import least_squares

from benchmarks.judging import print_table
from calibration.plan import sample
from tests.scenes.crokinole import Board, Scene
from tests.scenes.hands import Hand, draw_hand
from tests.scenes.view import View
from vision.motion.overhead import Overhead
from vision.motion.steadier import UNMOVED, Steadier, _detail

VIEW = View(size_px=(960, 720), tilt_degrees=25)


def solvers(steadier, anchor):
    points, levels, jacobian, to_offsets = steadier._edges
    anchor_detail = _detail(anchor)

    def ecc(small):
        criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 1e-3)
        start = UNMOVED.astype(np.float32)
        return cv2.findTransformECC(anchor_detail, _detail(small), start, cv2.MOTION_AFFINE, criteria, None, 1)[1]

    def scipy(small):
        detail = _detail(small)

        def shift_of(step):
            return UNMOVED + step.reshape(2, 3) @ to_offsets

        def errors(step):
            return sample(detail, (points @ shift_of(step).T)[None])[0] - levels

        fit = least_squares(errors, np.zeros(6), lambda _: jacobian, loss="cauchy", f_scale=5, xtol=1e-2, max_nfev=20)
        return shift_of(fit.x)

    return {"own": steadier.shift, "OpenCV ECC": ecc, "SciPy": scipy}


def measure(frames):
    scene, rng = Scene(Board(), VIEW), np.random.default_rng(0)
    overhead = Overhead(scene.calibration())
    bare = scene.picture([])
    covered = bare.copy()
    draw_hand(scene.stage, covered, Hand((0, 60), 270))
    anchor, with_arm = (
        cv2.resize(each, overhead.frame_size_px, interpolation=cv2.INTER_AREA) for each in (bare, covered)
    )
    steadier = Steadier(overhead, anchor)
    shifts = [UNMOVED + np.column_stack([np.zeros((2, 2)), rng.normal(0, 0.7, 2)]) for _ in range(frames)]
    moved = [cv2.warpAffine(with_arm, each, overhead.frame_size_px, borderMode=cv2.BORDER_REPLICATE) for each in shifts]
    for name, solve in solvers(steadier, anchor).items():
        started_s = time.process_time()
        found = [solve(small) for small in moved]
        cost_ms = 1000 * (time.process_time() - started_s) / frames
        errors_mm = [steadier.size_mm(UNMOVED + each - shift) for each, shift in zip(found, shifts, strict=True)]
        yield [name, f"{cost_ms:.1f}", f"{np.median(errors_mm):.2f}", f"{max(errors_mm):.2f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=40)
    cv2.setNumThreads(1)
    print_table(
        ["solver", "CPU ms a frame", "median error, mm", "worst, mm"], list(measure(parser.parse_args().frames))
    )
