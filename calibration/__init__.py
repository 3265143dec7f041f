"""Picture -> where the board is: homography, lens, camera position, measured lines."""
