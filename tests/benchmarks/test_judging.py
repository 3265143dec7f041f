import pytest

from benchmarks.judging import judge
from benchmarks.thresholds import with_moved


def disc(x, team=0, points=10, **changes):
    call = {"points": points, "margin_mm": 0.3, "uncertainty_mm": 0.5, "close": False}
    return {"team": team, "px": (x, 0), "radius_px": 20, **call, **changes}


TRUE = [disc(0), disc(100), disc(200, team=1)]


@pytest.mark.parametrize(
    ("discs", "warnings", "outcome"),
    [
        (TRUE, [], "right"),
        ([disc(0, 1), disc(100, 1), disc(200, 0)], [], "right"),
        ([*TRUE, disc(300, points=0)], [], "right"),
        ([*TRUE, disc(300)], [], "silently wrong"),
        ([*TRUE[:2], disc(200, team=0)], [], "silently wrong"),
        ([disc(0, points=5), *TRUE[1:]], [], "silently wrong"),
        ([disc(0, points=5, close=True), *TRUE[1:]], [], "warned"),
        (TRUE[1:], [{"px": (30, 0), "radius_px": 40}], "warned"),
        (TRUE[1:], [{"px": (200, 0), "radius_px": 40}, {"px": (0, 0), "radius_px": 900}, {}], "silently wrong"),
    ],
)
def test_a_fault_is_silent_unless_something_points_at_it(discs, warnings, outcome):
    assert judge(TRUE, {"game": "crokinole", "discs": discs, "warnings": warnings}).outcome == outcome


def test_a_call_on_the_wrong_side_of_a_line_errs_by_both_margins():
    assert judge([disc(0)], {"game": "crokinole", "discs": [disc(0, points=5)], "warnings": []}).errors == [(0.6, 0.5)]


@pytest.mark.parametrize(("name", "values"), [("A", (-12, 0.5, -6)), ("B", (-10, 0.6, -6))])
def test_moving_a_threshold_moves_what_is_derived_from_it(name, values):
    module = {}
    exec(with_moved("A, B = -10, 0.5\nC = A * B", name, 1.2)[0], module)
    assert (module["A"], module["B"], module["C"]) == values
