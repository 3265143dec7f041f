"""The command line. Each command is a module that imports nothing heavy until it runs."""

from __future__ import annotations

import os
import sys
from typing import Annotated

import typer
from typer.core import TyperArgument, TyperOption

from crokicam.cli import (
    advise,
    calibrate,
    demo,
    doctor,
    game,
    hall,
    matches,
    publish,
    replay,
    rules,
    score,
    serve,
    standings,
    stats,
)
from crokicam.cli.opening import open_app
from crokicam.cli.output import complain
from crokicam.errors import CrokicamError
from crokicam.games import GAMES

app = typer.Typer(
    help=f"A camera referee for {' and '.join(GAMES)}. With no command, it opens the app.",
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"crokicam {version('crokicam')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        open_app()


# The commands, in the order that --help lists them.
app.command("app")(open_app)
app.command()(score.score)
app.command()(calibrate.calibrate)
app.command()(replay.replay)
app.command()(publish.publish)
app.command()(game.game)
app.command()(serve.serve)
app.command()(demo.demo)
app.command()(hall.hall)
app.command()(standings.standings)
app.add_typer(matches.app, name="matches")
app.command()(stats.stats)
app.command()(advise.advise)
app.command()(rules.rules)
app.command()(doctor.doctor)


def main() -> None:
    """Exit 0 on success, 1 for an input that could not be used, 2 for wrong usage and 130 on Ctrl-C."""
    # The matrices are tiny, so more threads would only spin against the decoder and the other photos.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Typer has no setting to keep Python's types, such as <bool> and <list[str]>, out of --help.
    TyperArgument.display_type_rich = lambda self, ctx: None  # type: ignore[method-assign]
    TyperOption.display_type_rich = lambda self, ctx: self.metavar  # type: ignore[method-assign]
    for stream in sys.stdout, sys.stderr:
        # A file's name may hold letters that the terminal's encoding lacks.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="backslashreplace")
    try:
        try:
            app(prog_name="crokicam")
        finally:
            sys.stdout.flush()
    except CrokicamError as error:
        complain(error.message)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python flushes once more on exit, so give that somewhere to go.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
