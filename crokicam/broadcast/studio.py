"""Publishing from the console: one video at a time, in the background, into the data folder."""

from __future__ import annotations

import logging
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from crokicam.broadcast.logo import saved_logo
from crokicam.broadcast.options import Edit, EditorFile, Quality, Timing
from crokicam.broadcast.source import source_of
from crokicam.errors import CrokicamError
from crokicam.match import Match, MatchState
from crokicam.match.overlay import OverlayLook
from crokicam.match.views import View
from crokicam.recordings.footage import Footage
from crokicam.recordings.shot_clips import MatchClips

if TYPE_CHECKING:
    from crokicam.broadcast.publishing import Publication

FOLDER = "published"
# A match that is being played comes first.
NICENESS = 15

log = logging.getLogger(__name__)


class PublishingJob(View):
    match: str
    edit: Edit
    share_done: float = 0.0
    is_running: bool = True
    message: str = Field(default="", description="Why it failed, or what to know about the result.")


class PublishedVideo(View):
    edit: Edit
    size_bytes: int
    is_current: bool = Field(description="The match has not been corrected since.")


class MatchVideos(View):
    has_recording: bool
    is_live: bool = Field(description="The recording is live play's clips, so `whole` is the same as `tight`.")
    videos: tuple[PublishedVideo, ...]
    job: PublishingJob | None = Field(description="The latest, if it is this match's.")


class _Cancelled(Exception):
    pass


class Studio:
    def __init__(self, home: Path) -> None:
        self._home = home
        self.job: PublishingJob | None = None  # the latest
        self._thread: threading.Thread | None = None
        self._cancelled = threading.Event()
        self._lock = threading.Lock()

    def start(self, match: Match, edit: Edit, look: OverlayLook, quality: Quality) -> None:
        source_of(self._home, match.state.id)
        with self._lock:
            if self.job and self.job.is_running:
                raise CrokicamError("conflict", "Another video is being made. Wait for it, or cancel it.")
            self._cancelled.clear()
            self.job = PublishingJob(match=match.state.id, edit=edit)
            self._thread = threading.Thread(target=self._run, args=(match, edit, look, quality), name="publishing")
            self._thread.start()

    def cancel(self) -> None:
        """Stop the video that is being made, and wait until its draft is gone."""
        with self._lock:
            self._cancelled.set()
            if self._thread:
                self._thread.join()

    def videos_of(self, state: MatchState) -> MatchVideos:
        job, footage = self.job, Footage.load(self._home, state.id)
        videos = tuple(
            PublishedVideo(edit=edit, size_bytes=path.stat().st_size, is_current=path == self._path(state, edit))
            for edit in Edit
            for path in self._files(state.id, edit)[-1:]
        )
        has_recording = bool(footage and footage.is_at_hand(self._home) and footage.paths(self._home)[0].is_file())
        is_live = not has_recording and bool(MatchClips(self._home, state.id))
        return MatchVideos(
            has_recording=has_recording or is_live,
            is_live=is_live,
            videos=videos,
            job=job if job and job.match == state.id else None,
        )

    def editor_file(self, match: Match, kind: EditorFile, edit: Edit | None, look: OverlayLook) -> str:
        """Return the text of a file for an editor. With no `edit`, it has the times of the recording as it is."""
        return self._plan(match, edit, look).text_of(kind)

    def file(self, match_id: str, edit: Edit) -> Path:
        if not (files := self._files(match_id, edit)):
            raise CrokicamError("no_picture", "That video has not been made.")
        return files[-1]

    def delete(self, match_id: str, edit: Edit, but: Path | None = None) -> None:
        for path in self._files(match_id, edit):
            if path != but:
                path.unlink(missing_ok=True)

    def _path(self, state: MatchState, edit: Edit) -> Path:
        return self._home / FOLDER / f"{state.id}-{edit}-{state.version:06}.mp4"

    def _files(self, match_id: str, edit: Edit) -> list[Path]:
        return sorted((self._home / FOLDER).glob(f"{match_id}-{edit}-*.mp4"))

    def _run(self, match: Match, edit: Edit, look: OverlayLook, quality: Quality) -> None:
        if sys.platform == "linux":  # where a thread has its own priority, and hands it to the encoder's
            with suppress(OSError):
                os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), NICENESS)
        try:
            message = self._publish(match, edit, look, quality)
        except _Cancelled:
            message = ""
        except CrokicamError as error:
            message = error.message
        except Exception:  # or the console would wait for ever
            log.exception("Publishing failed.")
            message = "The video could not be made. crokicam's log has the cause."
        self._update(is_running=False, message=message.encode(errors="backslashreplace").decode())

    def _publish(self, match: Match, edit: Edit, look: OverlayLook, quality: Quality) -> str:
        def on_progress(share: float) -> None:
            if self._cancelled.is_set():
                raise _Cancelled
            self._update(share_done=share)

        path, publication = self._path(match.state, edit), self._plan(match, edit, look)
        publication.write(path, quality, saved_logo(self._home), on_progress)
        self.delete(match.state.id, edit, but=path)
        return " ".join(publication.notes)

    def _plan(self, match: Match, edit: Edit | None, look: OverlayLook) -> Publication:
        from crokicam.broadcast.publishing import Publication

        source = source_of(self._home, match.state.id)
        timing = Timing(source.start_s, source.end_s) if edit else Timing()
        # The live overlay's delay is for a stream's lag, which a recording does not have.
        return Publication(match, source, edit or Edit.WHOLE, look.but(delay_s=0.0), timing)

    def _update(self, **changes: object) -> None:
        assert self.job
        self.job = self.job.model_copy(update=changes)
