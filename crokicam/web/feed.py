"""Hands the table's snapshots to every WebSocket. A slow viewer skips to the newest, and holds up nobody."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from crokicam.errors import CrokicamError
from crokicam.live import Table
from crokicam.web.guard import role_of
from crokicam.web.limits import RESERVED_PLACES, Limits, Places

# Pages take a longer silence for a lost connection.
HEARTBEAT_S = 5.0
HEARTBEAT = '{"type":"heartbeat"}'
TRY_AGAIN_LATER = 1013  # a WebSocket close code


class Feed:
    def __init__(self, table: Table, limits: Limits) -> None:
        self._table = table
        self._stall_s = limits.stall_s
        self._places = Places(limits.viewers, "screens", RESERVED_PLACES)
        self._bells: set[asyncio.Event] = set()

    @contextmanager
    def running(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()

        def on_snapshot(_: object) -> None:
            loop.call_soon_threadsafe(self._ring)

        unsubscribe = self._table.subscribe(on_snapshot)
        try:
            yield
        finally:
            unsubscribe()

    async def serve(self, socket: WebSocket) -> None:
        # A browser shows its page nothing of a refused handshake, so a full house is said in the closing frame.
        await socket.accept()
        try:
            with self._places.take(role_of(socket)):
                await self._until_either_end_stops(socket)
        except CrokicamError as error:
            with suppress(WebSocketDisconnect):
                await socket.close(TRY_AGAIN_LATER, error.message)

    def _ring(self) -> None:
        for bell in self._bells:
            bell.set()

    async def _until_either_end_stops(self, socket: WebSocket) -> None:
        bell = asyncio.Event()
        self._bells.add(bell)
        tasks = [asyncio.create_task(self._send(socket, bell)), asyncio.create_task(_wait_for_close(socket))]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._bells.remove(bell)
            for task in tasks:
                task.cancel()

    async def _send(self, socket: WebSocket, bell: asyncio.Event) -> None:
        sent = None
        # uvicorn raises RuntimeError for a message to a connection that it has just closed.
        with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
            while True:
                bell.clear()
                snapshot, role = self._table.snapshot, role_of(socket).name.lower()
                message = f'{{"type":"snapshot","role":"{role}","state":{snapshot.text}}}'
                async with asyncio.timeout(self._stall_s):
                    await socket.send_text(HEARTBEAT if message == sent else message)
                sent = message
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_S):
                        await bell.wait()


async def _wait_for_close(socket: WebSocket) -> None:
    while (await socket.receive())["type"] != "websocket.disconnect":
        pass
