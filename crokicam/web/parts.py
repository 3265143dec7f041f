"""The server's two parts, a board and a hall. Either can be switched on or off while it runs."""

from __future__ import annotations

import asyncio
from contextlib import AbstractAsyncContextManager
from contextvars import ContextVar

from fastapi import FastAPI
from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.joining import JOIN_PATH
from crokicam.web.links import API, HALL_PATH
from crokicam.web.refusals import refusal

# A stalled viewer never closes its end, so stopping waits no longer than this.
GOODBYE_S = 2
NO_HALL = CrokicamError("no_club_night", "No club night is running here.")
NO_BOARD = CrokicamError("board_off", "The board is busy for a moment. Try again.")


Request = asyncio.Task[object] | None
_request: ContextVar[Request] = ContextVar("request", default=None)


class RunningPart:
    """A board's or a hall's app, with the requests that it is answering."""

    def __init__(self, app: FastAPI) -> None:
        self.app = app
        self._requests: set[Request] = set()

    @staticmethod
    def callers_request() -> Request:
        """Return the request that the calling thread is working for, if any."""
        return _request.get()

    def running(self) -> AbstractAsyncContextManager[object]:
        return self.app.router.lifespan_context(self.app)

    def dismiss_viewers(self) -> None:
        self.app.state.site.dismiss_viewers()

    async def finish(self, asker: Request) -> None:
        """Close the viewers' streams, and wait for every request but the one that asks for this."""
        self.dismiss_viewers()
        if others := [task for task in self._requests if task and task is not asker]:
            await asyncio.wait(others, timeout=GOODBYE_S)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        task = asyncio.current_task()
        _request.set(task)
        self._requests.add(task)
        try:
            await self.app(scope, receive, send)
        finally:
            self._requests.discard(task)


class Parts:
    """Passes each request to the board, or to the hall if its path starts with /hall."""

    def __init__(self, is_hall_at_root: bool = False) -> None:
        """With `is_hall_at_root` there is never a board, and the hall has its addresses too."""
        self.board: RunningPart | None = None
        self.hall: RunningPart | None = None
        self._is_hall_at_root = is_hall_at_root

    def remove(self, part: RunningPart) -> None:
        if self.board is part:
            self.board = None
        if self.hall is part:
            self.hall = None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path: str = scope["path"]
        is_under_hall = f"{path}/".startswith(f"{HALL_PATH}/")
        # A join code holds an address and a port, but no path.
        is_for_hall = is_under_hall or path == JOIN_PATH or self._is_hall_at_root
        part = self.hall if is_for_hall else self.board
        if part and path != HALL_PATH:
            await part({**scope, "root_path": HALL_PATH} if is_under_hall else scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        elif part:
            await RedirectResponse(f"{HALL_PATH}/")(scope, receive, send)
        else:
            await _absent(NO_HALL if is_for_hall else NO_BOARD, path)(scope, receive, send)


def _absent(error: CrokicamError, path: str) -> Response:
    """Answer for a part that is not running: a refusal for a program, or a page that says so and reloads."""
    answer = refusal(error)
    return answer if API in path else Response(error.message, answer.status_code, {"refresh": "3"}, "text/plain")
