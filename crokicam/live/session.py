"""The one writer: it orders the camera's events and the phones', and leads from practice to match to result."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.live.camera_clock import lost_until
from crokicam.live.on_air import OnAir
from crokicam.live.settings import FILE_NAME as SETTINGS_FILE
from crokicam.live.settings import BoardSettings, load_settings, save_settings
from crokicam.live.setup import Setup
from crokicam.live.snapshots import Publisher
from crokicam.match import Match, MatchState, events
from crokicam.match.announcements import Announcer
from crokicam.match.events import Event
from crokicam.match.names import namesake_in
from crokicam.match.picture_names import board_after, close_up_after
from crokicam.match.sequels import colours_of, rematch
from crokicam.match.settings import rules_for, settings_of
from crokicam.match.state import Status
from crokicam.match.values import Colour
from crokicam.photo.stills import Still
from crokicam.practice.session import PracticeSession
from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore, close_up_name, new_name

# The match's own refusals of an event that a correction has just overtaken.
_OVERTAKEN = ("conflict", "match_over")

log = logging.getLogger(__name__)


class MatchSession:
    """Holds the match on the table. Every change is on disk before it is published. Practice is held in memory only."""

    def __init__(
        self, setup: Setup, home: Path, store: MatchStore, pictures: PictureStore, publisher: Publisher
    ) -> None:
        self._home, self._store, self._pictures, self._publisher = home, store, pictures, publisher
        self.lock = RLock()  # held for every change
        try:
            self._settings = load_settings(home)
        except CrokicamError as error:  # a board with no keyboard must still start
            self._settings = BoardSettings()
            publisher.notify("settings", f"The usual settings are in use, as the saved ones are not readable. {error}")
        game = game_named(setup.game or self._settings.game).match
        rules = rules_for(game, setup.rules, over=self._settings.rules_of(game.name))
        if setup.board_name is not None:
            self._remember(board_name=setup.board_name)
        self._follow_players()
        players = ((), ()) if namesake_in(self._settings.players) else self._settings.players
        warm_up = Match.start(game, rules, players, self._settings.board_name, practice=True)
        self.match = self._resumed(warm_up, is_asked_for=bool(setup.game or setup.rules)) or warm_up
        # What the camera plays into: the match, or practice for the next while a result is held.
        self.watched = self.match
        self.is_by_camera = False  # nobody pressed anything to start the match
        self.drill: PracticeSession | None = None  # while there is one, the camera plays into that instead
        self.still: Still | None = None  # the board as it was last ruled on
        self._announcer = Announcer(self.match.state)
        self._is_unannounced = False
        self._on_air = OnAir()
        if self.match.game is not game and setup.game:
            message = f"An unfinished {self.match.game.name} match goes on. Start a new match to play {game.name}."
            publisher.notify("resumed", message)
        self.publish()

    @property
    def settings(self) -> BoardSettings:
        return self._settings

    def _follow_players(self) -> None:
        """Brings the remembered names up to date, as a player may have been changed since they were saved."""
        with suppress(OSError, CrokicamError):
            saved_s = (self._home / SETTINGS_FILE).stat().st_mtime
            players = [self._store.players.renamed_since(side, saved_s) for side in self._settings.players]
            self._settings = self._settings.changed(players=players)

    def _resumed(self, warm_up: Match, is_asked_for: bool) -> Match | None:
        """Returns the last match if it is unfinished, or if it is finished and no other rules are asked for."""
        try:
            last = self._store.last_live()
        except CrokicamError as error:
            if error.kind != "damaged_log":
                raise
            self._publisher.notify("resumed", f"The last match could not be taken up again. {error}")
            return None
        if last is None or last.state.status is Status.PLAYING:
            return last
        is_as_asked = not is_asked_for or last.state.rules == warm_up.state.rules
        return last if last.state.status is Status.FINISHED and is_as_asked else None

    @contextmanager
    def changing(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            finally:
                self.publish()

    @contextmanager
    def unannounced(self) -> Iterator[None]:
        """Holds the table, and publishes only what all the changes meanwhile come to."""
        with self.changing():
            was, self._is_unannounced = self._is_unannounced, True
            try:
                yield
            finally:
                self._is_unannounced = was

    @contextmanager
    def changing_players(self) -> Iterator[None]:
        """Holds the table while the list of players changes, and then shows the names as they now are."""
        with self.changing():
            began_s = time.time()
            yield
            self._store.look_up_again(self.match, began_s)
            self._forget_names()
            self._remember_players()

    @contextmanager
    def erasing(self, match_id: str) -> Iterator[None]:
        """Holds the table while a match is erased. If it was on the table, a warm-up takes its place."""
        with self.changing():
            yield
            state = self.match.state
            if state.id == match_id:
                rules = self.match.header.rules
                self._put_on_table(Match.start(state.game, rules, board=self._settings.board_name, practice=True))
                self.still = None
                self._forget_names()

    def _forget_names(self) -> None:
        self._announcer = Announcer(self.match.state)
        self._on_air.forget_banners()
        self._publisher.forget_events()

    def publish(self) -> None:
        with self.lock:
            state = self.match.state
            if self.drill:
                self.watched = self.drill.match
            elif not state.is_over:
                self.watched = self.match
            elif self.watched is self.match or self.watched.state.is_solo:
                # Whoever plays next may be someone else, so the names stay behind.
                rules = self.match.header.rules
                self.watched = Match.start(state.game, rules, board=self._settings.board_name, practice=True)
            if self._is_unannounced:
                return
            is_undo = any(isinstance(last.event, events.Undo) for last in self.match.records[-1:])
            news = self._announcer.news(state, is_undo)
            has_bar = self._settings.overlay.chance and not self._settings.hide_table
            self._publisher.publish(
                news,
                **self._on_air.sections(state, news, self._settings.board_name, has_bar=has_bar),
                board=self._settings.board_name,
                game=state.game.name,
                match=state.match_view(),
                play=state.play_view(),
                practice=self.drill and self.drill.follow(),
                paused=state.paused,
                can_undo=state.undoable is not None,
                settings=self._settings,
                pictures=[
                    at for at, each in enumerate(state.rounds) if each.complete and self._pictures.has(each.picture)
                ],
            )

    def observe(self, match: Match, event: Event) -> Event | None:
        """Add what the camera saw of `match`, unless play is paused or has moved on. Returns it as it was recorded."""
        with self.changing():
            if self.drill and self.drill.is_abandoned:
                self.drill = None
            elif match is self.watched and (self.drill or not self.match.state.paused):
                with self._noting_faults():
                    if isinstance(event, events.Play) and match.camera_state.play.awaits_count:
                        match.add(events.EndRound())
                    if isinstance(event, events.Warn) and (until := lost_until(match, event)):
                        match.add(events.CaughtUp(until=until))
                    record = match.add(as_seen(event, match.camera_state))
                    if record and isinstance(event, events.Play):
                        self._publisher.notify("log", None)
                    return record.event if record else None
            elif match is self.watched:
                self.catch_up(match)
            return None

    def catch_up(self, match: Match) -> None:
        """Notes that the camera will not report what has been entered by hand so far, as it was not watching."""
        if match.lag:
            with self.changing(), self._noting_faults():
                match.add(events.CaughtUp(until=match.state.version))

    def illustrate(self, event: events.Sighted, still: Still) -> None:
        """Keep the pictures that a recorded event calls for."""
        self.still = still
        try:
            for question in event.questions:
                if question.mm:
                    # A later question may be about the same place, so a shot's close-up is named for the shot too.
                    of_shot = close_up_after(event, question.mm) if isinstance(event, events.Play) else None
                    self._pictures.keep(of_shot or close_up_name(question.mm), still.close_up(question.mm))
            if isinstance(event, events.Play) and event.questions and (name := board_after(event)):
                self._pictures.keep(name, still.board())
            if event.picture:
                self._pictures.keep(event.picture, still.board())
        except CrokicamError as error:
            self._publisher.notify("pictures", f"Pictures are not being kept. {error}")
        else:
            self._publisher.notify("pictures", self._pictures.warning())
        self.publish()

    @contextmanager
    def starting_afresh(self) -> Iterator[None]:
        """Holds the table while the camera changes matches."""
        with self.changing(), self._noting_faults():
            yield

    def begin_by_camera(self, match: Match) -> None:
        """Has the camera play into a match that it has found, or into practice. A result stays up through practice."""
        if not match.header.practice:
            self._begin(match)
            self.is_by_camera = True
        elif self.match.state.is_over:
            self.watched = match
        else:
            self._put_on_table(match)

    def new_match(
        self,
        name: str | None,
        players: Sequence[Sequence[str]] | None,
        rules: Mapping[str, Any] | None,
        colours: Sequence[Colour | None] | None = None,
    ) -> None:
        with self.changing():
            last = self.match.state
            game = game_named(name).match if name else last.game
            usual = (
                rules_for(game, self.match.header.rules) if game is last.game else self._settings.rules_of(game.name)
            )
            chosen = rules_for(game, rules, over=usual)
            names = tuple(team.players for team in last.teams)
            match = Match.start(game, chosen, names if players is None else players, self._settings.board_name)
            if colours is not None:
                match.enter({"type": events.Colours.type, "colours": colours})
            elif game is last.game and any(names) and match.header.players in (names, names[::-1]):
                match.add(colours_of(self.match, swap=match.header.players != names))
            self._remember(game=game.name, rules=self._settings.rules | {game.name: settings_of(chosen)})
            self._begin(match)

    def rematch(self, swap_sides: bool) -> None:
        with self.changing():
            self._begin(rematch(self.match, swap_sides))

    @contextmanager
    def scoring(self, starts_match: bool) -> Iterator[Match]:
        """Yields the match to change. With `starts_match`, what is scored during practice starts a new match."""
        with self.changing():
            starts = starts_match and self.match.state.status is Status.PRACTICE
            match = rematch(self.match) if starts else self.match
            yield match
            if starts and match.state.rounds:
                self._begin(match)
            self._remember_players()

    def bring_back(self, match: Match) -> None:
        """Puts an abandoned or unfinished match back on the table, in place of any that is being played.

        A match that was called practice counts again, and goes back on the table only if that is free.
        """
        with self.changing():
            match = self.match if match.state.id == self.match.state.id else match
            was_practice = match.state.can_bring_back
            if was_practice or match.state.status is not Status.PLAYING:
                match.enter(events.BringBack())
            if match is not self.match and not (was_practice and self.match.state.status is Status.PLAYING):
                self._leave_match()
                self._store.mark_live(match.state.id)
                self._put_on_table(match)

    def change_settings(self, **changes: Any) -> None:
        with self.changing():
            title = self._title
            self._remember(**changes)
            if "board_name" in changes:
                self.watched.add(events.Names(board=self._settings.board_name))
            if self._title != title and self.match.state.status is Status.PLAYING:
                self.match.add(self._title)

    @property
    def _title(self) -> events.Title:
        """The title that is on air, which each match keeps as its own."""
        return events.Title(event=self._settings.overlay.event, stage=self._settings.overlay.stage)

    def _begin(self, match: Match) -> None:
        if self._title != events.Title():
            match.add(self._title)
        self._leave_match()
        self._put_on_table(self._store.keep(match, live=True))

    def _leave_match(self) -> None:
        last = self.match.state
        if last.status is Status.PLAYING:
            # A match in which nothing happened is not worth a line in the list.
            self.match.add(events.EndMatch(reason="abandoned") if last.rounds else events.Practice())

    def _put_on_table(self, match: Match) -> None:
        self.match = self.watched = match
        self.drill, self.is_by_camera = None, False
        self._remember_players()
        for subject in "resumed", "log":
            self._publisher.notify(subject, None)

    def _remember_players(self) -> None:
        players = tuple(team.players for team in self.match.state.teams)
        if players != self._settings.players:
            with suppress(CrokicamError):  # they are in the match's log, and this is only for the next
                self._remember(players=players)

    def _remember(self, **changes: Any) -> None:
        settings = self._settings.changed(**changes)
        save_settings(self._home, settings)
        self._settings = settings
        self._publisher.notify("settings", None)

    @contextmanager
    def _noting_faults(self) -> Iterator[None]:
        """Shows an error on the screens until a shot is recorded, as the camera has nobody to hand it to."""
        try:
            yield
        except CrokicamError as error:
            if error.kind in _OVERTAKEN:
                log.info("Dropped an event: %s", error)
            else:
                self._publisher.notify("log", f"The camera's last call was not recorded. {error}")


def as_seen(event: Event, state: MatchState) -> Event:
    """Returns the camera's event as a live match should have it."""
    if isinstance(event, events.Colours):
        return event.but(guessed=True)
    if not isinstance(event, events.Play):
        return event
    # Each shot's picture takes the place of the last, so that however a round ends, its final one is on disk.
    played = (event.round is not None and state.round(event.round)) or state.play
    return event.but(picture=played.picture or new_name())
