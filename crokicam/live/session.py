"""The one writer: it orders the camera's events and the phones', and leads from practice to match to result."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.live.settings import Settings, load_settings, save_settings
from crokicam.live.setup import Setup
from crokicam.live.snapshots import Publisher
from crokicam.match import Match, MatchState, events
from crokicam.match.events import Event
from crokicam.match.settings import rules_for, settings_of
from crokicam.match.state import Status
from crokicam.photo.stills import Still
from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore, close_up_name, new_name

# The match's own refusals of an event that a correction has just overtaken.
_OVERTAKEN = ("conflict", "match_over")

log = logging.getLogger(__name__)


class MatchSession:
    """Every change is on disk before it is published. Practice is held in memory only."""

    def __init__(
        self, setup: Setup, home: Path, store: MatchStore, pictures: PictureStore, publisher: Publisher
    ) -> None:
        self._home, self._store, self._pictures, self._publisher = home, store, pictures, publisher
        self._lock = RLock()
        try:
            self._settings = load_settings(home)
        except CrokicamError as error:  # a board with no keyboard must still start
            self._settings = Settings()
            publisher.notify("settings", f"The usual settings are in use, as the saved ones are not readable. {error}")
        game = game_named(setup.game or self._settings.game).match
        rules = rules_for(game, setup.rules, over=self._settings.rules_of(game.name))
        if setup.board_name is not None:
            self._remember(board_name=setup.board_name)
        self.match = store.unfinished() or Match.start(game, rules, board=self._settings.board_name, practice=True)
        # What the camera plays into: the match, or practice for the next while a result is held.
        self.watched = self.match
        self.still: Still | None = None  # the board as it was last ruled on
        if self.match.state.game != game and setup.game:
            message = f"An unfinished {self.match.game.name} match goes on. Start a new match to play {game.name}."
            publisher.notify("resumed", message)
        self.publish()

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            finally:
                self.publish()

    def publish(self) -> None:
        with self._lock:
            state = self.match.state
            if not state.is_over:
                self.watched = self.match
            elif self.watched is self.match:
                # Whoever plays next may be someone else, so the names stay behind.
                self.watched = Match.start(state.game, state.rules, board=self._settings.board_name, practice=True)
            self._publisher.publish(
                board=self._settings.board_name,
                game=state.game.name,
                match=state.as_json(),
                play=state.view(),
                paused=state.paused,
                can_undo=state.undoable is not None,
                settings=self._settings.model_dump(mode="json", exclude={"version"}),
                pictures=[
                    at for at, each in enumerate(state.rounds) if each.complete and self._pictures.has(each.picture)
                ],
            )

    def observe(self, match: Match, event: Event) -> Event | None:
        """Add what the camera saw of `match`, unless play is paused or has moved on. Returns it as it was recorded."""
        with self.changing():
            if match is self.watched and not self.match.state.paused:
                with self._noting_faults():
                    record = match.add(_with_picture(event, match.state))
                    if record and isinstance(event, events.Play):
                        self._publisher.notify("log", None)
                    return record.event if record else None
            return None

    def illustrate(self, event: events.Sighted | events.RoundTotals, still: Still) -> None:
        """Keep the pictures that a recorded event calls for."""
        self.still = still
        try:
            for question in event.questions if isinstance(event, events.Sighted) else ():
                if question.mm:
                    self._pictures.keep(close_up_name(question.mm), still.close_up(question.mm))
            if event.picture:
                self._pictures.keep(event.picture, still.board())
        except CrokicamError as error:
            self._publisher.notify("pictures", f"Pictures are not being kept. {error}")
        else:
            self._publisher.notify("pictures", None)
        self.publish()

    def start_if_due(self) -> None:
        """Practice becomes a match, from its first shot, once both sides have shot in turn."""
        with self.changing(), self._noting_faults():
            state = self.watched.state
            if self._settings.auto_start and state.status is Status.PRACTICE and state.opening_shot is not None:
                self._begin(self.watched.since(state.opening_shot))

    def new_match(
        self, name: str | None, players: Sequence[Sequence[str]] | None, rules: Mapping[str, Any] | None
    ) -> None:
        with self.changing():
            last = self.match.state
            game = game_named(name).match if name else last.game
            chosen = rules_for(
                game, rules, over=last.rules if game == last.game else self._settings.rules_of(game.name)
            )
            names = [team.players for team in last.teams] if players is None else players
            match = Match.start(game, chosen, names, self._settings.board_name)
            self._remember(
                game=game.name,
                rules=self._settings.rules | {game.name: settings_of(chosen)},
                players=match.header.players,
            )
            self._begin(match)

    def rematch(self, swap_sides: bool) -> None:
        with self.changing():
            self._begin(self.match.rematch(swap=swap_sides))

    def add(self, *added: Event, starts_match: bool = False) -> list[Event]:
        """With `starts_match`, events that come during practice are the first of a new match."""
        with self.changing():
            starts = starts_match and self.match.state.status is Status.PRACTICE
            match = self.match.rematch() if starts else self.match
            recorded = [record.event for event in added if (record := match.add(event))]
            if starts and match.state.rounds:
                self._begin(match)
            return recorded

    def change_settings(self, **changes: Any) -> None:
        with self.changing():
            self._remember(**changes)
            if "board_name" in changes:
                self.watched.add(events.Names(board=self._settings.board_name))

    def _begin(self, match: Match) -> None:
        last = self.match.state
        if last.status is Status.PLAYING:
            # A match in which nothing happened is not worth a line in the list.
            self.match.add(events.EndMatch(reason="abandoned") if last.rounds else events.Practice())
        self.match = self.watched = self._store.keep(match, live=True)
        for subject in "resumed", "log":
            self._publisher.notify(subject, None)

    def _remember(self, **changes: Any) -> None:
        settings = self._settings.changed(**changes)
        save_settings(self._home, settings)
        self._settings = settings
        self._publisher.notify("settings", None)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        """The camera has nobody to hand an error to, so it stays on the screens until a shot is recorded."""
        try:
            yield
        except CrokicamError as error:
            if error.kind in _OVERTAKEN:
                log.info("Dropped an event: %s", error)
            else:
                self._publisher.notify("log", f"The camera's last call was not recorded. {error}")


def _with_picture(event: Event, state: MatchState) -> Event:
    """Each shot's picture takes the place of the last, so that however a round ends, its final one is on disk."""
    if not isinstance(event, events.Play):
        return event
    played = next((each for each in state.rounds if each.id == event.round), state.play)
    return event.but(picture=played.picture or new_name())
