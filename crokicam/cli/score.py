"""`crokicam score`."""

from __future__ import annotations

from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.flags import AsJson, BoardSize, CalibrationFile, CameraHeight, Game, Points, as_usage, four_points
from crokicam.cli.game_flags import with_photo_flags
from crokicam.cli.output import Force, ProgressBar, complain, console, print_json, printable
from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME
from crokicam.heap import reuse_large_blocks

if TYPE_CHECKING:
    from crokicam.photo.batch import Outcome, PhotoJob
    from crokicam.photo.results import PhotoScore

# Fewer photos than this are done before a bar could be read.
MANY = 4


@with_photo_flags()
def score(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE|FOLDER", help="Photos, or folders of photos.")],
    game: Game = DEFAULT_GAME,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save a picture of each photo's calls in this folder.")
    ] = None,
    as_json: AsJson = False,
    calibration: CalibrationFile = None,
    points: Points = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    force: Force = False,
    *,
    options: dict[str, object],
) -> None:
    """Score photos of a board."""
    from crokicam.api.photos import scorer_for
    from crokicam.photo.batch import score_all

    reuse_large_blocks()
    sizes = {"camera_height_mm": camera_height, "board_size_mm": board_size}
    make_scorer = partial(scorer_for, game, calibration=calibration, points=four_points(points), **sizes, **options)
    jobs, failures = _jobs(images, annotate, force), 0
    with (
        as_usage(),
        closing(score_all(jobs, make_scorer)) as outcomes,
        closing(ProgressBar("Scoring", is_wanted=len(jobs) >= MANY)) as bar,
    ):
        for done, outcome in enumerate(outcomes, 1):
            bar.show(done / len(jobs), f"Scored {done} of {len(jobs)}")
            with bar.aside():
                _report(outcome, as_json)
            failures += outcome.error is not None
    if failures and len(jobs) > 1:
        complain(f"{failures} of {len(jobs)} failed.")
    raise typer.Exit(1 if failures else 0)


def _jobs(names: list[str], annotate: Path | None, force: bool) -> list[PhotoJob]:
    from crokicam.photo.batch import PhotoJob
    from crokicam.photo.files import Outputs
    from crokicam.sources.folders import photos_in, reading

    jobs: list[PhotoJob] = []
    for name in names:
        try:
            with reading(Path(name)):
                is_folder = Path(name).is_dir()
            jobs += [PhotoJob(str(path)) for path in photos_in(name)] if is_folder else [PhotoJob(name)]
        except CrokicamError as error:
            jobs.append(PhotoJob(name, error=error))
    if annotate is None:
        return jobs
    outputs = Outputs(annotate, (Path(job.image) for job in jobs))
    return [PhotoJob(job.image, outputs.claim(Path(job.image).stem, "scored"), job.error, force) for job in jobs]


def _report(outcome: Outcome, as_json: bool) -> None:
    job, result, error = outcome.job, outcome.score, outcome.error
    annotated = None if error else job.annotated
    if result and as_json:
        print_json(result.to_json() | ({"annotated": str(annotated)} if annotated else {}))
    elif result:
        _print_table(result, annotated)
    elif error and as_json:
        print_json({"image": job.image, "error": {"kind": error.kind, "message": error.message}})
    if error:
        complain(error.message)


def _print_table(result: PhotoScore, annotated: Path | None) -> None:
    from rich import box
    from rich.table import Column, Table
    from rich.text import Text

    out = console()
    out.print(printable(result.image or ""), style="bold", soft_wrap=True)
    table = Table("Side", Column("Points", justify="right", style="bold"), "From", box=box.SIMPLE_HEAD, show_edge=False)
    for row in result.rows():
        swatch = Text("  ", "on rgb({},{},{})".format(*row.rgb) if row.rgb else "")
        table.add_row(
            Text.assemble(swatch, " ", row.name) if out.color_system else row.name, str(row.points), row.detail
        )
    out.print(table)
    for line in (*result.notes(), *(f"Warning: {caution}" for caution in result.cautions())):
        out.print(printable(line), style="yellow", soft_wrap=True)
    if annotated:
        out.print(printable(f"Saved {annotated}"), soft_wrap=True)
    out.print()
