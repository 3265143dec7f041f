import shutil
import uuid

import pytest

from crokicam.home import VIDEO_RESERVE
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.review import uploads
from crokicam.review.job import Instructions
from crokicam.review.worker import seconds_left
from crokicam.store import MatchStore
from tests.crokicam.live.film import TOURNAMENT, after_shot, running_points
from tests.crokicam.match.playing import totals
from tests.crokicam.store.power_cut import Disk
from tests.crokicam.web.boards import TOKENS, refusal, serving
from tests.waiting import until

VIDEO = SAMPLE_CLIP.read_bytes()


@pytest.fixture
def board(tmp_path):
    with serving(tmp_path, TOKENS) as board:
        yield board


def begin(board, size_bytes, name="game.mp4"):
    return board.post("/uploads", name=name, size_bytes=size_bytes)["id"]


def send(board, id, data, offset=0):
    return board.api.put(f"/uploads/{id}/piece", params={"offset": offset}, content=data)


def instruct(board, id, **instructions):
    return board.api.put(f"/uploads/{id}/instructions", json=instructions)


def listed(board):
    return board.api.get("/uploads").json()["uploads"]


def reaching(board, *stages):
    until(lambda: any(each["stage"] in stages for each in listed(board)))
    return next(each for each in listed(board) if each["stage"] in stages)


def videos_in(home):
    return [path.name for path in home.glob("videos/*/*") if not path.name.startswith(".")]


def test_pieces_join_up_in_order_and_one_sent_twice_counts_once(board, tmp_path):
    id = begin(board, 6, name="../Café: 1/2.mp4")
    assert send(board, id, b"abc").json()["received_bytes"] == 3
    assert send(board, id, b"abc").json()["received_bytes"] == 3
    assert refusal(send(board, id, b"f", offset=5)) == (409, "conflict")
    assert refusal(send(board, id, b"defg", offset=3)) == (413, "too_large")
    assert send(board, id, b"def", offset=3).json()["stage"] == "received"
    assert (tmp_path / "videos" / id / "_Café_ 1_2.mp4").read_bytes() == b"abcdef"


def test_chapter_files_are_sent_end_to_end_and_kept_apart_even_under_one_name(board, tmp_path):
    chapters = [{"name": "b.mp4", "size_bytes": 1}, {"name": "A.mp4", "size_bytes": 4}]
    id = board.post("/uploads", name="a.mp4", size_bytes=3, chapters=chapters)["id"]
    stages = [
        send(board, id, piece, offset).json()["stage"] for offset, piece in [(0, b"ab"), (2, b"cdef"), (6, b"gh")]
    ]
    assert stages == ["receiving", "receiving", "received"]
    held = {name: (tmp_path / "videos" / id / name).read_bytes() for name in videos_in(tmp_path)}
    assert held == {"a.mp4": b"abc", "b.mp4": b"d", "3 A.mp4": b"efgh"}


def test_the_time_left_follows_the_pace_so_far():
    assert [seconds_left(*given) for given in [(0.25, 60), (None, 60), (0.01, 1)]] == [180, None, None]


def test_a_video_past_the_disks_room_is_refused_before_it_is_sent(board, tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=VIDEO_RESERVE.stop_bytes + 41 * uploads.GB)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    begin(board, 40 * uploads.GB)
    answer = board.api.post("/uploads", json={"name": "second.mp4", "size_bytes": 2 * uploads.GB})
    assert (answer.status_code, "has room for 1.0 GB" in answer.text) == (413, True)


def test_only_the_consoles_link_may_upload_or_see_uploads(board):
    viewer = board.with_token(TOKENS.view)
    assert refusal(viewer.api.get("/uploads")) == (403, "read_only")
    assert refusal(send(viewer, begin(board, 3), b"abc")) == (403, "read_only")


@pytest.mark.parametrize(
    "instructions", [{"game": "chess"}, {"rules": {"target": -1}}, {"start_s": 20, "end_s": 10}], ids=str
)
def test_instructions_that_cannot_be_followed_are_refused_at_once(board, instructions):
    assert instruct(board, begin(board, 3), **instructions).status_code == 422
    assert listed(board)[0]["instructions"] is None


def test_a_file_that_is_no_video_fails_by_name_and_can_be_removed(board, tmp_path):
    id = begin(board, 3, name="notes.mp4")
    assert instruct(board, id).json()["stage"] == "receiving"
    send(board, id, b"abc")
    assert "notes.mp4 is not a video" in reaching(board, "failed")["error"]
    assert board.api.delete(f"/uploads/{id}").json()["uploads"] == []
    assert videos_in(tmp_path) == []


