"""Publishes one board's score and named events, and describes them for Home Assistant's discovery."""

from __future__ import annotations

import hashlib
import json
import socket
from contextlib import ExitStack
from importlib.metadata import version
from typing import Self

from crokicam.games import GAMES, game_named
from crokicam.hall.mqtt.connection import ONLINE, ROOT, BrokerAddress, Connection
from crokicam.live import Table
from crokicam.live.snapshots import Snapshot
from crokicam.match.announcements import Announcement, announcement_names
from crokicam.match.views import View

DISCOVERY = "homeassistant"
EVENT_TYPES = announcement_names(game_named(name).match for name in GAMES)
SENSORS = {
    "status": "Status",
    "stage": "Stage",
    "name_1": "Side 1",
    "name_2": "Side 2",
    "score_1": "Score 1",
    "score_2": "Score 2",
    "turn": "Turn",
}


class BoardState(View):
    board: str
    game: str
    status: str
    stage: str
    name_1: str
    name_2: str
    score_1: int
    score_2: int
    turn: str | None
    winner: str | None

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        shown = snapshot.state.scoreboard
        first, second = shown.sides
        return cls(
            board=shown.board,
            game=snapshot.state.game,
            status=shown.status,
            stage=shown.stage,
            name_1=first.name,
            name_2=second.name,
            score_1=first.score,
            score_2=second.score,
            turn=next((side.name for side in shown.sides if side.is_up), None),
            winner=next((side.name for side in shown.sides if side.is_winner), None),
        )


class HomeAssistant:
    """Use it in a `with` block. Events are never retained or sent late, so no light flashes for an old shot."""

    def __init__(self, table: Table, broker: BrokerAddress) -> None:
        self._table = table
        # It lasts through restarts and renaming, and differs for two boards on one machine.
        self.id = hashlib.sha256(ascii((socket.gethostname(), table.home.resolve())).encode()).hexdigest()[:8]
        self.root = f"{ROOT}/board/{self.id}"
        self._state: BoardState | None = None
        self._connection = Connection(
            broker, f"{self.root}/status", [f"{DISCOVERY}/status"], self._greet, self._receive
        )

    def __enter__(self) -> Self:
        with ExitStack() as opened:
            self._connection.start()
            opened.callback(self._connection.stop)
            opened.callback(self._table.subscribe(self._on_snapshot))
            opened.callback(self._table.subscribe_to_events(self._on_event))
            self._opened = opened.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._opened.close()

    def _greet(self) -> None:
        self._state = None
        self._on_snapshot(self._table.snapshot)

    def _receive(self, _topic: str, payload: bytes) -> None:
        if payload == ONLINE.encode():
            self._greet()

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        last, self._state = self._state, (state := BoardState.of(snapshot))
        if last is None or last.board != state.board:
            topic = f"{DISCOVERY}/device/crokicam_{self.id}/config"
            self._connection.publish(topic, self._discovery(state.board), retain=True)
        if state != last:
            self._connection.publish(f"{self.root}/state", state.model_dump_json(), retain=True)

    def _on_event(self, event: Announcement) -> None:
        facts = event.model_dump(mode="json", exclude={"name"}, exclude_none=True)
        self._connection.publish(f"{self.root}/event", json.dumps({"event_type": event.name, **facts}))

    def _discovery(self, board: str) -> str:
        device, release = f"crokicam_{self.id}", version("crokicam")
        components: dict[str, dict[str, str | list[str]]] = {
            "play": {
                "platform": "event",
                "name": "Play",
                "state_topic": f"{self.root}/event",
                "event_types": EVENT_TYPES,
            }
        }
        for key, name in SENSORS.items():
            reading = {"state_topic": f"{self.root}/state", "value_template": f"{{{{ value_json.{key} }}}}"}
            components[key] = {"platform": "sensor", "name": name, **reading}
        return json.dumps(
            {
                "device": {"identifiers": [device], "name": board or "crokicam", "sw_version": release},
                "origin": {"name": "crokicam", "sw_version": release},
                "availability_topic": f"{self.root}/status",
                "components": {key: {**each, "unique_id": f"{device}_{key}"} for key, each in components.items()},
            }
        )
