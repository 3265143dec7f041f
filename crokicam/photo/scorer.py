"""Scores photos: finds the board or checks a saved calibration, reads the pieces, and asks the game for the score."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from calibration.board import Calibration
from calibration.plan import size_of
from crokicam.errors import CrokicamError
from crokicam.photo.boards import NO_HINTS, find_board, for_size, hints_for, hints_in, refit_board, resized
from crokicam.photo.files import Picture, naming, open_picture, path_of
from crokicam.photo.game import PhotoGame, Reader
from crokicam.photo.profiles import Profile, load_profile
from crokicam.photo.results import PhotoScore
from crokicam.sources.photos import Photo
from vision.detections import Doubt
from vision.doubts import one_for_each_place

_REFITTED = Doubt(
    "recalibrated",
    "The saved calibration no longer fits, so the board was found again. `crokicam calibrate` saves the new view.",
)


@dataclass(frozen=True)
class _View:
    calibration: Calibration
    reader: Reader
    doubts: tuple[Doubt, ...] = ()


class Scorer:
    """Scores any number of photos with the same settings. With a calibration, it keeps its reader between them."""

    def __init__(
        self,
        game: PhotoGame[Any],
        calibration: str | os.PathLike[str] | Profile | Calibration | None = None,
        camera_height_mm: float | None = None,
        board_size_mm: float | None = None,
        points: Sequence[Sequence[float]] | None = None,
        **options: Any,
    ) -> None:
        self._game = game
        self._hints = hints_for(camera_height_mm, board_size_mm, points)
        given = {name: value for name, value in options.items() if value is not None}
        if foreign := sorted(given.keys() - {option.name for option in fields(self._game.options)}):
            raise CrokicamError("bad_option", f"A {game.name} photo takes no `{foreign[0]}` setting.")
        self._options = self._game.options(**given)
        if calibration is not None and self._hints != NO_HINTS:
            message = "A profile already holds the camera height, board size and points. Give them when you calibrate."
            raise CrokicamError("bad_option", message)
        if calibration is not None and not isinstance(calibration, Calibration):
            calibration = load_profile(calibration, self._game)
        self._saved = calibration
        self._view: _View | None = None

    def score(self, picture: Picture) -> PhotoScore:
        return self.score_photo(open_picture(picture), picture)

    def score_photo(self, photo: Photo, source: Picture) -> PhotoScore:
        """Score what `open_picture(source)` gave. The result is in pixels of the file, however it was shrunk."""
        with naming(source):
            view = self._view_for(photo)
            detections = view.reader.read(photo.image)
            pieces = detections.pieces
            if photo.scale != 1:
                pieces = tuple(
                    replace(piece, px=photo.to_full_px(piece.px), radius_px=piece.radius_px * photo.scale)
                    for piece in pieces
                )
            doubts = one_for_each_place(detections.doubts + view.doubts, view.calibration.camera)
            detections = replace(detections, pieces=pieces, doubts=doubts)
            score = self._game.score(detections, resized(view.calibration, photo.full_size_px), self._options)
        return replace(score, image=path_of(source))

    def _view_for(self, photo: Photo) -> _View:
        """Return the photo's calibration and reader: the last or the saved one if it still fits, or else a new one."""
        game, image, hints = self._game, photo.image, hints_in(photo, self._hints)
        if self._saved is None:
            found = find_board(game, image, hints)
            return _View(found, game.reader(found))
        kept = self._view
        if kept and kept.calibration.camera.size_px == size_of(image) and game.fits(image, kept.calibration):
            return kept
        saved = for_size(self._saved, size_of(image))
        if saved is not None and game.fits(image, saved):
            self._view = _View(saved, game.reader(saved))
        else:
            refitted = refit_board(game, image, self._saved, hints)
            self._view = _View(refitted, game.reader(refitted), (_REFITTED,))
        return self._view
