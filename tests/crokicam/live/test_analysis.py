"""An evening under the camera, on the first shots of the sample round."""

import io
import json
import subprocess
import sys
import zipfile

import cv2
import numpy as np
import pytest

from crokicam.errors import CrokicamError
from crokicam.live import Setup, Table, analysis
from crokicam.referee.records import ShotRecords
from crokicam.sources.cameras import capture
from crokicam.sources.cameras.feed import CameraError
from crokicam.sources.recording import open_recording
from crokicam.store import MatchStore
from crokicam.watch import Watcher
from tests.crokicam.live.film import SAMPLES, SHOTS, TOURNAMENT, Film, after_shot, right_points, running_points
from tests.waiting import until


def at(home, film):
    return Table(Setup(home=home, rules=TOURNAMENT), film)


def camera_state(table, state):
    return until(lambda: table.snapshot.data["camera"]["state"] == state and table.snapshot.data)


def shots_seen(table, count):
    until(lambda: (table.snapshot.data["last_shot"] or {}).get("serial") == count)


def decoded(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def is_green(pixel):
    return pixel[1] > 1.5 * pixel[2]


def test_a_match_starts_by_itself_from_its_first_shot_and_keeps_its_pictures(tmp_path):
    with at(tmp_path, Film(after_shot(3))) as table:
        data = camera_state(table, "ended")
        assert (data["match"]["status"], running_points(data["match"])) == ("playing", right_points(3))
        assert (data["advice"], data["notice"], data["pictures"]) == ([], None, [])

        times_s = [time_s for time_s, _ in table.slow_replay()]
        assert times_s[0] < SHOTS[2]["time_s"] < times_s[-1] < SHOTS[2]["time_s"] + 2
        assert is_green(decoded(table.close_up(data["play"]["discs"][0]["mm"]))[240, 240])
        assert table.picture(annotated=True) is table.picture(annotated=True) != table.picture()

        assert table.correct({"type": "end_round"}).data["pictures"] == [0]
        final = decoded(table.round_picture(data["match"]["id"], 0))
        assert np.count_nonzero(is_green(final.T)) > 500

        zipfile.ZipFile(io.BytesIO(table.bug_report())).extractall(tmp_path / "report")
    assert len(json.loads((tmp_path / "report/tracks.json").read_text())) == 3
    assert (
        len(ShotRecords.from_json((tmp_path / "report/observations.json").read_bytes()).shown) >= 2
    )  # since the match began
    assert running_points(json.loads((tmp_path / "report/match.json").read_text())) == right_points(3)
    assert (tmp_path / "report/profile.json").read_bytes() == (tmp_path / "profiles/crokinole.json").read_bytes()
    picture = decoded((tmp_path / "report/now.jpg").read_bytes())
    assert (picture[:, :16].max(), picture[:, -16:].max(), picture.max() > 100) == (0, 0, True)
    start_s = json.loads((tmp_path / "report/report.json").read_text())["video_starts_s"]
    with open_recording(tmp_path / "report/shots.mkv") as video:
        assert {round(start_s + frame.time_s, 1) for frame in video} >= {round(shot["time_s"], 1) for shot in SHOTS[:3]}


def test_without_auto_start_practice_stays_off_the_record(tmp_path):
    film = Film(after_shot(2), hold_s=0)
    with at(tmp_path, film) as table, MatchStore(tmp_path) as store:
        table.change_settings(auto_start=False)
        film.hold_s = 99
        match = camera_state(table, "ended")["match"]
        assert (match["status"], running_points(match), store.recent()) == ("practice", right_points(2), [])


def test_nothing_counts_while_paused(tmp_path):
    film = Film(after_shot(1), hold_s=0)
    with at(tmp_path, film) as table:
        table.new_match()
        table.pause(True)
        film.hold_s = 99
        assert camera_state(table, "ended")["match"]["rounds"] == []


def test_a_result_is_held_while_each_side_flicks_once(tmp_path):
    film = Film(after_shot(2), hold_s=0)
    with at(tmp_path, film) as table:
        table.new_match(players=[["Player 1"], ["Player 2"]], rules={"preset": "casual"})
        result = table.correct({"type": "totals", "points": [120, 0]}).data["match"]
        film.hold_s = 99
        data = camera_state(table, "ended")
    assert (data["match"], data["last_shot"]["serial"]) == (result, 2)


def test_an_unplugged_camera_is_named_and_the_match_goes_on_when_it_returns(tmp_path, monkeypatch):
    monkeypatch.setattr(capture, "RETRY_S", 0.5)
    film = Film(after_shot(2), hold_s=SHOTS[1]["time_s"] - 2)
    with at(tmp_path, film) as table:
        shots_seen(table, 1)
        film.fault = CameraError("lost", "It was unplugged.")
        assert camera_state(table, "lost")["camera"]["message"] == "It was unplugged."
        film.fault, film.hold_s = None, 99
        assert running_points(camera_state(table, "ended")["match"]) == right_points(2)


def test_dragged_handles_are_refined_and_remembered(tmp_path):
    with at(tmp_path, Film(0.3)) as table:
        found = camera_state(table, "ended")["fit"]
        (tmp_path / "profiles/crokinole.json").unlink()
        dragged = table.set_handles((np.array(found["handles_px"]) + 10).tolist()).data["fit"]
        with pytest.raises(CrokicamError):
            table.set_handles([(0, 0), (1, 1), (2, 2), (3, 3)])
        assert table.snapshot.data["fit"] == dragged
    assert (found["by_hand"], dragged["by_hand"]) == (False, True)
    assert np.abs(np.sort(dragged["handles_px"], axis=0) - np.sort(found["handles_px"], axis=0)).max() < 1.5
    with at(tmp_path, Film(0.3)) as table:
        assert np.allclose(camera_state(table, "ended")["fit"]["handles_px"], dragged["handles_px"], atol=0.11)


def test_a_failing_referee_is_reported_and_started_again(tmp_path, monkeypatch):
    watch = Watcher.watch

    def failing_once(referee, frame, match):
        if frame.time_s == 0:
            raise ZeroDivisionError
        return watch(referee, frame, match)

    monkeypatch.setattr(analysis, "FAULT_PAUSE_S", 0)
    monkeypatch.setattr(Watcher, "watch", failing_once)
    with at(tmp_path, Film(0.3)) as table:
        data = camera_state(table, "ended")
    assert "started again" in data["notice"]
    assert data["fit"]["fit_mm"] < 0.5


def test_a_shot_that_cannot_be_stored_is_not_shown_and_the_screens_say_why(tmp_path, monkeypatch):
    def full_disk(*_):
        raise CrokicamError("disk_full", "The disk is full.")

    film = Film(after_shot(1), hold_s=0)
    with at(tmp_path, film) as table:
        table.new_match()
        monkeypatch.setattr(table.session.match, "commit", full_disk)
        film.hold_s = 99
        data = camera_state(table, "ended")
    assert (data["match"]["rounds"], data["notice"].endswith("The disk is full.")) == ([], True)


DOOMED = """
import os, signal, sys, time
from crokicam.referee.records import ShotRecords
from tests.crokicam.live.test_analysis import *

def show(snapshot):
    if len(running_points(snapshot.data["match"])) == 3:
        print(snapshot.text, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)

with at(sys.argv[1], Film(after_shot(3))) as table:
    table.subscribe(show)
    camera_state(table, "ended")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGKILL")
def test_killed_as_it_shows_a_shot_the_table_loses_nothing_and_plays_on(tmp_path):
    killed = subprocess.run([sys.executable, "-c", DOOMED, tmp_path], cwd=SAMPLES.parent, capture_output=True)
    assert killed.returncode == -9, killed.stderr
    shown = json.loads(killed.stdout)
    film = Film(after_shot(4), hold_s=0, start_s=SHOTS[3]["time_s"] - 2)
    with at(tmp_path, film) as table:
        resumed = json.loads(table.snapshot.text)
        assert (resumed["match"], resumed["play"]) == (shown["match"], shown["play"])
        film.hold_s = 99
        assert running_points(camera_state(table, "ended")["match"]) == right_points(4)
