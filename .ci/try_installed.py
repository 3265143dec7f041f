"""Use an installed crokicam as a newcomer would, away from the checkout: python .ci/try_installed.py PROGRAM

It scores two photos, referees the sample recording and opens the app. The program gets an empty PATH, so it can lean
on no Python and no tool of this computer's. Only the standard library is used here.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[1] / "sample_images"
SAMPLE_POINTS = json.loads((SAMPLES / "round.json").read_text())["points"]
PATIENCE_S = 240


def answers(program, *arguments):
    done = subprocess.run([program, *arguments, "--json"], check=True, stdout=subprocess.PIPE, timeout=PATIENCE_S)
    return [json.loads(line) for line in done.stdout.splitlines()]


def fetch(address, body=None):
    data = body and json.dumps(body).encode()
    request = urllib.request.Request(address, data, {"Content-Type": "application/json"}, method=body and "PUT")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=PATIENCE_S) as answer:
        return answer.read().decode()


def wait_for(what, attempt):
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        try:
            if attempt():
                return
        except OSError:
            pass
        time.sleep(0.3)
    sys.exit(f"Gave up waiting for {what}.")


def try_photos(program):
    photo = shutil.copy(SAMPLES / "rendered-overhead.jpg", "photo.jpg")
    scores = answers(program, "score", photo, shutil.copy(photo, "copy.jpg"))
    points = [[team["points"] for team in score["teams"]] for score in scores]
    assert points == [[65, 20]] * 2, points


def try_recording(program):
    (match,) = answers(program, "replay", shutil.copy(SAMPLES / "round.mp4", "round.mp4"), "--rules", "tournament")
    assert match["rounds"][0]["points"] == SAMPLE_POINTS, match["rounds"][0]["points"]


def try_app(program):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    origin = f"http://127.0.0.1:{port}"

    def has_ruled():
        match = json.loads(fetch(f"{origin}/api/v1/state"))["match"]
        return match and any(played["shots"] for played in match["rounds"])

    with subprocess.Popen([program, "app", "--port", str(port)]) as app:
        try:
            wait_for("the first page", lambda: "<title>" in fetch(origin))
            assert "import" in fetch(f"{origin}/static/js/console/main.js")
            fetch(f"{origin}/api/v1/camera/source", {"source": "sample"})
            wait_for("a ruling on the sample", has_ruled)
        finally:
            app.terminate()


if __name__ == "__main__":
    installed = str(Path(sys.argv[1]).absolute())
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chdir(folder)
        # A "browser" that does nothing keeps a real one from opening.
        os.environ.update(PATH="", CROKICAM_HOME=str(Path(folder, "home")), BROWSER="/bin/true")
        for trial in try_photos, try_recording, try_app:
            trial(installed)
    print(f"{sys.argv[1]} scores photos, referees a recording and opens the app.")
