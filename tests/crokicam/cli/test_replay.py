import io
import json
import math
import os
from dataclasses import replace
from itertools import islice
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

import crokicam
from crokicam.cli import app
from crokicam.evening.finder import Finder
from crokicam.recordings.evenings import FOLDER
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.sources.pictures import ArrayFrame
from crokicam.store import MatchStore
from crokicam.watch import Watcher
from tests.crokicam.watch.refereeing import BLUE, FPS, SOUTH, TO_THE_FIFTEEN, WHITE, scene, table_with
from tests.crokicam.web.boards import TOKENS, serving
from tests.scenes.crokinole import Disc
from tests.scenes.play import film, save_video


@pytest.fixture(scope="module")
def frames():
    table = table_with()
    table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
    table.flick(BLUE, SOUTH + 30, (200, 0), 500)
    return list(film(table, scene()))


@pytest.fixture(scope="module")
def video(frames, tmp_path_factory):
    return save_video(tmp_path_factory.mktemp("replay") / "two shots.mkv", frames, FPS)


def replay(*arguments):
    return CliRunner().invoke(app, ["replay", *map(str, arguments)])


def fouls_in(match):
    return [shot["foul"] for played in match["rounds"] for shot in played["shots"]]


def test_chapter_files_cut_in_mid_shot_are_refereed_as_one_recording(video, frames, tmp_path):
    whole = json.loads(replay(video, "--json").stdout)["rounds"][0]["shots"]
    cut = round((whole[1]["time_s"] + 0.1) * FPS)
    files = save_video(tmp_path / "1.mkv", frames[:cut], FPS), save_video(tmp_path / "2.mkv", frames[cut:], FPS)
    joined = json.loads(replay(*files, "--json").stdout)
    assert fouls_in(joined) == [None, "no_contact"]
    assert joined["rounds"][0]["shots"][1]["time_s"] == pytest.approx(whole[1]["time_s"], abs=0.04)
    first = json.loads(replay(*files, "--end", f"0:{whole[1]['time_s'] - 0.4:.1f}", "--json").stdout)
    assert fouls_in(first) == [None]
    assert [replay(video, *flags).exit_code for flags in (["--start", "soon"], ["--start", 2, "--end", 1])] == [2, 2]


@pytest.mark.parametrize("match_ends_s", [1.0, math.inf])
def test_a_cut_off_video_is_said_to_be_so_once_even_if_that_is_after_its_last_match(
    video, tmp_path, monkeypatch, match_ends_s
):
    finish, cut = Finder.finish, tmp_path / "cut.mkv"
    monkeypatch.setattr(Finder, "finish", lambda self: (replace(each, end_s=match_ends_s) for each in finish(self)))
    cut.write_bytes(video.read_bytes()[:-3000])
    assert replay(cut, "--json", "--save", "--home", tmp_path).stderr.count("cut.mkv is cut off") == 1
    assert sum("cut.mkv is cut off" in event.get("message", "") for event in crokicam.replay(cut)) == 1
    (note,) = (tmp_path / FOLDER).glob("*.json")
    with serving(tmp_path, TOKENS) as board:
        (warning,) = board.api.get(f"/evenings/{note.stem}").json()["warnings"]
    assert warning.startswith("cut.mkv is cut off")


def test_account_is_printed_and_the_match_and_an_annotated_video_are_saved(video, frames, tmp_path):
    done = replay(video, "--side", "[red]Player 1", "--save", "--home", tmp_path, "--annotate", tmp_path / "calls.mp4")
    assert done.exit_code == 0
    assert "[red]Player 1" in done.stdout and "No opposing disc was touched" in done.stdout
    with MatchStore(tmp_path) as store:
        (saved,) = store.recent()
    assert fouls_in(saved.as_json()) == [None, "no_contact"]
    assert (tmp_path / "pictures" / f"{saved.rounds[0].picture}.jpg").is_file()
    with av.open(str(tmp_path / "calls.mp4")) as container:
        drawn = list(container.decode(video=0))
    assert [frame.time for frame in drawn] == pytest.approx([frame.time_s for frame in frames], abs=0.002)
    assert np.count_nonzero(cv2.absdiff(drawn[-1].to_ndarray(format="bgr24"), frames[-1].image()) > 60) > 2000


