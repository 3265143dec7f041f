"""The hall's own broker: Mosquitto, started again whenever it stops."""

from __future__ import annotations

import logging
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.files import drafting
from crokicam.hall.mqtt.connection import ROOT
from crokicam.hall.mqtt.messages import Topics
from crokicam.hall.mqtt.private_files import write_private
from crokicam.hall.mqtt.roster import HALL_USER

NOT_INSTALLED = (
    "Camera boards need the MQTT broker Mosquitto. Install it with `sudo apt install mosquitto` (on a Mac, "
    "`brew install mosquitto`), and start the hall again. Phones work without it."
)
# Packages put it where an ordinary user's PATH may not look.
SYSTEM_FOLDERS = ("/usr/sbin", "/usr/local/sbin", "/opt/homebrew/sbin", r"C:\Program Files\mosquitto")
APPARMOR_PROFILE = Path("/etc/apparmor.d/mosquitto")
STARTUP_S = 30
RESTART_AFTER_S = 1.0
# Many times the longest run of events that a board sends at once.
PACKET_LIMIT_BYTES = 8 << 20
# Its input closes when the hall ends, however that is, so a killed hall leaves no broker holding the port.
_STOPS_ORPHAN = "import os, signal, sys; sys.stdin.read(); os.kill(int(sys.argv[1]), signal.SIGTERM)"

log = logging.getLogger(__name__)


def find_program(name: str) -> str:
    program = shutil.which(name, path=os.pathsep.join((*os.get_exec_path(), *SYSTEM_FOLDERS)))
    if program is None:
        raise CrokicamError("no_broker", NOT_INSTALLED)
    return program


class Mosquitto:
    """Each board has its own password, and may use only its own topics. A port of 0 takes any that is free."""

    def __init__(self, folder: Path, host: str, port: int, hall: str) -> None:
        self._program, self._hasher = find_program("mosquitto"), find_program("mosquitto_passwd")
        self._folder, self._host, self._topics = folder, host, Topics(hall, "%u")
        self.local_host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)  # where this machine reaches it
        self.port = self._free_port(port)
        self._process: subprocess.Popen[bytes] | None = None
        self._stopping = threading.Event()
        self._lock = threading.Lock()
        self._thread = threading.Thread(target=self._keep_running, name="mosquitto", daemon=True)

    def start(self, passwords: Mapping[str, str]) -> None:
        """Start the broker, and return once it accepts connections."""
        self._write_settings()
        self.set_passwords(passwords)
        self._thread.start()
        deadline = time.monotonic() + STARTUP_S
        while time.monotonic() < deadline and (self._process is None or self._process.poll() is None):
            with suppress(OSError), socket.create_connection((self.local_host, self.port), timeout=1):
                return
            time.sleep(0.02)
        self.stop()
        raise CrokicamError("no_broker", self._why_not_started())

    def _why_not_started(self) -> str:
        said = f"Mosquitto did not start. {self._folder / 'log.txt'} says why."
        if not APPARMOR_PROFILE.exists():
            return said
        # Ubuntu confines it to /etc/mosquitto, and a profile's local file is the supported way to widen that.
        rule = shlex.quote(f'"{self._folder.resolve()}/**" rwk,')
        return (
            f"{said} If it could not open a file, or says nothing, AppArmor is keeping it out. Let it in with "
            f"`echo {rule} | sudo tee -a /etc/apparmor.d/local/mosquitto` and "
            f"`sudo apparmor_parser -r {APPARMOR_PROFILE}`, and start the hall again. Phones work without it."
        )

    def stop(self) -> None:
        with self._lock:
            self._stopping.set()
            if self._process:
                self._process.terminate()
        self._thread.join()

    def set_passwords(self, passwords: Mapping[str, str]) -> None:
        with drafting(self._folder / "passwords") as draft:
            draft.touch(0o600)
            draft.write_text("".join(f"{name}:{password}\n" for name, password in passwords.items()))
            if subprocess.run([self._hasher, "-U", draft], capture_output=True, check=False).returncode:
                raise CrokicamError("no_broker", "mosquitto_passwd could not store the boards' passwords.")
        with self._lock:
            if self._process:
                # On Windows it cannot be told to read the file again, so it is stopped, and starts afresh.
                self._process.send_signal(getattr(signal, "SIGHUP", signal.SIGTERM))

    def _free_port(self, port: int) -> int:
        try:
            family = socket.AF_INET6 if ":" in self._host else socket.AF_INET
            with socket.create_server((self._host, port), family=family) as probe:
                return int(probe.getsockname()[1])
        except (OSError, OverflowError):
            message = f"Camera boards need port {port}, which is not free. Close the program that has it, and restart."
            raise CrokicamError("no_broker", message) from None

    def _write_settings(self) -> None:
        settings = [
            f"listener {self.port} {self._host}",
            "allow_anonymous false",
            "password_file passwords",
            "acl_file topics",
            "pid_file pid",
            "user root",  # only if started as root, when it would otherwise become a user who cannot read these files
            f"max_packet_size {PACKET_LIMIT_BYTES}",
            "set_tcp_nodelay true",
            "connection_messages false",
        ]
        topics = [
            f"pattern read {self._topics.hall_status}",
            f"pattern read {self._topics.to_board('#')}",
            f"pattern write {self._topics.from_board('#')}",
            f"user {HALL_USER}",
            f"topic readwrite {ROOT}/hall/#",
        ]
        for name, lines in ("mosquitto.conf", settings), ("topics", topics):
            write_private(self._folder / name, "\n".join(lines) + "\n")

    def _keep_running(self) -> None:
        while True:
            with self._lock, (self._folder / "log.txt").open("wb") as output:
                if self._stopping.is_set():
                    return
                line = [self._program, "-c", "mosquitto.conf"]
                # In sessions of their own, Ctrl-C does not stop them before the hall has said goodbye.
                self._process = process = subprocess.Popen(
                    line, cwd=self._folder, stdout=output, stderr=output, start_new_session=True
                )
            line = [sys.executable, "-I", "-S", "-c", _STOPS_ORPHAN, str(process.pid)]
            with subprocess.Popen(line, stdin=subprocess.PIPE, start_new_session=True) as watcher:
                process.wait()
                watcher.kill()
            if self._stopping.wait(RESTART_AFTER_S):
                return
            log.warning("Mosquitto has stopped, and is being started again.")
