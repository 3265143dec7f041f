"""What lies flat: wood, paint, lines, numbers, artwork, wear, and the ditch."""

import cv2
import numpy as np

from benchmarks.training import canvas as c


def draw_surface(rng, lures):
    """The board's own colours, and its base colour. Places that might pass for a disc are added to `lures`."""
    base = c.pick(rng, (12, c.wood), (2, c.white), (4, c.paint), (1, c.black))
    board = base * c.grain(rng, rng.choice([0.015, 0.05, 0.12, 0.2], p=[0.3, 0.35, 0.25, 0.1]))[..., None]
    if rng.random() < 0.12:
        seam = c.step(c.along(c.anywhere(rng), rng.uniform(0, 7)))
        board *= 1 + seam[..., None] * rng.uniform(-0.5, 0.2)
    if rng.random() < 0.25:
        _artwork(rng, board, lures)
    ink = (
        c.pick(rng, (6, c.black), (2, c.red), (1, c.white))
        if base.mean() > 0.1
        else c.pick(rng, (1, c.white), (1, c.red))
    )
    for _ in range(rng.integers(0, 3)):
        _line(rng, board, ink)
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        _text(rng, board, ink, lures)
    for chance, motif in ((0.15, _ring), (0.15, _base_circles), (0.08, _star), (0.1, _knot)):
        if rng.random() < chance:
            centre = c.anywhere(rng, 28)
            motif(rng, board, ink, centre, lures)
            lures += [centre, centre]
    if rng.random() < 0.3:
        wear = c.clouds(rng, rng.uniform(0.8, 2), rng.choice([1, 1, 15]), rng.uniform(0, 3)) + c.clouds(rng, 30) * 0.6
        c.lay(board, np.clip(wear - rng.uniform(1.3, 2.6), 0, 1) * rng.uniform(0.1, 0.7), c.white(rng))
    return board, base


def draw_ditch(rng, board):
    """Paint the board's edge across the tile. Returns the signed distance past it."""
    radius_mm = rng.choice([330, 1e4])
    past = c.distance(c.anywhere(rng, 30) + c.unit(rng.uniform(0, 7)) * radius_mm) - np.float32(radius_mm)
    floor = c.pick(rng, (3, c.black), (3, c.wood), (3, c.paint), (1, c.white))
    c.lay(board, c.step(past), floor * c.grain(rng, 0.06)[..., None])
    board *= 1 - (c.step(past) * c.step(rng.uniform(0, 12) - past, rng.uniform(1, 8)))[..., None] * rng.uniform(0, 0.7)
    c.lay(board, c.step(past - rng.uniform(38, 60)), c.pick(rng, (1, c.wood), (1, c.black), (1, c.paint)))
    return past


def _artwork(rng, board, lures):
    for _ in range(rng.integers(1, 4)):
        field = c.clouds(rng, rng.uniform(14, 45))
        c.lay(board, c.step(field - rng.uniform(0.5, 1.4), 0.05) * rng.uniform(0.2, 1), c.paint(rng))
        lures.append(np.array(cv2.minMaxLoc(field[30:-30, 30:-30])[3]) * c.MM_PER_PX + 30 * c.MM_PER_PX)


def _line(rng, board, ink):
    radius_mm = rng.choice([60, 85, 101, 101, 203, 305, 5000])
    offset = c.distance(c.anywhere(rng) + c.unit(rng.uniform(0, 7)) * radius_mm) - np.float32(radius_mm)
    half_mm = rng.uniform(0.3, 1.9)
    c.lay(board, c.step(half_mm - np.abs(offset)) * rng.uniform(0.6, 1), ink)
    if rng.random() < 0.15:
        c.lay(board, c.step(0.6 - np.abs(offset - rng.choice([4, 8, 30]))), ink)


def _text(rng, board, ink, lures):
    words = ["5", "10", "15", "20", "20", "0", "CLUB", "O", "G&C", "Q8", "@"]
    mask, centre = np.zeros(board.shape[:2], np.uint8), c.anywhere(rng)
    scale = rng.choice([0.6, 0.8, 1.1, 1.7])
    origin = (c.SIZE_PX // 2 - int(20 * scale), c.SIZE_PX // 2 + int(10 * scale))
    cv2.putText(mask, str(rng.choice(words)), origin, int(rng.integers(0, 5)), scale, 255, int(rng.integers(1, 5)), 16)
    turn = cv2.getRotationMatrix2D((c.SIZE_PX / 2, c.SIZE_PX / 2), rng.uniform(0, 360), 1)
    turn[:, 2] += centre / c.MM_PER_PX - c.SIZE_PX / 2
    c.lay(board, cv2.warpAffine(mask, turn, mask.shape).astype(np.float32) / 255, ink)
    lures.append(centre)


def _ring(rng, board, ink, centre, lures):
    radius_mm = rng.uniform(11, 34)
    c.lay(board, c.step(rng.uniform(0.4, 1.6) - np.abs(c.distance(centre) - np.float32(radius_mm))), ink)
    if radius_mm > 20:
        lures.append(centre + c.unit(rng.uniform(0, 7)) * (radius_mm - 16))


def _base_circles(rng, board, ink, centre, lures):
    """Carrom's red circles, each closing a pair of base lines."""
    fill, radius_mm, angle = c.red(rng), rng.uniform(14, 17.5), rng.uniform(0, 7)
    filled_mm, fade = radius_mm - rng.choice([0, 2, 3, 4]), rng.choice([1, 1, 1, 0.4])
    second = centre + c.unit(angle + 0.75 * np.pi) * rng.uniform(2.05, 2.7) * radius_mm
    lures.append(second)
    for spot, heading in ((centre, angle), (second, angle + np.pi / 2)):
        c.lay(board, c.step(filled_mm - c.distance(spot)) * fade, fill)
        c.lay(board, c.step(0.7 - np.abs(c.distance(spot) - np.float32(radius_mm))) * fade, ink)
        for side, half_mm in ((1, rng.uniform(0.7, 3)), (-1, 0.7)):
            start = spot + c.unit(heading + np.pi / 2) * side * (radius_mm + 0.7 - half_mm)
            c.lay(board, c.step(half_mm - c.segment_distance(start, start + c.unit(heading) * 300)) * fade, ink)


def _star(rng, board, ink, centre, lures):
    points, fill, reach = rng.choice([4, 6, 8]), c.red(rng), c.distance(centre)
    turn = (np.arctan2(c.Y - centre[1], c.X - centre[0]) * points / (2 * np.pi) + rng.random()).astype(np.float32)
    inside = c.step(rng.uniform(55, 80) - np.abs(turn % 1 - 0.5) * rng.uniform(70, 110) - reach, 2)
    c.lay(board, inside, np.where((turn * rng.choice([0.5, 1]) % 1 < 0.5)[..., None], fill, ink))
    c.lay(board, c.step(16.5 - reach), ink if rng.random() < 0.5 else board[0, 0].copy())
    c.lay(board, c.step(rng.uniform(12, 15.5) - reach), fill)


def _knot(rng, board, ink, centre, lures):
    reach = c.distance(centre) + c.clouds(rng, 12) * 2.5
    stain = c.step(rng.uniform(4, 18) - reach, rng.uniform(3, 14)) * (1 + 0.3 * np.sin(reach * 1.5))
    board *= 1 - stain[..., None] * rng.uniform(0.15, 0.6)
