"""What stands on the board or is sunk into it: discs, pegs, holes and hands, with their light and shadows."""

from dataclasses import dataclass

import cv2
import numpy as np

from benchmarks.training import canvas as c

HOLE_DEPTH_MM = 6.0
SLICES = 14


@dataclass
class Light:
    lean: float
    lamps: list  # (offset of a shadow per millimetre of height, share of the light, softness in mm)
    ambient: float
    contact: float  # how much darker it is right beside a disc

    @classmethod
    def draw(cls, rng):
        lean = rng.choice([rng.uniform(0, 0.5), rng.uniform(0.3, 1.0), rng.uniform(0.8, 1.6)], p=[0.6, 0.3, 0.1])
        ambient = rng.uniform(0.2, 0.95)
        shares = rng.dirichlet(np.ones(rng.choice([1, 1, 2, 3]))) * (1 - ambient)
        lamps = [
            (
                c.unit(rng.uniform(0, 7)) * rng.choice([0.3, 0.7, 1.4]) * rng.random() ** 0.5,
                share,
                rng.choice([0.3, 0.8, 2.5]),
            )
            for share in shares
        ]
        return cls(lean, lamps, ambient, rng.choice([0, 0.12, 0.3, 0.5]))

    def shade(self, nx, ny, nz, gloss):
        """Diffuse and mirrored light on a surface with these normals."""
        diffuse, mirrored = self.ambient * (0.62 + 0.38 * nz), np.zeros_like(nz)
        view = np.array([-self.lean, 0, 1]) / np.hypot(self.lean, 1)
        for (sx, sy), share, _ in self.lamps:
            diffuse = diffuse + np.float32(share) * np.maximum(nz - nx * np.float32(sx) - ny * np.float32(sy), 0)
            half = view + np.array([-sx, -sy, 1]) / np.sqrt(1 + sx * sx + sy * sy)
            hx, hy, hz = np.float32(half / np.linalg.norm(half))
            mirrored += np.exp(np.minimum(nx * hx + ny * hy + nz * hz - 1, 0) * 45) * np.float32(gloss * share)
        return diffuse, mirrored


@dataclass
class Solid:
    """A disc or a peg: an upright cylinder with rounded edges."""

    centre: np.ndarray
    radius_mm: float
    height_mm: float
    rounding_mm: float
    tint: np.ndarray
    floor_mm: float = 0.0
    gloss: float = 0.0
    grain: float = 0.0
    face: str = "flat"
    hole: np.ndarray | None = None  # the opening that its sunken part is seen through


def cast_shadows(board, solids, light):
    lit = np.full(board.shape[:2], light.ambient, np.float32)
    near = np.full(board.shape[:2], 99, np.float32)
    for solid in solids:
        near = np.minimum(near, c.distance(solid.centre) - np.float32(solid.radius_mm - 0.6))
    lit *= 1 - light.contact * np.exp(-np.maximum(near, 0) / 2.5)
    for offset, share, soft_mm in light.lamps:
        shadow = np.zeros(board.shape[:2], np.uint8)
        for solid in solids:
            heights = np.linspace(min(1, solid.height_mm), solid.height_mm + solid.floor_mm - 1, 7)
            for x, y in (solid.centre + offset * heights[:, None]) / c.MM_PER_PX * 16:
                cv2.circle(shadow, (int(x), int(y)), int((solid.radius_mm - 0.5) / c.MM_PER_PX * 16), 255, -1, 16, 4)
        lit += np.float32(share) * (1 - c.blur(shadow.astype(np.float32) / 255, soft_mm))
    board *= lit[..., None]


