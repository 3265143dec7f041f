import io
import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import crokicam
from benchmarks.altered import mirror, rescale, turn
from crokicam import CrokicamError, score_image
from crokicam.games import CROKINOLE
from crokicam.photo.annotation import annotate
from crokicam.photo.drawing import DOUBT
from crokicam.photo.scorer import Scorer
from crokicam.sources import photos
from tests.scenes import carrom, example
from tests.scenes.example import POINTS, points_of
from tests.scenes.film import develop, save_jpeg
from tests.scenes.view import View


@pytest.fixture(scope="module")
def profile():
    return crokicam.calibrate(example.photo())


def assert_discs_placed(score, scale=1.0):
    for disc in example.DISCS[:6]:
        answer = example.scene().answer(disc)
        found = min(score.discs, key=lambda seen: math.dist(seen.px, np.multiply(answer.px, scale)))
        assert found.px == pytest.approx(np.multiply(answer.px, scale), abs=3 * scale)
        assert found.radius_px == pytest.approx(answer.radius_px * scale, rel=0.1)
        assert (found.team, found.points) == (answer.team, answer.points)
        assert found.margin_mm == pytest.approx(answer.margin_mm, abs=0.8)


def test_an_upload_is_scored_from_its_bytes_or_its_open_file(profile):
    data = cv2.imencode(".jpg", example.photo())[1].tobytes()
    for upload in data, io.BytesIO(data):
        score = score_image(upload, calibration=profile)
        assert ([team.points for team in score.teams], score.image) == ([30, 15], None)
    for upload, reason in (b"", "is empty"), (io.BytesIO(data[:900]), "cut off"), (io.StringIO("a"), "binary mode"):
        with pytest.raises(CrokicamError, match=reason):
            score_image(upload)


def test_a_photo_is_scored_with_no_set_up():
    score = score_image(example.photo())
    assert [(team.colour, team.points) for team in score.teams] == [("red", 30), ("black", 15)]
    assert (score.image, len(score.discs), score.warnings) == (None, 6, ())
    assert_discs_placed(score)


@settings(max_examples=10)
@given(degrees=st.floats(0, 360), mirrored=st.booleans(), scale=st.floats(0.7, 1.4))
def test_turning_mirroring_or_rescaling_keeps_the_score(degrees, mirrored, scale):
    image = mirror(example.photo())[0] if mirrored else example.photo()
    assert points_of(score_image(rescale(turn(image, degrees)[0], scale)[0])) == POINTS


def test_places_are_in_the_files_pixels_when_a_large_photo_is_shrunk(tmp_path, monkeypatch):
    monkeypatch.setattr(photos, "WORKING_PIXELS", 1_000_000)
    path = save_jpeg(tmp_path / "large.jpg", rescale(example.photo(), 2)[0])
    points = 2 * example.scene().view.to_px(example.scene().calibration().handles_mm())
    assert_discs_placed(score_image(path, points=points), scale=2)
    with_profile = score_image(path, calibration=crokicam.calibrate(path))
    assert_discs_placed(with_profile, scale=2)
    assert with_profile.warnings == ()


def test_a_saved_profile_scores_other_discs_at_another_picture_size(profile, tmp_path):
    profile.save(tmp_path / "board.json")
    score = score_image(rescale(example.photo(example.DISCS[1:]), 1.25)[0], calibration=tmp_path / "board.json")
    assert (points_of(score), score.warnings) == ([15, 15], ())


def test_a_moved_camera_is_refitted_and_reported_until_it_is_back(profile):
    scorer = Scorer(CROKINOLE.photo, calibration=profile)
    moved = np.roll(example.photo(roll_degrees=12), 9, axis=1)
    scores = [scorer.score(image) for image in (moved, moved, example.photo())]
    assert [[warning.kind for warning in score.warnings] for score in scores] == [["recalibrated"]] * 2 + [[]]
    assert [points_of(score) for score in scores] == [POINTS] * 3
    assert np.allclose([disc.mm for disc in scores[0].discs], [disc.mm for disc in scores[2].discs], atol=2)


def test_a_profile_is_refitted_to_a_picture_of_another_shape(profile):
    score = score_image(cv2.rotate(example.photo(), cv2.ROTATE_90_CLOCKWISE), calibration=profile)
    assert (points_of(score), [warning.kind for warning in score.warnings]) == (POINTS, ["recalibrated"])


def test_a_profile_is_refused_for_a_picture_without_the_board(profile):
    with pytest.raises(CrokicamError, match="does not fit") as refusal:
        score_image(np.full_like(example.photo(), 120), calibration=profile)
    assert refusal.value.kind == "stale_calibration"


def test_a_picture_or_profile_of_the_other_game_names_it(profile):
    with pytest.raises(CrokicamError, match="--game carrom"):
        score_image(develop(carrom.Scene(view=View((700, 700), span_mm=950)).picture()))
    with pytest.raises(CrokicamError, match="--game crokinole"):
        score_image(example.photo(), game="carrom")
    with pytest.raises(CrokicamError, match="--game crokinole"):
        score_image(example.photo(), game="carrom", calibration=profile)


def test_the_boards_size_scales_its_millimetres():
    small, regulation = (score_image(example.photo(), board_size_mm=size).discs[-1] for size in (560, None))
    assert math.hypot(*small.mm) / math.hypot(*regulation.mm) == pytest.approx(560 / 609.6, abs=0.01)


def test_a_close_call_gets_an_enlarged_inset():
    image = example.photo()
    touching = next(disc for disc in score_image(image).discs if disc.touching == "middle")
    # With edges this much rounder, that disc only just reaches the line.
    score = score_image(image, edge_inset_mm=example.BOARD.edge_mm + touching.margin_mm)
    assert [disc.points + disc.other_points for disc in score.discs if disc.close] == [15]
    plain = replace(score, discs=tuple(disc for disc in score.discs if not disc.close))
    panels = [annotate(image, shown)[200:, -500:] for shown in (score, plain)]
    assert [(panel == DOUBT[::-1]).all(axis=2).any() for panel in panels] == [True, False]
