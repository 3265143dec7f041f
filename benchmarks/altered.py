"""Turns, mirrors, shrinks, darkens, tints and strips any photos, and compares each score with the original's.

It needs no answers, so "right" means "the same as before".
"""

import argparse
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks.judging import judge, print_report, scores_of
from benchmarks.unseen import save_failures
from crokicam.sources.folders import photos_in
from crokicam.sources.photos import read_photo
from tests.scenes.film import save_jpeg

SAME_PLACE = np.eye(2, 3)


def turn(image, degrees):
    """On a canvas large enough to keep the corners. Returns the picture, and the map from old pixels to new."""
    size = np.array(image.shape[1::-1])
    matrix = cv2.getRotationMatrix2D(((size - 1) / 2).tolist(), degrees, 1)
    new_size = np.rint(np.abs(matrix[:, :2]) @ size).astype(int)
    matrix[:, 2] += (new_size - size) / 2
    return cv2.warpAffine(image, matrix, new_size.tolist(), flags=cv2.INTER_CUBIC, borderValue=(110,) * 3), matrix


def mirror(image):
    return cv2.flip(image, 1), np.array([[-1.0, 0, image.shape[1] - 1], [0, 1, 0]])


def rescale(image, scale):
    resized = cv2.resize(
        image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    )
    return resized, np.array([[scale, 0, (scale - 1) / 2], [0, scale, (scale - 1) / 2]])


def relight(image, gains_bgr):
    return cv2.transform(image, np.diag(gains_bgr)), SAME_PLACE


ALTERATIONS = {
    "turned-90": lambda image: turn(image, 90),
    "turned-23": lambda image: turn(image, 23),
    "mirrored": mirror,
    "shrunk": lambda image: rescale(image, 0.6),
    "darkened": lambda image: relight(image, (0.45, 0.45, 0.45)),
    "warm": lambda image: relight(image, (0.65, 0.87, 1.0)),
    "cool": lambda image: relight(image, (1.0, 0.9, 0.7)),
    "no-exif": lambda image: (image, SAME_PLACE),
}


def altered_copies(path, discs, kinds, folder):
    """(kind, the copy's path, the original's discs where they now lie) for each alteration."""
    photo = read_photo(path)
    for kind in kinds:
        image, matrix = ALTERATIONS[kind](photo.image)
        scale = abs(np.linalg.det(matrix[:, :2])) ** 0.5
        focal_px = photo.focal_px * scale if photo.focal_px and kind != "no-exif" else None
        moved = [
            disc
            | {
                "px": matrix @ (*photo.from_full_px(disc["px"]), 1),
                "radius_px": disc["radius_px"] * scale / photo.scale,
            }
            for disc in discs
        ]
        yield kind, save_jpeg(folder / f"{path.name}-{kind}.jpg", image, focal_px, quality=95), moved


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", nargs="+", type=Path, metavar="IMAGE|FOLDER")
    parser.add_argument("--game", default="crokinole")
    parser.add_argument("--kinds", nargs="+", choices=ALTERATIONS, default=list(ALTERATIONS))
    parser.add_argument("--failures", type=Path, help="save the pictures that fail in this folder")
    flags = parser.parse_args()
    originals = [photo for path in flags.photos for photo in (photos_in(path) if path.is_dir() else [path])]
    with tempfile.TemporaryDirectory() as scratch:
        copies = []
        for path, result in zip(originals, scores_of(originals, "--game", flags.game), strict=True):
            if "error" in result:
                print(f"Left out: {result['error']['message']}")
            else:
                copies += altered_copies(path, result["discs"], flags.kinds, Path(scratch))
        if not copies:
            parser.exit(1, "None of the originals could be scored.\n")
        kinds, paths, expected = zip(*copies, strict=True)
        verdicts = list(map(judge, expected, scores_of(paths, "--game", flags.game)))
        print_report(list(zip(kinds, (path.name for path in paths), verdicts, strict=True)), with_errors=False)
        if flags.failures:
            save_failures(paths, verdicts, flags.failures, flags.game)


if __name__ == "__main__":
    main()
