import copy
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.errors import CrokicamError
from crokicam.games import CARROM, CROKINOLE
from crokicam.photo.profiles import decode_profile, encode_profile, load_profile
from tests.scenes import example

VERSION_1 = Path(__file__).parent / "profiles" / "crokinole-v1.json"
SAVED = json.loads(VERSION_1.read_text())


def opened(data):
    return decode_profile(data if isinstance(data, bytes) else json.dumps(data).encode(), "board.json", CROKINOLE.photo)


def changed(path, value):
    fields = inner = copy.deepcopy(SAVED)
    for key in path[:-1]:
        inner = inner[key]
    inner[path[-1]] = value
    return fields


def retyped(value):
    if isinstance(value, dict):
        return {key.upper(): retyped(item) for key, item in value.items()}
    return [retyped(item) for item in value] if isinstance(value, list) else f" {value} ".title()


def test_version_1_still_opens_and_places_the_board():
    calibration = opened(VERSION_1.read_bytes())
    assert calibration.rings_mm == pytest.approx((101.6, 203.2, 304.8), abs=0.3)
    assert calibration.camera.to_px((200, -100), 9) == pytest.approx(example.scene().view.to_px((200, -100), 9), abs=1)


@pytest.mark.parametrize("game", [CROKINOLE, CARROM], ids=lambda game: game.name)
def test_version_2_opens_whole(game):
    path = VERSION_1.with_name(f"{game.name}-v2.json")
    released, saved = (
        json.loads(path.read_text()),
        json.loads(encode_profile(game.photo, load_profile(path, game.photo))),
    )
    assert released["version"] == 2
    assert released["empty_board"]
    assert saved | {"version": 2} == released


def test_a_calibration_describes_its_board_at_the_measured_sizes():
    assert opened(changed(["board", "rings_mm"], [90, 190, 290])).layout.rings_mm == (90, 190, 290)
    carrom = load_profile(VERSION_1.with_name("carrom-v1.json"), CARROM.photo)
    pocket = carrom.layout.sinks[0]
    assert carrom.layout.outline.half_mm == carrom.half_mm
    assert carrom.to_pocket_mm(pocket.mm) == pytest.approx(-pocket.radius_mm)


def test_what_version_2_added_is_saved():
    doubts_mm, rim_mm = np.arange(12).reshape(3, 4) / 8, np.array([0.5, -0.25])
    before = replace(opened(SAVED), line_doubts_mm=doubts_mm, rim_strays_mm=rim_mm, painted=True)
    after = opened(encode_profile(CROKINOLE.photo, before))
    assert np.array_equal(after.line_doubts_mm, doubts_mm)
    assert np.array_equal(after.rim_strays_mm, rim_mm)
    assert after.painted


def test_saving_loses_nothing():
    before = opened(SAVED)
    after = opened(encode_profile(CROKINOLE.photo, before))
    assert np.array_equal(after.camera.to_px((99, 50), 9), before.camera.to_px((99, 50), 9))
    assert np.array_equal(after.strays_mm, before.strays_mm)
    assert (after.rings_mm, after.line_widths_mm, after.fit_mm) == (
        before.rings_mm,
        before.line_widths_mm,
        before.fit_mm,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_a_profile_resaved_on_windows_opens(encoding):
    text = json.dumps(SAVED | {"note": "café"}, indent=1, ensure_ascii=False).replace("\n", "\r\n")
    assert opened(text.encode(encoding)).rings_mm == opened(SAVED).rings_mm


def test_letter_case_and_quoted_numbers_do_not_matter():
    assert np.array_equal(opened(retyped(SAVED)).camera.homography, opened(SAVED).camera.homography)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{"format":\n', "line 1"),
        (b"[" * 100_000, "not valid JSON"),
        (b" " * 1_000_001, "limit"),
        (b"[]", "JSON object"),
        ({"cmn": "1.0"}, "other kind"),
        (changed(["version"], 3), "newer"),
        (changed(["game"], "carrom"), "Try --game carrom"),
        (changed(["game"], "chess"), "crokinole or carrom"),
        (changed(["camera"], {}), "camera.size_px is missing"),
        (changed(["camera", "distortion"], "NaN"), "camera.distortion"),
        (changed(["camera", "position_mm"], [0, 0, -900]), "height"),
        (changed(["camera", "homography"], [[0] * 3] * 3), "homography"),
        (changed(["board", "rings_mm"], [203, 101, 304]), "inner line to the outer"),
        (changed(["board", "rings_mm"], [101, 203]), "board.rings_mm is too short"),
        (changed(["board", "strays_mm"], [[0, 0], [0], [0]]), "equally long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_profile_is_refused_with_its_cause(data, cause):
    with pytest.raises(CrokicamError, match=cause):
        opened(data)


PATHS = [[key] for key in SAVED] + [[part, key] for part in ("camera", "board") for key in SAVED[part]]
PATHS += [["camera", "homography", row, column] for row in range(3) for column in range(3)]
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=6,
)


@settings(max_examples=200)
@given(st.binary(max_size=30) | st.builds(changed, st.sampled_from(PATHS), ANY_JSON))
def test_any_file_is_refused_or_gives_a_usable_camera(data):
    try:
        camera = opened(data).camera
    except CrokicamError:
        return
    assert camera.sees(camera.to_px((0, 0)))
    assert np.isfinite(camera.to_mm(camera.centre_px)).all()
