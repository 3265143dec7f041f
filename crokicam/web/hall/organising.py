"""What only the organiser may do."""

from __future__ import annotations

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Path, Query, Request, Response

from crokicam.errors import CrokicamError
from crokicam.hall import entrants
from crokicam.hall.changes import Begin, Change
from crokicam.hall.hall import Preview
from crokicam.hall.mqtt.codes import JoinCode
from crokicam.match.views import View
from crokicam.text import decode_text
from crokicam.web.access import is_loopback
from crokicam.web.hall.links import HallLinks, name_for_phones, table_link
from crokicam.web.hall.site import Board, ThisHall
from crokicam.web.links import origin_at
from crokicam.web.routes.answers import qr_code_of
from crokicam.web.routes.bodies import file_body
from crokicam.web.site import NEEDS_CONTROL

router = APIRouter(tags=["organising"])

IsPreview = Annotated[bool, Query(description="Only say what it would do.")]
FirstLine = Annotated[int | None, Query(ge=1, description="The line of the first entrant.")]
# For a file that is neither Unicode nor Windows' Western encoding, which nothing in a few names gives away.
Encoding = Literal[
    "utf-8", "cp1252", "cp1250", "mac-roman", "cp1257", "cp1254", "cp1251", "cp1253", "cp850", "cp932", "gb18030"
]
COLUMNS = r"^([1-9][0-9]?(,[1-9][0-9]?){0,5})?$"
COLUMNS_HELP = "That hold the names, such as `3,2`, counted from 1. In doubles, each player has half of them."
NOT_LOCAL = "This computer has no address on a local network, so camera boards cannot join. Connect it to the Wi-Fi."


class BoardLinks(View):
    number: int
    table: str
    code: str | None  # by which a camera joins as this board


class HallLinksView(View):
    pages: HallLinks
    boards: tuple[BoardLinks, ...]
    is_local_only: bool  # no phone can reach these
    camera_notice: str | None


async def _name(site: ThisHall, request: Request) -> str:
    """Return the name by which other machines reach this one: the caller's, if every phone can use that."""
    used = request.url.hostname or ""
    return name_for_phones(site.host) if is_loopback(used) or used.endswith(".local") else used


async def _origin(site: ThisHall, request: Request, name: Annotated[str, Depends(_name)]) -> str:
    origin = f"{request.url.scheme}://{request.url.netloc}"
    root: str = request.scope.get("root_path", "")
    return (origin if name == request.url.hostname else origin_at(name, site.port)) + root


Origin = Annotated[str, Depends(_origin)]


@router.post("/tournaments")
def begin(site: ThisHall, body: Begin, preview: IsPreview = False) -> Preview:
    """Start an event and make its first draw. The one before it is kept."""
    ratings = site.club.statistics.ratings(body.settings.game) if body.by_rating and not preview else None
    return site.hall.begin(body, preview, ratings)


@router.post("/tournaments/{id}/reopen", status_code=204, response_model=None)
def reopen(site: ThisHall, id: Annotated[str, Path(max_length=100)]) -> None:
    """Put an earlier event back on the screens."""
    site.hall.reopen(id)


@router.post("/changes")
def change(
    site: ThisHall,
    body: Annotated[Change, Body()],
    preview: IsPreview = False,
    redraw: Annotated[bool, Query(description="Make the current draw again, if it differs and has not begun.")] = True,
    event: Annotated[str | None, Query(max_length=100, description="An earlier event's id, to change that.")] = None,
) -> Preview:
    """Call the next games, correct a result, withdraw an entrant, and so on."""
    return site.hall.change(body, preview, redraw, event)


async def _text_of_file(request: Request, encoding: Encoding | None = None) -> str:
    data = await request.body()
    try:
        return data.decode(encoding) if encoding else decode_text(data, "The file")
    except UnicodeDecodeError as error:
        raise CrokicamError("not_text", f"The file is not in {encoding}: byte {error.start + 1} is wrong.") from None


FileText = Annotated[str, Depends(_text_of_file)]


def _columns(columns: Annotated[str, Query(pattern=COLUMNS, description=COLUMNS_HELP)] = "") -> list[int]:
    return [int(column) for column in columns.split(",") if column]


Columns = Annotated[list[int], Depends(_columns)]


@router.post("/names", openapi_extra=file_body("text/csv"))
def names_in_file(text: FileText, columns: Columns, first_line: FirstLine = None, in_pairs: bool = False) -> list[str]:
    """The entrants in a CSV or text file. One that is not plain is refused with its columns. Nothing is stored."""
    found = entrants.entrants_in(text, in_pairs, columns, first_line)
    if not found:
        raise CrokicamError("bad_entrants", "There are no names in that. Put one on each line.")
    return [" & ".join(players) for players in found]


@router.post("/names/preview", openapi_extra=file_body("text/csv"))
def preview_names(
    text: FileText, columns: Columns, first_line: FirstLine = None, in_pairs: bool = False
) -> entrants.ListPreview:
    """A file's first lines by column, the names that it would give, and any doubt about them."""
    return entrants.preview(text, in_pairs, columns, first_line)


@router.get("/links", dependencies=[NEEDS_CONTROL])
async def links(site: ThisHall, origin: Origin, name: Annotated[str, Depends(_name)]) -> HallLinksView:
    """The address of each page and table, and each board's code for a camera."""
    address = name if JoinCode(name, site.port, 0).text() else name_for_phones(site.host)

    def board(number: int) -> BoardLinks:
        secret = site.cameras.secret_for(number)
        code = None if secret is None else JoinCode(address, site.port, secret).text()
        return BoardLinks(number=number, table=table_link(origin, site.access, number), code=code)

    count = site.hall.tournament.settings.boards if site.hall.tournament else 0
    boards = tuple(map(board, range(1, count + 1)))
    notice = site.cameras.notice or (NOT_LOCAL if boards and boards[0].code is None else None)
    pages = HallLinks.at(origin, site.access)
    return HallLinksView(pages=pages, boards=boards, is_local_only=is_loopback(name), camera_notice=notice)


@router.get("/links/players.svg", response_class=Response)
def players_qr_code(site: ThisHall, origin: Origin) -> Response:
    """The players' page as a QR code. It holds no token."""
    return qr_code_of(HallLinks.at(origin, site.access).players)


@router.get("/links/organiser.svg", response_class=Response, dependencies=[NEEDS_CONTROL])
def organiser_qr_code(site: ThisHall, origin: Origin) -> Response:
    """The organiser's link as a QR code."""
    return qr_code_of(HallLinks.at(origin, site.access).organiser)


@router.get("/links/table-{board}.svg", response_class=Response, dependencies=[NEEDS_CONTROL])
def table_qr_code(site: ThisHall, origin: Origin, board: Board) -> Response:
    """A table's link as a QR code."""
    return qr_code_of(table_link(origin, site.access, board))


@router.delete("/cameras/{board}", status_code=204, response_model=None)
def remove_camera(site: ThisHall, board: Board) -> None:
    """Remove the camera board at this number, with its password."""
    site.cameras.remove(board)
