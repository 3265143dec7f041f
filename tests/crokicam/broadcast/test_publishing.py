import resource
import struct
import subprocess
import sys
from itertools import pairwise

import av
import numpy as np
import pytest
from typer.testing import CliRunner

from crokicam.broadcast.compositor import Compositor
from crokicam.cli import app
from crokicam.store import MatchStore
from tests.crokicam.broadcast.filmed import (
    FLICKS_S,
    FPS,
    LENGTH_S,
    SHOT_S,
    SIZE_PX,
    played_match,
    record,
    remember,
    watch,
)

BUG = np.s_[8:78, 8:230]


@pytest.fixture
def match(tmp_path):
    with MatchStore(tmp_path / "home") as store:
        yield store.keep(played_match())


@pytest.fixture
def publish(match, tmp_path):
    def run(*arguments, output="out.mp4"):
        flags = [
            "--home",
            tmp_path / "home",
            "--no-check",
            "--quality",
            "draft",
            "--size",
            2.2,
            "-o",
            tmp_path / output,
        ]
        return CliRunner().invoke(app, ["publish", match.state.id[:8], *map(str, [*arguments, *flags])])

    return run


@pytest.fixture
def published(publish, tmp_path):
    def run(*arguments):
        done = publish(*arguments)
        assert done.exit_code == 0, done.exception
        return watch(tmp_path / "out.mp4")

    return run


def changes_of_score(seen):
    steps = (np.abs(after[BUG].astype(int) - before[BUG]).max() for before, after in pairwise(seen.pictures))
    return [time_s for time_s, step in zip(seen.source_times_s[1:], steps, strict=True) if step > 90]


def assert_in_sync(seen, flicks_s=FLICKS_S, within_s=0.01):
    assert seen.beeps_s == pytest.approx([seen.shown_at(flick_s) for flick_s in flicks_s], abs=within_s)


def test_the_whole_match_keeps_its_frames_and_sound_and_the_score_follows_the_picture(published, video, tmp_path):
    seen = published(video, "--no-banners", "--no-cards")
    assert seen.times_s == pytest.approx(np.arange(LENGTH_S * FPS) / FPS)
    assert seen.source_times_s == pytest.approx(seen.times_s)
    assert seen.sound_s == pytest.approx(LENGTH_S, abs=0.05)
    assert_in_sync(seen)
    assert changes_of_score(seen) == pytest.approx([flick_s + SHOT_S + 0.35 for flick_s in FLICKS_S], abs=0.06)
    with av.open(str(tmp_path / "out.mp4")) as file:
        picture, sound = (stream.codec_context for stream in file.streams)
        assert (picture.name, picture.pix_fmt, picture.width, sound.name) == ("h264", "yuv420p", SIZE_PX[0], "aac")
        assert file.streams.video[0].average_rate == FPS
    data = (tmp_path / "out.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


def test_a_correction_is_shown_from_its_shot_on(published, video, match):
    def banner_colour():
        return published(video, "--start", 11, "--end", 14).picture_at(13)[88, 120]

    assert banner_colour() == pytest.approx((75, 194, 255), abs=12)
    match.add({"type": "correct_shot", "shot": 2, "foul": "other"})
    assert banner_colour() == pytest.approx((15, 30, 200), abs=12)


def test_chapter_files_cut_in_mid_shot_stay_in_sync(published, tmp_path):
    cuts_s = pairwise([0, 11.1, 18.7, 29])
    seen = published(*(record(tmp_path / f"{start_s}.mp4", start_s=start_s, end_s=end_s) for start_s, end_s in cuts_s))
    assert seen.source_times_s == pytest.approx(np.arange(29 * FPS) / FPS)
    assert seen.times_s == pytest.approx(seen.source_times_s, abs=0.002)
    assert_in_sync(seen)


def test_a_phones_sideways_variable_rate_file_comes_out_upright_with_its_own_times(published, tmp_path):
    times_s = np.unique([*np.round(np.cumsum(np.tile([0.07, 0.31, 0.18], 50)), 2), 0, *FLICKS_S])
    path = record(tmp_path / "phone.mov", times_s, end_s=29, is_sideways=True)
    data = path.read_bytes()
    matrix = data.index(b"tkhd") + 44
    path.write_bytes(data[:matrix] + struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0) + data[matrix + 20 :])
    seen = published(path)
    assert seen.pictures[0].shape[1::-1] == SIZE_PX
    assert seen.source_times_s == pytest.approx(times_s)
    assert seen.times_s == pytest.approx(times_s, abs=0.002)
    assert_in_sync(seen)


def test_sound_with_a_drifting_clock_and_a_gap_stays_with_the_picture(published, tmp_path):
    """Left alone, the last beep would come 0.14 s late from the one, and 2 s early from the other."""
    path = record(tmp_path / "drift.mkv", end_s=29, sound_clock=1.005, sound_gap_s=(14, 16))
    assert_in_sync(published(path), within_s=0.03)


def test_tightening_keeps_every_shot_and_cuts_the_waiting(published, video):
    seen = published(video, "--tighten")
    shown = set(np.round(seen.source_times_s, 1))
    for flick_s in FLICKS_S:
        assert shown >= set(np.round(np.arange(flick_s - 1.2, flick_s + SHOT_S + 0.8, 0.1), 1))
    assert not shown & {0.5, 7.0, 16.5, 24.0, 39.0}
    assert np.diff(seen.times_s) == pytest.approx(1 / FPS, abs=0.001)
    assert min(np.diff(seen.source_times_s)) > 0
    assert_in_sync(seen)
    assert seen.sound_s == pytest.approx(len(seen.times_s) / FPS, abs=0.05)


