"""The one writer of the hall's log: it orders the organiser's changes and the tables' reports."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from crokicam.errors import CrokicamError
from crokicam.games.hall import RoundScore
from crokicam.hall import changes, drawing, effects, events
from crokicam.hall.attendance import Rename
from crokicam.hall.decisions import Alternative
from crokicam.hall.events import CAMERA, Event, Fixture, HallEntry, Report
from crokicam.hall.log import HallLog
from crokicam.hall.progress import FixtureProgress
from crokicam.hall.results import ResultEntry
from crokicam.hall.seasons import NIGHT_LIMIT
from crokicam.hall.tournament import Tournament
from crokicam.live.lock import sole_table
from crokicam.live.snapshots import Subscribers
from crokicam.match.names import is_player_name
from crokicam.match.values import utc_now
from crokicam.match.views import View
from crokicam.store import MatchStore
from crokicam.store.roster import Roster

# Twice the players of a game, so that nobody can fill the log by reporting under ever new names.
REPORTS_PER_GAME = 8
REPLACES = "{name} is still being played. It leaves every screen and table, and is kept under Earlier events."


class Preview(View):
    notes: tuple[str, ...]
    redraw: str | None = None  # what would be drawn again, unless the change is sent with `redraw=false`
    alternatives: tuple[Alternative, ...] = ()
    replaces: str | None = None  # of a new event, when the one on the screens is not over


class Hall:
    """The event on the screens, and the changes to it. Use it in a `with` block, from any thread.

    A change returns once it is on the disk and published. The hall's folder is in the data folder, whose list of
    players it shares.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.tournament: Tournament | None = None
        self._entries: list[HallEntry] = []
        self._roster, self._roster_stamp = Roster(), ""
        self._subscribers: Subscribers[Tournament] = Subscribers()
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            opened.enter_context(sole_table(self.folder))
            self.log = opened.enter_context(HallLog(self.folder))
            self.store = opened.enter_context(MatchStore(self.folder.parent))
            self._roster_stamp, self._roster = self.store.players.stamp(), self.store.players.load()
            for id in self.log.ids()[:1]:
                self._open(id)
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def subscribe(self, callback: Callable[[Tournament], object]) -> Callable[[], None]:
        """Call back after each change, until the function returned is called. The callback must not block."""
        return self._subscribers.add(callback)

    @property
    def current(self) -> Tournament:
        if self.tournament is None:
            raise CrokicamError("no_event", "No event has been started yet.")
        return self.tournament

    def event(self, id: str) -> Tournament:
        """Return any stored event, and leave the screens as they are."""
        self.follow_players()
        return Tournament.of(id, self.log.entries(id), self._roster)

    def follow_players(self) -> None:
        """Show the players' names as they now are, whichever program changed them."""
        with self._lock:
            if (stamp := self.store.players.stamp()) != self._roster_stamp:
                self._roster_stamp, self._roster = stamp, self.store.players.load()
                if self.tournament:
                    self._publish(Tournament.of(self.tournament.id, self._entries, self._roster))

    def begin(self, begin: changes.Begin, preview: bool = False, ratings: Mapping[str, int] | None = None) -> Preview:
        """Start an event and put it on the screens. `ratings` are by player's id, for a draw that is seeded by them."""
        id = str(uuid.uuid4())
        with self._lock:
            self.follow_players()
            step = begin.step(id, self._roster, ratings or {})
            if begin.season:
                self._check_season(begin.season, begin.settings.game)
            shown, replaces = self.tournament, None
            if shown and not drawing.is_over(shown):
                replaces = REPLACES.format(name=shown.settings.name)
            if not preview:
                self.log.append(id, 1, self._with_players_listed(_entry(step.events)), begin.season)
                self._open(id)
        return Preview(notes=tuple(step.notes), alternatives=tuple(step.alternatives), replaces=replaces)

    def reopen(self, id: str) -> None:
        with self._lock:
            self.log.entries(id)
            self.log.show(id)
            self._open(id)

    def change(
        self, change: changes.Change, preview: bool = False, redraw: bool = True, event: str | None = None
    ) -> Preview:
        """Change the event on the screens, or the one whose id is `event`. A `preview` changes nothing."""
        with self._lock:
            self.follow_players()
            before = self.event(event) if event else self.current
            step = change.step(before)
            happened, notes = list(step.events), list(step.notes)
            later = effects.LaterDraws()
            if not isinstance(change, changes.Next | changes.Clock | changes.UndoChange | Rename):
                fixture = change.fixture if isinstance(change, changes.Rule) else None
                later = effects.later_draws(before, before.after(happened), fixture)
                happened += later.redraw if redraw else ()
            entry = _entry(happened, None if isinstance(change, changes.Clock | changes.UndoChange) else change.type)
            is_first_result = isinstance(change, changes.Rule) and not before.result_of(*before.find(change.fixture))
            if not is_first_result and not isinstance(change, changes.Next | changes.Clock):
                notes += effects.differences(before, self._after(before, entry))
            if not preview:
                self._commit(before, self._with_players_listed(entry))
            notes += later.notes
            return Preview(notes=tuple(notes), redraw=later.redraw_note, alternatives=tuple(step.alternatives))

    def report(self, board: int, fixture_id: str, phone: str, given: ResultEntry | None) -> None:
        """Store a phone's result for the game at its table, in place of any that it gave before.

        None takes that back.
        """
        with self._lock:
            tournament, source = self.current, f"phone {phone}"
            fixture, progress = self._open_game(board, fixture_id)
            scoring = tournament.scoring(tournament.stage)
            report = Report(result=scoring.result_of(given, is_timed=bool(tournament.plan.minutes))) if given else None
            if report and any(report.result.forfeit):
                raise CrokicamError("bad_result", "Only the organiser can give a forfeit.")
            if len(progress.reports.keys() | {source}) > REPORTS_PER_GAME:
                raise CrokicamError("conflict", "This game has too many reports. Ask the organiser.")
            if progress.reports.get(source) != report:
                self._add(events.Reported(fixture=fixture.id, source=source, report=report))

    def score_round(self, board: int, fixture_id: str, number: int, score: RoundScore | None) -> None:
        """Enter a round at a table, or with None take back the last. Two phones that enter the same count once."""
        with self._lock:
            tournament = self.current
            fixture, progress = self._open_game(board, fixture_id)
            scoring, rounds = tournament.scoring(tournament.stage), progress.rounds
            entered = rounds[number - 1] if number <= len(rounds) else None
            if entered == score:
                return
            if number != len(rounds) + (score is not None):
                word = scoring.game.round_word
                raise CrokicamError("conflict", f"Another phone has just changed that {word}. Check the card.")
            rounds = (*rounds, score) if score else rounds[:-1]
            if score:  # a round can always be taken back, even from a card that an older release let through
                scoring.check_rounds(rounds)
            self._add(events.Scored(fixture=fixture.id, rounds=rounds))

    def camera_saw(self, tournament_id: str, fixture_id: str, report: Report | None, seen: str) -> None:
        """Note that a camera's game has begun, ended or been corrected. Hearing the same again changes nothing."""
        with self._lock:
            if tournament_id != self.current.id:
                return
            progress = self.current.progress.get(fixture_id)
            last = progress.camera if progress else None
            if report or (last and last.report):
                reported = events.Reported(fixture=fixture_id, source=CAMERA, report=report, seen=seen)
                if reported != last:
                    self._add(reported)
            elif progress is None:
                self._add(events.Scored(fixture=fixture_id))

    def _open_game(self, board: int, fixture_id: str) -> tuple[Fixture, FixtureProgress]:
        fixture = self.current.on_board(board)
        if fixture is None or fixture.id != fixture_id:
            raise CrokicamError("conflict", "That game is no longer at this board. Give its result to the organiser.")
        progress = self.current.progress_of(fixture)
        if progress.ruling:
            raise CrokicamError("conflict", "The organiser has settled this result. Ask them to change it.")
        return fixture, progress

    def _check_season(self, id: str, game: str) -> None:
        season = self.log.season(id)
        if len(season.events) >= NIGHT_LIMIT:
            raise CrokicamError("too_many", f"A season holds up to {NIGHT_LIMIT} events.")
        if season.events and (played := self.event(season.events[0]).settings.game) != game:
            raise CrokicamError("bad_season", f"{season.name} is a season of {played}. Choose another, or none.")

    def _with_players_listed(self, entry: HallEntry) -> HallEntry:
        """Put the entry's newcomers on the list of players, and return it with only their ids."""
        named = [event for event in entry.events if isinstance(event, events.Named)]
        if not named:
            return entry
        names = [name for event in named for name in event.players if is_player_name(name)]
        listed = {player.id for player in self.store.players.add_all(names)}
        if listed != {id for event in named for id in event.ids if id}:
            raise CrokicamError("conflict", "The list of players has just changed. Try again.")
        self.follow_players()
        return entry.but(events=tuple(e.but(players=()) if isinstance(e, events.Named) else e for e in entry.events))

    def _add(self, event: Event) -> None:
        self._commit(self.current, _entry([event]))

    def _after(self, before: Tournament, entry: HallEntry) -> Tournament:
        if isinstance(entry.events[0], events.Undone):
            return Tournament.of(before.id, [*self.log.entries(before.id), entry], self._roster)
        return before.after_entry(entry)

    def _commit(self, before: Tournament, entry: HallEntry) -> None:
        is_shown = before.id == self.current.id
        after = self._after(self.current if is_shown else before, entry)
        self.log.append(after.id, after.revision, entry)
        if is_shown:
            self._entries.append(entry)
            self._publish(after)

    def _open(self, id: str) -> None:
        self._entries = self.log.entries(id)
        self._publish(Tournament.of(id, self._entries, self._roster))

    def _publish(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self._subscribers.tell(tournament)


def _entry(happened: Sequence[Event], label: str | None = None) -> HallEntry:
    return HallEntry(at=utc_now(), events=tuple(happened), label=label)
