"""Results go to standard output and messages to standard error. Users' text is never read as markup."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.errors import CrokicamError

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

Force = Annotated[bool, typer.Option("--force", help="Replace an output file even if crokicam did not write it.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}


def printable(text: str) -> str:
    """Spell out any terminal control codes in the text."""
    return text.translate(_CONTROL_CODES)


def complain(message: str) -> None:
    """Print a message to standard error, unwrapped, so that file names in it stay whole."""
    print(printable(message), file=sys.stderr, flush=True)


def confirm(question: str, yes: bool) -> None:
    """Go on only with `yes`, or if a person at the terminal agrees."""
    if yes:
        return
    if not sys.stdin.isatty():
        raise CrokicamError("not_confirmed", f"{question} Add --yes to do so. Nothing was changed.")
    typer.confirm(printable(question), abort=True)


def print_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def console(stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


class ProgressBar:
    """Shows on standard error how much is done, if that is a terminal. `close` takes it down."""

    def __init__(self, label: str, is_wanted: bool = True) -> None:
        self._bar: Progress | None = None
        if is_wanted and sys.stderr.isatty():
            from rich.progress import Progress

            self._bar = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(label, total=None)
            self._bar.start()

    def show(self, share_done: float, label: str | None = None) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], total=1.0, completed=share_done, description=label)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Take the bar down while the block prints."""
        self.close()
        yield
        if self._bar:
            self._bar.start()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
