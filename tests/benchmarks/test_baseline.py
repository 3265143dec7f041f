import cv2

from benchmarks import baseline
from benchmarks.judging import judge
from tests.scenes.crokinole import Disc, Scene
from tests.scenes.film import develop


def test_the_baseline_can_be_judged_as_the_product_is(tmp_path):
    path = tmp_path / "board.png"
    cv2.imwrite(str(path), develop(Scene().picture([Disc((150, 0))]), seed=0))
    result = baseline.score(path)
    assert 10 in [disc["points"] for disc in result["discs"]]
    assert judge(result["discs"], result).outcome == "right"
    assert judge([], result).outcome == "silently wrong"
