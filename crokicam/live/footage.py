"""Keeping each shot's clip with its match, for as long as the disk has room."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.live.clips import Clip
from crokicam.live.session import MatchSession
from crokicam.live.snapshots import Publisher
from crokicam.match import MatchState
from crokicam.recordings.shot_clips import MatchClips
from crokicam.sources.recording import ROUNDING_S
from crokicam.store import MatchStore

# Footage stops well before the pictures are warned about, and leaves the rest to them and to the scores.
RESERVE_BYTES = 500_000_000
# Room for a long match or two from a phone after the first warning.
WARNING_BYTES = 1_500_000_000
ADVICE = "Delete an old match's video, or switch footage off under Camera."

log = logging.getLogger(__name__)


class FootageKeeper:
    """It writes on a thread of its own, so a slow disk holds nothing up. It never deletes a clip to make room."""

    def __init__(self, home: Path, store: MatchStore, session: MatchSession, publisher: Publisher) -> None:
        self._home, self._store, self._session, self._publisher = home, store, session, publisher
        self._writer = ThreadPoolExecutor(1, "footage")
        self._latest: Sequence[Clip] = ()
        self._settled: set[Clip] = set()  # written, or not wanted

    def close(self) -> None:
        """Returns once every clip is on the disk."""
        self._writer.shutdown()

    def keep(self, clips: Sequence[Clip]) -> None:
        """Store those of the latest clips that show shots of the match. A warm-up's wait, as it may yet become one."""
        # Only the latest are held, so that clips cannot pile up in memory behind a disk that has stalled.
        self._latest = clips
        self._writer.submit(self._keep, self._session.match.state, self._publisher.snapshot.state.settings.keep_footage)

    def _keep(self, state: MatchState, is_wanted: bool) -> None:
        clips = self._latest
        self._settled = self._settled & set(clips) if is_wanted else set(clips)
        try:
            if due := self._due(state, clips):
                self._publisher.notify("footage", self._write(state.id, due))
        except CrokicamError as error:
            self._publisher.notify("footage", f"Footage is not being kept. {error}")
        except Exception:  # the executor would hide it
            log.exception("Footage could not be kept.")

    def _due(self, state: MatchState, clips: Sequence[Clip]) -> dict[int, Clip]:
        """Return the clips to write, by their shots' ids. A camera's clock can restart, so the latest shot wins."""
        if not self._store.has(state.id):
            return {}
        shots = [shot for played in reversed(state.rounds) for shot in reversed(played.shots)]
        due = {}
        for clip in (clip for clip in clips if clip not in self._settled):
            own = (shot for shot in shots if shot.time_s is not None and abs(shot.time_s - clip.flick_s) < ROUNDING_S)
            if shot := next(own, None):
                due[shot.id] = clip
        return due

    def _write(self, match_id: str, due: dict[int, Clip]) -> str | None:
        """Returns what to tell people about the disk's room."""
        self._settled.update(due.values())
        kept, free_bytes = MatchClips(self._home, match_id), shutil.disk_usage(self._home).free
        for shot_id, clip in due.items():
            if video := clip.video():
                if free_bytes - video.size_bytes < RESERVE_BYTES:
                    raise CrokicamError("disk_full", f"The disk has {free_bytes // 10**6} MB left. {ADVICE}")
                kept.write(shot_id, video)
                free_bytes -= video.size_bytes
        # Erasing holds this lock. If it came in between, the clips that it missed must go too.
        with self._session.lock:
            is_erased = not self._store.has(match_id)
        if is_erased:
            kept.delete()
        if free_bytes >= WARNING_BYTES:
            return None
        room = f"The disk has {free_bytes // 10**6} MB left, and footage stops at {RESERVE_BYTES // 10**6} MB."
        return f"{room} {ADVICE}"
