"""`crokicam.score_image` and `crokicam.calibrate`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, overload

from crokicam.games import DEFAULT_GAME, game_named
from crokicam.photo.boards import board_in_photo, hints_for
from crokicam.photo.files import Picture, naming, open_picture
from crokicam.photo.profiles import Profile, encode_profile
from crokicam.photo.results import PhotoScore
from crokicam.photo.scorer import Scorer
from vision.empty_board import with_empty_board

if TYPE_CHECKING:
    from crokicam.games.crokinole.photo import CrokinoleScore


class Settings(TypedDict, total=False):
    """All that `score_image` takes by keyword besides the game. None is the same as leaving one out."""

    calibration: str | os.PathLike[str] | Profile | None
    camera_height_mm: float | None
    board_size_mm: float | None
    points: Sequence[Sequence[float]] | None
    twenties: Sequence[int] | Mapping[str, int] | None
    edge_inset_mm: float | None
    queen: str | None
    rules: str | None


@overload
def score_image(
    image: Picture, *, game: Literal["crokinole"] = ..., **settings: Unpack[Settings]
) -> CrokinoleScore: ...
@overload
def score_image(image: Picture, *, game: str, **settings: Unpack[Settings]) -> PhotoScore: ...
def score_image(image: Picture, *, game: str = DEFAULT_GAME, **settings: Unpack[Settings]) -> PhotoScore:
    """Score a photo, given as a path, a file's bytes, an open binary file or a BGR array.

    Raises CrokicamError if it cannot be read or holds no board.

    `calibration` is a Profile or its file. Without one, `camera_height_mm`, `board_size_mm` and `points` are as for
    `calibrate`. Crokinole takes the `twenties` already lifted out, as (lighter, darker) or {"red": 2}, and the
    `edge_inset_mm` from a disc's outline to its bottom edge. Carrom takes the colour that covered the `queen`, and
    the `rules`.
    """
    return scorer_for(game, **settings).score(image)


def scorer_for(game: str, **settings: Any) -> Scorer:
    """Make a scorer from plain arguments, which can be sent to another process."""
    return Scorer(game_named(game).photo, **settings)


def calibrate(
    image: Picture,
    *,
    game: str = DEFAULT_GAME,
    camera_height_mm: float | None = None,
    board_size_mm: float | None = None,
    points: Sequence[Sequence[float]] | None = None,
    empty: bool = False,
) -> Profile:
    """Find the board in a photo, given as for `score_image`. Raises CrokicamError.

    Where the search fails, give four `points` in pixels, in order round the board: where the quadrant lines meet the
    outer line, or the corners of a carrom board's surface. If the board is `empty`, the profile remembers how it looks.
    """
    part, hints = game_named(game).photo, hints_for(camera_height_mm, board_size_mm, points)
    photo = open_picture(image)
    with naming(image):
        found = board_in_photo(part, photo, hints)
    found = with_empty_board(found, photo.image) if empty else found
    return Profile(game, found, encode_profile(part, found))
