"""Shutting down a computer that has no keyboard."""

from __future__ import annotations

import os
import subprocess

from crokicam.errors import CrokicamError

# The installer's service sets it, having given its user the right.
PERMISSION = "CROKICAM_MAY_SHUT_DOWN"
COMMAND = ("systemctl", "--no-ask-password", "poweroff")
PATIENCE_S = 20


def may_shut_down() -> bool:
    return os.environ.get(PERMISSION) == "1"


def shut_down() -> None:
    if not may_shut_down():
        raise CrokicamError("conflict", "This computer is shut down from its own screen.")
    try:
        subprocess.run(COMMAND, check=True, capture_output=True, text=True, timeout=PATIENCE_S)
    except (OSError, subprocess.SubprocessError) as error:
        cause = (getattr(error, "stderr", None) or str(error)).strip()
        raise CrokicamError("cannot_shut_down", f"The computer did not shut down: {cause}") from error
