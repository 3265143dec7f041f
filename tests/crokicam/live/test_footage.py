"""What a live match keeps of its shots, from cameras that encode their video and from those that do not."""

import io
import shutil
import uuid
import zipfile
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from threading import Event
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from crokicam.broadcast.options import Edit, EditorFile, Quality, Timing
from crokicam.broadcast.publishing import Publication
from crokicam.broadcast.source import source_of
from crokicam.errors import CrokicamError
from crokicam.games import CARROM, CROKINOLE
from crokicam.live import Setup, Table, footage
from crokicam.live.shedding import Shedder
from crokicam.match import Match
from crokicam.match.overlay import OverlayLook
from crokicam.recordings.framing import board_box, view_through
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.recordings.shot_clips import FOLDER, MatchClips
from crokicam.sources import packets
from crokicam.sources.cameras.capture import Capture
from crokicam.sources.cameras.phone import PhoneFeed
from crokicam.sources.cameras.phone_video import Chunk, Take
from crokicam.sources.cameras.stream import StreamFeed
from crokicam.sources.packets import Coding, Packet, Tape, decoded
from crokicam.store import MatchStore
from crokicam.store.backup import back_up, plan_backup
from tests.crokicam.broadcast.filmed import CAMERA, played_match
from tests.crokicam.live.film import SHOTS, TOURNAMENT, Film, after_shot
from tests.crokicam.sources.cameras.loopback import PICTURE, NetworkCamera
from tests.crokicam.web.boards import TOKENS, serving
from tests.waiting import until

START_S = 2.0  # of the sample round, just before the first hand comes
VERSION_1 = Path(__file__).parent / "shot-v1.clip"


def play(home, feed, shots, before=lambda table: None):
    """Referees until that many shots are ruled on, and returns the table's last state."""
    with Table(Setup(home=home, rules=TOURNAMENT)) as table:
        before(table)
        table.use_camera(feed)
        until(lambda: (table.snapshot.data["last_shot"] or {}).get("serial") == shots)
    return table.snapshot.data


def one_shot(home, before=lambda table: None):
    return play(home, Film(after_shot(1), start_s=START_S), 1, lambda table: (table.new_match(), before(table)))


