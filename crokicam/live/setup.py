"""What a table is started with."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from calibration.board import Hints


@dataclass(frozen=True, kw_only=True)
class Setup:
    """A table's options. Whatever is left out stays as it is remembered."""

    source: str | None = field(default=None, repr=False)  # None for no camera. It may hold a password
    game: str | None = None
    rules: Mapping[str, Any] = field(default_factory=dict)  # laid over the remembered house rules
    calibration: Path | None = None
    hints: Hints = field(default_factory=Hints)
    board_name: str | None = None
    loop: bool = False  # a recording starts again when it ends
    home: Path | None = None
