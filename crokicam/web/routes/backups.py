"""Backing up the data folder, and restoring it while the app runs."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect

from crokicam.errors import CrokicamError
from crokicam.files import scratch_in
from crokicam.live.lock import sole_table
from crokicam.store.backup import REPLACED_FOLDER, back_up, explained, plan_backup
from crokicam.store.restoring import plan_restore, restore
from crokicam.web.limits import MB
from crokicam.web.routes.bodies import file_body
from crokicam.web.routes.station import ThisStation
from crokicam.web.site import NEEDS_CONTROL
from crokicam.web.station import Station

router = APIRouter(prefix="/backup", tags=["backups"], dependencies=[NEEDS_CONTROL])

ZIP = "application/zip"
# The upload, its contents, and a copy of what they replace.
COPIES_WHILE_RESTORING = 3


class BackupView(BaseModel):
    sentences: list[str] = Field(description="What a backup would hold and leave out.")
    has_replaced: bool = Field(description="What the last restore replaced can be downloaded.")


class RestoreView(BaseModel):
    sentences: list[str] = Field(description="What the restore does.")


@router.get("")
def backup_plan(station: ThisStation) -> BackupView:
    """What a backup would hold now."""
    return BackupView(sentences=plan_backup(station.home).sentences, has_replaced=bool(_replaced(station.home)))


@router.get("/new.zip", response_class=Response)
def new_backup(station: ThisStation) -> Response:
    """A backup of the data folder as it is now. Play may go on meanwhile."""
    pieces = _backup_pieces(station.home)
    first = next(pieces)  # makes the backup, so that a failure is answered as a refusal
    name = f"crokicam-backup-{datetime.now().astimezone():%Y-%m-%d}.zip"
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return StreamingResponse(chain([first], pieces), headers=headers, media_type=ZIP)


@router.get("/replaced.zip", response_class=FileResponse)
def replaced_backup(station: ThisStation) -> FileResponse:
    """The data folder as it was before the last restore, as a backup."""
    if not (saved := _replaced(station.home)):
        raise CrokicamError("no_backup", "Nothing has been replaced by a restore.")
    return FileResponse(saved[-1], filename="crokicam-before-restore.zip", media_type=ZIP)


@router.post("/restore", openapi_extra=file_body(ZIP))
async def restore_backup(
    station: ThisStation,
    request: Request,
    preview: Annotated[bool, Query(description="Only say what it would do.")] = False,
) -> RestoreView:
    """The body is a backup, of up to a third of the disk's free room. The board and any hall start again from it."""
    with explained(station.home), scratch_in(station.home) as upload:
        await _receive(request, upload)
        try:
            plan = await run_in_threadpool(plan_restore, upload, station.home)
            if not preview:
                await run_in_threadpool(_restore, station, upload)
        except CrokicamError as error:
            message = error.message.replace(f"{upload}: ", "").replace(str(upload), "That file")
            raise CrokicamError(error.kind, message) from error
    return RestoreView(sentences=plan.sentences)


def _replaced(home: Path) -> list[Path]:
    """Return the backups of what restores have replaced, oldest first."""
    return sorted((home / REPLACED_FOLDER).glob("*.zip"))


def _backup_pieces(home: Path) -> Iterator[bytes]:
    with scratch_in(home) as backup:
        back_up(home, backup)
        with backup.open("rb") as file:
            while piece := file.read(MB):
                yield piece


async def _receive(request: Request, upload: Path) -> None:
    limit = shutil.disk_usage(upload.parent).free // COPIES_WHILE_RESTORING
    too_large = CrokicamError("too_large", f"This disk has room to restore a backup of up to {limit // MB:,} MB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    with upload.open("wb") as file:
        try:
            async for piece in request.stream():
                if file.tell() + len(piece) > limit:
                    raise too_large
                await run_in_threadpool(file.write, piece)
        except ClientDisconnect as error:
            raise CrokicamError("bad_backup", "The backup was cut off on its way. Nothing was changed.") from error


def _restore(station: Station, upload: Path) -> None:
    with station.closed(), sole_table(station.home):
        restore(upload, station.home)
