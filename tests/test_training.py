"""The generator, which needs no PyTorch."""

import numpy as np

from calibration.camera import Camera
from rules.carrom import layout as carrom
from rules.crokinole import layout as crokinole
from training.canvas import SIZE_MM
from training.tiles import draw_tile
from vision.carrom import reader as carrom_reader
from vision.crokinole import reader as crokinole_reader
from vision.finder import PieceFinder
from vision.patches import MID_HEIGHT_MM, squeeze_for


def test_a_seed_always_gives_the_same_tile():
    first, again, other = (draw_tile(seed) for seed in (1, 1, 2))
    assert first.jpeg.tobytes() == again.jpeg.tobytes() != other.jpeg.tobytes()


def test_the_shipped_networks_find_pieces_where_the_generator_says_they_are():
    found = []
    for tile in map(draw_tile, range(10**6, 10**6 + 25)):
        picture = tile.picture()
        scale = np.array(picture.shape[1::-1]) / SIZE_MM / (squeeze_for(tile.lean), 1)
        # A camera so far off that every piece leans alike, with the board's centre well outside the tile.
        corner_mm, height_mm = np.array([200.0, 0.0]), 1e6
        homography = np.vstack([np.column_stack([np.diag(scale), -scale * corner_mm - 0.5]), (0, 0, 1)])
        camera = Camera(picture.shape[1::-1], homography, position_mm=(-tile.lean * height_mm, 0, height_mm))
        layout = (carrom if tile.is_carrom else crokinole).REGULATION
        networks = (carrom_reader if tile.is_carrom else crokinole_reader).NETWORKS
        finder = PieceFinder(camera, np.array([(400.0, 200.0)]), layout, networks)
        clear = tile.pieces[(tile.pieces[:, 3] > 0.95) & (tile.pieces[:, 2] < 21)]
        feet_mm = corner_mm + clear[:, :2] * (squeeze_for(tile.lean), 1) - (tile.lean * MID_HEIGHT_MM, 0)
        spots = finder.examine(finder.prepare(picture), feet_mm + 2)
        found += [spot.logit > 0 and np.hypot(*(spot.mm - mm)) < 2 for spot, mm in zip(spots, feet_mm, strict=True)]
    assert len(found) > 50
    assert np.mean(found) > 0.85
