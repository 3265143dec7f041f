"""Finished videos of a stored match, and files for editors."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse

from crokicam.broadcast.options import Edit, EditorFile, Quality
from crokicam.broadcast.studio import MatchVideos, Studio
from crokicam.match import Match
from crokicam.match.overlay import OverlayLook
from crokicam.web.routes.answers import download
from crokicam.web.routes.bodies import Body, MatchId
from crokicam.web.site import NEEDS_VIEW, ThisSite

EDITOR_FILES = {
    EditorFile.CHAPTERS: ("txt", "text/plain"),
    EditorFile.MARKERS: ("edl", "text/plain"),
    EditorFile.CAPTIONS: ("vtt", "text/vtt"),
}


@asynccontextmanager
async def _with_studio(app: FastAPI) -> AsyncIterator[None]:
    app.state.studio = studio = Studio(app.state.site.table.home)
    yield
    await run_in_threadpool(studio.cancel)


async def _studio(request: Request) -> Studio:
    studio: Studio = request.app.state.studio
    return studio


def _match(site: ThisSite, match_id: MatchId) -> Match:
    return site.store.load(match_id)


ThisStudio = Annotated[Studio, Depends(_studio)]
ThisMatch = Annotated[Match, Depends(_match)]

router = APIRouter(prefix="/matches/{match_id}", tags=["publishing"], lifespan=_with_studio, dependencies=[NEEDS_VIEW])


def _look(site: ThisSite, match: Match) -> OverlayLook:
    """Return the overlay's look with the match's own title, or with the one on air if it has none."""
    look, title = site.table.snapshot.state.settings.overlay, match.state.title
    return look.but(event=title.event, stage=title.stage) if title else look


class Order(Body):
    edit: Edit = Edit.WHOLE
    quality: Quality = Quality.GOOD


@router.get("/published")
def published(studio: ThisStudio, match: ThisMatch) -> MatchVideos:
    """The videos that have been made of this match, and the one being made."""
    return studio.videos_of(match.state)


@router.post("/published")
def publish(site: ThisSite, studio: ThisStudio, match: ThisMatch, body: Order) -> MatchVideos:
    """Start making a video, with the overlay's look and the match's own title. One is made at a time."""
    studio.start(match, body.edit, _look(site, match), body.quality)
    return studio.videos_of(match.state)


@router.post("/published/cancel")
def cancel(studio: ThisStudio, match: ThisMatch) -> MatchVideos:
    """Stop making this match's video."""
    if studio.job and studio.job.match == match.state.id:
        studio.cancel()
    return studio.videos_of(match.state)


@router.get("/published/{edit}.mp4", response_class=FileResponse)
def video(studio: ThisStudio, match: ThisMatch, edit: Edit) -> FileResponse:
    """A finished video."""
    name = f"crokicam-{match.state.id[:8]}-{edit}.mp4"
    return FileResponse(studio.file(match.state.id, edit), filename=name, content_disposition_type="inline")


@router.delete("/published/{edit}.mp4")
def delete(studio: ThisStudio, match: ThisMatch, edit: Edit) -> MatchVideos:
    """Free a finished video's room on the disk."""
    studio.delete(match.state.id, edit)
    return studio.videos_of(match.state)


@router.get("/editors/{kind}", response_class=Response)
def editor_file(
    site: ThisSite, studio: ThisStudio, match: ThisMatch, kind: EditorFile, edit: Edit | None = None
) -> Response:
    """YouTube chapters, an EDL of markers or WebVTT captions: for a published `edit`, or else for the recording."""
    suffix, media_type = EDITOR_FILES[kind]
    text = studio.editor_file(match, kind, edit, _look(site, match))
    return download(text, f"crokicam-{match.state.id[:8]}-{edit or 'recording'}-{kind}.{suffix}", media_type)
