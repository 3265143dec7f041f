"""Finds the board of any game in a picture, and turns each failure into a message for the user."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

from calibration.arrays import Image
from calibration.board import NO_HINTS as NO_HINTS
from calibration.board import CalibrationError, CalibrationT, Hints
from calibration.plan import size_of
from crokicam.errors import CrokicamError
from crokicam.photo.game import PhotoGame
from crokicam.sources.photos import Photo

# Wide enough for any real set-up, and narrow enough to catch centimetres, inches or metres.
CAMERA_HEIGHT_MM = (200, 6000)
BOARD_SIZE_MM = (200, 1500)
# Resizing a picture rounds its sides, which changes its shape by less than this share.
SAME_SHAPE = 0.005


def hints_for(
    camera_height_mm: float | None = None,
    board_size_mm: float | None = None,
    points: Sequence[Sequence[float]] | None = None,
) -> Hints:
    """Check what the user said about the camera and the board, and return it as hints."""
    check_mm("camera height", camera_height_mm, *CAMERA_HEIGHT_MM)
    check_mm("board size", board_size_mm, *BOARD_SIZE_MM)
    hints = Hints(camera_height_mm=camera_height_mm, size_mm=board_size_mm)
    if points is None:
        return hints
    if len(points) != 4 or any(len(point) != 2 or not all(map(math.isfinite, point)) for point in points):
        raise CrokicamError("bad_option", "Give four points, each as x and y in pixels, in order round the board.")
    return replace(hints, points_px=tuple((float(x), float(y)) for x, y in points))


def check_mm(what: str, value_mm: float | None, low_mm: float, high_mm: float) -> None:
    if value_mm is not None and not low_mm <= value_mm <= high_mm:
        raise CrokicamError(
            "bad_option", f"The {what} must be {low_mm:g} to {high_mm:g} millimetres, not {value_mm:g}."
        )


def hints_in(photo: Photo, hints: Hints) -> Hints:
    """Add the photo's focal length to the hints, and move their points to its pixels if it was shrunk on reading."""
    points = hints.points_px and tuple(map(photo.from_full_px, hints.points_px))
    return replace(hints, focal_px=photo.focal_px, points_px=points)


def find_board(
    game: PhotoGame[CalibrationT], image: Image, hints: Hints = NO_HINTS, suggest: bool = True
) -> CalibrationT:
    """Find the game's board, or raise CrokicamError.

    With `suggest`, a failure is followed by a search for the other games' boards, so that the error can name one.
    """
    try:
        return game.calibrate(image, hints)
    except CalibrationError as error:
        if suggest and error.kind != "bad_points":
            refuse_other_game(game, image, hints)
        raise CrokicamError(error.kind, error.message) from error


def board_in_photo(game: PhotoGame[CalibrationT], photo: Photo, hints: Hints) -> CalibrationT:
    """Find the board in a photo. The hints and the result are in the file's pixels, however it was shrunk."""
    return resized(find_board(game, photo.image, hints_in(photo, hints)), photo.full_size_px)


def refit_board(game: PhotoGame[CalibrationT], image: Image, calibration: CalibrationT, hints: Hints) -> CalibrationT:
    """Find the board again in a picture that the old calibration does not fit."""
    sized = for_size(calibration, size_of(image))
    try:
        return game.calibrate(image, hints) if sized is None else game.refit(image, sized, hints)
    except CalibrationError as error:
        refuse_other_game(game, image, hints)
        message = f"The saved calibration does not fit this picture. {error.message}"
        raise CrokicamError("stale_calibration", message) from error


def for_size(calibration: CalibrationT, size_px: tuple[int, int]) -> CalibrationT | None:
    """Resize a calibration for the same view at another size. Return None if the picture has another shape."""
    width, height = calibration.camera.size_px
    if not math.isclose(width / height, size_px[0] / size_px[1], rel_tol=SAME_SHAPE):
        return None
    return resized(calibration, size_px)


def resized(calibration: CalibrationT, size_px: tuple[int, int]) -> CalibrationT:
    camera = calibration.camera
    return calibration if camera.size_px == size_px else replace(calibration, camera=camera.resized(size_px))


def refuse_other_game(game: PhotoGame[CalibrationT], image: Image, hints: Hints) -> None:
    """Raise an error that names another game, if the picture shows that game's board."""
    for other, load in game.other_games.items():
        try:
            load().calibrate(image, Hints(focal_px=hints.focal_px))
        except CalibrationError:
            continue
        raise CrokicamError("no_board", f"No {game.name} board found, but this looks like {other}. Try --game {other}.")
