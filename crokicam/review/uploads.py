"""Recordings on their way in: received in pieces, then scored one at a time."""

from __future__ import annotations

import logging
import os
import re
import shutil
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from crokicam.errors import CrokicamError
from crokicam.files import write_whole
from crokicam.home import VIDEO_RESERVE
from crokicam.recordings.footage import Footage
from crokicam.review.job import Instructions, ScoringJob, UploadTask
from crokicam.sources.recording import check_part
from crokicam.store import MatchStore

FOLDER = "videos"
# Beside a video until it has been scored, so that a restart picks the work up again.
NOTE_NAME = ".upload.json"
GB = 10**9
MOST_UNSCORED = 10
MOST_CHAPTERS = 100
# An upload that no piece has reached for this long has lost its page, and a scored one has been seen.
FORGOTTEN_AFTER_S = 3600.0
LONGEST_NAME = 60  # characters; at four bytes each, still within what a file system allows

log = logging.getLogger(__name__)


class UploadStage(StrEnum):
    RECEIVING = "receiving"
    RECEIVED = "received"  # and no instructions have come
    WAITING = "waiting"  # for its turn
    SCORING = "scoring"
    DONE = "done"
    FAILED = "failed"  # the video is kept, for another try


class ChapterFile(BaseModel):
    name: str = Field(description="The file's name.")
    size_bytes: int = Field(ge=1, le=10**15)


class Upload(BaseModel):
    id: str
    name: str
    size_bytes: int = Field(description="Of all its files.")
    chapters: list[ChapterFile] = Field(default=[], description="The files that follow the first.")
    received_bytes: int = 0
    stage: UploadStage = UploadStage.RECEIVING
    instructions: Instructions | None = None
    instructed_s: float = Field(default=0.0, description="When the instructions came, in Unix time.")
    share_done: float | None = Field(default=None, description="Of the scoring.")
    seconds_left: float | None = Field(default=None, description="Of the scoring.")
    shots: int = Field(default=0, description="Seen so far.")
    match: str | None = Field(default=None, description="The first stored match's id, once it is done.")
    evening: str | None = Field(default=None, description="The id under which all its matches are listed.")
    error: str | None = None


class _Note(Upload):
    """An upload as it is stored. A note from a newer crokicam does not load."""

    version: Literal[1] = 1


