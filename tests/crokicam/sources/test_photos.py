import io

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest
from PIL import ImageCms, ImageOps

from crokicam.errors import CrokicamError
from crokicam.sources import photos
from crokicam.sources.folders import photos_in
from crokicam.sources.photos import decode_photo, photo_from_array, read_photo

pillow_heif.register_heif_opener()

QUARTERS_RGB = np.array([[(200, 40, 40), (40, 180, 60)], [(30, 50, 190), (220, 210, 180)]], np.uint8)
PICTURE = PIL.Image.fromarray(QUARTERS_RGB).resize((160, 120), PIL.Image.Resampling.NEAREST)


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def exif(orientation=1, focal_mm=26, taken_px=None):
    tags = PIL.Image.Exif()
    tags[0x0112] = orientation
    tags[0x8769] = {0xA405: focal_mm} | ({0xA002: taken_px[0], 0xA003: taken_px[1]} if taken_px else {})
    return tags.tobytes()


def quarters(image):
    height, width = image.shape[:2]
    return image[height // 4 :: height // 2, width // 4 :: width // 2, ::-1].astype(int)


def refusal(read, *arguments):
    with pytest.raises(CrokicamError) as caught:
        read(*arguments)
    return caught.value


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *((kind, "RGB") for kind in ("JPEG", "PNG", "WEBP", "AVIF", "HEIF")),
        ("JPEG", "CMYK"),
        ("PNG", "RGBA"),
    ],
)
def test_a_photo_is_read_by_content_with_its_focal_length(tmp_path, kind, mode):
    path = tmp_path / "ROUND 1 (é) 盤.jpg"
    path.write_bytes(saved(PICTURE.convert(mode), kind, quality=95, exif=exif()))
    photo = read_photo(path)
    assert np.abs(quarters(photo.image) - QUARTERS_RGB).max() <= 4
    assert photo.focal_px == pytest.approx(26 * 200 / 43.27, rel=1e-3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_comes_out_upright(kind, orientation):
    upright = ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(saved(PICTURE, "PNG", exif=exif(orientation)))))
    photo = decode_photo(saved(PICTURE, kind, exif=exif(orientation)), "a")
    assert photo.full_size_px == upright.size == photo.image.shape[1::-1]
    assert np.abs(quarters(photo.image) - quarters(np.asarray(upright)[..., ::-1])).max() <= 8


@pytest.mark.parametrize("channels", [1, 3])
def test_sixteen_bits_are_scaled_not_clipped(channels):
    deep = np.full((64, 64, channels), 100 * 257, np.uint16)
    assert (decode_photo(cv2.imencode(".png", deep)[1].tobytes(), "a").image == 100).all()
    assert (photo_from_array(deep).image == 100).all()


def test_what_lies_under_transparency_is_not_seen():
    hidden = PICTURE.convert("RGBA")
    hidden.putalpha(0)
    assert (decode_photo(saved(hidden, "PNG"), "a").image == 128).all()


def test_a_colour_profile_is_applied():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = profile.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")
    swapped = swapped.replace("sRGB".encode("utf-16-be"), "sBGR".encode("utf-16-be"))
    photo = decode_photo(saved(PICTURE, "JPEG", quality=95, icc_profile=swapped), "a")
    assert np.abs(quarters(photo.image) - QUARTERS_RGB[..., ::-1]).max() <= 4


@pytest.mark.parametrize("options", [{"icc_profile": b"nonsense"}, {"exif": b"Exif\0\0MM\0*\xff\xff\xff\xff"}])
def test_broken_notes_do_not_cost_the_picture(options):
    photo = decode_photo(saved(PICTURE, "JPEG", quality=95, **options), "a")
    assert np.abs(quarters(photo.image) - QUARTERS_RGB).max() <= 4