def test_cancelling_part_way_through_scoring_leaves_no_match_and_no_video(board, tmp_path):
    id = begin(board, len(VIDEO))
    send(board, id, VIDEO)
    instruct(board, id, rules=TOURNAMENT)
    until(lambda: listed(board)[0]["shots"])
    board.api.delete(f"/uploads/{id}")
    assert (listed(board), board.api.get("/matches").json(), videos_in(tmp_path)) == ([], [], [])
    assert not list(tmp_path.glob("pictures/*"))
    assert refusal(send(board, id, b"")) == (404, "no_upload")


def test_each_piece_that_was_answered_outlasts_a_power_cut(tmp_path, monkeypatch):
    disk = Disk(tmp_path / "home", monkeypatch)
    receiver = uploads.Uploads(disk.folder)
    id = receiver.begin("game.mp4", 6).id
    for offset, piece in (0, b"abc"), (3, b"def"):
        receiver.receive(id, offset, piece)
        after = disk.after_power_cut(tmp_path / f"after {offset}")
        with (restarted := uploads.Uploads(after)).running():
            assert restarted.get(id).received_bytes == offset + 3
        assert (after / "videos" / id / "game.mp4").read_bytes() == b"abcdef"[: offset + 3]


def test_a_video_that_is_shorter_than_its_note_says_is_never_scored(tmp_path):
    receiver = uploads.Uploads(tmp_path)
    id = receiver.begin("game.mp4", 6).id
    receiver.receive(id, 0, b"abcdef")
    (tmp_path / "videos" / id / "game.mp4").write_bytes(b"abc")
    with (restarted := uploads.Uploads(tmp_path)).running():
        assert "was lost" in restarted.get(id).error
        assert restarted.instruct(id, Instructions()).stage == "receiving"


def test_an_upload_that_a_newer_crokicam_noted_is_left_alone(tmp_path):
    id = uploads.Uploads(tmp_path).begin("game.mp4", 6).id
    note = tmp_path / "videos" / id / uploads.NOTE_NAME
    note.write_text(note.read_text().replace('"version":1', '"version":2'))
    with (restarted := uploads.Uploads(tmp_path)).running():
        assert (restarted.all(), note.exists()) == ([], True)


def test_names_in_an_upload_that_is_waiting_follow_a_rename(board):
    board.post("/match", players=[["Ann"], ["Bob"]])
    id = begin(board, len(VIDEO))
    instruct(board, id, players=[["Ann"], ["Bob"]], rules=TOURNAMENT, end_s=after_shot(1))
    ann = next(each for each in board.api.get("/players").json()["players"] if each["name"] == "Ann")
    board.api.patch(f"/players/{ann['id']}", json={"name": "Anna"}).raise_for_status()
    send(board, id, VIDEO)
    match = board.api.get(f"/matches/{reaching(board, 'done', 'failed')['match']}").json()
    assert match["names"] == ["Anna", "Bob"]
    assert sorted(each["name"] for each in board.api.get("/players").json()["players"]) == ["Anna", "Bob"]


def test_an_upload_whose_match_was_stored_just_before_a_kill_is_not_stored_again(tmp_path):
    killed = uploads.Uploads(tmp_path)
    id = killed.begin("game.mp4", len(VIDEO)).id
    killed.receive(id, 0, VIDEO)
    killed.instruct(id, Instructions())
    with MatchStore(tmp_path) as store:
        stored = store.keep(totals(Instructions().new_match(str(uuid.UUID(id))), (5, 0))).state
    with serving(tmp_path, TOKENS) as board:
        assert reaching(board, "done", "failed")["match"] == stored.id
        assert [each["id"] for each in board.api.get("/matches").json()] == [stored.id]


def test_a_restart_takes_up_half_a_video_and_scores_a_whole_one_between_its_start_and_end(tmp_path):
    with serving(tmp_path, TOKENS) as board:
        whole, half = begin(board, len(VIDEO)), begin(board, 6, name="half.mp4")
        send(board, whole, VIDEO)
        send(board, half, b"abc")
        instruct(board, whole, players=[["Ann"], ["Bob"]], rules=TOURNAMENT, start_s=7, end_s=after_shot(2))
    with serving(tmp_path, TOKENS) as board:
        upload = reaching(board, "done", "failed")
        match = board.api.get(f"/matches/{upload['match']}").json()
        assert send(board, half, b"def", offset=3).json()["stage"] == "received"
    assert (tmp_path / "videos" / half / "half.mp4").read_bytes() == b"abcdef"
    assert (match["id"].replace("-", ""), running_points(match)) == (whole, [[20, 0]])
    assert match["rounds"][0]["shots"][0]["time_s"] == pytest.approx(9.7, abs=0.2)
    assert match["questions"][0]["kind"] == "colours"
