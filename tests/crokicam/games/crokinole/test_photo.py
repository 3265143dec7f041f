import pytest

from crokicam import CrokicamError
from crokicam.games.crokinole.photo import GAME, Options
from tests.scenes import example
from vision.crokinole.discs import DetectedDisc, DiscColour, DiscDetections, Place

RED, BLACK = DiscColour("red", (200, 40, 40)), DiscColour("black", (30, 30, 30))
# On the example board, a disc is inside the middle line while its centre is nearer than this.
TEN_LIMIT_MM = 203.2 - 2.2 / 2 - 14.5


def disc(x_mm, team=0, place=Place.SURFACE):
    px = tuple(example.scene().view.to_px((x_mm, 0)))
    return DetectedDisc((x_mm, 0), 16.0, px, 16.0, (0, 0, 0), 0.5, team, place)


def score(*discs, colours=(RED, BLACK), **options):
    return GAME.score(DiscDetections(discs, (), colours), example.scene().calibration(), Options(**options))


@pytest.mark.parametrize(
    ("gap_mm", "points", "close"), [(2, 10, False), (0.3, 10, True), (-0.3, 5, True), (-2, 5, False)]
)
def test_a_call_is_close_when_its_margin_is_inside_its_uncertainty(gap_mm, points, close):
    result = score(disc(TEN_LIMIT_MM - gap_mm))
    (call,) = result.discs
    assert (call.points, call.close, call.margin_mm) == (points, close, abs(gap_mm))
    assert call.touching == (None if gap_mm > 0 else "middle")
    assert len(result.notes()) == (result.marks()[0].inset is not None) == close


def test_a_close_call_says_where_it_is_and_what_else_it_may_be():
    (note,) = score(disc(TEN_LIMIT_MM + 0.3)).notes()
    assert "red 5 at 3 o'clock may be a 10 (touching by 0.3" in note


def test_a_square_edged_disc_touches_sooner():
    assert score(disc(TEN_LIMIT_MM - 1), edge_inset_mm=0).discs[0].points == 5


def test_discs_in_the_ditch_are_left_out_and_those_on_the_outer_line_score_0():
    result = score(disc(300), disc(355, place=Place.DITCH), disc(0, 1, Place.HOLE))
    assert [(d.points, d.margin_mm is None, d.close) for d in result.discs] == [(20, True, False), (0, False, False)]


@pytest.mark.parametrize("twenties", [(1, 2), {"Black": 2, "red": 1}])
def test_lifted_twenties_are_added(twenties):
    assert example.points_of(score(disc(50), twenties=twenties)) == [35, 40]


def test_twenties_of_a_colour_with_no_disc_in_view_go_to_the_unseen_side():
    result = score(disc(50), colours=(RED, None), twenties={"black": 1})
    assert example.points_of(result) == [15, 20]
    assert result.to_json()["teams"][1]["colour"] is None


def test_twenties_by_order_are_doubted_when_only_one_colour_shows():
    assert [warning.kind for warning in score(disc(50), colours=(RED, None), twenties=(0, 1)).warnings] == ["twenties"]


def test_twenties_of_a_third_colour_are_refused():
    with pytest.raises(CrokicamError, match="red and black"):
        score(twenties={"blue": 1})


@pytest.mark.parametrize(
    "options", [{"twenties": t} for t in ((1,), (-1, 0), (13, 0), (0.5, 0))] + [{"edge_inset_mm": 9}]
)
def test_impossible_options_are_refused(options):
    with pytest.raises(CrokicamError):
        Options(**options)
