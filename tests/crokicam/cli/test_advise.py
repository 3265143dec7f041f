import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from crokicam.cli import app

PAGE = Path(__file__).parents[3] / "docs" / "programs.md"


@pytest.fixture
def position(tmp_path):
    """The manual's example."""
    example = re.search(r'```json\n(\{"rules".*?)```', PAGE.read_text("utf-8"), re.DOTALL)[1]
    (path := tmp_path / "position.json").write_text(example)
    return str(path)


def test_advice_as_json_has_the_chance_and_the_shot(position):
    advice = json.loads(CliRunner().invoke(app, ["advise", position, "--json"]).stdout)
    assert advice.keys() == {"win", "shot"} and advice["shot"].keys() == {"start_mm", "heading_degrees", "speed_mm_s"}
    assert advice["win"] > 0.5 and advice["shot"]["start_mm"][1] < -215 and 0 < advice["shot"]["heading_degrees"] < 180


def test_advice_in_words_says_that_it_is_simulated(position):
    words = CliRunner().invoke(app, ["advise", position]).stdout
    assert words.startswith("Take out the disc in the 15") and "simulated" in words
