"""Checking a link's token, and replacing the links."""

from __future__ import annotations

from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel

from crokicam.hall.log import FOLDER as HALL_FOLDER
from crokicam.web.access import Role
from crokicam.web.guard import role_of
from crokicam.web.routes.station import ThisStation
from crokicam.web.site import ThisSite
from crokicam.web.tokens import forget_tokens

router = APIRouter(tags=["access"])

RoleName = Literal["public", "view", "control", "camera"]
_NAMES: dict[Role, RoleName] = {Role.PUBLIC: "public", Role.VIEW: "view", Role.CONTROL: "control"}


class Caller(BaseModel):
    role: RoleName


class NewToken(BaseModel):
    token: str


@router.get("/access")
async def caller(site: ThisSite, request: Request) -> Caller:
    """What the caller's token allows. One that has been replaced gives `public`, as none does."""
    return Caller(role="camera" if site.access.is_camera(request.state.token) else _NAMES[role_of(request)])


@router.post("/links/renew")
def renew_links(site: ThisSite, station: ThisStation) -> NewToken:
    """Make every link given out so far useless, at once, the hall's too. Answers with the console's new token."""
    site.access.renew()
    forget_tokens(station.home / HALL_FOLDER)  # whoever had the console could get the organiser's link
    assert site.access.tokens
    return NewToken(token=site.access.tokens.control)
