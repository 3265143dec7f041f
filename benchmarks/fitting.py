"""The hand-written alignment of a carrom board's print, against the same made by SciPy and by OpenCV."""

import argparse
import contextlib
import time
from dataclasses import replace
from unittest.mock import patch

import cv2
import numpy as np
from scipy.optimize import least_squares

from benchmarks import carrom_variations
from calibration.board import CalibrationError
from calibration.carrom import symmetry
from calibration.carrom.find import calibrate
from tests.scenes import carrom
from tests.scenes.film import develop

# A fit that puts the frame farther than a coin's radius from its place is of no use.
MISPLACED_MM = 16.0


def align_by_scipy(ink, camera, cell_mm, steps, bend=False):
    """`Print.align`, with derivatives by finite differences."""

    def moved(change):
        x, y, stretch, xy, yx, across, down = change[:7] * cell_mm / (1, 1, *[270] * 3, *[270**2] * 2)
        bent = symmetry._bent(camera, change[7] * cell_mm / 50) if bend else camera
        nudge = np.array([[1 + stretch, xy, x], [yx, 1 - stretch, y], [across, down, 1]])
        return replace(bent, homography=bent.homography @ nudge)

    def misfits(shifted):
        plan, seen = ink.view(moved(shifted - 1), cell_mm)
        seen = cv2.GaussianBlur(seen, (0, 0), 1.0)
        return (symmetry._template(plan, seen) - seen).ravel()

    # SciPy's steps are relative to the unknowns, so those start from one.
    start = np.ones(7 + bend)
    scale = 10 * np.abs(misfits(start)).mean() + 1e-6
    return moved(least_squares(misfits, start, diff_step=0.2, loss="cauchy", f_scale=scale, max_nfev=steps + 1).x - 1)


def align_by_ecc(ink, camera, cell_mm, steps, bend=False):
    """`Print.align`. ECC has no model of a lens, so `bend` is lost."""
    for _ in range(steps):
        plan, seen = ink.view(camera, cell_mm)
        template, once = symmetry._template(plan, seen), (cv2.TERM_CRITERIA_COUNT, 1, 0)
        try:
            warp = cv2.findTransformECC(template, seen, np.eye(3, dtype=np.float32), cv2.MOTION_HOMOGRAPHY, once)[1]
        except cv2.error:
            break
        left_mm, top_mm = plan.to_mm(np.zeros(2))
        to_mm = np.array([[plan.mm_per_px, 0, left_mm], [0, -plan.mm_per_px, top_mm], [0, 0, 1]])
        camera = replace(camera, homography=camera.homography @ to_mm @ warp @ np.linalg.inv(to_mm))
    return camera


def timed(work, *arguments):
    start_s = time.process_time()
    with contextlib.suppress(CalibrationError):
        return work(*arguments), 1000 * (time.process_time() - start_s)
    return None, 1000 * (time.process_time() - start_s)


def compare_alignments(count):
    cases = []
    for seed in range(count):
        rng = np.random.default_rng(seed)
        recipe = carrom_variations.ordinary(rng)
        scene = carrom.Scene(recipe.board, recipe.view, recipe.light, seed)
        image = develop(scene.picture(carrom.scatter(recipe.board, rng, ["white", "black"] * 6)), seed=0)
        cases.append((image, recipe.view.to_px(np.concatenate(scene.calibration().lines_mm()[-4:]))))
    print("| Finding a carrom board | Found | Median of the frame's worst error | Median processor time |")
    print("| --- " * 4 + "|")
    for name, align in (("By hand", symmetry.Print.align), ("SciPy", align_by_scipy), ("OpenCV's ECC", align_by_ecc)):
        errors_mm, times_ms = [], []
        for image, frame_px in cases:
            with patch.object(symmetry.Print, "align", align):
                found, time_ms = timed(calibrate, image)
            times_ms.append(time_ms)
            if found:
                errors_mm.append(np.abs(np.abs(found.camera.to_mm(frame_px)).max(axis=1) - found.half_mm).max())
        placed = np.sum(np.array(errors_mm) < MISPLACED_MM)
        print(f"| {name} | {placed} of {count} | {np.median(errors_mm):.2f} mm | {np.median(times_ms):.0f} ms |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=10, help="pictures for each row (default 10)")
    cv2.setNumThreads(1)
    compare_alignments(parser.parse_args().each)
