"""Small files that hold passwords, and that must outlive a power cut."""

from __future__ import annotations

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from crokicam.errors import CrokicamError
from crokicam.files import drafting

ModelT = TypeVar("ModelT", bound=BaseModel)


def write_private(path: Path, text: str) -> None:
    with drafting(path) as draft:
        draft.touch(0o600)
        draft.write_text(text, encoding="utf-8")


def read_private(path: Path, model: type[ModelT]) -> ModelT | None:
    """Read such a file, or return None if there is none."""
    try:
        return model.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        message = f"{path} is damaged, or from a newer crokicam. Delete it, and join the boards to the hall again."
        raise CrokicamError("bad_settings", message) from None