def draw_solid(rng, picture, solid, light):
    reach_mm = solid.radius_mm + 2
    low = np.maximum((solid.centre - reach_mm + (light.lean * solid.floor_mm, 0)) / c.MM_PER_PX, 0).astype(int)
    high = np.maximum((solid.centre + reach_mm + (light.lean * solid.height_mm, 0)) / c.MM_PER_PX, 0).astype(int)
    box = np.s_[low[1] : high[1], low[0] : high[0]]
    x, y = c.X[box] - np.float32(solid.centre[0]), c.Y[box] - np.float32(solid.centre[1])
    if not x.size:
        return
    # Slices from the top down, each with the slope of its edge: what one covers and those above do not, it shows.
    slope = np.linspace(np.pi / 2, -np.pi / 2, SLICES, dtype=np.float32)
    slope[SLICES // 2 - 1 : SLICES // 2 + 1] = 0
    edge_mm, radius_mm = np.float32(solid.rounding_mm), np.float32(solid.radius_mm)
    z = np.where(np.arange(SLICES) < SLICES // 2, solid.height_mm - edge_mm, edge_mm) + edge_mm * np.sin(slope)
    z = (z + solid.floor_mm).astype(np.float32)[:, None, None]
    shifts = np.clip(x, z * np.float32(light.lean), np.concatenate([z[:1], z[:-1]]) * np.float32(light.lean))
    covers = c.step((radius_mm - edge_mm * (1 - np.cos(slope)))[:, None, None] - np.sqrt((x - shifts) ** 2 + y * y))
    if solid.hole is not None:
        covers = np.where(z < 0, covers * solid.hole[box], covers)
    covers = np.maximum.accumulate(covers)
    shown = np.diff(covers, axis=0, prepend=np.float32(0)) / (covers[-1] + 1e-6)
    outward, upward = np.tensordot(np.stack([np.cos(slope), np.sin(slope)]), shown, 1)
    x = x - (shown * shifts).sum(axis=0)
    reach = np.sqrt(x * x + y * y) + 1e-3
    tint, cover = solid.tint * np.ones((*x.shape, 1), np.float32), covers[-1]
    if solid.grain:
        tint *= c.grain(rng, solid.grain)[box][..., None]
    if solid.face == "dished":
        outward = outward - shown[0] * reach / radius_mm * rng.uniform(0.1, 0.4) * (reach < radius_mm * 0.78)
    elif solid.face == "turned":
        grooves = np.sin(reach * rng.uniform(0.9, 2.2) + rng.uniform(0, 7)) * shown[0]
        outward = outward + grooves * rng.uniform(0.1, 0.6)
        tint *= 1 + grooves[..., None] * rng.uniform(0, 0.4)
    elif solid.face == "printed":
        pattern = np.sin(reach * rng.uniform(0.3, 1) + rng.uniform(0, 7)) + c.clouds(rng, 4)[box] * rng.choice([0, 1])
        c.lay(
            tint,
            (pattern > 0.3) * (reach < radius_mm * rng.uniform(0.3, 0.85)),
            c.pick(rng, (2, c.paint), (1, c.white), (1, c.black)),
        )
    elif solid.face == "ring":
        bore = c.step(radius_mm * rng.uniform(0.3, 0.6) - reach)
        c.lay(tint, bore, picture[box] * rng.uniform(0.3, 0.9))
    diffuse, mirrored = light.shade(outward * x / reach, outward * y / reach, upward, solid.gloss)
    c.lay(picture[box], cover, tint * diffuse[..., None] + mirrored[..., None])


def draw_hole(rng, board, centre, radius_mm, light, base):
    """Cut a hole, bare or painted. Returns its opening."""
    opening = c.step(radius_mm - c.distance(centre))
    if rng.random() < 0.2:
        c.lay(
            board,
            c.step(radius_mm + rng.uniform(0.7, 2) - c.distance(centre)),
            c.pick(rng, (2, c.wood), (1, c.white), (1, c.black)),
        )
    floor = (
        base * rng.choice([1, rng.uniform(0.5, 1.1)])
        if rng.random() < 0.45
        else c.pick(rng, (3, c.red), (3, c.black), (1, c.paint), (1, c.white), (1, c.wood))
    )
    depth_mm = rng.uniform(3, 8)
    bottom = centre - (light.lean * depth_mm, 0)
    inside = floor * c.grain(rng, 0.04)[..., None]
    if rng.random() < 0.15:
        c.lay(inside, c.step(rng.uniform(1, 3) - c.distance(bottom)), c.black(rng))
    lit = light.ambient * (1 - light.contact * np.exp(np.minimum(c.distance(bottom) - radius_mm, 0) / 3))
    for offset, share, soft_mm in light.lamps:
        lit = lit + share * c.step(radius_mm - c.distance(bottom + offset * depth_mm), 2.5 * soft_mm)
    inside *= lit[..., None]
    wall = floor if rng.random() < 0.6 else base
    c.lay(inside, c.step(c.distance(bottom) - radius_mm), wall * rng.uniform(0.25, 0.9))
    c.lay(board, opening, inside)
    return opening


def draw_hand(rng, picture, light, lures):
    """Fingers of any skin tone, or a sleeve. Returns how much of each pixel they cover."""
    skin = c.colour(rng.uniform(0.01, 0.09), rng.uniform(0.2, 0.6), rng.uniform(0.25, 0.95))
    tip, angle = c.anywhere(rng, 30), rng.uniform(0, 7)
    depth = np.full(picture.shape[:2], -9, np.float32)
    tips = []
    for finger in range(rng.integers(1, 5)):
        end = tip + c.unit(angle + np.pi / 2) * finger * rng.uniform(17, 24) + c.unit(angle) * rng.uniform(-12, 25)
        half_mm = rng.uniform(7, 13) if rng.random() < 0.85 else rng.uniform(13, 24)
        root = end + c.unit(angle + rng.normal(0, 0.2)) * 150
        depth = np.maximum(depth, 1 - c.segment_distance(end, root) / np.float32(half_mm))
        tips.append(end)
        lures.append(end + c.unit(angle) * (16 - half_mm))
    cover = c.step(depth, 0.08)
    shadow = np.roll(cover, (light.lamps[0][0][::-1] * 25).astype(int), (0, 1))
    picture *= 1 - c.blur(shadow, 3)[..., None] * (1 - light.ambient) * 0.8
    flesh = skin * (np.clip(depth, 0.02, 1) ** rng.uniform(0.05, 0.45) * c.grain(rng, 0.04))[..., None]
    for end in tips[: rng.integers(0, 5)]:
        c.lay(flesh, c.step(5.5 - c.distance(end)) * 0.5, c.pick(rng, (3, c.white), (1, c.paint)))
    c.lay(picture, cover, flesh)
    return cover
