"""What is chosen inside the app: the way of scoring, the camera, phones, a hall, and stopping."""

from __future__ import annotations

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask
from starlette.requests import HTTPConnection

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.choosing import LONGEST_SOURCE, AttachedCamera, attached_cameras
from crokicam.web import power
from crokicam.web.choices import Way
from crokicam.web.guard import is_this_computer
from crokicam.web.hall.links import HallLinks
from crokicam.web.links import HALL_PATH, PageLinks
from crokicam.web.routes.answers import Jpeg, qr_code_of
from crokicam.web.routes.bodies import Body
from crokicam.web.site import NEEDS_CONTROL
from crokicam.web.station import Station

router = APIRouter(tags=["app"], dependencies=[NEEDS_CONTROL])


async def _station(caller: HTTPConnection) -> Station:
    station: Station = caller.app.state.station
    return station


ThisStation = Annotated[Station, Depends(_station)]


class CameraSource(Body):
    source: str = Field(
        max_length=LONGEST_SOURCE,
        description="`none`, `phone`, `sample`, a camera from `/camera/sources` or a stream's address. Never a file.",
    )


class Measures(Body):
    camera_height_mm: float | None = Field(None, description="From the playing surface up to the lens.")
    board_size_mm: float | None = Field(None, description="As `--board-size`. Null for a regulation board.")


class AppChange(Body):
    way: Way | None = Field(None, description="Any but `camera` switches the camera off.")
    lets_phones_in: bool | None = None
    runs_hall: bool | None = Field(None, description="Starting a hall lets phones in.")


class AppView(BaseModel):
    way: Way | None = Field(description="How this board is scored, once that has been chosen.")
    asks_way: bool = Field(description="The console opens on its first screen.")
    source: str
    is_sample: bool = Field(description="The sample's board stands in for this one.")
    is_demo: bool = Field(description="Nothing is kept.")
    lets_phones_in: bool
    may_keep_phones_out: bool
    has_network: bool
    console_link: str | None = Field(description="For another phone, while phones are let in.")
    organiser_link: str | None = Field(description="From the server's root, while a hall runs.")
    data_folder: str
    may_quit: bool
    may_shut_down: bool


@router.get("/app")
def app_state(station: ThisStation, request: Request) -> AppView:
    """What has been chosen, and what this caller can be offered."""
    start, network, hall = station.start, station.network, station.hall
    is_here = is_this_computer(request)
    console = PageLinks.at(network.addresses.phones_origin(request.url.hostname), start.access.tokens).console
    return AppView(
        way=station.choices.way,
        asks_way=start.is_app and station.choices.way is None and not station.is_sample,
        source=station.source,
        is_sample=station.is_sample,
        is_demo=start.is_demo,
        lets_phones_in=network.lets_phones_in,
        may_keep_phones_out=is_here and not network.is_fixed,
        has_network=network.addresses.has_network(),
        console_link=console if network.lets_phones_in else None,
        organiser_link=HallLinks.at(HALL_PATH, hall.access).organiser if hall else None,
        data_folder=str(station.home.absolute()),
        may_quit=start.is_app and is_here,
        may_shut_down=power.may_shut_down(),
    )


@router.patch("/app")
def change_app(station: ThisStation, request: Request, body: AppChange) -> AppView:
    """Each change takes effect at once, and is remembered."""
    if body.lets_phones_in is False and not is_this_computer(request):
        raise CrokicamError("conflict", "That would shut this phone out. Do it on the board's own computer.")
    if body.way:
        station.choose_way(body.way)
    if body.runs_hall is not None:
        (station.start_hall if body.runs_hall else station.stop_hall)()
    if body.lets_phones_in is not None:
        (station.let_phones_in if body.lets_phones_in else station.keep_phones_out)()
    return app_state(station, request)


@router.get("/app/console.svg", response_class=Response)
def console_qr_code(app: Annotated[AppView, Depends(app_state)]) -> Response:
    """`console_link` as a QR code."""
    if app.console_link is None:
        raise CrokicamError("conflict", "Phones have not been let in.")
    return qr_code_of(app.console_link)


@router.delete("/app/sample")
def end_sample(station: ThisStation, request: Request) -> AppView:
    """Go back from the sample to this board's own matches and camera."""
    station.end_sample()
    return app_state(station, request)


@router.post("/app/quit", status_code=HTTPStatus.NO_CONTENT)
def quit_app(station: ThisStation, app: Annotated[AppView, Depends(app_state)]) -> Response:
    """Stop `crokicam app`, from the computer that it runs on."""
    if not app.may_quit:
        raise CrokicamError("conflict", "crokicam is stopped where it was started.")
    return Response(status_code=HTTPStatus.NO_CONTENT, background=BackgroundTask(station.quitting.set))


@router.post("/app/shut-down", status_code=HTTPStatus.NO_CONTENT, response_model=None)
def shut_down() -> None:
    """Shut the computer down, where the installer has allowed that."""
    power.shut_down()


@router.get("/camera/source")
async def camera_source(station: ThisStation) -> CameraSource:
    """The camera in use. Of a stream it gives only the scheme and the host."""
    return CameraSource(source=station.source)


@router.put("/camera/source")
def choose_camera(station: ThisStation, body: CameraSource) -> CameraSource:
    """Change the camera while the match goes on. `phone` lets phones in. All but `sample` are remembered."""
    station.choose_source(body.source)
    return CameraSource(source=station.source)


@router.get("/camera/measures")
async def measures(station: ThisStation) -> Measures:
    """What the camera has been told about its set-up."""
    hints = station.board.table.calibrations.hints
    return Measures(camera_height_mm=hints.camera_height_mm, board_size_mm=hints.size_mm)


@router.put("/camera/measures")
def set_measures(station: ThisStation, body: Measures) -> Measures:
    """The board is found again with these, and they are remembered."""
    station.set_measures(body.camera_height_mm, body.board_size_mm)
    return body


@router.get("/camera/sources")
def cameras(station: ThisStation) -> list[AttachedCamera]:
    """The cameras that are attached to this computer."""
    return attached_cameras(in_use=station.source)


@router.get("/camera/sources/picture.jpg", response_class=Jpeg)
def picture_from(station: ThisStation, source: Annotated[str, Query(max_length=LONGEST_SOURCE)]) -> Jpeg:
    """What one of those cameras sees now."""
    return Jpeg(station.picture_from(source))
