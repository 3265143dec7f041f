"""Every refusal has one shape: {"error": {"kind", "message"}}."""

from __future__ import annotations

import json

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from crokicam.errors import CrokicamError

UNUSABLE = 422
STATUS_OF_KIND = {
    "unknown_host": 400,
    "token_needed": 401,
    "read_only": 403,
    "foreign_origin": 403,
    "no_picture": 404,
    "no_match": 404,
    "no_upload": 404,
    "no_player": 404,
    "no_event": 404,
    "no_entrant": 404,
    "no_club_night": 404,
    "no_backup": 404,
    "conflict": 409,
    "match_over": 409,
    "other_phone": 409,
    "no_phone": 409,
    "too_large": 413,
    "too_fast": 429,
    "board_off": 503,
    "too_busy": 503,
    **dict.fromkeys(("too_many_viewers", "disk_full", "unwritable", "log_busy", "log_unusable", "damaged_log"), 503),
}
KIND_OF_STATUS = {404: "not_found", 405: "wrong_method"}


class Cause(BaseModel):
    kind: str
    message: str


class Refusal(BaseModel):
    error: Cause


def refusal(error: CrokicamError, status: int | None = None) -> Response:
    status = status or STATUS_OF_KIND.get(error.kind, UNUSABLE)
    # A message may quote broken Unicode from the request, which only escapes can carry.
    body = json.dumps({"error": {"kind": error.kind, "message": error.message}})
    return Response(body, status, {"www-authenticate": "Bearer"} if status == 401 else {}, "application/json")


def answer_errors_plainly(app: FastAPI) -> None:
    @app.exception_handler(CrokicamError)
    async def refused(_: Request, error: CrokicamError) -> Response:
        return refusal(error)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        where = ".".join(str(step) for step in first["loc"])
        hint = " Send it with Content-Type: application/json." if isinstance(error.body, bytes) else ""
        return refusal(CrokicamError("bad_request", f"{where}: {first['msg']}.{hint}"))

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        kind = KIND_OF_STATUS.get(error.status_code, "bad_request")
        return refusal(CrokicamError(kind, f"{error.detail}."), error.status_code)
