"""Uploading a recording to be scored."""

from __future__ import annotations

import shutil
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from crokicam.review.job import Instructions
from crokicam.review.uploads import MOST_CHAPTERS, ChapterFile, Upload
from crokicam.web.limits import VIDEO_PIECE_BYTES
from crokicam.web.routes.bodies import Body, file_body
from crokicam.web.site import NEEDS_CONTROL, Site, ThisSite

router = APIRouter(prefix="/uploads", tags=["uploads"], dependencies=[NEEDS_CONTROL])


class NewUpload(Body):
    name: str = Field(description="The file's name.")
    size_bytes: int = Field(ge=1, le=10**15)
    chapters: list[ChapterFile] = Field(default=[], max_length=MOST_CHAPTERS, description="The files that follow it.")


class UploadList(BaseModel):
    limit_bytes: int = Field(description="The size of the disk.")
    room_bytes: int = Field(description="The largest video that would be taken now.")
    piece_bytes: int = Field(default=VIDEO_PIECE_BYTES, description="The most that one request may carry.")
    uploads: list[Upload]


@router.get("")
def list_uploads(site: ThisSite) -> UploadList:
    """The limits, and each recording that is on its way or was scored in the last hour."""
    uploads = [_with_present_names(site, upload) for upload in site.uploads.all()]
    limit_bytes = shutil.disk_usage(site.table.home).total
    return UploadList(limit_bytes=limit_bytes, room_bytes=site.uploads.room_bytes(), uploads=uploads)


@router.post("")
def begin_upload(site: ThisSite, body: NewUpload) -> Upload:
    """Announce a video. One that is too large is refused before any of it is sent."""
    return site.uploads.begin(body.name, body.size_bytes, body.chapters)


@router.put("/{upload_id}/piece", openapi_extra=file_body("application/octet-stream"))
async def send_piece(site: ThisSite, request: Request, upload_id: str, offset: Annotated[int, Query(ge=0)]) -> Upload:
    """The body is the video's bytes from `offset` on, with its chapter files end to end."""
    return await run_in_threadpool(site.uploads.receive, upload_id, offset, await request.body())


@router.put("/{upload_id}/instructions")
def instruct(site: ThisSite, upload_id: str, body: Instructions) -> Upload:
    """Say what is played in it. Scoring starts once all of it has arrived. After a failure, this tries again."""
    return site.uploads.instruct(upload_id, body)


@router.delete("/{upload_id}")
def cancel_upload(site: ThisSite, upload_id: str) -> UploadList:
    """Stop receiving or scoring it, and delete it."""
    site.uploads.cancel(upload_id)
    return list_uploads(site)


def _with_present_names(site: Site, upload: Upload) -> Upload:
    if not (upload.instructions and upload.instructed_s):
        return upload
    players = [
        list(site.store.players.renamed_since(side, upload.instructed_s)) for side in upload.instructions.players
    ]
    return upload.model_copy(
        update={"instructions": upload.instructions.model_copy(update={"players": tuple(players)})}
    )
