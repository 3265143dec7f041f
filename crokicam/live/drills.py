"""Lends the table's camera to a drill. The match waits, untouched, until the drill stops."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crokicam.drills.drill import Drill
from crokicam.errors import CrokicamError
from crokicam.live.session import MatchSession
from crokicam.practice.session import PracticeSession
from crokicam.store.practice import PracticeStore
from crokicam.store.roster import Player


class Drills:
    def __init__(self, session: MatchSession, home: Path) -> None:
        self._session, self._results = session, PracticeStore(home)

    def start(self, drill: Drill, player: Player | None) -> None:
        with self._session.changing():
            if drill.game != (game := self._session.match.game.name):
                raise CrokicamError("conflict", f"That is a {drill.game} drill, and this board is set up for {game}.")
            self._session.drill = PracticeSession(drill, player, self._results)

    def stop(self) -> None:
        with self._session.changing():
            self._session.drill = None

    @contextmanager
    def editing(self) -> Iterator[PracticeSession]:
        with self._session.changing():
            if self._session.drill is None:
                raise CrokicamError("conflict", "No drill is in play. Start one under Practice.")
            yield self._session.drill

    def forget(self, player: Player) -> None:
        """Stop a deleted player's drill, if it is in play. Their results stay, for an undo."""
        with self._session.changing():
            drill = self._session.drill
            if drill and drill.player and drill.player.id in player.ids:
                self._session.drill = None
