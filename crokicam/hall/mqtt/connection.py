"""A connection to an MQTT broker that reconnects by itself."""

from __future__ import annotations

import logging
import re
import socket
import ssl
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field

from crokicam.errors import CrokicamError
from crokicam.match.values import Value
from crokicam.text import read_text

if TYPE_CHECKING:
    from paho.mqtt.client import MQTTMessage
    from paho.mqtt.reasoncodes import ReasonCode

ROOT = "crokicam/v1"
ONLINE, OFFLINE = "online", "offline"
USUAL_PORTS = {"mqtt": 1883, "mqtts": 8883}
# A peer whose plug is pulled is given up after one and a half times this.
KEEP_ALIVE_S = 10
LONGEST_RETRY_S = 2
GOODBYE_S = 1.0
AUTHORITY_LIMIT_BYTES = 32 << 10

log = logging.getLogger(__name__)


class BrokerAddress(Value):
    host: str = Field(min_length=1)
    port: int = Field(ge=1, le=65535)
    username: str | None = None
    password: str | None = Field(default=None, repr=False)
    tls: bool = False
    authority: str | None = Field(default=None, repr=False, description="The certificate to trust, as PEM.")

    @classmethod
    def from_url(cls, url: str) -> Self:
        try:
            parts = urlsplit(url if "://" in url else f"mqtt://{url}")
            username, password = (each and unquote(each) for each in (parts.username, parts.password))
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port or USUAL_PORTS[parts.scheme]
            query, _, path = parts.query.partition("=")
            if parts.scheme not in USUAL_PORTS or parts.path.strip("/") or parts.fragment or query not in ("", "ca"):
                raise ValueError
            broker = cls(host=host, port=port, username=username, password=password, tls=parts.scheme == "mqtts")
        except (ValueError, KeyError):  # the URL is not quoted, as it may hold a password
            message = "Write the broker as mqtt://USER:PASSWORD@HOST:PORT, or with mqtts:// for TLS."
            raise CrokicamError("bad_option", message) from None
        if query and not broker.tls:
            raise CrokicamError("bad_option", "A certificate authority is for a broker at mqtts://, not mqtt://.")
        return broker.but(authority=_authority_in(Path(unquote(path)).expanduser())) if query else broker


def _authority_in(path: Path) -> str:
    """Read a file's certificates alone. They are handed to the boards that join, and a key beside them must not be."""
    text = read_text(path, AUTHORITY_LIMIT_BYTES, "certificate file")
    certificates = "\n".join(re.findall(r"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----", text, re.DOTALL))
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=certificates)
    except (ssl.SSLError, ValueError, TypeError):
        raise CrokicamError("bad_option", f"{path}: This holds no certificate in PEM form.") from None
    return certificates


def _cause_of(error: BaseException | None) -> str:
    """Say why a connection failed. paho passes no error to its callback, but calls it while handling one."""
    if isinstance(error, ssl.SSLCertVerificationError):
        advice = "If it has an authority of its own, add ?ca=FILE to its address"
        return f"has a certificate that is not trusted ({error.verify_message}). {advice}"
    return "cannot be reached"


class Connection:
    """Says `online` on its status topic, and leaves `offline` there as its will. Callbacks run on its own thread."""

    def __init__(
        self,
        broker: BrokerAddress,
        status_topic: str,
        subscriptions: Sequence[str],
        on_connect: Callable[[], object],
        on_message: Callable[[str, bytes], object],
    ) -> None:
        from paho.mqtt.client import Client
        from paho.mqtt.enums import CallbackAPIVersion

        self.fault: str | None = None  # why the last tries to connect failed
        self._failures = 0
        self._broker, self._status_topic, self._subscriptions = broker, status_topic, subscriptions
        self._on_connect, self._on_message = on_connect, on_message
        # With a lasting id, the broker drops a dead connection, and tells its will, before it takes the new one.
        self._client = client = Client(CallbackAPIVersion.VERSION2, client_id=status_topic.replace("/", "-"))
        client.username_pw_set(broker.username, broker.password)
        if broker.tls:
            client.tls_set_context(ssl.create_default_context(cadata=broker.authority))
        client.will_set(status_topic, OFFLINE, qos=1, retain=True)
        client.reconnect_delay_set(1, LONGEST_RETRY_S)
        client.on_connect = lambda _client, _data, _flags, reason, _properties: self._answered(reason)
        client.on_connect_fail = lambda *_: self._failed(_cause_of(sys.exception()))
        client.on_message = lambda _client, _data, message: self._received(message)

    def start(self) -> None:
        self._client.connect_async(self._broker.host, self._broker.port, KEEP_ALIVE_S)
        self._client.loop_start()

    def stop(self) -> None:
        if self.is_connected:
            goodbye = self._client.publish(self._status_topic, OFFLINE, qos=1, retain=True)
            if not goodbye.rc:
                goodbye.wait_for_publish(GOODBYE_S)
        self._client.disconnect()
        self._client.loop_stop()

    @property
    def is_connected(self) -> bool:
        return self._client.is_connected()

    def publish(self, topic: str, payload: str, retain: bool = False) -> None:
        """Publish if connected. Nothing is queued, as each end says what matters again when it connects."""
        if self.is_connected:
            self._client.publish(topic, payload, retain=retain)

    def _answered(self, reason: ReasonCode) -> None:
        if reason.is_failure:
            self._failed(f"refuses the connection ({reason})")
            return
        self.fault, self._failures = None, 0
        if isinstance(own_socket := self._client.socket(), socket.socket):
            own_socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._client.subscribe([(topic, 0) for topic in self._subscriptions])
        self.publish(self._status_topic, ONLINE, retain=True)
        self._on_connect()

    def _failed(self, cause: str) -> None:
        fault = f"The MQTT broker at {self._broker.host} port {self._broker.port} {cause}."
        self._failures += 1
        # One failure is usual: the broker is restarting, or has not yet read a new board's password.
        if self._failures > 1 and fault != self.fault:
            log.warning("%s Trying again.", fault)
            self.fault = fault

    def _received(self, message: MQTTMessage) -> None:
        try:
            self._on_message(message.topic, bytes(message.payload))
        except (ValueError, CrokicamError) as error:
            log.warning("A message on %r was not used: %.200s", message.topic, error)
        except Exception:  # paho's thread would end, and the link with it
            log.exception("A message on %r could not be handled.", message.topic)
