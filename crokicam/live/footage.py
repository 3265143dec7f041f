"""Keeping each shot's clip with its match, for as long as the disk has room."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.home import VIDEO_RESERVE
from crokicam.live.clips import Clip
from crokicam.live.session import MatchSession
from crokicam.live.snapshots import Publisher
from crokicam.match import MatchState
from crokicam.match.rounds import Played
from crokicam.recordings.carrying import SAME_SHOT_S
from crokicam.recordings.shot_clips import MatchClips, ShotClip
from crokicam.sources.recording import ROUNDING_S
from crokicam.store import MatchStore

ADVICE = "Delete an old match's video, or switch footage off under Camera."
# Several rounds, by when the camera has long been sure that a new match began.
MOST_INHERITED = 100

_Reader = Callable[[], ShotClip | None]

log = logging.getLogger(__name__)


class FootageKeeper:
    """Stores the clips of the match on the table.

    It writes on a thread of its own, so a slow disk holds nothing up. It never deletes a clip to make room.
    """

    def __init__(self, home: Path, store: MatchStore, session: MatchSession, publisher: Publisher) -> None:
        self._home, self._store, self._session, self._publisher = home, store, session, publisher
        self._writer = ThreadPoolExecutor(1, "footage")
        self._latest: Sequence[Clip] = ()
        self._settled: set[Clip] = set()  # written, or not wanted
        self._written: list[tuple[float, MatchClips, int]] = []  # the latest, as (flick_s, where, the shot's id)
        self._match_id = session.match.state.id

    def close(self) -> None:
        """Returns once every clip is on the disk."""
        self._writer.shutdown()

    def keep(self, clips: Sequence[Clip]) -> None:
        """Store those of the latest clips that show shots of the match. A warm-up's wait, as it may yet become one."""
        # Only the latest are held, so that clips cannot pile up in memory behind a disk that has stalled.
        self._latest, state = clips, self._session.match.state
        is_taken_over = self._session.is_by_camera and state.id != self._match_id
        self._match_id = state.id
        self._writer.submit(self._keep, state, is_taken_over, self._publisher.snapshot.state.settings.keep_footage)

    def _keep(self, state: MatchState, is_taken_over: bool, is_wanted: bool) -> None:
        clips = self._latest
        self._settled = self._settled & set(clips) if is_wanted else set(clips)
        try:
            if is_wanted and self._store.has(state.id):
                due = self._inherited(state) if is_taken_over else {}
                due |= self._due(state, clips, SAME_SHOT_S if is_taken_over else ROUNDING_S)
                if due:
                    self._publisher.notify("footage", self._write(state.id, due))
        except CrokicamError as error:
            self._publisher.notify("footage", f"Footage is not being kept. {error}")
        except Exception:  # the executor would hide it
            log.exception("Footage could not be kept.")

    def _due(self, state: MatchState, clips: Sequence[Clip], within_s: float) -> dict[int, _Reader]:
        """Return the new clips that are this match's, by their shots' ids."""
        due: dict[int, _Reader] = {}
        for clip in clips:
            if clip not in self._settled and (shot := _shot_at(state, clip.flick_s, within_s)):
                self._settled.add(clip)
                due[shot.id] = clip.video
        return due

    def _inherited(self, state: MatchState) -> dict[int, _Reader]:
        """Return the clips that were stored with another match, before the camera found that this one had begun."""
        return {
            shot.id: partial(_read_if_there, kept, shot_id)
            for flick_s, kept, shot_id in self._written
            if (shot := _shot_at(state, flick_s, SAME_SHOT_S))
        }

    def _write(self, match_id: str, due: dict[int, _Reader]) -> str | None:
        """Returns what to tell people about the disk's room."""
        kept, free_bytes = MatchClips(self._home, match_id), shutil.disk_usage(self._home).free
        for shot_id, read in due.items():
            if video := read():
                if free_bytes - video.size_bytes < VIDEO_RESERVE.stop_bytes:
                    raise CrokicamError("disk_full", f"The disk has {free_bytes // 10**6} MB left. {ADVICE}")
                kept.write(shot_id, video)
                free_bytes -= video.size_bytes
                # Those from later on the clock are from before it restarted, or are about to be copied.
                flick_s = video.header.shot.flick_s
                earlier = [each for each in self._written if each[0] < flick_s]
                self._written = [*earlier[-MOST_INHERITED:], (flick_s, kept, shot_id)]
        # Erasing holds this lock. If it came in between, the clips that it missed must go too.
        with self._session.lock:
            is_erased = not self._store.has(match_id)
        if is_erased:
            kept.delete()
        if free_bytes >= VIDEO_RESERVE.warning_bytes:
            return None
        limit = f"footage stops at {VIDEO_RESERVE.stop_bytes // 10**6} MB"
        return f"The disk has {free_bytes // 10**6} MB left, and {limit}. {ADVICE}"


def _shot_at(state: MatchState, flick_s: float, within_s: float) -> Played | None:
    """Return the latest shot near this time. A camera's clock can restart, so there may be earlier ones."""
    shots = (shot for played in reversed(state.rounds) for shot in reversed(played.shots))
    return next((shot for shot in shots if shot.time_s is not None and abs(shot.time_s - flick_s) < within_s), None)


def _read_if_there(clips: MatchClips, shot_id: int) -> ShotClip | None:
    try:
        return clips.read(shot_id)
    except CrokicamError:
        return None
