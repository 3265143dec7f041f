"""Hands a table's or a hall's snapshots to every WebSocket. A slow viewer skips to the newest, and holds up nobody."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Protocol

from starlette.websockets import WebSocket, WebSocketDisconnect

from crokicam.errors import CrokicamError
from crokicam.web.guard import role_of
from crokicam.web.limits import RESERVED_PLACES, Limits, Places

# Pages take a longer silence for a lost connection.
HEARTBEAT_S = 5.0
HEARTBEAT = '{"type":"heartbeat"}'
# WebSocket close codes.
RESTARTING = 1012
TRY_AGAIN_LATER = 1013


class SnapshotSource(Protocol):
    def subscribe(self, callback: Callable[[object], object]) -> Callable[[], None]: ...


class Broadcaster:
    def __init__(self, source: SnapshotSource, limits: Limits, interval_s: float = 0.0) -> None:
        """A viewer is sent snapshots no more often than every `interval_s`."""
        self._source = source
        self._interval_s = interval_s
        self._stall_s = limits.stall_s
        self._places = Places(limits.viewers, "screens", RESERVED_PLACES)
        self._bells: dict[asyncio.Event, asyncio.Task[None]] = {}  # each viewer's, with the task that it wakes

    @contextmanager
    def running(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()

        def on_snapshot(_: object) -> None:
            loop.call_soon_threadsafe(self._ring)

        unsubscribe = self._source.subscribe(on_snapshot)
        try:
            yield
        finally:
            unsubscribe()

    async def serve(self, socket: WebSocket, state: Callable[[], str]) -> None:
        """Send snapshots to a viewer until either end stops.

        `state` gives the JSON that this viewer should have now.
        """
        # A browser shows its page nothing of a refused handshake, so a full house is said in the closing frame.
        await socket.accept()
        try:
            with self._places.take(role_of(socket)):
                await self._until_either_end_stops(socket, state)
        except CrokicamError as error:
            with suppress(WebSocketDisconnect):
                await socket.close(TRY_AGAIN_LATER, error.message)

    def dismiss_viewers(self) -> None:
        """Close every WebSocket. Pages connect again by themselves, to whatever is served here next."""
        for sending in self._bells.values():
            sending.cancel()

    def _ring(self) -> None:
        for bell in self._bells:
            bell.set()

    async def _until_either_end_stops(self, socket: WebSocket, state: Callable[[], str]) -> None:
        bell = asyncio.Event()
        self._bells[bell] = asyncio.create_task(self._send(socket, state, bell))
        tasks = [self._bells[bell], asyncio.create_task(_wait_for_close(socket))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if self._bells[bell].cancelled():
                with suppress(WebSocketDisconnect, RuntimeError):
                    await socket.close(RESTARTING)
        finally:
            del self._bells[bell]
            for task in tasks:
                task.cancel()

    async def _send(self, socket: WebSocket, state: Callable[[], str], bell: asyncio.Event) -> None:
        sent, heartbeat_due = None, 0.0
        # uvicorn raises RuntimeError for a message to a connection that it has just closed.
        with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
            while True:
                bell.clear()
                message = f'{{"type":"snapshot","role":"{role_of(socket).name.lower()}","state":{state()}}}'
                if message != sent or time.monotonic() >= heartbeat_due:
                    async with asyncio.timeout(self._stall_s):
                        await socket.send_text(HEARTBEAT if message == sent else message)
                    sent, heartbeat_due = message, time.monotonic() + HEARTBEAT_S
                await asyncio.sleep(self._interval_s)
                with suppress(TimeoutError):
                    async with asyncio.timeout(heartbeat_due - time.monotonic()):
                        await bell.wait()


async def _wait_for_close(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