def test_ruling_that_comes_with_the_last_frame_stays_on_screen(frames, tmp_path):
    replay(save_video(tmp_path / "short.mp4", frames[:45], FPS), "--annotate", tmp_path / "calls.mp4")
    with av.open(str(tmp_path / "calls.mp4")) as container:
        *_, before, last = container.decode(video=0)
    assert last.time - before.time == pytest.approx(2)


def test_python_yields_the_events_of_the_match_that_the_command_prints(video):
    events = crokicam.replay(video, rules="tournament", players=4)
    assert [event["ruling"].get("foul") for event in events if event["type"] == "shot"] == [None, "no_contact"]
    printed = json.loads(replay(video, "--json", "--rules", "tournament", "--players", 4).stdout)
    assert printed["rounds"] == events.to_json()["rounds"]
    assert printed["rules"]["players"] == 4


def test_each_match_is_a_line_and_is_saved_and_each_event_says_its_match(tmp_path):
    table = table_with()
    for _ in range(2):
        table.flick(WHITE, SOUTH, speed_mm_s=TO_THE_FIFTEEN)
        table.flick(BLUE, SOUTH + 180, (200, 0), 400)
        table.sweep()
        table.wait(0.6)
    video = save_video(tmp_path / "rematch.mkv", list(film(table, scene())), FPS)
    flags = "--set", "discs_singles=1", "--set", "rounds=1", "--side", "Ann", "--save", "--home", tmp_path
    lines = [json.loads(line) for line in replay(video, "--json", *flags).stdout.splitlines()]
    assert [(len(fouls_in(match)), match["teams"][0]["players"]) for match in lines] == [(2, ["Ann"]), (2, [])]
    with MatchStore(tmp_path) as store:
        assert store.ids() == [match["id"] for match in reversed(lines)]
    events = crokicam.replay(video, rules={"discs_singles": 1, "rounds": 1})
    ids = [event["match"] for event in events if event["type"] == "shot"]
    assert ids == [match["id"] for match in events.matches() for _ in range(2)]


def reusing_one_array(frames):
    array = frames[0].image().copy()
    for frame in frames:
        array[:] = frame.image()
        yield array


@pytest.mark.parametrize(
    "given",
    [
        lambda frames, video: reusing_one_array(frames),
        lambda frames, video: (
            (1000 + frame.time_s, cv2.imencode(".bmp", frame.image())[1].tobytes()) for frame in frames
        ),
        lambda frames, video: video.read_bytes(),
        lambda frames, video: io.BytesIO(video.read_bytes()),
    ],
    ids=["arrays", "timed bytes", "a video's bytes", "an open video"],
)
def test_python_referees_frames_and_videos_from_memory(frames, video, given):
    events = crokicam.replay(given(frames, video), rules="tournament", fps=FPS)
    assert [event["ruling"].get("foul") for event in events if event["type"] == "shot"] == [None, "no_contact"]


@pytest.mark.parametrize(
    ("times_s", "cause"), [([], "No frames"), ([1, 1], "Frame 2 must be"), ([float("nan")], "Frame 1 must be")]
)
def test_frames_out_of_order_are_refused_by_number(frames, times_s, cause):
    with pytest.raises(crokicam.CrokicamError, match=cause):
        crokicam.replay([(time_s, frames[0].image()) for time_s in times_s])


def test_annotating_replaces_another_recording_only_by_force(video, tmp_path):
    other = tmp_path / "final.mp4"
    other.write_bytes(b"another match")
    flags = ["--annotate", other, "--home", tmp_path / "home", "--end", 0.2]
    assert "--force" in replay(video, *flags).exception.message
    assert other.read_bytes() == b"another match"
    assert [replay(video, *flags, *force).exit_code for force in (["--force"], [])] == [0, 0]


