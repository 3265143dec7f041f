"""Framing the board in a camera's picture, so that what is shown or shared leaves out the room."""

from __future__ import annotations

import cv2
import numpy as np

from calibration.arrays import Array
from calibration.camera import Camera
from crokicam.match.scoreboard import BroadcastGame
from crokicam.sources.cropping import Box

# Room for the shooter's fingers outside the rail.
MARGIN_MM = 25.0
# A rail's top, which from the side stands above the far edge.
RAIL_HEIGHT_MM = 30.0
OUTLINE_POINTS = 48


def board_box(camera: Camera, game: BroadcastGame) -> Box:
    """Return the smallest box that holds all of the board that the camera sees."""
    rail = game.empty_board[0]
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS, endpoint=False)
    outline = np.column_stack([np.cos(angles), np.sin(angles)])
    if rail.kind == "square":
        outline /= np.abs(outline).max(axis=1, keepdims=True)
    outline_mm = outline * (rail.size_mm + MARGIN_MM)
    outline_px = np.vstack([camera.to_px(outline_mm), camera.to_px(outline_mm, RAIL_HEIGHT_MM)])
    # In pairs of pixels.
    picture = np.array(camera.size_px) // 2
    first = np.clip(np.floor(np.nanmin(outline_px, axis=0) / 2), 0, picture - 1).astype(int)
    last = np.clip(np.ceil(np.nanmax(outline_px, axis=0) / 2), first + 1, picture).astype(int)
    return Box(*(2 * first).tolist(), *(2 * (last - first)).tolist())


def view_through(box: Box, camera: Camera, game: BroadcastGame) -> Camera:
    """Return the camera of a picture that is cropped to the box."""
    to_box = np.array([[1, 0, -box.left], [0, 1, -box.top], [0, 0, 1]])
    homography = to_box @ fitted_homography(camera, game.empty_board[0].size_mm)
    return Camera(box.size_px, homography, position_mm=camera.position_mm)


def fitted_homography(camera: Camera, reach_mm: float, height_mm: float = 0.0) -> Array:
    """Return the one homography from millimetres to pixels that best takes up the lens's distortion, out to a reach."""
    steps_mm = np.linspace(-reach_mm, reach_mm, 9)
    grid_mm = np.stack(np.meshgrid(steps_mm, steps_mm), axis=-1).reshape(-1, 2)
    grid_mm = grid_mm[np.hypot(*grid_mm.T) <= reach_mm]
    homography, _ = cv2.findHomography(grid_mm, camera.to_px(grid_mm, height_mm))
    return np.asarray(homography, float)