def test_the_reel_has_the_takeout_twenty_slowly_with_its_trail_and_ends_on_the_result(
    published, video, match, tmp_path
):
    remember(video, tmp_path / "home", match)
    seen = published("--highlights")
    times = np.round(seen.source_times_s, 1).tolist()
    assert [times.count(time_s) for time_s in (3.5, 11.5, 19.5, 27.5)] == [0, 1 + 3, 0, 1]
    assert_in_sync(seen, (11.0, 27.0))
    live, *_, replayed = (seen.pictures[at].astype(int) for at, time_s in enumerate(times) if time_s == 11.5)
    drawn = np.abs(replayed - live).max(axis=2)[:, 236:245].max(axis=1) > 20
    assert drawn[135:155].all() and not drawn[100:125].any()
    card = seen.pictures[-5][85:95, 100:200].mean()
    assert card < 70 < seen.picture_at(27)[85:95, 100:200].mean()


def test_the_chance_bar_is_drawn_under_the_scoreboard_only_when_asked_for(published, video):
    plain, barred = (published(video, "--no-banners", "--end", 14, *flags) for flags in ((), ("--chance",)))
    is_changed = np.abs(barred.picture_at(8).astype(int) - plain.picture_at(8)).max(axis=2) > 60
    rows = np.flatnonzero(is_changed.sum(axis=1) > 100)
    assert len(rows) >= 8 and rows[0] >= BUG[0].stop - 4
    assert np.abs(barred.picture_at(2).astype(int) - plain.picture_at(2)).max() < 60


def test_a_tightened_match_holds_its_last_picture_for_the_result(published, tmp_path):
    seen = published(record(tmp_path / "stopped.mp4", end_s=28.6), "--tighten", "--start", 25)
    assert np.diff(seen.times_s) == pytest.approx(1 / FPS, abs=0.001)
    assert seen.source_times_s[-70:] == pytest.approx(28.5)
    assert seen.pictures[-5][85:95, 100:200].mean() < 70  # the card
    assert seen.sound_s == pytest.approx(len(seen.times_s) / FPS, abs=0.05)


def test_an_input_is_never_overwritten(publish, video, tmp_path):
    (tmp_path / "out.mp4").symlink_to(video)
    before = video.read_bytes()
    assert publish(video).exit_code == publish(video, "--captions", video, output="other.mp4").exit_code == 2
    assert video.read_bytes() == before


def test_ctrl_c_leaves_an_older_file_as_it_was_and_no_draft(publish, video, tmp_path, monkeypatch):
    def interrupt(self, picture, time_s, since_s):
        if time_s > 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(Compositor, "draw", interrupt)
    (tmp_path / "out.mp4").write_text("last week's")
    done = publish(video, "--force")
    assert (done.exit_code, "out.mp4 was not written" in done.output) == (130, True)
    assert {path.name for path in tmp_path.iterdir()} == {"home", "out.mp4"}
    assert (tmp_path / "out.mp4").read_text() == "last week's"


def test_a_disk_that_fills_up_is_named_and_leaves_nothing(match, video, tmp_path):
    flags = ["--home", tmp_path / "home", "--no-check", "--quality", "draft", "-o", tmp_path / "new" / "out.mp4"]
    done = subprocess.run(
        [sys.executable, "-B", "-m", "crokicam", "publish", match.state.id, video, *flags],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.splitlines()[-1].partition("out.mp4 ")[2][:17]) == (1, "cannot be written")
    assert not list((tmp_path / "new").iterdir())


@pytest.mark.parametrize("flags", [["--tighten", "--highlights"], ["--position", "middle"], ["--delay", "nan"]])
def test_a_look_or_an_edit_that_makes_no_sense_is_wrong_usage(publish, video, flags):
    assert publish(video, *flags).exit_code == 2


@pytest.mark.parametrize("name", ["out.mp4", "calls.vtt"])
def test_publishing_replaces_somebody_elses_file_only_by_force(publish, tmp_path, name):
    (tmp_path / name).write_bytes(b"another match")
    arguments = [record(tmp_path / "a.mp4"), "--captions", tmp_path / "calls.vtt"]
    assert "--force" in publish(*arguments).exception.message
    assert (tmp_path / name).read_bytes() == b"another match"
    assert [publish(*arguments, *force).exit_code for force in (["--force"], [])] == [0, 0]


def test_a_video_too_short_for_youtubes_chapters_says_so(publish, tmp_path):
    assert (
        "YouTube will show no chapters" in publish(record(tmp_path / "a.mp4"), "--chapters", tmp_path / "c.txt").stderr
    )


def test_a_recording_that_was_cut_off_gives_the_length_of_what_is_left(publish, tmp_path):
    video = record(tmp_path / "a.mkv")
    video.write_bytes(video.read_bytes()[: video.stat().st_size * 3 // 4])
    said = publish(video).stderr
    length_s = watch(tmp_path / "out.mp4").times_s[-1] + 1 / FPS
    assert length_s < 32 and f"0:{length_s:.1f} long" in said and "cut off" in said
