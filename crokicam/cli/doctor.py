"""`crokicam doctor`."""

from __future__ import annotations

from dataclasses import asdict
from typing import Annotated

import typer

from crokicam.cli.flags import GAME, AsJson, BoardSize, CameraHeight, as_usage
from crokicam.cli.output import console, print_json, printable
from crokicam.cli.rule_flags import HomeFlag

_STYLES = {"ok": "green", "warning": "yellow", "problem": "bold red"}


def doctor(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="[SOURCE]",
            envvar="CROKICAM_SOURCE",
            help="The camera: pi, usb, /dev/video0, rtsp://..., http://... or a video file.",
        ),
    ] = None,
    game: Annotated[str | None, GAME] = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    home: HomeFlag = None,
    as_json: AsJson = False,
) -> None:
    """Check this computer, the camera, the light and the fit, and say what to do about each."""
    from rich.table import Table
    from rich.text import Text

    from crokicam.home import data_folder
    from crokicam.live.checkup import CheckResult, check_camera, check_computer
    from crokicam.live.settings import remembered_game
    from crokicam.photo.boards import hints_for
    from crokicam.sources.cameras import feed_for

    with as_usage():
        hints = hints_for(camera_height, board_size)
    folder = data_folder(home)
    findings = list(check_computer(folder))
    if source:
        feed = feed_for(source)
        with console(stderr=True).status("Watching the camera. Keep hands off the board."):
            findings += check_camera(feed, game or remembered_game(folder), hints)
    else:
        advice = "None was named. To check one, run `crokicam doctor pi`, or give usb or a stream's address."
        findings.append(CheckResult("camera", "warning", advice))
    is_ok = all(finding.verdict != "problem" for finding in findings)
    if as_json:
        print_json({"ok": is_ok, "findings": [asdict(finding) for finding in findings]})
    else:
        table = Table.grid(padding=(0, 2))
        for name in "verdict", "check", "message":
            table.add_column(overflow="fold", no_wrap=name != "message")
        for each in findings:
            table.add_row(Text(each.verdict, _STYLES[each.verdict]), each.check, Text(printable(each.message)))
        console().print(table)
    raise typer.Exit(0 if is_ok else 1)
