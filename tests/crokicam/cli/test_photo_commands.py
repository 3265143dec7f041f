import json
import os
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import crokicam
from benchmarks.judging import judge
from crokicam.cli import main
from crokicam.photo import batch, sampling
from crokicam.sources.cameras.feed import Feed
from crokicam.sources.pictures import ArrayFrame
from tests.scenes import example
from tests.scenes.film import save_jpeg

SAMPLES = Path(__file__).parents[3] / "sample_images"
BLANK = np.full((240, 320, 3), 150, np.uint8)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds round.jpg, and gives its exit code, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROKICAM_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(batch, "usable_cores", lambda: 1)
    save_jpeg("round.jpg", example.photo())

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["crokicam", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


def lines_of(out):
    return [json.loads(line) for line in out.splitlines()]


def points_of(result):
    return [team["points"] for team in result["teams"]]


def test_the_samples_score_as_their_answers_say(run):
    code, out, _ = run("score", SAMPLES, "--json")
    results = {Path(result["image"]).name: result for result in lines_of(out)}
    answers = json.loads((SAMPLES / "answers.json").read_text())
    assert (code, results.keys()) == (0, answers.keys())
    for name, answer in answers.items():
        result = results[name]
        assert {team["colour"] for team in result["teams"]} == {team["colour"] for team in answer["teams"]}
        # With no warning to excuse it, only a call that is marked close may differ.
        assert result["warnings"] == []
        assert judge(answer["discs"], result).outcome in ("right", "warned")


def test_bad_files_get_a_line_and_a_message_each_and_the_rest_go_on(run):
    Path("empty.jpg").touch()
    Path("folder").mkdir()
    save_jpeg("wall.jpg", BLANK)
    code, out, err = run("score", "empty.jpg", "folder", "wall.jpg", "round.jpg", "--json")
    *bad, good = lines_of(out)
    assert [(result["image"], result["error"]["kind"]) for result in bad] == [
        ("empty.jpg", "empty"),
        ("folder", "no_pictures"),
        ("wall.jpg", "no_board"),
    ]
    assert (code, good["image"], good["game"], points_of(good)) == (1, "round.jpg", "crokinole", example.POINTS)
    assert [line.split()[0] for line in err.splitlines()] == ["empty.jpg", "folder", "wall.jpg:", "3"]


def test_the_table_shows_each_side_and_a_file_name_as_plain_text(run):
    name = "[bold]:smile:\x1b[2J.jpg"
    Path("round.jpg").rename(name)
    code, out, _ = run("score", name, "--twenties", "black=2")
    assert (code, out.splitlines()[0]) == (0, "[bold]:smile:\\x1b[2J.jpg")
    assert "red 30 15 + 10 + 5 black 55 2 x 20 lifted + 10 + 5 + 0" in " ".join(out.split())


def test_annotating_never_overwrites_an_input_or_another_result(run):
    photo = Path("round.jpg").read_bytes()
    for name in "round.png", "round-scored.jpg":
        Path(name).write_bytes(photo)
    results = lines_of(run("score", ".", "--annotate", Path.cwd(), "--json")[1])
    written = {Path(result["annotated"]).name for result in results}
    assert written == {"round-scored-2.jpg", "round-scored-3.jpg", "round-scored-scored.jpg"}
    assert all(cv2.imread(name).shape[1] > 1100 for name in written)
    assert Path("round-scored.jpg").read_bytes() == photo


def test_the_score_is_still_given_when_its_picture_cannot_be_saved(run):
    code, out, err = run("score", "round.jpg", "--annotate", "round.jpg", "--json")
    assert (code, points_of(json.loads(out))) == (1, example.POINTS)
    assert "cannot be written" in err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--game", "chess"], "carrom"),
        (["--twenties", "2"], "red=2"),
        (["--twenties", "red=1,red=2"], "red=2"),
        (["--camera-height", "0.9"], "millimetres"),
        (["--board-size", "nan"], "millimetres"),
        (["--edge-inset", "wide"], "--edge-inset"),
        (["--points", "1,2 3,4"], "four"),
        (["--queen-covered-by", "white"], "queen"),
        (["--calibration", "board.json", "--camera-height", "900"], "already"),
    ],
)
def test_wrong_usage_exits_2_with_the_cause(run, flags, cause):
    code, out, err = run("score", "round.jpg", *flags)
    assert (code, out) == (2, "")
    assert cause in err


def test_calibrate_saves_a_profile_that_score_takes_and_a_picture(run):
    code, out, _ = run("calibrate", "round.jpg", "--json")
    report = json.loads(out)
    assert (code, Path(report["profile"])) == (0, Path.cwd() / "home/profiles/crokinole.json")
    assert report["fit_mm"] < 0.3
    assert report["camera_height_mm"] == pytest.approx(example.scene().view.position_mm[2], rel=0.05)
    assert cv2.imread(report["picture"]) is not None
    result = json.loads(run("score", "round.jpg", "--calibration", report["profile"], "--json")[1])
    assert (points_of(result), result["warnings"]) == (example.POINTS, [])


