"""The secrets in a board's links, kept on disk so that a printed QR code outlives a restart."""

from __future__ import annotations

import hmac
import json
import os
import secrets
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.files import scratch_in, sync_folder

FILE_NAME = "access.json"
VERSION = 1
# 128 bits cannot be guessed, and still make a QR code that a phone reads from a terminal.
TOKEN_BYTES = 16


@dataclass(frozen=True)
class Tokens:
    control: str  # may change anything
    view: str  # may see the camera's picture, and change nothing

    @property
    def camera(self) -> str:
        """May send a phone's video, and nothing else. It follows from the control token, and does not reveal it."""
        return hmac.digest(self.control.encode(), b"camera", "sha256")[:TOKEN_BYTES].hex()


def stored_tokens(folder: Path) -> Tokens:
    """Return the folder's tokens, made on first use."""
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
    """Make every link given out so far useless. A running server notices at its next request."""
    try:
        (folder / FILE_NAME).unlink(missing_ok=True)
        sync_folder(folder)
    except OSError as error:
        raise CrokicamError("bad_tokens", f"Cannot replace the links in {folder}: {error.strerror}.") from error


class TokenFile:
    """A folder's tokens, read again whenever their file changes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._tokens = stored_tokens(folder)
        self._stamp: tuple[int, int, int] | None = None

    @property
    def tokens(self) -> Tokens:
        with suppress(CrokicamError):  # a file that is damaged during a match leaves the links as they were
            stamp = self._file_stamp()
            if stamp is None or stamp != self._stamp:
                self._tokens, self._stamp = stored_tokens(self.folder), stamp
        return self._tokens

    def renew(self) -> None:
        forget_tokens(self.folder)
        self._tokens, self._stamp = stored_tokens(self.folder), None

    def _file_stamp(self) -> tuple[int, int, int] | None:
        try:
            status = (self.folder / FILE_NAME).stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _create(path: Path) -> None:
    tokens = Tokens(secrets.token_urlsafe(TOKEN_BYTES), secrets.token_urlsafe(TOKEN_BYTES))
    with scratch_in(path.parent) as draft:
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
    sync_folder(path.parent)