@pytest.mark.parametrize("tags", [exif(focal_mm=0), exif(focal_mm=65535), exif(taken_px=(4000, 2000))])
def test_an_unknown_or_cropped_focal_length_is_not_trusted(tags):
    assert decode_photo(saved(PICTURE, "JPEG", exif=tags), "a").focal_px is None


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("JPEG", "CMYK"), ("PNG", "RGB")])
def test_a_huge_photo_is_halved_and_maps_back_to_full_size(monkeypatch, kind, mode):
    monkeypatch.setattr(photos, "WORKING_PIXELS", 5000)
    photo = decode_photo(saved(PICTURE.convert(mode), kind, exif=exif(6)), "a")
    assert (photo.image.shape, photo.full_size_px) == ((80, 60, 3), (120, 160))
    assert photo.focal_px == pytest.approx(26 * 100 / 43.27, rel=1e-3)
    assert photo.to_full_px((0, 79)) == (0.5, 158.5)
    assert photo.from_full_px((0.5, 158.5)) == (0, 79)


def test_a_motion_photo_with_a_video_after_the_picture_is_read():
    assert decode_photo(saved(PICTURE, "JPEG") + b"\0\0\0\x18ftypmp42", "a").full_size_px == (160, 120)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_cut_off_photo_is_refused(kind):
    noise = np.random.default_rng(0).integers(0, 255, (120, 160, 3), np.uint8)
    data = saved(PIL.Image.fromarray(noise), kind)
    assert refusal(decode_photo, data[: len(data) // 2], "half.jpg").message.startswith("half.jpg is cut off")


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (None, "not_found"),
        (b"", "empty"),
        (b"not a picture", "not_a_picture"),
        (saved(PIL.Image.new("RGB", (1, 1)), "PNG"), "too_small"),
        (saved(PICTURE, "BMP").replace(b"\xa0\0\0\0x\0\0\0", b"\0\x30\0\0" * 2, 1), "too_large"),
        (saved(PICTURE, "BMP").replace(b"\xa0\0\0\0x\0\0\0", b"\0\x90\0\0" * 2, 1), "too_large"),
    ],
    ids=["absent", "empty", "text", "dot", "150 megapixels", "gigapixel"],
)
def test_a_bad_file_is_refused_by_name(tmp_path, data, kind):
    if data is not None:
        (tmp_path / "bad.jpg").write_bytes(data)
    error = refusal(read_photo, tmp_path / "bad.jpg")
    assert (error.kind, error.message.split()[0]) == (kind, "bad.jpg")


def jpeg_claiming(width, height, **options):
    """A JPEG that states this size. Its data ends early, which the decoder fills with grey."""
    stated = height.to_bytes(2, "big") + width.to_bytes(2, "big")
    return saved(PICTURE, "JPEG", **options).replace(b"\x08\0x\0\xa0", b"\x08" + stated, 1)


def test_a_small_file_that_would_unpack_to_81_megapixels_is_refused_before_it_is_decoded(monkeypatch):
    monkeypatch.delattr(photos, "_decode")
    for data in saved(PIL.Image.new("1", (9000, 9000)), "PNG"), jpeg_claiming(9000, 9000, progressive=True):
        assert len(data) < 11_000
        assert "limit of 65 megapixels" in refusal(decode_photo, data, "small").message


def test_a_200_megapixel_phones_jpeg_is_read_at_a_quarter_of_its_width():
    photo = decode_photo(jpeg_claiming(16320, 12240), "phone.jpg")
    assert (photo.full_size_px, photo.image.shape) == ((16320, 12240), (3060, 4080, 3))
    assert refusal(decode_photo, jpeg_claiming(20000, 12240), "larger.jpg").kind == "too_large"


def test_an_array_that_is_no_picture_is_refused():
    assert refusal(photo_from_array, np.zeros((64, 64, 2), np.uint8)).kind == "not_a_picture"


def test_a_folder_lists_its_photos_in_natural_order(tmp_path):
    for name in "round 10.jpg", "Round 2.HEIC", "round 1.png", "round 1.json", "._round 1.png":
        (tmp_path / name).touch()
    (tmp_path / "round 3").write_bytes(saved(PICTURE, "JPEG"))
    (tmp_path / "more.jpg").mkdir()
    assert [path.name for path in photos_in(tmp_path)] == ["round 1.png", "Round 2.HEIC", "round 3", "round 10.jpg"]
    assert refusal(photos_in, tmp_path / "more.jpg").kind == "no_pictures"
