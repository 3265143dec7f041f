"""Results go to standard output and messages to standard error. Users' text is never read as markup."""

from __future__ import annotations

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.errors import CrokicamError

if TYPE_CHECKING:
    from rich.console import Console

Force = Annotated[bool, typer.Option("--force", help="Replace an output file even if crokicam did not write it.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]

_CONTROL_CODES = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}


def printable(text: str) -> str:
    """The text with any terminal control codes spelled out."""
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
