"""Publishes the server's state, as one immutable value that is replaced at each change, and each named event once."""

from __future__ import annotations

import json
import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import RLock
from typing import Any, Generic, TypeVar

from crokicam.live.state import ServerState
from crokicam.match.announcements import Announcement
from crokicam.match.views import with_json

# A viewer that skips snapshots still finds every event of a shot that ends a match.
KEPT_EVENTS = 20

NewsT = TypeVar("NewsT")

log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Snapshot:
    state: ServerState
    text: str  # the state as JSON, encoded once for every viewer

    @property
    def version(self) -> int:
        return self.state.version

    @cached_property
    def data(self) -> Mapping[str, Any]:
        """The state as a viewer reads it."""
        data: Mapping[str, Any] = json.loads(self.text)
        return data


def _encoded(state: ServerState) -> str:
    return with_json(state.model_dump_json(exclude={"match"}), "match", state.match.json_text())


class Subscribers(Generic[NewsT]):
    """Callbacks for one kind of news. Each hears of everything, in order, and must not block."""

    def __init__(self) -> None:
        self._callbacks: list[Callable[[NewsT], object]] = []

    def add(self, callback: Callable[[NewsT], object]) -> Callable[[], None]:
        """Returns the function that takes it off again."""
        self._callbacks.append(callback)
        return lambda: self._callbacks.remove(callback)

    def tell(self, news: NewsT) -> None:
        for callback in tuple(self._callbacks):
            try:
                callback(news)
            except Exception:  # a broken screen must not stop the match
                log.exception("A subscriber failed.")


class Publisher:
    """Puts snapshots together from the sections that each thread publishes.

    There is a `snapshot` once the match is among them.
    """

    snapshot: Snapshot

    def __init__(self) -> None:
        self.of_snapshots: Subscribers[Snapshot] = Subscribers()
        self.of_events: Subscribers[Announcement] = Subscribers()
        self._sections: dict[str, object] = {}
        self._events: tuple[Announcement, ...] = ()
        self._version = 0
        self._notices: dict[str, str] = {}
        self._lock = RLock()

    def publish(self, news: Sequence[Announcement] = (), **sections: object) -> None:
        """Publish a new snapshot if anything has changed. `sections` are fields of `ServerState`, which checks them."""
        with self._lock:
            is_unchanged = not news and sections.items() <= self._sections.items()
            if is_unchanged and (not self._version or self.snapshot.state.events == self._events):
                return
            changed = self._sections | sections
            if "match" not in changed:
                self._sections = changed
                return
            events = (*self._events, *news)[-KEPT_EVENTS:]
            state = ServerState.model_validate(changed | {"events": events, "version": self._version + 1})
            self._sections, self._events, self._version = changed, events, state.version
            self.snapshot = Snapshot(state, _encoded(state))
            self.of_snapshots.tell(self.snapshot)
            for each in news:
                self.of_events.tell(each)

    def forget_events(self) -> None:
        """Leave the events so far out of the next snapshot, as they may hold a name that has changed."""
        with self._lock:
            self._events = ()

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
