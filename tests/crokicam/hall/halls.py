"""A hall as the command that users run, with its real broker, all on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import warnings
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from urllib.parse import urlsplit

import pytest
from paho.mqtt.client import CallbackAPIVersion, Client

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.mosquitto import find_program
from tests.crokicam.web.boards import Board

LOOPBACK = "127.0.0.1"
# Each process has its own, below those that the system hands out, which any connection may take before they are used.
PORTS_EACH = 20
OWN_PORTS = cycle(12_000 + os.getpid() % 1000 * PORTS_EACH + number for number in range(PORTS_EACH))


def need_mosquitto():
    try:
        return find_program("mosquitto")
    except CrokicamError:
        warnings.warn("The MQTT tests were skipped. Install Mosquitto: sudo apt install mosquitto", stacklevel=1)
        pytest.skip("Mosquitto is missing")


def free_port():
    for port in islice(OWN_PORTS, PORTS_EACH):
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return port
    raise AssertionError("Every port is taken")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


class RunningHall(Board):
    def tournament(self):
        return self.api.get("/tournament").json()

    def games(self):
        stage = self.tournament()["stages"][-1]
        return stage["sittings"][stage["current"]]["fixtures"]

    def camera(self, number):
        return self.state()["cameras"].get(str(number), {})

    def board_links(self, number):
        return self.api.get("/links").json()["boards"][number - 1]

    def call_next(self):
        return self.post("/changes", type="next", after=self.tournament()["next"]["after"])

    def kill_broker(self):
        os.kill(int((self.home / "hall" / ".broker" / "pid").read_text()), signal.SIGKILL)


@contextmanager
def hall_command(home, *flags, mqtt_port=0, port=0, **options):
    """It has tokens, as on a network, because it is given another name to answer to."""
    network = "--host", LOOPBACK, "--allow-host", "hall.example", "--port", port, "--mqtt-port", mqtt_port
    line = [sys.executable, "-m", "crokicam", "hall", "--home", home, *network, *flags, "--json"]
    with subprocess.Popen(list(map(str, line)), stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            links = json.loads(process.stdout.readline())
            address = urlsplit(links["organiser"])
            hall = RunningHall(address.port, address.query.removeprefix("token="))
            hall.process, hall.links, hall.home = process, links, home
            yield hall
        finally:
            process.terminate()


@contextmanager
def listening(broker, *topics):
    """Another MQTT client. Its `heard` is a list of (topic, payload, is_retained)."""
    client, is_ready = Client(CallbackAPIVersion.VERSION2), threading.Event()
    client.heard = []

    def connected(_client, _data, _flags, reason, _properties):
        client.is_refused = reason.is_failure
        if reason.is_failure or not topics:
            is_ready.set()
        else:
            client.subscribe([(topic, 0) for topic in topics])

    client.on_connect, client.on_subscribe = connected, lambda *_: is_ready.set()
    client.on_message = lambda _client, _data, got: client.heard.append((got.topic, got.payload.decode(), got.retain))
    client.username_pw_set(broker.username, broker.password)
    client.connect(broker.host, broker.port)
    client.loop_start()
    try:
        assert is_ready.wait(90)
        yield client
    finally:
        client.disconnect()
        client.loop_stop()