def test_folder_of_frames_is_refereed_like_a_video(frames, tmp_path):
    for number, frame in enumerate(frames[:60]):
        cv2.imwrite(str(tmp_path / f"frame{number}.jpg"), frame.image())
    (shot,) = json.loads(replay(tmp_path, "--json", "--fps", FPS).stdout)["rounds"][0]["shots"]
    assert shot["time_s"] == pytest.approx(1.0, abs=0.1)


def test_sparse_stills_are_scored_one_by_one_with_what_they_cannot_show(tmp_path):
    discs = [Disc((0, -45), WHITE), Disc((150, 20), BLUE)]
    for number, shown in enumerate((discs[:1], discs[:1], discs)):
        cv2.imwrite(str(tmp_path / f"{number}.png"), scene().picture(shown))
    match = json.loads(replay(tmp_path, "--json").stdout)
    scores = [(each["picture"], [team["points"] for team in each["teams"]]) for each in match["positions"]]
    assert scores == [(1, [15, 0]), (3, [15, 10])]
    assert not match["rounds"]
    assert "cannot show who shot" in match["warnings"][0]["message"]


def test_a_skipped_frame_is_named_even_if_its_name_is_not_unicode(tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), scene().picture([Disc((0, -45), WHITE)]))
    (tmp_path / os.fsdecode("René.png".encode("latin-1"))).write_text("not a picture")
    match = json.loads(replay(tmp_path, "--json").stdout)
    assert match["warnings"][-1]["message"].startswith(r"Skipped: Ren\udce9.png is not a picture")


def test_cut_off_video_gives_what_could_be_scored_and_says_where_it_stopped(video, tmp_path):
    with av.open(str(video)) as container:
        cut = next(packet.pos for packet in container.demux(video=0) if packet.pts * packet.time_base > 2.5)
    (tmp_path / "cut.mkv").write_bytes(video.read_bytes()[:cut])
    match = json.loads(replay(tmp_path / "cut.mkv", "--json").stdout)
    assert fouls_in(match) == [None]
    assert "stopped at 0:02" in match["warnings"][-1]["message"]


def test_ctrl_c_keeps_what_was_scored(video, monkeypatch):
    observe = Watcher.observe

    def interrupted(watcher, frame):
        if frame.time_s > 2.5:
            raise KeyboardInterrupt
        return observe(watcher, frame)

    monkeypatch.setattr(Watcher, "observe", interrupted)
    done = replay(video, "--json")
    match = json.loads(done.stdout)
    assert (done.exit_code, fouls_in(match), match["warnings"][-1]["kind"]) == (130, [None], "stopped")


def test_video_with_no_board_is_refused_by_name_and_leaves_no_file(tmp_path):
    blank = save_video(tmp_path / "wall.mp4", [ArrayFrame(np.full((240, 320, 3), 120, np.uint8), 0)] * 5, FPS)
    done = replay(blank, "--annotate", tmp_path / "calls.mp4")
    assert done.exception.message.startswith("wall.mp4: No crokinole board found")
    assert list(tmp_path.iterdir()) == [blank]


@pytest.mark.parametrize("flags", [["--fps", "0"], ["--fps", "nan"], ["--annotate", "calls.txt"], ["--players", "3"]])
def test_impossible_flag_is_wrong_usage(video, flags):
    assert replay(video, *flags).exit_code == 2


def test_recording_is_never_overwritten_by_its_annotation(video):
    before = video.read_bytes()
    assert replay(video, "--annotate", video).exit_code == 2
    assert video.read_bytes() == before


def test_sample_round_begins_as_its_answer_says():
    answer = json.loads(Path(SAMPLE_CLIP).with_suffix(".json").read_text())
    events = crokicam.replay(SAMPLE_CLIP, rules=answer["rules"])
    assert len(list(islice((event for event in events if event["type"] == "shot"), 4))) == 4
    for shot, right in zip(events.to_json()["rounds"][0]["shots"], answer["shots"][:4], strict=True):
        assert {key: shot[key] for key in right} == right | {"time_s": pytest.approx(right["time_s"], abs=0.15)}
