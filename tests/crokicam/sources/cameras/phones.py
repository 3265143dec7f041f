"""What the camera page sends, made without a browser."""

from itertools import islice

import av
import numpy as np

from crokicam.sources.cameras.phone_video import HEADER, Chunk

FPS, KEY_EVERY = 30, 10


def filmed(count, codec="h264", size_px=(128, 96)):
    """Chunks of grey frames, each ten levels brighter than the last, on a clock that began long before."""
    encoder = av.CodecContext.create({"h264": "libx264", "vp8": "libvpx"}[codec], "w")
    encoder.width, encoder.height = size_px
    encoder.pix_fmt, encoder.framerate, encoder.gop_size = "yuv420p", FPS, KEY_EVERY
    encoder.options = (
        {"tune": "zerolatency", "sc_threshold": "0", "qp": "8"} if codec == "h264" else {"lag-in-frames": "0"}
    )
    chunks = []
    for number in range(count):
        picture = av.VideoFrame.from_ndarray(np.full((*size_px[::-1], 3), 10 * number, np.uint8), format="bgr24")
        [packet] = encoder.encode(picture)
        chunks.append(Chunk(number, 500 + number / FPS, packet.is_keyframe, bytes(packet)))
    return chunks


def body_of(chunks):
    return b"".join(HEADER.pack(each.number, each.time_s, each.is_key, len(each.data)) + each.data for each in chunks)


def numbers_seen(frames, count):
    """Which of `filmed`'s frames come next, each with whether frames were lost before it."""
    return [(round(frame.image().mean() / 10), bool(frame.dropped)) for frame in islice(frames, count)]
