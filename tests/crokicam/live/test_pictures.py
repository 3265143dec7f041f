import json

import pytest

from crokicam.errors import CrokicamError
from crokicam.live import Setup, Table
from tests.crokicam.live.film import SAMPLES

PHOTO = "rendered-overhead.jpg"
POINTS = [team["points"] for team in json.loads((SAMPLES / "answers.json").read_text())[PHOTO]["teams"]]


def test_a_phone_photo_scores_a_round_and_is_its_picture_after_a_restart(tmp_path):
    with Table(Setup(home=tmp_path, rules={"preset": "tournament"})) as table:
        match = table.round_from_photo((SAMPLES / PHOTO).read_bytes(), lifted=(1, 0)).data["match"]
    assert (match["status"], match["rounds"][0]["points"]) == ("playing", [POINTS[0] + 20, POINTS[1]])
    with Table(Setup(home=tmp_path)) as table:
        assert table.snapshot.data["pictures"] == [0]
        assert table.round_picture(match["id"], 0).startswith(b"\xff\xd8")


def test_a_bad_photo_changes_nothing(tmp_path):
    with Table(Setup(home=tmp_path)) as table:
        before = table.snapshot
        with pytest.raises(CrokicamError, match="cut off"):
            table.round_from_photo((SAMPLES / PHOTO).read_bytes()[:9000])
        assert table.snapshot is before
