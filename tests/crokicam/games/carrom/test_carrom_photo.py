import json
import math
from pathlib import Path

import pytest

from crokicam.errors import CrokicamError
from crokicam.games import CARROM
from crokicam.games.carrom.photo import GAME, Options
from crokicam.photo.profiles import decode_profile
from crokicam.photo.scorer import Scorer
from vision.carrom.coins import DetectedCoin, Kind
from vision.detections import Detections

ROOT = Path(__file__).parents[4]
SAMPLE = ROOT / "sample_images" / "carrom" / "rendered-carrom.jpg"
VERSION_1 = ROOT / "tests" / "calibration" / "profiles" / "carrom-v1.json"


def opened(data):
    return decode_profile(data, "board.json", GAME)


def scored(options=None, **counts):
    kinds = [Kind(kind) for kind, count in counts.items() for _ in range(count)]
    coins = tuple(DetectedCoin((0, 0), 15.5, (0, 0), 20, (9, 9, 9), 1, kind) for kind in kinds)
    return GAME.score(Detections(coins), opened(VERSION_1.read_bytes()), options or Options())


@pytest.mark.parametrize("calibration", [None, VERSION_1], ids=["unaided", "version 1 profile"])
def test_sample_photo(calibration):
    answer = Scorer(CARROM.photo, calibration).score(SAMPLE).to_json()
    expected = json.loads(SAMPLE.with_suffix(".json").read_text())["discs"]
    assert len(answer["discs"]) == len(expected)
    for disc in expected:
        assert any(seen["kind"] == disc["kind"] and math.dist(seen["px"], disc["px"]) < 5 for seen in answer["discs"])
    assert answer["warnings"] == []


def test_profile_with_its_base_lines_swapped_is_refused():
    fields = json.loads(VERSION_1.read_text())
    fields["board"]["base_lines_mm"].reverse()
    with pytest.raises(CrokicamError, match="base_lines_mm"):
        opened(json.dumps(fields).encode())


@pytest.mark.parametrize(
    ("options", "worth"),
    [
        (Options(), [4, 2]),
        (Options(queen="white"), [9, 2]),
        (Options(queen=" Black", rules="Tournament"), [4, 5]),
    ],
)
def test_board_is_worth_the_other_sides_coins_and_a_covered_queen(options, worth):
    score = scored(options, white=2, black=4)
    assert [(team.left, team.points) for team in score.teams] == [(2, 0), (4, 0)]
    assert [team.worth for team in score.teams] == worth


def test_side_with_no_coins_left_has_won_once_the_queen_is_down():
    assert [team.points for team in scored(Options(queen="white"), black=3).teams] == [8, 0]
    assert [team.points for team in scored(black=3, queen=1).teams] == [0, 0]


@pytest.mark.parametrize("counts", [{"white": 10}, {"black": 10}, {"queen": 2}, {"striker": 3}])
def test_impossible_counts_get_a_warning(counts):
    assert [warning.kind for warning in scored(**counts).warnings] == ["count"]


def test_queen_on_the_board_cannot_have_been_covered():
    score = scored(Options(queen="white"), white=1, black=2, queen=1)
    assert score.teams[0].worth == 2
    assert [warning.kind for warning in score.warnings] == ["queen"]


@pytest.mark.parametrize("options", [{"queen": "red"}, {"rules": "house"}])
def test_unknown_option_values_are_refused(options):
    with pytest.raises(CrokicamError, match=next(iter(options.values()))):
        Options(**options)
