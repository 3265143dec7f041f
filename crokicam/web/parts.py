"""The server's two parts, a board and a hall. Either can be switched on or off while it runs."""

from __future__ import annotations

import asyncio
from contextlib import AsyncExitStack

from starlette.responses import RedirectResponse, Response
from starlette.types import Receive, Scope, Send

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.joining import JOIN_PATH
from crokicam.web.app import create_app
from crokicam.web.hall.site import HallSite
from crokicam.web.links import API, HALL_PATH
from crokicam.web.refusals import refusal
from crokicam.web.site import Site

# A stalled viewer never closes its end, so stopping waits no longer than this.
GOODBYE_S = 2
NO_HALL = CrokicamError("no_club_night", "No club night is running here.")
NO_BOARD = CrokicamError("board_off", "The board is busy for a moment. Try again.")


class Part:
    """A site's app, with the requests that it is answering."""

    def __init__(self, site: Site | HallSite) -> None:
        self.site = site
        self.app = create_app(site)
        self._running = AsyncExitStack()
        self._requests: set[asyncio.Task[object] | None] = set()

    async def start(self) -> None:
        await self._running.enter_async_context(self.app.router.lifespan_context(self.app))

    async def stop(self) -> None:
        """Close the viewers' streams, let the other requests finish, and end the site's background work."""
        self.site.dismiss_viewers()
        if others := [task for task in self._requests if task and task is not asyncio.current_task()]:
            await asyncio.wait(others, timeout=GOODBYE_S)
        await self._running.aclose()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        task = asyncio.current_task()
        self._requests.add(task)
        try:
            await self.app(scope, receive, send)
        finally:
            self._requests.discard(task)


class Parts:
    """Passes each request to the board, or to the hall if its path starts with /hall."""

    def __init__(self, is_hall_at_root: bool = False) -> None:
        """With `is_hall_at_root` there is never a board, and the hall has its addresses too."""
        self.board: Part | None = None
        self.hall: Part | None = None
        self._is_hall_at_root = is_hall_at_root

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
    """A program gets the usual refusal. A page says it in words, and keeps trying."""
    answer = refusal(error)
    return answer if API in path else Response(error.message, answer.status_code, {"refresh": "3"}, "text/plain")
