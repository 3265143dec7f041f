"""All that the screens show, as one immutable value that is replaced at each change."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from threading import RLock
from typing import Any

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Snapshot:
    version: int
    data: Mapping[str, Any]
    text: str  # `data` as JSON, encoded once for every viewer


class Publisher:
    """Each thread publishes its own sections. Subscribers hear of every snapshot, in order, and must not block."""

    def __init__(self) -> None:
        self.snapshot = Snapshot(0, {}, "{}")
        self._encoded: dict[str, str] = {}
        self._notices: dict[str, str] = {}
        self._subscribers: list[Callable[[Snapshot], object]] = []
        self._lock = RLock()
        self.publish(notice=None)

    def publish(self, **sections: Any) -> None:
        encoded = {name: json.dumps(value, separators=(",", ":")) for name, value in sections.items()}
        with self._lock:
            if encoded.items() <= self._encoded.items():
                return
            version = self.snapshot.version + 1
            self._encoded |= {**encoded, "version": str(version)}
            text = ",".join(f'"{name}":{value}' for name, value in self._encoded.items())
            self.snapshot = Snapshot(version, {**self.snapshot.data, **sections, "version": version}, f"{{{text}}}")
            for subscriber in tuple(self._subscribers):
                try:
                    subscriber(self.snapshot)
                except Exception:  # a broken screen must not stop the match
                    log.exception("A subscriber failed.")

    def notify(self, subject: str, message: str | None) -> None:
        """Show a fault until it is withdrawn with None."""
        with self._lock:
            if message == self._notices.get(subject):
                return
            if message is None:
                del self._notices[subject]
            else:
                log.warning("%s", message)
                self._notices[subject] = message
            self.publish(notice=" ".join(self._notices.values()) or None)

    def subscribe(self, callback: Callable[[Snapshot], object]) -> Callable[[], None]:
        def unsubscribe() -> None:
            with self._lock:
                self._subscribers.remove(callback)

        with self._lock:
            self._subscribers.append(callback)
        return unsubscribe