def test_a_profile_remembers_the_empty_board_and_takes_what_was_on_it_for_print(run):
    code, out, _ = run("calibrate", "round.jpg", "--empty", "-o", "board.json")
    assert code == 0
    assert "seems to have pieces on it" in out
    assert json.loads(run("score", "round.jpg", "--calibration", "board.json", "--json")[1])["discs"] == []


def test_calibrate_refines_four_rough_points(run):
    slips_px = np.array([(5, -4), (-3, 4), (4, 4), (0, -5)])
    rough = example.scene().view.to_px(example.scene().calibration().handles_mm()) + slips_px
    code, out, _ = run("calibrate", "round.jpg", "--points", " ".join(f"{x:.0f},{y:.0f}" for x, y in rough))
    assert code == 0
    assert "within 0.0" in out


def test_calibrate_will_not_overwrite_its_source(run):
    photo = Path("round.jpg").read_bytes()
    assert run("calibrate", "round.jpg", "--output", Path.cwd() / "round.jpg", "--force")[0] == 1
    assert Path("round.jpg").read_bytes() == photo


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("calibrate round.jpg --output board.json", "board.json"),
        ("calibrate round.jpg --output board.json", "board-check.jpg"),
        ("score round.jpg --annotate .", "round-scored.jpg"),
    ],
)
def test_only_force_replaces_a_file_that_crokicam_did_not_write(run, command, name):
    Path(name).write_text("the club's accounts")
    code, _, err = run(*command.split())
    assert (code, Path(name).read_text()) == (1, "the club's accounts")
    assert name in err
    assert "--force" in err
    assert run(*command.split(), "--force")[0] == 0
    assert Path(name).read_bytes() != b"the club's accounts"
    assert run(*command.split())[0] == 0


def test_calibrate_replaces_a_profile_from_an_earlier_release(run):
    Path("board.json").write_bytes((SAMPLES.parent / "tests/calibration/profiles/crokinole-v1.json").read_bytes())
    assert run("calibrate", "round.jpg", "--output", "board.json")[0] == 0


def test_calibrate_looks_past_a_recordings_opening_title(run):
    Path("frames").mkdir()
    save_jpeg("frames/1.jpg", BLANK)
    Path("round.jpg").rename("frames/2.jpg")
    assert run("calibrate", "frames", "-o", "board.json")[0] == 0
    assert json.loads(Path("board.json").read_text())["camera"]["size_px"] == [960, 800]


def test_calibrate_gives_up_on_a_camera_that_shows_no_board_and_closes_it(run, monkeypatch):
    closed = []

    class Wall(Feed):
        name = "USB camera 0"

        def frames(self, stop):
            try:
                yield from (ArrayFrame(BLANK, number / 10) for number in range(10**6))
            finally:
                closed.append(True)

    monkeypatch.setattr(sampling, "feed_for", lambda source: Wall())
    code, _, err = run("calibrate", "usb")
    assert (code, closed) == (1, [True])
    assert err.startswith("USB camera 0: No crokinole board")


@pytest.mark.parametrize("command", ["score", "calibrate"])
@pytest.mark.parametrize("name", ["absent.jpg", "a" * 300], ids=["absent", "too long"])
def test_a_source_that_cannot_be_opened_is_named(run, command, name):
    code, _, err = run(command, name)
    assert (code, err.split()[0]) == (1, name)


def test_a_file_that_is_no_profile_is_named(run):
    code, out, err = run("score", "round.jpg", "--calibration", "round.jpg")
    assert (code, out) == (1, "")
    assert err.startswith("round.jpg is not a usable profile")


def test_ctrl_c_exits_130_quietly(run, monkeypatch):
    def interrupt(picture):
        raise KeyboardInterrupt

    monkeypatch.setattr(batch, "open_picture", interrupt)
    code, out, err = run("score", "round.jpg")
    assert (code, out, err.strip()) == (130, "", "")


def test_a_closed_pipe_gives_no_traceback(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "crokicam", "score", "--json", tmp_path / "absent.jpg"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_help_loads_no_opencv():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "crokicam", "--help"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "score" in done.stdout
    assert loaded & {"typer", "cv2", "numpy", "av", "fastapi"} == {"typer"}


def test_every_public_name_can_be_imported():
    assert all(getattr(crokicam, name) is not None for name in crokicam.__all__)
    assert not hasattr(crokicam, "score_photo")


def test_help_shows_no_python_types():
    shown = subprocess.run(
        [sys.executable, "-m", "crokicam", "publish", "--help"], capture_output=True, text=True
    ).stdout
    assert "MATCH_ID" in shown
    assert "<bool>" not in shown
    assert "<str>" not in shown
    assert "]...]" not in shown
