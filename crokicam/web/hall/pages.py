"""The hall's pages. They hold no data, so anyone may load them."""

from __future__ import annotations

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

from crokicam.web.routes.pages import FOR_OBS, page

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
@router.api_route("/table", methods=["GET", "HEAD"])
@router.api_route("/organiser", methods=["GET", "HEAD"])
async def for_phones(request: Request) -> FileResponse:
    return page("hall/phone.html", request, "; frame-ancestors 'none'")


@router.api_route("/screen", methods=["GET", "HEAD"])
async def big_screen(request: Request) -> FileResponse:
    return page("hall/screen.html", request, FOR_OBS)


@router.api_route("/overlay", methods=["GET", "HEAD"])
async def overlay(request: Request) -> FileResponse:
    return page("hall/overlay.html", request, FOR_OBS)


@router.api_route("/print", methods=["GET", "HEAD"])
async def for_printing(request: Request) -> FileResponse:
    return page("hall/print.html", request)
