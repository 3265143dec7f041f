"""Shots of the sample round that are tapped in while the camera is away."""

import pytest

from crokicam.live import Setup, Table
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
