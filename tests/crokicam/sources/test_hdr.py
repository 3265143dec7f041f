import io

import av
import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest

from crokicam.sources.hdr import BT2020_PRIMARIES, HLG, PQ, Hdr
from crokicam.sources.photos import decode_photo
from crokicam.sources.recording import open_recording

# Red, wood, green and near black, as RGB.
ORDINARY = np.array([[(190, 35, 40), (205, 165, 110)], [(50, 150, 70), (35, 35, 40)]])
# ITU-R BT.2087.
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])


def as_hdr(transfer):
    """The RGB signal from 0 to 1, with white at 203 nits, by the forward formulas of BT.2100."""
    nits = 203 * (ORDINARY / 255) ** 2.4 @ TO_BT2020.T
    if transfer == PQ:
        power = (nits / 10000) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = (nits / 1000) ** (1 / 1.2)
        logged = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), logged)
    return cv2.resize(signal, (128, 128), interpolation=cv2.INTER_NEAREST)


def error(image):
    side = len(image)
    return np.abs(image[side // 4 :: side // 2, side // 4 :: side // 2, ::-1] - ORDINARY).max()


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_hdr_video_has_ordinary_colours(tmp_path, transfer):
    signal = as_hdr(transfer)
    luma = signal @ (0.2627, 0.678, 0.0593)
    chroma = [512 + 896 * (signal[::2, ::2, at] - luma[::2, ::2]) / span for at, span in ((2, 1.8814), (0, 1.4746))]
    frame = av.VideoFrame(128, 128, "yuv420p10le")
    for plane, values in zip(frame.planes, [64 + 876 * luma, *chroma], strict=True):
        plane.update(values.round().astype("<u2").tobytes())
    # With fewer frames than its B-frame delay, x265 leaves a packet's decoding time unset, and the muxer may refuse it.
    tags = f"log-level=none:lossless=1:bframes=0:colorprim=9:colormatrix=9:transfer={transfer}"
    with av.open(str(tmp_path / "a.mov"), "w") as file:
        stream = file.add_stream("libx265", 30, options={"x265-params": tags})
        stream.width, stream.height, stream.pix_fmt = 128, 128, "yuv420p10le"
        file.mux([*stream.encode(frame), *stream.encode()])
    with open_recording(tmp_path / "a.mov") as recording:
        (seen,) = recording
    assert max(error(seen.image()), error(seen.small((32, 32)))) <= 9
    assert seen.grey((32, 32))[8::16, 24] == pytest.approx(ORDINARY[:, 1] @ (0.299, 0.587, 0.114), abs=4)


@pytest.mark.parametrize("transfer", [HLG, PQ])
@pytest.mark.parametrize("kind", ["HEIF", "AVIF"])
def test_hdr_photos_have_ordinary_colours(kind, transfer):
    picture, file = PIL.Image.fromarray((255 * as_hdr(transfer)).round().astype(np.uint8)), io.BytesIO()
    if kind == "HEIF":
        tags = {"color_primaries": 9, "transfer_characteristics": transfer, "matrix_coefficients": 9}
        pillow_heif.from_pillow(picture).save(file, quality=100, **tags)
    else:
        picture.save(file, "AVIF", quality=100, speed=10)
    data = file.getvalue().replace(b"colrnclx\0\1\0\x0d", b"colrnclx\0\x09\0" + bytes([transfer]))
    assert error(np.asarray(picture)[..., ::-1]) > 40
    assert error(decode_photo(data, "a").image) <= 12


def test_glare_stays_brighter_than_paper():
    ramp = np.repeat(np.array([[170, 191, 210, 255]], np.uint8)[..., None], 3, axis=2)
    Hdr(HLG, BT2020_PRIMARIES).map_colour(ramp)
    assert ramp[0, 0, 0] < 240 < ramp[0, 1, 0] < ramp[0, 2, 0] <= ramp[0, 3, 0] == 255
