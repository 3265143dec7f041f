"""Bounds the requests that read, so that they never keep a ruling or a correction waiting."""

from __future__ import annotations

import asyncio

from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crokicam.errors import CrokicamError
from crokicam.web.links import API
from crokicam.web.refusals import refusal

# Replaying a match holds Python's one lock, so more at once would finish no sooner, and would slow the referee.
RECORDS_AT_ONCE = 2
# Pictures and clips are mostly made outside that lock.
PICTURES_AT_ONCE = 3
# The camera's pictures, links and settings, which a slow list must not hold up either.
OTHERS_AT_ONCE = 6
# In each lane. A page of matches asks for a picture of each.
MOST_WAITING = 200
SECTIONS_IN_MEMORY = ("state", "match", "vmix", "access")
LIVE_SECTIONS = ("app", "camera", "phone", "games", "links", "hall", "uploads", "overlay")
PICTURE_ENDINGS = (".jpg", ".mp4")
TOO_BUSY = CrokicamError("too_busy", "The board is answering too many requests. Try again in a moment.")


class _Lane:
    def __init__(self, at_once: int) -> None:
        self.places = asyncio.Semaphore(at_once)
        self.waiting = 0


class Readers:
    """Lets a few API reads run at a time. One whose caller has gone by its turn is never started.

    A place is given up when the answer begins, so a slow download holds none.
    """

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._records, self._pictures, self._others = map(_Lane, (RECORDS_AT_ONCE, PICTURES_AT_ONCE, OTHERS_AT_ONCE))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        lane = self._lane_for(scope)
        if lane is None:
            await self.app(scope, receive, send)
        elif lane.waiting >= MOST_WAITING:
            await refusal(TOO_BUSY)(scope, receive, send)
        else:
            await self._answer_in_turn(lane, scope, receive, send)

    def _lane_for(self, scope: Scope) -> _Lane | None:
        if scope["type"] != "http" or scope["method"] != "GET":
            return None
        path: str = scope["path"]
        if not path.startswith(f"{API}/"):
            return None
        section = path.removeprefix(f"{API}/").partition("/")[0]
        if section in SECTIONS_IN_MEMORY:
            return None
        if section in LIVE_SECTIONS:
            return self._others
        return self._pictures if path.endswith(PICTURE_ENDINGS) else self._records

    async def _answer_in_turn(self, lane: _Lane, scope: Scope, receive: Receive, send: Send) -> None:
        has_waited = lane.places.locked()
        lane.waiting += 1
        try:
            await lane.places.acquire()
        finally:
            lane.waiting -= 1
        has_place = True

        def leave() -> None:
            nonlocal has_place
            if has_place:
                has_place = False
                lane.places.release()

        async def leave_and_send(message: Message) -> None:
            leave()
            await send(message)

        try:
            if not (has_waited and await Request(scope, receive).is_disconnected()):
                await self.app(scope, receive, leave_and_send)
        finally:
            leave()
