"""Shots of the sample round that are tapped in while the camera is away."""

import time

import pytest

from crokicam.live import Setup, Table, analysis
from crokicam.live.camera_clock import CameraClock
from tests.crokicam.live.film import TOURNAMENT, Film, after_shot, right_points, running_points
from tests.waiting import until


def finished(table):
    until(lambda: table.snapshot.state.camera.state == "ended")
    return table.snapshot.data["match"]


@pytest.mark.parametrize("taps", [1, 2])
def test_they_count_once_when_its_video_arrives_late(tmp_path, taps):
    film = Film(after_shot(5), hold_s=after_shot(2))
    with Table(Setup(home=tmp_path, rules=TOURNAMENT), film) as table:
        until(lambda: table.snapshot.state.match.status == "playing")
        for _ in range(taps):
            table.correct({"type": "shot"})
        film.hold_s = 99
        match = finished(table)
    assert (running_points(match), match["questions"]) == (right_points(5), [])


def test_they_stand_when_it_was_not_filming_yet(tmp_path):
    with Table(Setup(home=tmp_path, rules=TOURNAMENT)) as table:
        for _ in range(2):
            table.correct({"type": "shot"})
        table.use_camera(Film(after_shot(1)))
        assert [shot["time_s"] is None for shot in finished(table)["rounds"][0]["shots"]] == [True, True, False]


def test_a_round_that_is_typed_before_any_of_its_video_arrives_counts_once(tmp_path, monkeypatch):
    times_s = [time.time() - 25]  # the film is 25 s late from the moment that it goes on
    monkeypatch.setattr(analysis, "CameraClock", lambda: CameraClock(lambda: times_s[-1]))
    film = Film(after_shot(2), hold_s=1.0)
    with Table(Setup(home=tmp_path, rules=TOURNAMENT), film) as table:
        until(lambda: table.snapshot.state.fit)
        table.correct({"type": "totals", "points": [20, 75]})
        times_s.append(times_s[0] + 25)
        film.hold_s = 99
        match = finished(table)
    assert [(len(each["shots"]), each["points"]) for each in match["rounds"]] == [(2, [20, 75])]
