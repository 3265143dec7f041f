"""`crokicam publish`."""

from __future__ import annotations

import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from crokicam.broadcast.options import Edit, EditorFile, Quality, Timing
from crokicam.cli.flags import End, Start, as_usage, seconds_in
from crokicam.cli.output import Force, ProgressBar, complain
from crokicam.cli.rule_flags import HomeFlag

LOOK, EDITORS, RECORDING = "The look", "For editors", "The recording"
# Where there is no terminal for a bar, a line is printed this many times.
PROGRESS_LINES = 10


def _file_for(help: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="FILE", help=help, rich_help_panel=EDITORS)
    return option


def publish(
    match_id: Annotated[str, typer.Argument(metavar="MATCH_ID", help="From `crokicam matches list`.")],
    videos: Annotated[
        list[Path] | None,
        typer.Argument(metavar="VIDEO", help="Its recording, if that has moved. Several files are chapters."),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE.mp4", help="The video.")] = None,
    highlights: Annotated[bool, typer.Option("--highlights", help="A short reel of the best shots.")] = False,
    tighten: Annotated[bool, typer.Option("--tighten", help="Every shot, without the waiting.")] = False,
    quality: Annotated[
        Quality, typer.Option(metavar="|".join(Quality), case_sensitive=False, help="Better is slower.")
    ] = Quality.GOOD,
    chapters: Annotated[Path | None, _file_for("Write YouTube chapters.")] = None,
    markers: Annotated[Path | None, _file_for("Write markers as an EDL.")] = None,
    captions: Annotated[Path | None, _file_for("Write the calls as WebVTT captions.")] = None,
    position: Annotated[
        str, typer.Option(metavar="PLACE", help="top or bottom, alone or with -left or -right.", rich_help_panel=LOOK)
    ] = "top-left",
    size: Annotated[float, typer.Option(metavar="N", help="From 0.4 to 2.5.", rich_help_panel=LOOK)] = 1.0,
    board: Annotated[bool, typer.Option("--board", help="Add a diagram of the board.", rich_help_panel=LOOK)] = False,
    banners: Annotated[bool, typer.Option(help="For 20s, fouls and results.", rich_help_panel=LOOK)] = True,
    cards: Annotated[bool, typer.Option(help="A card between rounds.", rich_help_panel=LOOK)] = True,
    chance: Annotated[
        bool, typer.Option("--chance", help="A bar for the simulated chance of the round.", rich_help_panel=LOOK)
    ] = False,
    event: Annotated[str, typer.Option(metavar="NAME", help="Such as 'Spring Open'.", rich_help_panel=LOOK)] = "",
    stage: Annotated[str, typer.Option(metavar="NAME", help="Such as 'Semi-final'.", rich_help_panel=LOOK)] = "",
    logo: Annotated[Path | None, typer.Option(metavar="FILE", help="PNG, JPEG or WebP.", rich_help_panel=LOOK)] = None,
    delay: Annotated[
        float, typer.Option(metavar="SECONDS", help="Hold each change of the score back.", rich_help_panel=LOOK)
    ] = 0.0,
    start: Start = None,
    end: End = None,
    first_shot: Annotated[
        float | None,
        typer.Option(
            metavar="TIME",
            parser=seconds_in,
            help="When the first disc is flicked, in a recording other than the one that was refereed.",
            rich_help_panel=RECORDING,
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option(help="Refuse a recording in which the shots are not found.", rich_help_panel=RECORDING)
    ] = True,
    force: Force = False,
    home: HomeFlag = None,
) -> None:
    """Draw the score on a match's recording, or cut it into highlights."""
    from crokicam.broadcast.encoding import check_name
    from crokicam.broadcast.logo import read_logo
    from crokicam.broadcast.publishing import Publication
    from crokicam.broadcast.source import source_of
    from crokicam.files import guarding_outputs, write_whole
    from crokicam.home import data_folder
    from crokicam.match.overlay import OverlayLook
    from crokicam.match.values import checked
    from crokicam.sources.recording import clock
    from crokicam.store import MatchStore

    wanted = zip(EditorFile, (chapters, markers, captions), strict=True)
    texts = {kind: path for kind, path in wanted if path}
    if highlights and tighten:
        raise typer.BadParameter("choose --highlights or --tighten, not both.")
    if not (output or texts):
        raise typer.BadParameter("say what to write: --output, --chapters, --markers or --captions.")
    with as_usage():
        if output:
            check_name(output)
        given = {"position": position.lower(), "size": size, "board": board, "banners": banners, "cards": cards}
        given |= {"chance": chance, "event": event, "stage": stage, "delay_s": delay}
        look = checked(OverlayLook, given, "Look", "bad_option")
    picture = read_logo(logo) if logo else None
    with MatchStore(home) as store:
        match = store.load(match_id)
    if title := match.state.title:
        look = look.but(event=look.event or title.event, stage=look.stage or title.stage)
    source = source_of(data_folder(home), match.state.id, videos or [])
    _check_outputs([*filter(None, [output]), *texts.values()], [*source.paths, *filter(None, [logo]), store.path])
    edit = Edit.HIGHLIGHTS if highlights else Edit.TIGHT if tighten else Edit.WHOLE
    # With no video to write, the files are for the recording as it is.
    start_s, end_s = (source.start_s, source.end_s) if output else (0.0, None)
    timing = Timing(start_s if start is None else start, end_s if end is None else end, first_shot, check)
    with guarding_outputs([output, *texts.values()], data_folder(home), force, subject=match.state.id):
        publication = Publication(match, source, edit, look, timing)
        if output:
            with _progress(output.name) as on_progress:
                publication.write(output, quality, picture, on_progress)
            complain(f"Saved {output}, {clock(publication.length_s)} long.")
        for kind, path in texts.items():
            write_whole(path, publication.text_of(kind).encode())
            complain(f"Saved {path}")
    for note in publication.notes:
        complain(f"Warning: {note}")


def _check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    from crokicam.photo.files import is_among

    for index, path in enumerate(outputs):
        if is_among(path, inputs):
            raise typer.BadParameter(f"{path.name} is one of the files to read. Give another name.")
        if path.resolve() in (other.resolve() for other in outputs[:index]):
            raise typer.BadParameter(f"{path.name} is named for two files. Give each its own name.")


@contextmanager
def _progress(name: str) -> Iterator[Callable[[float], object]]:
    """Give a function that shows the share done. SIGTERM counts as Ctrl-C meanwhile, so that the draft is deleted."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with closing(ProgressBar("Publishing")) as bar:
            yield bar.show if sys.stderr.isatty() else _progress_in_lines()
    except KeyboardInterrupt:
        complain(f"Stopped. {name} was not written.")
        raise
    finally:
        signal.signal(signal.SIGTERM, previous)


def _progress_in_lines() -> Callable[[float], object]:
    said = -1

    def say(share: float) -> None:
        nonlocal said
        if (step := int(share * PROGRESS_LINES)) > said:
            said = step
            complain(f"Publishing: {step / PROGRESS_LINES:.0%}")

    return say
