"""Sub-pixel centres and radii, from the colour edge all round each piece.

The outline of a piece with a side wall and a rounded rim is fitted, so the centre found is the centre of its base.
Pieces of a set are fitted together, since they share a size.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from calibration.arrays import Array, Image, median, quantile
from calibration.camera import Camera
from calibration.plan import sample
from vision.finder import Spot
from vision.patches import MID_HEIGHT_MM
from vision.rays import NORMALS, RAYS, STEEPEST_LEAN, STEPS_MM, WALL_MM, outlines_mm, read_rays


@dataclass(frozen=True)
class EdgeParameters:
    # How far a set's side wall strays from the usual, and its radius from the verifier's.
    wall_spread_mm: float = 0.7
    radius_spread_mm: float = 0.3
    # Sets whose radii measure about this near are one size, and differ only in how their colours show an edge.
    alike_mm: float = 0.45
    # Lens distortion that calibration could not see shrinks pieces towards the rim: by about this share at `rim_mm`.
    shrink_spread: float = 0.02
    rim_mm: float = 300.0
    # A ray whose edge is this many of its own errors off the outline has met something else.
    stray_errors: float = 3.0
    # Neighbouring rays err together: this many count as one measurement.
    rays_per_measurement: float = 8.0
    # Blur, compression and faint contrast shift a whole outline, which no number of rays averages away: by about this
    # share of a typical ray's error. A ray with a larger error than this has seen nothing.
    shared_error_share: float = 1.4
    most_ray_error_mm: float = 1.0
    # A piece is read again, up to this many times in all, while its outline moves by more than this.
    passes: int = 3
    settled_mm: float = 0.12
    # A lens spreads light, so a pale board eats into a black piece by about this much more than the rays allow for.
    bloom_mm: float = 0.17


EDGES = EdgeParameters()


def fit_edges(image: Image, camera: Camera, spots: list[Spot], sets: list[int]) -> list[Spot]:
    """Measure each spot's centre and radius, unless it is seen from too low.

    Spots of one number in `sets` share a size.
    """
    if not spots:
        return []
    leans = camera.lean([spot.mm for spot in spots])
    steep = np.flatnonzero(np.linalg.norm(leans, axis=1) < STEEPEST_LEAN).tolist()
    fitted = _fit(image, camera, [spots[n] for n in steep], [sets[n] for n in steep]) if steep else []
    measured, radius_mm = dict(zip(steep, fitted, strict=True)), median([spot.radius_mm for spot in spots])
    return [measured.get(n) or replace(spot, radius_mm=float(radius_mm)) for n, spot in enumerate(spots)]


def _fit(image: Image, camera: Camera, spots: list[Spot], sets: list[int]) -> list[Spot]:
    """Fit the outlines of all the spots at once, reading each again while it moves.

    The offset on a ray with normal n is linear in the unknowns:
      n . shift + radius + wall |n . lean| + shrink r (|p|^2 + 2 (n . p)^2)
    where r is the set's usual radius, and p is the piece's place as a share of `rim_mm`.
    """
    count, members = len(spots), np.unique(sets, return_inverse=True)[1]
    first, sizes = np.array([spot.mm for spot in spots]), np.array([spot.radius_mm for spot in spots])
    usual = np.array([median(sizes[members == n]) for n in range(members.max() + 1)])
    leans, places = camera.lean(first), first / EDGES.rim_mm
    off_centre = (places**2).sum(axis=1)

    # Unknowns: each centre's shift, each set's change of radius, the wall's, and the shrinking towards the rim.
    jacobian: Array = np.zeros((count, RAYS, 2 * count + len(usual) + 2))
    for n in range(count):
        jacobian[n, :, 2 * n : 2 * n + 2] = NORMALS
        jacobian[n, :, 2 * count + members[n]] = 1
    jacobian[..., -2] = np.abs(leans @ NORMALS.T)
    jacobian[..., -1] = usual[members, None] * (off_centre[:, None] + 2 * (places @ NORMALS.T) ** 2)
    jacobian = jacobian.reshape(count * RAYS, -1)
    wall_spread = np.hypot(EDGES.wall_spread_mm, WALL_MM * camera.height_error)
    centre_spreads = np.repeat([2 * spot.depth_error_mm for spot in spots], 2)
    spreads = np.array([*centre_spreads, *[EDGES.radius_spread_mm] * len(usual), wall_spread, EDGES.shrink_spread])

    outlines, solved = first[:, None] + outlines_mm(usual[members], leans), np.zeros(len(spreads))
    read_at_mm, readings, darkness = np.full((count, RAYS), np.inf), np.zeros((2, count, RAYS)), np.zeros(count)
    offsets_mm, errors_mm = readings.reshape(2, -1)
    for _ in range(EDGES.passes):
        so_far = (jacobian @ solved).reshape(count, RAYS)
        stale = np.abs(so_far - read_at_mm).max(axis=1) > EDGES.settled_mm
        if not stale.any():
            break
        read_at_mm[stale] = so_far[stale]
        starts_mm = outlines[stale] + so_far[stale, :, None] * NORMALS
        readings[:, stale], darkness[stale] = _read(image, camera, starts_mm, leans[stale])
        readings[0, stale] += so_far[stale]
        solved, variances = _solve(jacobian, offsets_mm, errors_mm, spreads, solved)

    typical_mm = quantile(errors_mm.reshape(count, RAYS).T, 0.4).clip(max=EDGES.most_ray_error_mm)
    fit_errors = np.sqrt(variances[: 2 * count].reshape(-1, 2).mean(axis=1) + variances[2 * count + members])
    errors = np.hypot(fit_errors, EDGES.shared_error_share * typical_mm)
    centres = first + solved[: 2 * count].reshape(-1, 2)
    # Walls that look taller than usual say that the camera is lower than was guessed, as far as it was a guess.
    lower = solved[-2] / WALL_MM * (WALL_MM * camera.height_error / wall_spread) ** 2
    centres -= MID_HEIGHT_MM * leans * lower
    set_radii = usual + solved[2 * count : -2] + EDGES.bloom_mm * np.bincount(members, darkness) / np.bincount(members)
    likeness = np.exp(-(((set_radii[:, None] - set_radii) / EDGES.alike_mm) ** 4)) * np.sqrt(np.bincount(members))
    set_radii = likeness @ set_radii / likeness.sum(axis=1)
    # The radius is given along the line from the board's centre, the way that a line call needs it.
    radii = set_radii[members] * (1 + 3 * solved[-1] * off_centre)
    return [
        replace(spot, mm=centre, radius_mm=float(radius), depth_error_mm=error, error_mm=error)
        for spot, centre, radius, error in zip(spots, centres, radii, errors.tolist(), strict=True)
    ]


def _solve(jacobian: Array, offsets_mm: Array, errors_mm: Array, spreads: Array, start: Array) -> tuple[Array, Array]:
    """Fit `jacobian @ x = offsets_mm`, and return x with its variances.

    `jacobian` is (rays, unknowns). The rays have Cauchy's loss, and each unknown has a Gaussian prior about zero with
    its own standard deviation in `spreads`.
    """
    rays, errors_mm = len(errors_mm), errors_mm * EDGES.rays_per_measurement**0.5
    knee = EDGES.stray_errors**2 / EDGES.rays_per_measurement
    matrix = np.vstack([jacobian / errors_mm[:, None], np.diag(1 / spreads)])
    target = np.pad(offsets_mm / errors_mm, (0, len(spreads)))

    def loss(squares: Array) -> Array:
        """Return the loss and its slope. Leaving out its curvature keeps each step a plain reweighting."""
        values, grown = np.array([squares, np.ones_like(squares), np.zeros_like(squares)]), 1 + squares[:rays] / knee
        values[:2, :rays] = knee * np.log(grown), 1 / grown
        return values

    # SciPy's stubs leave out a loss that is a plain function.
    fit = least_squares(lambda x: matrix @ x - target, start, lambda _: matrix.copy(), loss=loss, ftol=1e-2)  # type: ignore
    weighted = np.asarray(fit.jac)
    return fit.x, np.diag(np.linalg.inv(weighted.T @ weighted))


def _read(image: Image, camera: Camera, starts_mm: Array, leans: Array) -> tuple[Array, Array]:
    """Return the rays' offsets and errors as (2, pieces, rays), and each piece's darkness against the board, 0 to 1."""
    origins, ahead = camera.to_px([starts_mm, starts_mm + NORMALS], MID_HEIGHT_MM)[..., None, :]
    profiles = sample(image, origins.astype(np.float32) + STEPS_MM[:, None] * (ahead - origins).astype(np.float32))
    offsets_mm, errors_mm = read_rays(profiles, leans)
    inside, outside = (profiles[:, :, end].mean(axis=(1, 2)) + 1 for end in (0, -1))
    darkness = np.maximum(1 - (inside / outside) ** 2.2, 0)
    errors_mm = np.where(camera.sees(origins).ravel(), errors_mm, 1e3)
    return np.stack([offsets_mm, errors_mm]).reshape(2, -1, RAYS), darkness
