"""The camera's pictures, which show the room and so need a token, and the board's fit."""

from __future__ import annotations

from base64 import b64encode
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from crokicam.errors import CrokicamError
from crokicam.web.mjpeg import MjpegResponse
from crokicam.web.routes.answers import Jpeg, download
from crokicam.web.routes.bodies import Handles
from crokicam.web.site import NEEDS_CONTROL, NEEDS_VIEW, ThisSite

router = APIRouter(prefix="/camera", tags=["camera"], dependencies=[NEEDS_VIEW])

# No board reaches this far from its centre.
FARTHEST_MM = 1000
OnTheBoard = Annotated[float, Query(ge=-FARTHEST_MM, le=FARTHEST_MM, allow_inf_nan=False)]


@router.get("/picture.jpg", response_class=Jpeg)
def picture(site: ThisSite, annotated: bool = False) -> Jpeg:
    """The latest picture."""
    return Jpeg(site.table.picture(annotated))


@router.get("/stream.mjpeg", response_class=Response)
async def stream(site: ThisSite, annotated: bool = True) -> Response:
    """The picture with lines, values and score, as Motion JPEG."""
    if site.table.snapshot.data["camera"]["state"] == "none":
        raise CrokicamError("no_picture", "This board has no camera.")
    return MjpegResponse(lambda: site.table.picture(annotated), site.streams, site.limits.stall_s, site.stopping)


@router.get("/close-up.jpg", response_class=Jpeg)
def close_up(site: ThisSite, x_mm: OnTheBoard, y_mm: OnTheBoard) -> Jpeg:
    """A place on the board, enlarged, as it was when the last shot was ruled on."""
    return Jpeg(site.table.close_up((x_mm, y_mm)))


@router.get("/last-shot")
def last_shot(site: ThisSite) -> list[dict[str, Any]]:
    """The last shot's frames for a slow replay: `time_s`, and `jpeg` in base 64."""
    return [{"time_s": time_s, "jpeg": b64encode(jpeg).decode()} for time_s, jpeg in site.table.slow_replay()]


@router.get("/bug-report.zip", response_class=Response, dependencies=[NEEDS_CONTROL])
def bug_report(site: ThisSite) -> Response:
    """The last shots' video and tracks, the profile and the match's events."""
    return download(site.table.bug_report(), "crokicam-bug-report.zip", "application/zip")


@router.put("/handles")
def set_handles(site: ThisSite, body: Handles) -> Response:
    """Fit the board to four points in the full-size picture."""
    site.table.set_handles(body.points_px)
    return site.state()


@router.delete("/handles")
def find_board_again(site: ThisSite) -> Response:
    """Forget the fit and look for the board afresh."""
    site.table.set_handles(None)
    return site.state()


@router.post("/retry")
def retry(site: ThisSite) -> Response:
    """Try a camera once more that has refused its password."""
    site.table.retry_camera()
    return site.state()
