"""This board's place in a hall."""

from __future__ import annotations

from fastapi import APIRouter

from crokicam.hall.mqtt.hall_link import LinkStatus
from crokicam.match.values import Name
from crokicam.web.routes.bodies import Body
from crokicam.web.site import NEEDS_CONTROL, ThisSite

router = APIRouter(tags=["hall"], dependencies=[NEEDS_CONTROL])


class HallCode(Body):
    code: Name


@router.get("/hall")
def status(site: ThisSite) -> LinkStatus:
    """Whether the board has joined a hall, and can reach it."""
    return site.hall_link.status


@router.put("/hall")
def join(site: ThisSite, body: HallCode) -> LinkStatus:
    """Join a hall by the code on its organiser's page."""
    site.hall_link.join(body.code)
    return status(site)


@router.delete("/hall")
def leave(site: ThisSite) -> LinkStatus:
    """Leave the hall. The board keeps its matches."""
    site.hall_link.leave()
    return status(site)
