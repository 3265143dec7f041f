"""The annotated camera picture as a Motion JPEG stream."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from crokicam.errors import CrokicamError
from crokicam.web.access import Role
from crokicam.web.guard import role_of
from crokicam.web.limits import Places

MEDIA_TYPE = "multipart/x-mixed-replace; boundary=frame"
BOUNDARY = b"--frame\r\n"
# Half the time between the table's pictures, so that none is missed.
LOOK_EVERY_S = 0.05


class MjpegResponse(Response):
    """Sends each new picture until the viewer leaves, stalls or loses its link, or the server stops."""

    def __init__(self, picture: Callable[[], bytes], places: Places, stall_s: float, stopping: asyncio.Event) -> None:
        super().__init__()
        self._picture = picture
        self._places = places
        self._stall_s = stall_s
        self._stopping = stopping

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def write(body: bytes, more: bool = True) -> None:
            async with asyncio.timeout(self._stall_s):
                await send({"type": "http.response.body", "body": body, "more_body": more})

        viewer = HTTPConnection(scope)
        with self._places.take(role_of(viewer)), suppress(TimeoutError):
            headers = [(b"content-type", MEDIA_TYPE.encode())]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            await write(BOUNDARY)
            left = asyncio.create_task(_wait_for_disconnect(receive))
            sent = None
            try:
                while not left.done() and not self._stopping.is_set() and role_of(viewer) >= Role.VIEW:
                    with suppress(CrokicamError):
                        jpeg = await run_in_threadpool(self._picture)
                        if jpeg is not sent:
                            await write(_part(jpeg))
                        sent = jpeg
                    await asyncio.sleep(LOOK_EVERY_S)
                await write(b"", more=False)
            finally:
                left.cancel()


def _part(jpeg: bytes) -> bytes:
    # Browsers show a picture only once they see the boundary after it.
    return b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n%b" % (len(jpeg), jpeg, BOUNDARY)


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