def phone_that_has_filmed(end_s):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt, encoder.framerate = 1280, 720, "yuv420p", 30
    encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "g": "90"}
    chunks = []
    with av.open(str(SAMPLE_CLIP)) as sample:
        for picture in takewhile(lambda picture: picture.time < end_s, sample.decode(video=0)):
            if (time_s := picture.time) >= START_S:
                picture.pts, picture.pict_type = None, 0
                [packet] = encoder.encode(picture)
                chunks.append(Chunk(len(chunks), time_s, packet.is_keyframe, bytes(packet)))
    phone = PhoneFeed()
    phone.can_wait = True  # or a busy computer would shed the footage
    phone.receive(Take("phone", "1", "h264"), chunks)
    return phone, chunks


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A warm-up of two shots that became a match, and a third shot after the program had started again."""
    home = tmp_path_factory.mktemp("live")
    play(home, Film(after_shot(2), start_s=START_S), 2)
    return home, play(home, Film(after_shot(3), start_s=SHOTS[2]["time_s"] - 2), 1)["match"]


@pytest.fixture
def home(played, tmp_path):
    return shutil.copytree(played[0], tmp_path / "home")


def picture_in(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR)


def assert_first_shot_is_shown(board, match_id):
    """Its green disc must lie where the moment's marks put it, in a picture that is about the board's shape."""
    path, shot = f"/matches/{match_id}/moment", {"shot": 1}
    moment = board.api.get(path, params=shot).json()
    picture = picture_in(board.api.get(f"{path}/picture.jpg", params=shot).content)
    assert (moment["picture"]["kind"], moment["picture"]["size_px"]) == ("video", list(picture.shape[1::-1]))
    assert picture.shape[1] < 1.5 * picture.shape[0]
    x, y, w = np.array(moment["picture"]["homography"]) @ (*moment["play"]["trails"][0]["points"][-1][1:], 1)
    assert picture[round(y / w), round(x / w), 1] > 1.5 * picture[round(y / w), round(x / w), 2]
    with av.open(io.BytesIO(board.api.get(f"{path}/clip.mp4", params=shot).content)) as clip:
        frames = list(clip.decode(video=0))
    assert len(frames) > 20
    assert frames[0].width < 1.5 * frames[0].height


def test_review_shows_a_shot_from_the_warm_up_that_began_the_match(played, home):
    with serving(home) as board:
        assert_first_shot_is_shown(board, played[1]["id"])


def test_a_phones_packets_are_copied_and_shown_only_cropped(tmp_path):
    phone, chunks = phone_that_has_filmed(after_shot(1))
    match_id = play(tmp_path, phone, 1, Table.new_match)["match"]["id"]
    kept = MatchClips(tmp_path, match_id).read(1).packets
    assert len(kept) > 30
    assert {packet.data for packet in kept} <= {chunk.data for chunk in chunks}
    with serving(tmp_path) as board:
        assert_first_shot_is_shown(board, match_id)


def test_a_streams_packets_are_copied_on_the_clock_of_its_frames():
    with NetworkCamera("rtsp") as camera:
        capture = Capture(StreamFeed(camera.url))
        capture.start()
        times_s = [until(lambda: capture.take(0.1)).time_s for _ in range(12)]
        capture.stop()
    frames = list(decoded(capture.tape.between(times_s[7], times_s[-1] + 0.001)))
    assert [frame.time_s for frame in frames[-5:]] == pytest.approx(times_s[7:], abs=0.021)  # a frame
    assert np.abs(frames[-1].image().astype(int) - PICTURE).max() < 8


def test_a_reel_has_the_shots_from_both_sides_of_a_restart(played, home):
    with MatchStore(home) as store:
        match = store.load(played[1]["id"])
    source = source_of(home, match.state.id)
    tight = Publication(match, source, Edit.WHOLE, OverlayLook(), Timing())
    assert (tight.text_of(EditorFile.CAPTIONS).count("-->"), tight.notes) == (3, [])
    reel = Publication(match, source, Edit.HIGHLIGHTS, OverlayLook(), Timing())
    reel.write(home / "reel.mp4", Quality.DRAFT, None, lambda share: None)
    with av.open(str(home / "reel.mp4")) as video:
        pictures = [frame.to_ndarray(format="gray")[360] for frame in video.decode(video=0)]
    assert len(pictures) == pytest.approx(30 * reel.length_s, abs=2)
    assert all(row[:20].max() < 40 < row[700:1100].mean() for row in pictures)  # the board, and nothing beside it
    with pytest.raises(CrokicamError, match="times in a recording"):
        Publication(match, source, Edit.TIGHT, OverlayLook(), Timing(start_s=5))


def test_a_shot_whose_clip_is_damaged_is_left_out_with_a_note(played, home):
    (home / FOLDER / played[1]["id"] / "2.clip").write_bytes(b"\0" * 100)
    with MatchStore(home) as store:
        match = store.load(played[1]["id"])
    tight = Publication(match, source_of(home, match.state.id), Edit.TIGHT, OverlayLook(), Timing())
    assert tight.text_of(EditorFile.CAPTIONS).count("-->") == 2
    assert tight.notes == ["1 shot has no footage, and cannot be shown."]


def test_footage_needs_a_token_and_goes_with_its_match(played, home):
    path = f"/matches/{played[1]['id']}"
    with serving(home, tokens=TOKENS) as board:
        assert board.with_token("").api.get(f"{path}/moment/clip.mp4").status_code == 401
        assert board.api.get(f"{path}/published").json()["is_live"]
        assert board.api.get(f"{path}/moment/clip.mp4").is_success
        assert board.api.delete(path).is_success
    assert [*home.rglob("*.clip"), *home.rglob("*.mp4")] == []


def test_footage_can_be_deleted_and_its_match_stays(played, home):
    path = f"/matches/{played[1]['id']}"
    with serving(home) as board:
        assert board.api.get(f"{path}/moment").json()["video"]["size_bytes"] > 10_000
        after = board.api.delete(f"{path}/video").json()
    assert (after["video"], len(after["match"]["rounds"][0]["shots"]), list(home.rglob("*.clip"))) == (None, 3, [])


def test_a_backup_leaves_footage_out_and_says_so(home, tmp_path):
    assert "leaves out 3 videos" in plan_backup(home).sentences[-1]
    back_up(home, tmp_path / "backup.zip")
    assert not [name for name in zipfile.ZipFile(tmp_path / "backup.zip").namelist() if name.startswith(FOLDER)]


def test_with_footage_switched_off_there_is_only_the_slow_replay(tmp_path):
    state = one_shot(tmp_path, lambda table: table.change_settings(keep_footage=False))
    assert (state["last_shot"]["replay"], (tmp_path / FOLDER).exists()) == (True, False)


@pytest.mark.parametrize(
    ("free_mb", "words", "clips"), [(1000, "footage stops at 500 MB", 1), (499, "Footage is not being kept", 0)]
)
def test_a_filling_disk_is_warned_of_and_never_filled(tmp_path, monkeypatch, free_mb, words, clips):
    monkeypatch.setattr(footage, "shutil", SimpleNamespace(disk_usage=lambda _: SimpleNamespace(free=free_mb * 10**6)))
    assert words in one_shot(tmp_path)["notice"]
    assert len(list(tmp_path.rglob("*.clip"))) == clips


def test_a_computer_that_is_behind_rules_without_footage(tmp_path, monkeypatch):
    monkeypatch.setattr(Shedder, "is_shedding", property(lambda _: True, lambda *_: None), raising=False)
    state = one_shot(tmp_path)
    assert len(state["match"]["rounds"][0]["shots"]) == 1
    assert (state["last_shot"]["replay"], (tmp_path / FOLDER).exists()) == (False, False)


def test_a_stalled_disk_holds_up_no_ruling(tmp_path, monkeypatch):
    mended, write = Event(), MatchClips.write
    monkeypatch.setattr(MatchClips, "write", lambda *arguments: (mended.wait(), write(*arguments)))
    with Table(Setup(home=tmp_path, rules=TOURNAMENT)) as table:
        table.new_match()
        table.use_camera(Film(after_shot(2), start_s=START_S))
        try:
            until(lambda: (table.snapshot.data["last_shot"] or {}).get("serial") == 2)
        finally:
            mended.set()
    assert len(list(tmp_path.rglob("*.clip"))) == 2


def test_a_match_that_the_camera_finds_late_gets_the_clips_that_the_last_one_took(tmp_path):
    film = Film(after_shot(2), hold_s=after_shot(1), start_s=START_S)
    with Table(Setup(home=tmp_path, rules=TOURNAMENT)) as table:
        table.new_match()
        table.use_camera(film)
        until(lambda: list(tmp_path.rglob("*.clip")))
        first = table.session.match
        table.session.begin_by_camera(Match(first.game, first.header.but(id=str(uuid.uuid4())), first.records))
        film.hold_s = 99
        until(lambda: table.snapshot.data["last_shot"]["serial"] == 2)
    state = table.session.match.state
    headers = [MatchClips(tmp_path, state.id).header_of(shot) for shot in state.rounds[0].shots]
    assert [header.shot.flick_s + START_S for header in headers] == pytest.approx(
        [shot["time_s"] for shot in SHOTS[:2]], abs=0.1
    )


def test_a_version_1_clip_opens(tmp_path):
    match = played_match()
    (tmp_path / FOLDER / match.state.id).mkdir(parents=True)
    shutil.copy(VERSION_1, tmp_path / FOLDER / match.state.id / "1.clip")
    clips, shot = MatchClips(tmp_path, match.state.id), match.state.shot(1)
    assert clips.header_of(shot).shot.size_px == (64, 48)
    assert clips.header_of(replace(shot, time_s=shot.time_s + 60)) is None
    seen = [(frame.size_px, round(frame.image().mean() / 10)) for frame in clips.read(1).frames()]
    assert seen == [((64, 48), number) for number in range(3, 12)]


def test_a_tape_holds_no_more_than_its_limit_and_begins_with_a_key_frame():
    tape, coding, data = Tape(), Coding("h264"), bytes(packets.TAPE_BYTES // 100)
    for number in range(1, 300):
        tape.add(Packet(coding, number / 30, number % 30 == 0, data))
    held = tape.between(0, 100)
    assert (len(held), held[0].is_key) == (90, True)
    assert tape.between(8.5, 9)[0].time_s == 8


@pytest.mark.parametrize(("game", "reach_mm"), [(CROKINOLE, 352), (CARROM, 396)])
def test_a_crop_holds_the_board_and_little_else_through_a_bent_lens(game, reach_mm):
    camera = replace(CAMERA, size_px=(640, 360), distortion=0.05)
    box = board_box(camera, game.broadcast)
    edge_mm = np.array([(reach_mm, 0), (-reach_mm, 0), (0, reach_mm), (0, -reach_mm)])
    view = view_through(box, camera, game.broadcast)
    assert view.sees(view.to_px(edge_mm)).all()
    assert view.to_px(edge_mm) == pytest.approx(camera.to_px(edge_mm) - box[:2], abs=1)
    assert box.width < 1.15 * 0.25 * 2 * reach_mm
