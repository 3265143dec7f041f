"""Encoding the board, for a camera that hands over raw frames."""

from __future__ import annotations

import math
from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.frame import PictureType

from calibration.arrays import Image
from crokicam.recordings.film import even_size
from crokicam.sources.cropping import Box, cropped, is_plain
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Coding, Packet, Tape
from crokicam.sources.pictures import BT601, BT709, BT2020, resample, yuv_matrix

# A disc is 25 pixels across. A Pi 5 has no video encoder, so its cost goes by the pixel.
LONGEST_SIDE_PX = 640
KEY_FRAME_S = 1.5
# With no delay and one thread it holds the fewest frames, and each packet comes out as its frame goes in.
X264_OPTIONS = {"preset": "ultrafast", "tune": "zerolatency", "crf": "25", "forced-idr": "1"}
_MATRICES = {BT601: "smpte170m", BT709: "bt709", BT2020: "bt2020nc"}


class BoardEncoder:
    """Puts the same box of each frame on its tape. One thread may call `shrunk` while another calls `add`."""

    def __init__(self, box: Box, first: Frame) -> None:
        self.box, self.picture_px = box, first.size_px
        self.size_px = even_size(box.size_px, LONGEST_SIDE_PX)
        self.tape = Tape()
        self._colours = _colours_of(first)
        self._coding = Coding("h264")
        self._key_s = -math.inf
        self._count = 0
        standard, is_full_range = self._colours
        tags = f"colormatrix={_MATRICES[standard]}:fullrange={'on' if is_full_range else 'off'}"
        self._codec = av.VideoCodecContext.create("libx264", "w")
        self._codec.width, self._codec.height = self.size_px
        self._codec.pix_fmt, self._codec.thread_count = "yuv420p", 1
        self._codec.time_base, self._codec.framerate = Fraction(1, 30), Fraction(30)
        self._codec.options = X264_OPTIONS | {"x264-params": tags}

    def shrunk(self, frame: Frame) -> Image:
        """Return the board as YUV 4:2:0 in memory of its own, so that no whole frame waits to be encoded."""
        board, (width, height) = cropped(frame, self.box), self.size_px
        if is_plain(board) and _colours_of(board) == self._colours:
            planes = board.planes
        else:
            to_yuv = yuv_matrix(*self._colours)
            planes = tuple(cv2.split(cv2.transform(board.small(self.size_px), to_yuv)))
        sizes_px = (width, height), (width // 2, height // 2), (width // 2, height // 2)
        resized = [resample(plane, size_px).ravel() for plane, size_px in zip(planes, sizes_px, strict=True)]
        return np.concatenate(resized).reshape(-1, width)

    def add(self, time_s: float, shrunk: Image) -> None:
        picture = av.VideoFrame.from_numpy_buffer(shrunk, "yuv420p")
        picture.pts, self._count = self._count, self._count + 1
        if time_s - self._key_s >= KEY_FRAME_S:
            picture.pict_type, self._key_s = PictureType.I, time_s
        for packet in self._codec.encode(picture):
            self.tape.add(Packet(self._coding, time_s, packet.is_keyframe, bytes(packet)))


def _colours_of(frame: Frame) -> tuple[tuple[float, float], bool]:
    """Return the colour standard to encode a frame in, and whether its range is full."""
    return (frame.layout.standard, frame.layout.full_range) if is_plain(frame) else (BT601, False)
