"""What a lens, a sensor and a file do to a picture."""

import math

import cv2
import numpy as np
from PIL import ExifTags, Image

FULL_FRAME_DIAGONAL_MM = math.hypot(36, 24)


def develop(image, blur_px=0.6, noise=2.0, jpeg_quality=None, seed=0):
    if blur_px:
        # A lens spreads light, not pixel values, so bright areas eat into dark ones.
        light = cv2.GaussianBlur(np.square(image, dtype=np.float32), (0, 0), blur_px)
        image = cv2.convertScaleAbs(np.sqrt(light))
    if noise:
        grain = np.random.default_rng(seed).standard_normal(image.shape, np.float32) * noise
        image = cv2.add(image, grain, dtype=cv2.CV_8U)
    if jpeg_quality:
        image = cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, jpeg_quality])[1], cv2.IMREAD_COLOR)
    return image


def save_jpeg(path, image, focal_px=None, quality=92):
    """Save as a phone would, with the focal length in whole millimetres if one is given. Returns the path."""
    exif = Image.Exif()
    if focal_px:
        focal_mm = round(focal_px * FULL_FRAME_DIAGONAL_MM / math.hypot(*image.shape[:2]))
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = focal_mm
    Image.fromarray(image[..., ::-1]).save(path, "JPEG", quality=quality, exif=exif)
    return path
