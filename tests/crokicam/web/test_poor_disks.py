"""The whole server, on a disk that is nearly full or cannot be written."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.crokicam.web.boards import serving

PHOTO = Path(__file__).parents[3] / "sample_images" / "rendered-overhead.jpg"
# Root may write anywhere, so it reads as nobody, once a pass over a copy has imported all that is needed.
READING = """
import json, os, sys
from pathlib import Path
from tests.crokicam.web.boards import serving
def read(home):
    with serving(Path(home), is_app=True) as board:
        [match] = board.api.get("/matches").json()
        while (players := board.api.get("/players").json())["pending"]:
            pass
        report = board.api.get(f"/matches/{match['id']}/report")
        change = board.api.post("/match/events", json={"type": "totals", "points": [5, 0]})
        names = sorted(each["name"] for each in players["players"])
        return [match["score"], names, report.status_code, change.status_code, board.state()["match"]["score"]]
read(sys.argv[1])
if os.geteuid() == 0:
    os.setuid(65534)
print(json.dumps(read(sys.argv[2])))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs folders that can be made read-only")
def test_on_a_read_only_disk_matches_and_players_are_read_and_a_change_is_refused(tmp_path):
    with serving(tmp_path) as board:
        board.post("/match", players=[["Ann"], ["Bo"]])
        board.record("totals", points=[35, 10])
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to other users
        home = shutil.copytree(tmp_path, Path(folder, "home"))
        for path in Path(folder), *Path(folder).rglob("*"):
            path.chmod(0o555 if path.is_dir() else 0o444)
        told = subprocess.run([sys.executable, "-B", "-c", READING, tmp_path, home], stdout=subprocess.PIPE, check=True)
    assert json.loads(told.stdout) == [[25, 0], ["Ann", "Bo"], 200, 503, [25, 0]]


def test_the_console_warns_before_pictures_stop_and_the_score_goes_on_after(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)

    def photograph(free_mb):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=free_mb * 10**6))
        board.post("/match")
        assert board.api.post("/match/photo", content=PHOTO.read_bytes()).is_success
        state = board.state()
        return state["notice"], state["pictures"], state["match"]["score"]

    with serving(tmp_path) as board:
        notice, *kept = photograph(free_mb=300)
        assert ("new rounds get no picture" in notice, kept) == (True, [[0], [45, 0]])
        notice, *kept = photograph(free_mb=50)
        assert ("Pictures are not being kept" in notice, kept) == (True, [[], [45, 0]])
        assert photograph(free_mb=5000) == (None, [0], [45, 0])
