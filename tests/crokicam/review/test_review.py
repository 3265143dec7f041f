import io
import json
import shutil
import sys
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from calibration.camera import project
from crokicam.cli import main
from crokicam.games import CROKINOLE
from crokicam.match import Match
from crokicam.photo.boards import NO_HINTS
from crokicam.recordings.footage import Footage
from crokicam.recordings.keeper import Keeper
from crokicam.recordings.playback import Playback
from crokicam.recordings.sample import SAMPLE_CLIP
from tests.crokicam.live.film import SAMPLES, after_shot, running_points
from tests.crokicam.web.boards import TOKENS, disc, refusal, serving, shoot


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A data folder in which `replay --save` has kept the sample's first four shots, and the video that it read."""
    folder = tmp_path_factory.mktemp("saved")
    video = shutil.copy(SAMPLE_CLIP, folder / "game.mp4")
    words = ["replay", video, "--rules", "tournament", "--end", after_shot(4), "--save", "--home", folder / "home"]
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit, match="0"):
        patch.setattr(sys, "argv", ["crokicam", *map(str, words)])
        main()
    return folder / "home", video


@pytest.fixture
def board(saved, tmp_path):
    with serving(shutil.copytree(saved[0], tmp_path / "home"), TOKENS) as board:
        board.stored = f"/matches/{board.api.get('/matches').json()[0]['id']}"
        yield board


def moment(board, **at):
    return board.api.get(f"{board.stored}/moment", params=at).json()


def picture(board, name="picture.jpg", **at):
    answer = board.api.get(f"{board.stored}/moment/{name}", params=at)
    assert answer.is_success, answer.text
    return cv2.imdecode(np.frombuffer(answer.content, np.uint8), cv2.IMREAD_COLOR)


def colour_of(bgr):
    """Of a pixel of the sample, whose discs are green and red."""
    _, green, red = map(int, bgr)
    return "green" if green > red else "red" if red > 1.7 * green else "wood"


def assert_marks_lie_on_their_discs(board, **at):
    state, image = moment(board, **at), picture(board, **at)
    assert list(image.shape[1::-1]) == state["picture"]["size_px"]
    assert state["play"]["discs"]
    for each in state["play"]["discs"]:
        x, y = project(np.array(state["picture"]["homography"]), np.array(each["mm"])).round().astype(int)
        colour = state["match"]["teams"][each["team"]]["colour"]
        assert colour_of(image[y, x]) == colour
        close_up = picture(board, "close-up.jpg", x_mm=each["mm"][0], y_mm=each["mm"][1], **at)
        assert colour_of(close_up[240, 240]) == colour


@pytest.mark.parametrize(("shot", "points"), [(3, [35, 20]), (4, [25, 35])])
def test_a_shots_moment_shows_the_board_as_that_shot_left_it(board, shot, points):
    state = moment(board, shot=shot)
    assert (state["play"]["points"], state["picture"]["kind"]) == (points, "video")
    assert_marks_lie_on_their_discs(board, shot=shot)


def test_a_shots_clip_is_short_h264_that_a_browser_can_seek_in(board):
    address = f"{board.stored}/moment/clip.mp4?shot=3"
    with av.open(io.BytesIO(board.api.get(address).content)) as clip:
        assert clip.streams.video[0].codec_context.name == "h264"
        assert 1 < clip.duration / av.time_base < 7
    assert board.api.get(address, headers={"range": "bytes=0-1"}).status_code == 206


def test_without_its_video_a_match_shows_diagrams_and_each_rounds_final_picture(board, saved):
    video = saved[1]
    whole = video.read_bytes()
    video.write_bytes(whole[:1000])  # another file has taken its name
    try:
        assert moment(board, shot=3)["picture"] is None
        assert moment(board, shot=3)["video"]["is_at_hand"] is False
        assert refusal(board.api.get(f"{board.stored}/moment/clip.mp4?shot=3")) == (404, "no_picture")
        assert moment(board, shot=4)["picture"]["kind"] == "photo"
        assert_marks_lie_on_their_discs(board, shot=4)
    finally:
        video.write_bytes(whole)


