"""What the screens and phones talk to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Self

from crokicam.errors import CrokicamError
from crokicam.files import clear_drafts
from crokicam.home import data_folder
from crokicam.live.calibrations import CalibrationStore
from crokicam.live.clips import ClipRecorder
from crokicam.live.drills import Drills
from crokicam.live.footage import FootageKeeper
from crokicam.live.lock import sole_table
from crokicam.live.report import bug_report, without_the_room
from crokicam.live.round_photo import RoundPhoto
from crokicam.live.session import MatchSession
from crokicam.live.setup import Setup
from crokicam.live.snapshots import Publisher, Snapshot
from crokicam.live.state import CameraView
from crokicam.match import Match, MatchState, events
from crokicam.match.announcements import Announcement
from crokicam.match.game import Lifted
from crokicam.match.values import Colour
from crokicam.photo.stills import Still
from crokicam.sources.cameras import feed_for
from crokicam.sources.cameras.capture import Capture
from crokicam.sources.cameras.feed import Feed
from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore
from vision.detections import Point

if TYPE_CHECKING:
    from crokicam.live.analysis import AnalysisWorker


class Table:
    """One board, with its camera and its match.

    Use it in a `with` block, from any thread. A command returns once its change is on disk and published.
    """

    def __init__(self, setup: Setup, feed: Feed | None = None) -> None:
        """`feed` stands in for the setup's source."""
        self.home = data_folder(setup.home)
        self._setup = setup
        self._feed = feed or (None if setup.source is None else feed_for(setup.source, setup.loop))
        self._publisher = Publisher()
        self._pictures = PictureStore(self.home / "pictures")
        self._clips = ClipRecorder()
        self._analysis: AnalysisWorker | None = None

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            opened.enter_context(sole_table(self.home))
            clear_drafts(self.home)
            self._store = opened.enter_context(MatchStore(self.home))
            self._session = MatchSession(self._setup, self.home, self._store, self._pictures, self._publisher)
            self.drills = Drills(self._session, self.home)
            self._calibrations = CalibrationStore(self._setup, self.home, self._game, self._publisher)
            self._footage = FootageKeeper(self.home, self._store, self._session, self._publisher)
            opened.callback(self._clips.close)
            opened.callback(self._footage.close)
            opened.callback(self._stop_camera)
            self.use_camera(self._feed)
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def use_camera(self, feed: Feed | None) -> None:
        """Referee from this camera in place of the present one, or from none. The match goes on."""
        self._stop_camera()
        self._publisher.publish(camera=CameraView(), fit=None, advice=())
        if feed:
            from crokicam.live.analysis import AnalysisWorker

            analysis = AnalysisWorker(
                Capture(feed), self._calibrations, self._session, self._clips, self._footage, self._publisher
            )
            analysis.start()
            self._analysis = analysis

    def _stop_camera(self) -> None:
        analysis, self._analysis = self._analysis, None
        if analysis:
            analysis.stop()

    def notify(self, subject: str, message: str | None) -> None:
        """Show a fault on every screen, until it is withdrawn with None."""
        self._publisher.notify(subject, message)

    @property
    def session(self) -> MatchSession:
        return self._session

    @property
    def calibrations(self) -> CalibrationStore:
        return self._calibrations

    @property
    def snapshot(self) -> Snapshot:
        return self._publisher.snapshot

    def subscribe(self, callback: Callable[[Snapshot], object]) -> Callable[[], None]:
        """Call back with each new snapshot, until the function returned is called. The callback must not block."""
        return self._publisher.of_snapshots.add(callback)

    def subscribe_to_events(self, callback: Callable[[Announcement], object]) -> Callable[[], None]:
        """Call `callback` with each named event once, after the snapshot that shows it. Return a way to unsubscribe."""
        return self._publisher.of_events.add(callback)

    def new_match(
        self,
        game: str | None = None,
        players: Sequence[Sequence[str]] | None = None,
        rules: Mapping[str, Any] | None = None,
        colours: Sequence[Colour | None] | None = None,
    ) -> Snapshot:
        """Start a match, and abandon an unfinished one. What is left out stays as in the last match."""
        self._session.new_match(game, players, rules, colours)
        return self.snapshot

    def rematch(self, swap_sides: bool = False) -> Snapshot:
        self._session.rematch(swap_sides)
        return self.snapshot

    def practise(self) -> Snapshot:
        """Take the match off the record, as practice."""
        return self._add(events.Practice())

    def replay_round(self) -> Snapshot:
        return self._add(events.ReplayRound())

    def undo(self, event_id: int | None = None) -> Snapshot:
        return self.correct({"type": events.Undo.type, "event": event_id})

    def pause(self, paused: bool) -> Snapshot:
        return self._add(events.Pause(paused=paused))

    def redo(self) -> Snapshot:
        return self._add(events.Redo())

    def bring_back(self, match_id: str) -> Snapshot:
        self._session.bring_back(self._store.load(match_id))
        return self.snapshot

    def correct(self, correction: Mapping[str, Any], seen: str = "") -> Snapshot:
        """Add any event of the match, given as JSON. Nobody scores practice by hand, so doing so starts a match.

        `seen` names the state that the sender saw, as `<match id>:<version>`.
        """
        with self._session.lock:
            state = self._session.match.state
            event = state.game.parse(correction)
            is_by_hand = self.snapshot.state.camera.state != "running" and not state.rounds
            starts = isinstance(event, events.RoundEvent if is_by_hand else events.RoundTotals)
            with self._session.scoring(starts_match=starts) as match:
                match.enter(event, version_seen(seen, state))
        return self.snapshot

    def round_from_photo(self, data: bytes, lifted: Lifted | None = None, seen: str = "", **options: Any) -> Snapshot:
        """Score the round from a photo of its final position, with the pieces that each side has lifted out."""
        state = self._session.match.state
        photo = RoundPhoto(state, data, **options)
        with self._session.changing():
            # Scoring takes seconds, in which another phone may have counted the round.
            seen_version = version_seen(seen or f"{state.id}:{state.version}", self._session.match.state)
            with self._session.scoring(starts_match=True) as match:
                match.check_unscored(None, seen_version)
                added = photo.add_to(match, lifted)
            for event in added:
                self._session.illustrate(event, photo.still)
        return self.snapshot

    @contextmanager
    def editing(self, match_id: str) -> Iterator[Match]:
        """Open any stored match for changes. If it is the one on the table, the screens follow."""
        with self._session.scoring(starts_match=False) as current:
            is_current = (
                current.state.id == match_id or (stored := self._store.load(match_id)).state.id == current.state.id
            )
            yield current if is_current else stored

    def change_settings(self, **changes: Any) -> Snapshot:
        """Takes `board_name`, `hide_table`, `hide_overlay`, `overlay`, `auto_start` and `keep_footage`."""
        self._session.change_settings(**changes)
        if not self.snapshot.state.settings.keep_footage:
            self.notify("footage", None)
        return self.snapshot

    def change_overlay(self, **changes: object) -> Snapshot:
        """Takes any of `OverlaySettings`. The rest stay."""
        with self._session.changing():
            return self.change_settings(overlay=dict(self.snapshot.state.settings.overlay) | changes)

    def start_replay(self) -> Snapshot:
        """Put the last shot on air again."""
        self.slow_replay()
        with self._session.changing():
            self._publisher.publish(replays=self.snapshot.state.replays + 1)
        return self.snapshot

    def set_handles(self, points_px: Sequence[Sequence[float]] | None) -> Snapshot:
        """Fit the board from four points in the full-size picture. With None, look for it afresh."""
        camera, game = self._camera(), self._game
        calibration = None if points_px is None else self._calibrations.fitted_to(game, camera.frame(), points_px)
        camera.use(game, calibration)
        self._calibrations.remember(game, calibration)
        return self.snapshot

    def retry_camera(self) -> Snapshot:
        """Try a camera once more that has refused its password."""
        self._camera().retry()
        return self.snapshot

    def picture(self, annotated: bool = False) -> bytes:
        """Return the camera's latest picture, as JPEG. The same object comes back until there is a new one."""
        return self._camera().picture(annotated)

    def close_up(self, mm: Point) -> bytes:
        """Return a picture of a place as it was when a question about it arose, or else when it was last ruled on."""
        if kept := self._pictures.close_up_for(self._session.match.state, mm):
            return kept
        if self._session.still is None:
            raise CrokicamError("no_picture", "No shot or photo has been seen yet.")
        return self._session.still.close_up(mm)

    def round_picture(self, match_id: str, round_index: int) -> bytes:
        state = self._session.match.state
        rounds = (state if state.id == match_id else self._store.load(match_id).state).rounds
        return self._pictures.get(rounds[round_index].picture if 0 <= round_index < len(rounds) else None)

    def slow_replay(self) -> list[tuple[float, bytes]]:
        """Return the last shot's frames, cropped to the board, as (time_s, JPEG)."""
        if not (frames := self._clips.replay()):
            raise CrokicamError("no_picture", "There is no shot to replay.")
        return frames

    def bug_report(self) -> bytes:
        """Return a zip file of the last shots' video and observations, the profile, and the match's events."""
        files = {"observations.json": self._analysis.records().to_json()} if self._analysis else {}
        if profile := self._calibrations.profile(self._game):
            files["profile.json"] = profile
        if still := self._session.still:
            files["last-ruling.jpg"] = without_the_room(still, self._game)
        if calibration := self._calibrations.calibration(self._game):
            with suppress(CrokicamError):
                files["now.jpg"] = without_the_room(Still(self._camera().frame(), calibration), self._game)
        return bug_report(self.snapshot, self._session.match, self._clips, files)

    @property
    def _game(self) -> str:
        return self._session.match.game.name

    def _add(self, event: events.Event) -> Snapshot:
        with self._session.scoring(starts_match=False) as match:
            match.enter(event)
        return self.snapshot

    def _camera(self) -> AnalysisWorker:
        if self._analysis is None:
            raise CrokicamError("no_picture", "This board has no camera.")
        return self._analysis


def version_seen(seen: str, state: MatchState) -> int | None:
    """Return the version of this match that a sender saw. One who saw an earlier match has seen none of this one."""
    id, _, version = seen.rpartition(":")
    if not (id and version.isdecimal() and len(version) < 10):
        return None
    return int(version) if id == state.id else 0