class Uploads:
    """The uploads of one data folder. Any thread may use it. Recordings are scored while `running`."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._folder = home / FOLDER
        self._uploads: dict[str, Upload] = {}
        self._changed_at_s: dict[str, float] = {}
        self._changed = threading.Condition()
        self._job: ScoringJob | None = None
        self._is_stopping = False

    @contextmanager
    def running(self) -> Iterator[None]:
        self._resume()
        thread = threading.Thread(target=self._score_in_turn, name="uploads", daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._changed:
                self._is_stopping = True
                self._stop_job()
                self._changed.notify_all()
            thread.join()

    def all(self) -> list[Upload]:
        with self._changed:
            self._forget_stale()
            return list(self._uploads.values())

    def get(self, id: str) -> Upload:
        with self._changed:
            if id not in self._uploads:
                raise CrokicamError("no_upload", "That upload was cancelled or cut off. Choose the video again.")
            return self._uploads[id]

    def room_bytes(self) -> int:
        """Return the size of the largest video that would be taken now."""
        promised_bytes = sum(upload.size_bytes - upload.received_bytes for upload in self.all())
        return max(0, shutil.disk_usage(self._home).free - VIDEO_RESERVE.stop_bytes - promised_bytes)

    def begin(self, name: str, size_bytes: int, chapters: Sequence[ChapterFile] = ()) -> Upload:
        """Make room for a video.

        `chapters` are the files that follow the first. All are then sent as if they were one, end to end.
        """
        names = [_file_name(name)]
        for number, chapter in enumerate(chapters, 2):
            safe = _file_name(chapter.name)
            while safe.casefold() in map(str.casefold, names):
                safe = f"{number} {safe}"[:LONGEST_NAME]
            names.append(safe)
        chapters = [each.model_copy(update={"name": safe}) for each, safe in zip(chapters, names[1:], strict=True)]
        size_bytes += sum(chapter.size_bytes for chapter in chapters)
        with self._changed:
            self._refuse_if_no_room(size_bytes)
            upload = Upload(id=uuid.uuid4().hex, name=names[0], size_bytes=size_bytes, chapters=chapters)
            return self._update(upload, is_saved=True)

    def receive(self, id: str, offset_bytes: int, piece: bytes) -> Upload:
        """Write the next piece to the disk. One that is sent again changes nothing."""
        with self._changed:
            upload, end_bytes = self.get(id), offset_bytes + len(piece)
            if offset_bytes > upload.received_bytes:
                raise CrokicamError("conflict", f"The next piece starts at byte {upload.received_bytes}.")
            if end_bytes > upload.size_bytes:
                raise CrokicamError("too_large", f"The video was said to be {upload.size_bytes} bytes long.")
            if end_bytes <= upload.received_bytes:
                return upload
            try:
                start_bytes = 0
                for video, size_bytes in self._videos_of(upload).items():
                    at_bytes = offset_bytes - start_bytes
                    if -len(piece) < at_bytes < size_bytes:
                        _write_at(video, max(at_bytes, 0), piece[max(-at_bytes, 0) : size_bytes - at_bytes])
                    start_bytes += size_bytes
            except OSError as error:
                raise CrokicamError("unwritable", f"The board cannot save the video: {error.strerror}.") from None
            return self._advance(upload.model_copy(update={"received_bytes": end_bytes}))

    def instruct(self, id: str, instructions: Instructions) -> Upload:
        """Have it scored, as soon as all of it is here and its turn has come."""
        instructions.new_match(str(uuid.uuid4()))  # to refuse bad names and rules now, not after the wait
        check_part(instructions.start_s, instructions.end_s)
        with self._changed:
            upload = self.get(id)
            if upload.stage in (UploadStage.SCORING, UploadStage.DONE):
                raise CrokicamError("conflict", "Scoring that video has already begun.")
            instructed = {"instructions": instructions, "instructed_s": time.time(), "error": None}
            return self._advance(upload.model_copy(update=instructed))

    def cancel(self, id: str) -> None:
        """Stop, and delete the video. One that has been scored stays with its match."""
        with self._changed:
            upload = self._uploads.pop(id, None)
            self._changed_at_s.pop(id, None)
            if upload and upload.stage is UploadStage.SCORING:
                self._stop_job()
            if upload and upload.stage is not UploadStage.DONE:
                shutil.rmtree(self._folder / upload.id, ignore_errors=True)

    def _refuse_if_no_room(self, size_bytes: int) -> None:
        size = f"This video is {size_bytes / GB:.1f} GB"
        if size_bytes > (room_bytes := self.room_bytes()):
            advice = "Delete the video of an older match, or free some space."
            raise CrokicamError("too_large", f"{size}, and the board has room for {room_bytes / GB:.1f} GB. {advice}")
        if sum(upload.stage is not UploadStage.DONE for upload in self._uploads.values()) >= MOST_UNSCORED:
            raise CrokicamError("conflict", f"{MOST_UNSCORED} videos are not yet scored. Wait for one, or remove one.")

    def _advance(self, upload: Upload) -> Upload:
        """Save how far the upload has got. That also syncs its folder, and with it the video's name."""
        stage = UploadStage.WAITING if upload.instructions else UploadStage.RECEIVED
        if upload.received_bytes < upload.size_bytes:
            stage = UploadStage.RECEIVING
        return self._update(upload.model_copy(update={"stage": stage}), is_saved=True)

    def _update(self, upload: Upload, is_saved: bool = False) -> Upload:
        if is_saved:
            write_whole(self._folder / upload.id / NOTE_NAME, _Note(**dict(upload)).model_dump_json().encode())
        self._uploads[upload.id] = upload
        self._changed_at_s[upload.id] = time.monotonic()
        self._changed.notify_all()
        return upload

    def _forget_stale(self) -> None:
        for id, upload in list(self._uploads.items()):
            is_idle = time.monotonic() - self._changed_at_s[id] > FORGOTTEN_AFTER_S
            if is_idle and upload.stage in (UploadStage.RECEIVING, UploadStage.DONE):
                self.cancel(id)

    def _resume(self) -> None:
        """Take up each upload where its note left it."""
        with self._changed:
            for note in sorted(self._folder.glob(f"*/{NOTE_NAME}"), key=lambda path: path.stat().st_mtime):
                with suppress(OSError, ValueError):
                    upload = Upload(**dict(_Note.model_validate_json(note.read_bytes())))
                    if upload.id != note.parent.name:
                        continue
                    held_bytes = sum(video.stat().st_size for video in self._videos_of(upload) if video.exists())
                    if held_bytes < upload.received_bytes:
                        error = "Part of the video was lost. Remove it, and upload it again."
                        lost = {"stage": UploadStage.FAILED, "received_bytes": 0, "error": error}
                        upload = upload.model_copy(update=lost)
                    self._update(upload)

    def _score_in_turn(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_stopping or self._next_waiting())
                upload = self._next_waiting()
                if self._is_stopping or upload is None:
                    return
            try:
                self._score(upload.id)
            except (OSError, ValueError):
                log.exception("Scoring %s failed.", upload.name)
            self._finish(upload.id)

    def _next_waiting(self) -> Upload | None:
        return next((upload for upload in self._uploads.values() if upload.stage is UploadStage.WAITING), None)

    def _score(self, id: str) -> None:
        with self._changed:
            upload = self._uploads.get(id)
            if self._is_stopping or not (upload and upload.instructions) or self._stored_match(id):
                return
            self._update(upload.model_copy(update={"stage": UploadStage.SCORING, "share_done": None, "shots": 0}))
            videos, match_id = list(self._videos_of(upload)), _match_id_of(id)
            task = UploadTask(
                home=self._home,
                videos=videos,
                instructions=upload.instructions,
                match_id=match_id,
                instructed_s=upload.instructed_s or time.time(),
            )
            job = self._job = ScoringJob(task)
        for report in job.reports():
            with self._changed:
                if id in self._uploads:
                    self._update(self._uploads[id].model_copy(update=report.model_dump()))

    def _finish(self, id: str) -> None:
        with self._changed:
            self._stop_job()
            upload = self._uploads.get(id)
            if upload and (match := upload.match or self._stored_match(id)):
                with suppress(OSError):
                    (self._folder / id / NOTE_NAME).unlink()
                footage = Footage.load(self._home, match)
                done = {
                    "stage": UploadStage.DONE,
                    "match": match,
                    "evening": footage and footage.evening,
                    "error": None,
                }
                self._update(upload.model_copy(update=done))
            elif upload and not self._is_stopping:
                error = upload.error or "Scoring stopped unexpectedly. The board may have run out of memory."
                failed = self._update(upload.model_copy(update={"stage": UploadStage.FAILED, "error": error}))
                with suppress(CrokicamError):
                    self._update(failed, is_saved=True)

    def _stored_match(self, id: str) -> str | None:
        """Return the upload's match, if the log has it. A kill may have come between storing it and noting that."""
        with suppress(CrokicamError, ValueError), MatchStore(self._home) as store:
            return _match_id_of(id) if store.has(_match_id_of(id)) else None
        return None

    def _stop_job(self) -> None:
        if self._job:
            self._job.stop()
        self._job = None

    def _videos_of(self, upload: Upload) -> dict[Path, int]:
        """Return its files in order, with their sizes."""
        later = {self._folder / upload.id / chapter.name: chapter.size_bytes for chapter in upload.chapters}
        return {self._folder / upload.id / upload.name: upload.size_bytes - sum(later.values())} | later


def _write_at(path: Path, offset_bytes: int, data: bytes) -> None:
    with path.open("ab") as file:
        file.truncate(offset_bytes)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def is_uploaded(footage: Footage) -> bool:
    """Whether the video is the board's own copy, and so may be deleted."""
    return all(re.fullmatch(rf"{FOLDER}[/\\][0-9a-f]{{32}}[/\\][^/\\]+", file.path) for file in footage.files)


def delete_video(home: Path, footage: Footage | None) -> None:
    if footage is None or not is_uploaded(footage):
        raise CrokicamError("conflict", "This match has no uploaded video.")
    for path in footage.paths(home):
        shutil.rmtree(path.parent, ignore_errors=True)


def _match_id_of(upload_id: str) -> str:
    """Return the id of an upload's first match. It is the upload's own, so it cannot be stored twice."""
    return str(uuid.UUID(upload_id))


def _file_name(given: str) -> str:
    """Return a name as near to the sender's as is safe on any file system."""
    return re.sub(r"[^\w .()-]", "_", given)[-LONGEST_NAME:].strip(" .") or "video"
