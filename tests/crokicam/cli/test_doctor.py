import json

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.live import checkup
from crokicam.recordings.sample import SAMPLE_CLIP


@pytest.fixture
def doctor(tmp_path, monkeypatch):
    monkeypatch.setattr(checkup, "WATCH_S", 0.3)
    monkeypatch.setattr(checkup, "TRIAL_S", 0.3)

    def run(*arguments):
        result = CliRunner().invoke(app, ["doctor", *map(str, arguments), "--json", "--home", str(tmp_path / "home")])
        findings = json.loads(result.stdout.splitlines()[-1])["findings"]
        return result.exit_code, {each["check"]: (each["verdict"], each["message"]) for each in findings}

    return run


def test_a_good_camera_passes_every_check(doctor, monkeypatch):
    monkeypatch.setattr(checkup, "MOST_LOAD", np.inf)
    monkeypatch.setattr(checkup, "LOST_SHARE", 1)
    code, findings = doctor(SAMPLE_CLIP)
    assert list(findings) == [
        "versions",
        "storage",
        "camera",
        "frame rate",
        "framing",
        "focus",
        "light",
        "fit",
        "speed",
    ]
    assert (code, {verdict for verdict, _ in findings.values()}) == (0, {"ok"})
    assert findings["frame rate"][1] == "30 frames a second."


@pytest.mark.parametrize(
    ("load", "code", "words"), [(0.7, 0, "slow replays are off"), (1.2, 0, "rule late"), (2.0, 1, "too slow")]
)
def test_a_slow_computer_hears_what_it_will_give_up(doctor, monkeypatch, load, code, words):
    monkeypatch.setattr(checkup, "_load", lambda *arguments: load + 0.2 * arguments[-1])
    exit_code, findings = doctor(SAMPLE_CLIP)
    assert (exit_code, words in findings["speed"][1]) == (code, True)


def test_a_dark_picture_is_named_beside_the_missing_board(doctor, tmp_path):
    for number in range(2):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((240, 320, 3), 5, np.uint8))
    code, findings = doctor(tmp_path)
    assert (code, findings["fit"][0], findings["light"][0]) == (1, "problem", "warning")


def test_with_no_camera_only_the_computer_is_checked_and_nothing_is_written(doctor, tmp_path):
    code, findings = doctor()
    assert (code, findings["camera"][0], list(tmp_path.iterdir())) == (0, "warning", [])


def test_a_damaged_log_is_a_problem(doctor, tmp_path):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/matches.db").write_text("not a database" * 100)
    code, findings = doctor()
    assert (code, "matches.db" in findings["storage"][1]) == (1, True)
