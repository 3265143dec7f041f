"""The events and notes that an organiser's change comes to, before it is made."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field, JsonValue

from crokicam.errors import CrokicamError
from crokicam.hall.events import Event
from crokicam.match.views import View


class Alternative(View):
    """Another way to make a change."""

    label: str
    fields: dict[str, JsonValue] = Field(description="To send in place of the request's own.")


@dataclass(frozen=True)
class Decision:
    events: Sequence[Event]
    notes: Sequence[str] = ()  # what the organiser should know first
    alternatives: Sequence[Alternative] = ()


def conflict(message: str) -> CrokicamError:
    return CrokicamError("conflict", message)
