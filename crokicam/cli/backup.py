"""`crokicam matches backup` and `crokicam matches restore`."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from crokicam.cli.output import Yes, complain, confirm, printable
from crokicam.cli.rule_flags import HomeFlag
from crokicam.english import counted
from crokicam.errors import CrokicamError
from crokicam.home import data_folder


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A new zip file.")],
    home: HomeFlag = None,
) -> None:
    """Save the matches, pictures, settings and profiles in one file. A server may be running."""
    from crokicam.store.backup import back_up, plan_backup

    complain("\n".join(plan_backup(data_folder(home)).sentences))
    count = back_up(data_folder(home), file)
    print(printable(f"Backed up {counted(count, 'file')} to {file}."))


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
    yes: Yes = False,
    home: HomeFlag = None,
) -> None:
    """Make the data folder a backup's, after saying what that drops. What it replaces is kept."""
    from crokicam.live.lock import LOCK_NAME, sole_table
    from crokicam.store import restoring

    folder = data_folder(home)
    complain("\n".join(restoring.plan_restore(file, folder).sentences))
    confirm(f"Restore it to {folder}?", yes)
    try:
        with ExitStack() as locks:
            # A tournament's hall serves from a folder inside.
            for served in folder, *(lock.parent for lock in folder.glob(f"*/{LOCK_NAME}")):
                locks.enter_context(sole_table(served))
            restored = restoring.restore(file, folder)
    except CrokicamError as error:
        if error.kind != "already_serving":
            raise
        raise CrokicamError(error.kind, f"crokicam is serving from {folder}. Stop it, then restore.") from None
    print(printable(f"Restored {counted(restored.files, 'file')} to {folder}."))
    if restored.replaced:
        print(printable(f"What they replaced is kept in {restored.replaced}. Restore that to go back."))
