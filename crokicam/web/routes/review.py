"""Going back over a stored match, and correcting it, whatever is being played on the board."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Query, Request
from fastapi.responses import FileResponse
from starlette.concurrency import run_in_threadpool

from crokicam.live.table import version_seen
from crokicam.recordings.footage import Footage
from crokicam.recordings.shot_clips import MatchClips
from crokicam.review.clips import clip_of, forget_clips
from crokicam.review.moment import MomentState, nearest_moment, pictures_at, state_at
from crokicam.review.pictures import MomentPictures
from crokicam.review.uploads import delete_video
from crokicam.web.access import Role
from crokicam.web.guard import role_of
from crokicam.web.routes.answers import Jpeg
from crokicam.web.routes.bodies import MatchId
from crokicam.web.routes.camera import OnTheBoard
from crokicam.web.routes.match import Seen
from crokicam.web.site import NEEDS_VIEW, ThisSite

router = APIRouter(prefix="/matches/{match_id}", tags=["review"])

RoundId = Annotated[int | None, Query(description="Its end, unless a shot is named. The last round when left out.")]
ShotId = Annotated[int | None, Query(description="The board as this shot left it.")]
PictureKind = Annotated[
    Literal["video", "photo"],
    Query(description="The moment's `picture.kind`, as a live clip may come later."),
]


def _pictures(site: ThisSite, match_id: MatchId, round: RoundId = None, shot: ShotId = None) -> MomentPictures:
    state = site.store.load(match_id).state
    return pictures_at(site.table.home, state, nearest_moment(state, round, shot))


Pictures = Annotated[MomentPictures, Depends(_pictures)]


@router.get("/moment")
def moment(
    site: ThisSite, request: Request, match_id: MatchId, round: RoundId = None, shot: ShotId = None
) -> MomentState:
    """The match, and the board at one moment of it with every correction made."""
    match = site.store.load(match_id)
    may_view = role_of(request) >= Role.VIEW
    return state_at(site.table.home, match, nearest_moment(match.state, round, shot), with_pictures=may_view)


@router.get("/moment/picture.jpg", response_class=Jpeg, dependencies=[NEEDS_VIEW])
def picture(pictures: Pictures, kind: PictureKind = "video") -> Jpeg:
    """The video's frame at that moment, or else the round's final picture."""
    return Jpeg(replace(pictures, uses_video=kind == "video").picture())


@router.get("/moment/close-up.jpg", response_class=Jpeg, dependencies=[NEEDS_VIEW])
def close_up(pictures: Pictures, x_mm: OnTheBoard, y_mm: OnTheBoard) -> Jpeg:
    """A place on the board at that moment, enlarged."""
    return Jpeg(pictures.close_up((x_mm, y_mm)))


@router.get("/moment/clip.mp4", response_class=FileResponse, dependencies=[NEEDS_VIEW])
def clip(pictures: Pictures) -> FileResponse:
    """The shot, from just before the flick until it came to rest."""
    return FileResponse(clip_of(pictures), media_type="video/mp4")


@router.post("/events")
async def add_event(
    site: ThisSite,
    request: Request,
    match_id: MatchId,
    event: Annotated[dict[str, Any], Body(examples=[{"type": "correct_disc", "disc": 3, "shot": 7, "points": 10}])],
    seen: Seen = "",
) -> MomentState:
    """As `POST /match/events`, for this match. The answer shows it at its end."""

    def enter() -> None:
        with site.table.editing(match_id) as match:
            match.enter(event, version_seen(seen, match.state))

    await site.once.make(request, seen, enter)
    return await run_in_threadpool(moment, site, request, match_id)


@router.delete("/video")
def delete_uploaded_video(site: ThisSite, request: Request, match_id: MatchId) -> MomentState:
    """Delete the board's copy of an uploaded video, or a live match's footage. The match stays."""
    home, whole_id = site.table.home, site.store.load(match_id).state.id
    if clips := MatchClips(home, whole_id):
        clips.delete()
    else:
        delete_video(home, Footage.load(home, whole_id))
    forget_clips(home, whole_id)
    return moment(site, request, whole_id)
