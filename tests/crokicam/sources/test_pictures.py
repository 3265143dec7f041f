"""The quick ways to a view give what the plain way gives."""

import cv2
import numpy as np
import pytest

from crokicam.sources.cameras.two_streams import TwoStreamFrame
from crokicam.sources.pictures import BT601, ArrayFrame, PlanarFrame, PlaneLayout, bgr_matrix


def planes_of(width, height):
    shapes = (height, width), (height // 2, width // 2), (height // 2, width // 2)
    return tuple(np.random.default_rng(n).integers(100, 156, shape, np.uint8) for n, shape in enumerate(shapes))


def turned_a_little(picture):
    return cv2.warpAffine(picture, cv2.getRotationMatrix2D((9, 9), 20, 1.5), (20, 20), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize("size_px", [(64, 48), (64, 240), (100, 242)])
def test_a_whole_picture_has_no_seam_between_its_strips(size_px, monkeypatch):
    planes = planes_of(*size_px)
    whole = cv2.merge([cv2.resize(plane, size_px) for plane in planes])
    expected = cv2.transform(whole, bgr_matrix(BT601, full_range=False, bits=8))
    assert cv2.absdiff(PlanarFrame(planes, PlaneLayout(size_px), 0.0).image(), expected).max() <= 3  # rounding
    in_strips = PlanarFrame(planes, PlaneLayout(size_px), 0.0).image()
    monkeypatch.setattr("crokicam.sources.pictures.STRIP_ROWS", 2 * size_px[1])
    assert np.array_equal(in_strips, PlanarFrame(planes, PlaneLayout(size_px), 0.0).image())


@pytest.mark.parametrize("layout", [PlaneLayout((160, 120)), PlaneLayout((120, 160), 1, is_mirrored=True)])
def test_warping_before_converting_colours_differs_only_by_rounding(layout):
    planar, size_px = PlanarFrame(planes_of(160, 120), layout, 0.0), tuple(side // 2 for side in layout.size_px)
    for frame in planar, ArrayFrame(planar.image(), 0.0):
        assert cv2.absdiff(frame.warped(size_px, turned_a_little), turned_a_little(frame.small(size_px))).max() <= 3


def test_a_view_is_the_same_whatever_was_asked_for_before_it():
    fresh, used = (PlanarFrame(planes_of(162, 122), PlaneLayout((162, 122)), 0.0) for _ in range(2))
    used.grey((10, 7))
    for size_px in (162, 122), (81, 61), (50, 30):
        assert np.array_equal(used.small(size_px), fresh.small(size_px))


def test_a_reduced_frame_keeps_only_the_cameras_small_stream_if_that_is_enough():
    small = PlanarFrame(planes_of(40, 30), PlaneLayout((40, 30)), 0.0)
    frame = TwoStreamFrame(planes_of(160, 120), PlaneLayout((160, 120)), 7.0, small_stream=small)
    reduced = frame.reduced((40, 30))
    assert (reduced.time_s, reduced.size_px) == (7.0, (40, 30))
    assert np.array_equal(reduced.small((40, 30)), frame.small((40, 30)))
    assert frame.reduced((80, 60)) is frame
