"""Answers that are not JSON."""

from __future__ import annotations

import io

import segno
from fastapi import Response


class Jpeg(Response):
    media_type = "image/jpeg"


def download(content: bytes | str, file_name: str, media_type: str) -> Response:
    """Return content as a file to save. `file_name` goes into a header, so it must never hold a user's text."""
    return Response(content, 200, {"content-disposition": f'attachment; filename="{file_name}"'}, media_type)


def qr_code_of(link: str) -> Response:
    picture = io.BytesIO()
    segno.make_qr(link).save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")
