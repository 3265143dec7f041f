"""The install script, run into a folder, with the system's tools replaced by ones that only note their calls."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the script is for Raspberry Pi OS")

SCRIPT = Path(__file__).parents[2] / "deploy" / "install.sh"
TOOLS = {
    "usr/bin/id": "echo 0",
    "usr/bin/apt-get": "",
    "usr/bin/apt-cache": "",
    "usr/bin/systemctl": "",
    "usr/bin/python3": "",
    "usr/bin/runuser": 'echo "$CROKICAM_SOURCE $CROKICAM_HOME $#" >"$DESTDIR/asked"; echo http://board.local:8620',
    "opt/crokicam/bin/pip": "",
}


@pytest.fixture
def pi(tmp_path):
    system = "etc/systemd/system", "etc/polkit-1/rules.d", "run/systemd/system"
    for folder in "usr/bin", "usr/local/bin", "opt/crokicam/bin", *system:
        (tmp_path / folder).mkdir(parents=True)
    for path, body in TOOLS.items():
        (tmp_path / path).write_text(f'#!/bin/sh\necho "{Path(path).name} $*" >>"$DESTDIR/calls"\n{body}\n')
        (tmp_path / path).chmod(0o755)
    (tmp_path / "etc/os-release").write_text('VERSION_ID="13"\n')
    return tmp_path


def install(pi, *arguments):
    env = {"DESTDIR": str(pi), "SUDO_USER": "club", "PATH": f"{pi}/usr/bin:{os.environ['PATH']}"}
    return subprocess.run(["bash", SCRIPT, *arguments], env=env, capture_output=True, text=True, check=False)


def test_installing_starts_the_service_and_ends_with_its_address(pi):
    assert install(pi).stdout.endswith("http://board.local:8620\n")
    assert "\nUser=club\n" in (pi / "etc/systemd/system/crokicam.service").read_text()
    assert "CROKICAM_SOURCE=''" in (pi / "etc/crokicam.env").read_text()
    assert 'subject.user === "club"' in (pi / "etc/polkit-1/rules.d/50-crokicam.rules").read_text()
    assert "python3-picamera2\n" in (pi / "calls").read_text().partition("apt-get install")[2]
    assert "--system-site-packages" in (pi / "calls").read_text()
    assert (pi / "calls").read_text().endswith("systemctl restart crokicam\n")


def test_installing_again_keeps_the_camera_and_its_password_private(pi):
    runs = [install(pi, "rtsp://admin:a$b&c@camera.example/"), install(pi)]
    settings = pi / "etc/crokicam.env"
    assert [run.returncode for run in runs] == [0, 0]
    assert settings.read_text() == "CROKICAM_FLAGS=''\nCROKICAM_SOURCE='rtsp://admin:a$b&c@camera.example/'\n"
    assert settings.stat().st_mode & 0o777 == 0o600
    assert "a$b" not in runs[0].stdout + (pi / "calls").read_text()


@pytest.mark.parametrize("quote", ["'", ""])
@pytest.mark.parametrize("arguments", [(), ("--links",)])
def test_the_links_are_printed_with_the_services_own_settings(pi, quote, arguments):
    flags = '--port 9000 --board "Table 3"'
    settings = f"CROKICAM_FLAGS={quote}{flags}{quote}\nCROKICAM_SOURCE='phone'\nCROKICAM_HOME=/srv/board\r\n"
    (pi / "etc/crokicam.env").write_text(settings)
    assert install(pi, *arguments).stdout.endswith("http://board.local:8620\n")
    assert "serve --host 0.0.0.0 --port 9000 --board Table 3 --links\n" in (pi / "calls").read_text()
    assert (pi / "asked").read_text() == "phone /srv/board 12\n"
    assert ("apt-get" in (pi / "calls").read_text()) == (not arguments)


def test_bookworm_is_refused_before_anything_is_changed(pi):
    (pi / "etc/os-release").write_text('VERSION_ID="12"\n')
    assert "Trixie" in install(pi).stderr
    assert "apt-get" not in (pi / "calls").read_text()
