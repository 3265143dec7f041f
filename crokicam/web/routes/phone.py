"""What the camera page talks to. It uses plain requests, as Safari opens no WebSocket to a self-signed server."""

from __future__ import annotations

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.phone import PhoneState
from crokicam.sources.cameras.phone_video import Codec, Take
from crokicam.web.links import camera_link
from crokicam.web.phone import PhoneInlet
from crokicam.web.routes.answers import qr_code_of
from crokicam.web.routes.bodies import Body
from crokicam.web.routes.station import ThisStation
from crokicam.web.site import NEEDS_CONTROL, ThisSite

router = APIRouter(prefix="/phone", tags=["phone"])

ID_PATTERN = r"^[A-Za-z0-9_-]{1,40}$"
Id = Annotated[str, Query(pattern=ID_PATTERN)]


class PhoneReport(Body):
    phone: str = Field(pattern=ID_PATTERN, description="Made up by the phone, to tell it from another.")
    state: PhoneState
    takes_over: bool = Field(False, description="Film in place of a phone that is filming now.")


class PhoneSetup(BaseModel):
    https_port: int


class PhoneLink(BaseModel):
    camera: str


async def _inlet(site: ThisSite) -> PhoneInlet:
    if site.phone is None:
        raise CrokicamError("no_phone", "This board is not filming with a phone. Choose a phone on its Camera screen.")
    return site.phone


Inlet = Annotated[PhoneInlet, Depends(_inlet)]


@router.get("")
async def setup(station: ThisStation, inlet: Inlet) -> PhoneSetup:
    """Where the camera page is served over HTTPS."""
    return PhoneSetup(https_port=station.network.addresses.https_port or 0)


@router.get("/link", dependencies=[NEEDS_CONTROL])
def link(site: ThisSite, station: ThisStation, inlet: Inlet, request: Request) -> PhoneLink:
    """The camera page's address as it is now, with the token that lets a phone send video."""
    origin = station.network.addresses.camera_origin(site.access, request.url.hostname)
    return PhoneLink(camera=camera_link(origin, site.access.tokens))


@router.get("/link.svg", response_class=Response, dependencies=[NEEDS_CONTROL])
def link_as_qr_code(links: Annotated[PhoneLink, Depends(link)]) -> Response:
    """The camera page's address as a QR code."""
    return qr_code_of(links.camera)


@router.post("/status", status_code=HTTPStatus.NO_CONTENT, response_model=None)
async def report(inlet: Inlet, body: PhoneReport) -> None:
    """Say that a phone starts filming, or why it has stopped."""
    inlet.report(body.phone, body.state, body.takes_over)


@router.post("/video", status_code=HTTPStatus.NO_CONTENT, response_model=None)
async def video(inlet: Inlet, request: Request, phone: Id, take: Id, codec: Codec, angle_degrees: int = 0) -> None:
    """Frames of one take, which is an unbroken run from one encoder. A request may safely be sent again.

    Each frame is, big-endian: its number in the take (4 bytes), its capture time in seconds on any clock (a float of
    8), 1 for a key frame (1), the length of its data (4), and that data: `h264` in Annex B form or `vp8`, of at most 4
    megapixels.
    """
    inlet.receive(Take(phone, take, codec, angle_degrees), await request.body())
