"""The edge of the playing surface: going outward, the first change of colour that runs round an ellipse."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.arrays import Array, Image
from calibration.camera import Camera
from calibration.crokinole.board import directions
from calibration.crokinole.conics import Ellipse, conic_terms, distances_px, fit_conics, to_ellipse
from calibration.filters import log_levels
from calibration.plan import sample


@dataclass(frozen=True)
class RimParameters:
    rays: int = 96
    radius_steps: int = 330  # a larger board is read in steps of more than a pixel
    widest_line_mm: float = 7.0  # with its blur
    edges_per_ray: int = 5
    # Changes in log colour: one that grain can make, and one that is surely an edge.
    faint_edge: float = 0.035
    bold_edge: float = 0.16
    # An edge counts for this much less behind each bold one: the ditch and the rail lie beyond the rim.
    behind_edge: float = 0.4
    any_edge: float = 0.3  # but it always counts this much, as artwork and discs have edges too
    trials: int = 500
    on_rim_steps: float = 1.6
    # Seen through the rough view, the rim is round and centred to within this share of its radius.
    out_of_round: float = 0.2
    least_cover: float = 0.4  # the share of the rays on which the rim must show


RIM = RimParameters()


@dataclass(frozen=True)
class Rim:
    ellipse: Ellipse  # in pixels without the lens's distortion
    points_px: Array
    cover: float  # the share of the way round on which it shows


def find_rim(image: Image, rough: Camera, near_mm: float, far_mm: float) -> Rim | None:
    """Return the rim, between two distances from the centre of a rough view. None if too little of it shows."""
    radius_px = np.linalg.norm(rough.to_px(directions(8) * near_mm) - rough.to_px((0, 0)), axis=1).max()
    step_px = max(1.0, 1.15 * float(radius_px) / RIM.radius_steps)
    points_px, weights = _edges(image, rough, near_mm, far_mm, step_px)
    rays = np.flatnonzero(weights[:, 0] > 0)
    if len(rays) < RIM.least_cover * RIM.rays:
        return None
    terms = conic_terms(rough.undistort(points_px).reshape(-1, 2))
    conics = _trial_conics(terms.reshape(RIM.rays, -1, 6)[rays], weights[rays])

    def support(conics: Array) -> Array:
        nearness = 1 - (distances_px(conics, terms)[0] / (RIM.on_rim_steps * step_px)) ** 2
        return np.asarray(np.maximum(nearness, 0) * weights.ravel())

    best = None
    for conic in conics[np.argsort(-support(conics).sum(axis=1))[:8]]:
        for _ in range(4):
            conic = fit_conics(terms.T @ (terms * support(conic)[:, None]))
        ellipse, votes = to_ellipse(conic, 10.0), support(conic)
        if ellipse and _is_round(ellipse, rough) and (best is None or votes.sum() > best[1].sum()):
            best = ellipse, votes
    if best is None:
        return None
    on_rim = best[1].reshape(weights.shape) > 0
    cover = float(on_rim.any(axis=1).mean())
    return Rim(best[0], points_px[on_rim], cover) if cover >= RIM.least_cover else None


def _edges(image: Image, rough: Camera, near_mm: float, far_mm: float, step_px: float) -> tuple[Array, Array]:
    """Return each ray's likeliest edges and their weights, the likeliest first."""
    headings = directions(RIM.rays * 3)
    starts = rough.to_px(headings * near_mm)
    spans = rough.to_px(headings * far_mm) - starts
    lengths = np.linalg.norm(spans, axis=1) / step_px + 1e-6
    strides = spans / lengths[:, None]
    steps = np.arange(-4, min(int(lengths.max()), 2 * RIM.radius_steps) + 6)
    colours = sample(image, starts[:, None] + steps[:, None] * strides[:, None])
    # The median wipes out printed lines and leaves edges where they are.
    levels = log_levels(cv2.medianBlur(colours, 5)[::3])
    starts, strides, lengths = starts[::3], strides[::3], lengths[::3]
    change = np.linalg.norm(levels[:, 3:] - levels[:, :-3], axis=-1) / np.sqrt(3)
    change = cv2.GaussianBlur(change, (3, 1), 0.8)
    before, middle, after = change[:, :-2], change[:, 1:-1], change[:, 2:]
    places = steps[1:-4] + 1.5 + 0.5 * (after - before) / np.maximum(2 * middle - before - after, 1e-6)
    points_px = starts[:, None] + places[..., None] * strides[:, None]
    is_edge = (middle > before) & (middle >= after) & (places < lengths[:, None] + 2) & rough.sees(points_px)
    # Past a bold line, which the median leaves, the wood's colour comes back.
    apart = np.maximum(np.round(RIM.widest_line_mm * lengths / (far_mm - near_mm)), 2).astype(int)[:, None]
    rows, columns = np.arange(RIM.rays)[:, None], np.arange(middle.shape[1]) + 2
    lasting = (
        levels[rows, np.minimum(columns + 1 + apart, len(steps) - 1)] - levels[rows, np.maximum(columns - apart, 0)]
    )
    middle = np.minimum(middle, np.linalg.norm(lasting, axis=-1) / np.sqrt(3))
    boldness = np.clip((middle - RIM.faint_edge) / (RIM.bold_edge - RIM.faint_edge), 0, 1) * is_edge
    weights = np.sqrt(boldness) * (RIM.behind_edge ** (np.cumsum(boldness, axis=1) - boldness) + RIM.any_edge)
    best = np.argsort(-weights, axis=1)[:, : RIM.edges_per_ray]
    return points_px[rows, best], weights[rows, best]


def _trial_conics(terms: Array, weights: Array) -> Array:
    """Return conics through five edges each, drawn by weight from most of the way round. The draw is seeded."""
    rng = np.random.default_rng(0)
    spread = (np.arange(5) + rng.uniform(0, 0.6, (RIM.trials, 5))) / 5 * rng.uniform(0.7, 1, (RIM.trials, 1))
    rays = ((spread + rng.random((RIM.trials, 1))) % 1 * len(terms)).astype(int)
    totals = np.cumsum(weights, axis=1)[rays]
    chosen = terms[rays, (totals < rng.random((*rays.shape, 1)) * totals[..., -1:]).sum(axis=-1)]
    return fit_conics(chosen.swapaxes(1, 2) @ chosen)


def _is_round(ellipse: Ellipse, rough: Camera) -> bool:
    outline_px = ellipse.centre + directions(16) @ ellipse.shape
    radii_mm = np.linalg.norm(rough.to_mm(outline_px), axis=1)
    return bool(np.abs(radii_mm / np.median(radii_mm) - 1).max() < RIM.out_of_round)
