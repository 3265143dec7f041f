import cv2

from benchmarks import baseline
from benchmarks.judging import judge
from tests.scenes.crokinole import Disc, Scene
from tests.scenes.film import develop


def test_the_baseline_can_be_judged_as_the_product_is(tmp_path):
    path, scene = tmp_path / "board.png", Scene()
    cv2.imwrite(str(path), develop(scene.picture([Disc((150, 0))]), seed=0))
    result, camera = baseline.score(path), scene.calibration().camera
    drawn = {"px": camera.to_px((150, 0)), "radius_px": 16 * camera.px_per_mm(), "team": 0, "margin_mm": None}
    assert judge([drawn | {"points": 10}], result).faults == []
    assert [fault.split(" at ")[0] for fault in judge([drawn | {"points": 15}], result).faults] == ["called a 15 a 10"]
    assert [fault.split(" at ")[0] for fault in judge([], result).faults] == ["invented a 10"]
