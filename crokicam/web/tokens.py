"""The two secrets in a board's links, kept on disk so that a printed QR code outlives a restart."""

from __future__ import annotations

import json
import os
import secrets
from dataclasses import asdict, dataclass
from pathlib import Path

from crokicam.errors import CrokicamError

FILE_NAME = "access.json"
VERSION = 1
# 128 bits cannot be guessed, and still make a QR code that a phone reads from a terminal.
TOKEN_BYTES = 16


@dataclass(frozen=True)
class Tokens:
    control: str  # may change anything
    view: str  # may see the camera's picture, and change nothing


def stored_tokens(folder: Path) -> Tokens:
    """The folder's tokens, made on first use."""
    path = folder / FILE_NAME
    try:
        if not path.exists():
            _create(path)
        stored = json.loads(path.read_bytes())
    except OSError as error:
        raise CrokicamError("bad_tokens", f"Cannot keep the links in {path}: {error.strerror}.") from error
    except ValueError:
        stored = None
    match stored:
        case {"version": 1, "control": str(control), "view": str(view)} if control and view and control != view:
            return Tokens(control, view)
    raise CrokicamError(
        "bad_tokens", f"{path} is damaged or from a newer crokicam. Run with --new-links to replace the links."
    )


def forget_tokens(folder: Path) -> None:
    """Make every link given out so far useless from the next start."""
    try:
        (folder / FILE_NAME).unlink(missing_ok=True)
    except OSError as error:
        raise CrokicamError("bad_tokens", f"Cannot replace the links in {folder}: {error.strerror}.") from error


def _create(path: Path) -> None:
    tokens = Tokens(secrets.token_urlsafe(TOKEN_BYTES), secrets.token_urlsafe(TOKEN_BYTES))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        json.dump({"version": VERSION, **asdict(tokens)}, file)
        file.flush()
        os.fsync(file.fileno())
    # The service and `serve --links` may both get here at once. A link never replaces a file, so both end up with
    # the first one's tokens.
    try:
        os.link(draft, path)
    except FileExistsError:
        pass
    except OSError:  # a file system without links, such as FAT
        draft.replace(path)
    draft.unlink(missing_ok=True)
