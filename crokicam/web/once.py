"""Two phones that make the same change to the same state make it once."""

from __future__ import annotations

import asyncio
import hashlib
from collections import deque
from collections.abc import Callable

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

# Twins arrive within seconds of each other, and nobody makes this many changes in between.
REMEMBERED_CHANGES = 200


class Once:
    """Makes a change, unless its twin has been made.

    A twin has the same address and body, and names the same state in its `seen` parameter.
    """

    def __init__(self) -> None:
        self._made: deque[bytes] = deque(maxlen=REMEMBERED_CHANGES)
        self._one_at_a_time = asyncio.Lock()

    async def make(self, request: Request, seen: str, change: Callable[[], object]) -> None:
        parameters = sorted(item for item in request.query_params.multi_items() if item[0] != "token")
        digest = hashlib.sha256(ascii((request.scope["path"], parameters)).encode() + await request.body()).digest()
        async with self._one_at_a_time:
            if digest in self._made:
                return
            await run_in_threadpool(change)
            if seen:
                self._made.append(digest)
