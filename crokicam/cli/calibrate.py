"""`crokicam calibrate`."""

from __future__ import annotations

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from crokicam.cli.flags import AsJson, BoardSize, CameraHeight, Game, Points, as_usage, four_points
from crokicam.cli.output import Force, print_json, printable
from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, game_named

# A tenth of the height moves a piece at the outer line by about a third of a millimetre.
VAGUE_HEIGHT = 0.1


def calibrate(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A photo, a video, or a camera: pi, usb, usb:1 or rtsp://...")
    ],
    game: Game = DEFAULT_GAME,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to save the profile, if not in the data folder."),
    ] = None,
    points: Points = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    empty: Annotated[
        bool, typer.Option("--empty", help="The board is bare: remember it, to tell print and glare from pieces.")
    ] = False,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Measure the board that a fixed camera sees. Saves a profile, and a picture to check it by."""
    from calibration.plan import size_of
    from crokicam.files import guarding_outputs
    from crokicam.home import data_folder
    from crokicam.photo.annotation import show_fit
    from crokicam.photo.boards import hints_for, resized
    from crokicam.photo.files import Outputs, is_among, write_jpeg
    from crokicam.photo.profiles import default_profile, is_profile, save_profile
    from crokicam.photo.sampling import board_in
    from crokicam.sources.folders import photos_in
    from vision.empty_board import with_empty_board

    with as_usage():
        hints = hints_for(camera_height, board_size, four_points(points))
    output = output or default_profile(game)
    is_folder = os.path.isdir(source)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
    inputs = photos_in(source) if is_folder else [Path(source)]
    if is_among(output, inputs):
        raise CrokicamError("unwritable", f"{output} is the source itself. Give --output another name.")
    part = game_named(game).photo
    picture = Outputs(output.parent, inputs).claim(output.stem, "check")
    is_in_data_folder = output == default_profile(game)
    with guarding_outputs([output, picture], data_folder(None), force or is_in_data_folder, is_ours=is_profile):
        image, calibration = board_in(source, part, hints)
        save_profile(output, part, with_empty_board(calibration, image) if empty else calibration)
        write_jpeg(picture, show_fit(image, calibration))

    camera = calibration.camera
    height_mm = camera.position_mm[2]
    if as_json:
        files = {"game": game, "profile": str(output), "picture": str(picture)}
        print_json({**files, "fit_mm": round(calibration.fit_mm, 3), "camera_height_mm": round(height_mm)})
        return
    print(f"Found a {game} board. The fit is within {calibration.fit_mm:.2f} mm of its lines (root mean square).")
    print(part.describe(calibration))
    if empty:
        print("The empty board is remembered.")
        if seen := len(part.reader(resized(calibration, size_of(image))).read(image).pieces):
            print(f"It seems to have pieces on it ({seen}). Unless they are print, clear it and calibrate again.")
    if camera.height_error > VAGUE_HEIGHT:
        print(
            "This view does not show how high the camera is. For sharper calls, measure it and add --camera-height MM."
        )
    else:
        print(f"The camera is about {round(height_mm, -1):.0f} mm up, {camera.tilt_degrees:.0f} degrees from overhead.")
    print(printable(f"Check the fit in {picture}"))
    print(printable(f"Use it with --calibration {shlex.quote(str(output))}"))
