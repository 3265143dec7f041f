"""Tracks and contacts from bare lists of spots, 30 frames a second."""

from itertools import permutations

import numpy as np
import pytest

from vision.motion.contacts import came_back_s, contacts_among
from vision.motion.field import Field
from vision.motion.pairing import cheapest_pairs
from vision.motion.spots import Spots
from vision.motion.tracks import Track, advance

FIELD = Field(
    lambda mm: 330 - np.linalg.norm(mm, axis=-1), lambda mm: np.abs(np.linalg.norm(mm, axis=-1) - 305), 16, 16
)
DARK, LIGHT = np.full(3, -120.0), np.full(3, 40.0)


class NoHands:
    def gap_mm(self, _):
        return np.inf


def followed(starts, step_mm, frames):
    """`starts` and each frame are lists of (x, y, tint). The first piece is running at `step_mm` a frame."""
    tracks = [Track([0.0], [np.array([x, y], float)], tint) for x, y, tint in starts]
    tracks[0].velocity_mm_s = np.multiply(step_mm, 30.0)
    tracks[0].pace_mm_s = float(np.linalg.norm(tracks[0].velocity_mm_s))
    for number, seen in enumerate(frames, 1):
        places, tints = (
            np.reshape([each[:2] for each in seen], (-1, 2)),
            np.reshape([each[2] for each in seen], (-1, 3)),
        )
        advance(FIELD, tracks, Spots(number / 30, places.astype(float), tints, NoHands()), (number - 1) / 30)
    return tracks


def test_piece_that_strikes_its_own_colour_head_on_stops_and_the_other_runs_on():
    frames = [[(0, -140, DARK), (0, -60, DARK)], *([(0, y, DARK), (0, -92, DARK)] for y in (-48, 8, 62))]
    shooter, struck = tracks = followed([(0, -200, DARK), (0, -60, DARK)], (0, 60), frames)
    assert (shooter.mm[1], struck.mm[1]) == (-92, 62)
    assert [contact.pair for contact in contacts_among(FIELD, tracks, [True, True])] == [(0, 1)]


def test_pieces_that_pass_each_other_have_not_met():
    frames = [[(0, y, DARK), (45, -60, LIGHT)] for y in (-140, -80, -20, 40)]
    tracks = followed([(0, -200, DARK), (45, -60, LIGHT)], (0, 60), frames)
    assert contacts_among(FIELD, tracks, [True, False]) == []


def test_piece_that_moved_with_nothing_seen_near_it_has_an_unseen_contact():
    frames = [[(0, -140, DARK), (150, 0, LIGHT)], [], [(0, -20, DARK), (160, 0, LIGHT)]]
    tracks = followed([(0, -200, DARK), (150, 0, LIGHT)], (0, 60), frames)
    assert [contact.is_seen for contact in contacts_among(FIELD, tracks, [True, True])] == [False]


def test_piece_is_followed_through_frames_in_which_it_is_not_seen():
    (track,) = followed([(0, -200, LIGHT)], (0, 50), [[(0, -150, LIGHT)], [], [], [(0, -3, LIGHT)]])
    assert track.is_seen and not track.absences


@pytest.mark.parametrize("unseen", [0, 3])
def test_piece_that_returns_from_the_ditch_came_back_however_soon(unseen):
    back = [[(5, y, DARK)] for y in (300, 250, 205)]
    (track,) = followed([(0, 130, DARK)], (0, 90), [[(0, 220, DARK)], [(0, 310, DARK)], *[[]] * unseen, *back])
    assert came_back_s(FIELD, track) == pytest.approx(2 / 30)


def test_piece_that_stops_beyond_the_outer_line_never_left():
    (track,) = followed([(0, 270, DARK)], (0, 22), [[(0, y, DARK)] for y in (290, 305, 315, 320, 321)])
    assert came_back_s(FIELD, track) is None and not track.is_off


@pytest.mark.parametrize("shape", [(1, 0), (2, 5), (4, 4), (4, 2)])
def test_pairing_is_the_cheapest_of_all(shape):
    for costs in np.random.default_rng(0).random((10, *shape)).round(1):
        chosen = cheapest_pairs(costs, 0.6)
        taken = [column for column in chosen if column is not None]

        def total(columns, costs=costs):
            return sum(0.6 if column is None else row[column] for row, column in zip(costs, columns, strict=True))

        assert len(taken) == len(set(taken))
        assert total(chosen) == pytest.approx(
            min(map(total, permutations([*range(shape[1]), *[None] * shape[0]], shape[0])))
        )