def test_a_video_that_is_the_users_own_is_never_deleted(board, saved):
    assert refusal(board.api.delete(f"{board.stored}/video")) == (409, "conflict")
    assert saved[1].exists()


def test_a_stored_match_is_corrected_while_another_is_played(board):
    board.post("/match", players=[["Cy"], ["Di"]])
    live = board.record("totals", points=[10, 0])["match"]
    (shot_disc,) = moment(board, shot=3)["play"]["discs"]
    board.post(f"{board.stored}/events", type="correct_disc", disc=shot_disc["id"], shot=3, points=10)
    state = board.post(f"{board.stored}/events", type="names", players=[["Ann"], ["Bob"]])
    assert (state["match"]["names"], running_points(state["match"])[2:]) == (["Ann", "Bob"], [[30, 20], [25, 35]])
    assert moment(board, shot=3)["play"]["points"] == [30, 20]

    undone = board.post(f"{board.stored}/events", type="undo", event=moment(board, shot=1)["play"]["undo"]["event"])
    assert undone["match"]["names"] == ["Green", "Red"]
    exported = json.loads(board.api.get(f"{board.stored}/export").content)
    assert running_points(exported)[2] == [30, 20]
    assert board.state()["match"] == live


def test_reviewing_the_match_on_the_board_changes_the_screens_too(board):
    board.post("/match")
    id = board.record("totals", points=[10, 0])["match"]["id"]
    board.post(f"/matches/{id[:8]}/events", type="totals", round=1, points=[25, 0])
    assert board.record("totals", points=[5, 0])["match"]["score"] == [30, 0]


def test_a_removed_shots_moment_gives_way_to_its_rounds_end(board):
    board.post(f"{board.stored}/events", type="remove_shot", shot=4)
    assert moment(board, round=1, shot=4)["moment"] == {"round": 1, "shot": None}


def test_a_round_from_a_photo_has_marks_that_lie_on_its_discs(board):
    board.post("/match")
    state = board.api.post("/match/photo", content=(SAMPLES / "rendered-overhead.jpg").read_bytes()).json()
    board.stored = f"/matches/{state['match']['id']}"
    assert_marks_lie_on_their_discs(board, round=1)


def test_the_public_sees_no_stored_match_and_changes_nothing(board):
    public = board.with_token("")
    assert public.api.get(f"{board.stored}/moment?shot=3").status_code == 401
    for name in "picture.jpg", "clip.mp4", "close-up.jpg?x_mm=0&y_mm=0":
        assert public.api.get(f"{board.stored}/moment/{name}").status_code == 401
    assert public.api.post(f"{board.stored}/events", json={"type": "practice"}).status_code == 401


def test_a_disc_is_corrected_as_a_moment_shows_it_after_hands_have_moved_it(board):
    board.stored = f"/matches/{board.post('/match')['match']['id']}"
    shoot(board, disc(1, 0, 15, [0, 80]))
    board.record("position", discs=[disc(1, 0, 10, [0, 120]), disc(2, 1, 5, [0, 250])])
    shoot(board, disc(3, 1, 5, [250, 0]), disc(1, 0, 5, [-250, 0]))
    for id, points in (1, 5), (2, 10):
        board.post(f"{board.stored}/events", type="correct_disc", disc=id, shot=1, tidied=True, points=points)
    assert [moment(board, shot=shot)["play"]["points"] for shot in (1, 2)] == [[5, 10], [5, 15]]


def test_each_shot_keeps_its_own_moment_of_the_video(tmp_path):
    playback = Playback(SAMPLE_CLIP, Match.start(CROKINOLE.match), None, NO_HINTS, 30, end_s=after_shot(2))
    with closing(Keeper(playback, tmp_path)) as keeper:
        for stretch in (stretch for step in playback.steps() for stretch in step.found):
            keeper.add(stretch)
        (id,) = keeper.keep()
    shots = Footage.load(tmp_path, id).shots
    assert shots[1].flick_s < shots[1].rest_s < shots[2].flick_s < shots[2].rest_s
