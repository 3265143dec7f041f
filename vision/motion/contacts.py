"""What tracks imply happened between frames: which pieces met, and which came back from off the surface."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.arrays import Array
from vision.motion.field import Field
from vision.motion.tracks import STILL_MM, Track, nearest_mm

# Paths are known to about this, so pieces that pass nearer may have met.
PATH_SLACK_MM = 5.0
# A push that changes two pieces' step in a frame by this much is more than friction and noise.
LEAST_PUSH_MM = 5.0
# A piece that is back on the surface runs at least this far; a fingertip taken for it does not.
LEAST_RETURN_MM = 30.0
# A step shorter than this has no heading to speak of.
LEAST_STEP_MM = 8.0
SHARP_TURN_DEGREES = 35.0


@dataclass(frozen=True)
class Contact:
    time_s: float
    pair: tuple[int, int]  # indexes of tracks
    is_seen: bool = True  # otherwise a piece moved, and this is only the nearest that any other came to it


def contacts_among(field: Field, tracks: Sequence[Track], moved: Sequence[bool]) -> list[Contact]:
    """In order of time. The first track is the shot piece; `moved` says which of the others were displaced."""
    times_s = np.unique(np.concatenate([track.times_s for track in tracks]))
    if len(times_s) < 2:
        return []
    paths = np.array([_on_grid(track, times_s) for track in tracks])
    gaps = np.full((len(tracks), len(tracks), len(times_s) - 1), np.inf)
    contacts = []
    for first, second in combinations(range(len(tracks)), 2):
        gap, push = _encounters(paths[second] - paths[first], times_s)
        gaps[first, second] = gaps[second, first] = gap = gap - 2 * field.radius_mm
        nudged = _sets_off(paths[first]) | _sets_off(paths[second])
        met = (gap < PATH_SLACK_MM) & ((push > LEAST_PUSH_MM) | nudged & (push > 0))
        contacts += [
            Contact(times_s[step + 1], (first, second)) for step in np.flatnonzero(met & ~np.r_[False, met[:-1]])
        ]
    for index in range(1, len(tracks)):
        if moved[index]:
            contacts += _first_push(index, paths, gaps[index], times_s, contacts)
    return sorted(contacts, key=lambda contact: contact.time_s)


def _first_push(index: int, paths: Array, gaps: Array, times_s: Array, known: list[Contact]) -> list[Contact]:
    """A piece that moved was touched, by whichever running piece came nearest before it set off."""
    astray = np.linalg.norm(paths - paths[:, :1], axis=-1) > 2 * STILL_MM
    set_off = int(astray[index].argmax()) if astray[index].any() else len(times_s) - 1
    if any(
        index in contact.pair and contact.time_s <= times_s[min(set_off + 1, len(times_s) - 1)] for contact in known
    ):
        return []
    running = astray[:, 1:].copy()
    running[0] = True
    gaps = np.where(running, gaps, np.inf)[:, : max(set_off, 1)]
    other, step = np.unravel_index(gaps.argmin(), gaps.shape)
    return [Contact(times_s[step + 1], (int(other), index), bool(gaps[other, step] < 3 * PATH_SLACK_MM))]


def _on_grid(track: Track, times_s: Array) -> Array:
    points = np.array(track.points_mm)
    path = np.stack([np.interp(times_s, track.times_s, points[:, axis]) for axis in (0, 1)], axis=1)
    for index in track.absences:
        back_s = track.times_s[index + 1] if index + 1 < len(points) else np.inf
        path[(times_s > track.times_s[index]) & (times_s < back_s)] = np.nan
    return path


def _encounters(offsets: Array, times_s: Array) -> tuple[Array, Array]:
    """For each step between frames, how near two pieces came and how hard they were pushed apart.

    A contact bends both paths inside the step, so the steps before and after are carried on into it.
    """
    spans_s = np.diff(times_s)[:, None]
    velocities = np.diff(offsets, axis=0) / spans_s
    padded = np.concatenate([velocities[:1], velocities, velocities[-1:]])
    coming, going = (np.where(np.isnan(part), velocities, part) for part in (padded[:-2], padded[2:]))
    ways = [(offsets[:-1], velocities), (offsets[:-1], coming), (offsets[1:], -going)]
    nearest = np.fmin.reduce([nearest_mm(start, velocity * spans_s) for start, velocity in ways])
    apart = np.nan_to_num(offsets[:-1]) + np.nan_to_num(offsets[1:])
    apart /= np.maximum(np.linalg.norm(apart, axis=1, keepdims=True), 1e-6)
    change = np.nan_to_num(going - coming) * np.median(spans_s)
    push = np.where(np.sum(change * apart, axis=1) > 0, np.linalg.norm(change, axis=1), 0.0)
    return np.nan_to_num(nearest, nan=np.inf), push


def _sets_off(path: Array) -> Array:
    """The steps after which a piece that was lying still is somewhere else."""
    steps = np.arange(len(path) - 1)
    was_still = np.linalg.norm(path[steps] - path[np.maximum(steps - 2, 0)], axis=1) < STILL_MM
    return np.asarray(
        was_still & (np.linalg.norm(path[np.minimum(steps + 3, len(path) - 1)] - path[steps], axis=1) > 2 * STILL_MM)
    )


def clearance_mm(field: Field, track: Track, point_mm: Array) -> float:
    """How near a running piece came to one at rest, rim to rim."""
    offsets = np.array(track.points_mm) - point_mm
    steps = np.diff(offsets, axis=0, append=offsets[-1:])
    steps[track.absences] = 0
    return float(nearest_mm(offsets, steps).min()) - 2 * field.radius_mm


def came_back_s(field: Field, track: Track) -> float | None:
    """When a piece that had left the surface was last seen before it came back."""
    points, times_s = np.array(track.points_mm), track.times_s
    for index in range(1, len(points) - 1):
        arrival, onward = points[index] - points[index - 1], points[index + 1] - points[index]
        if index - 1 in track.absences:
            if np.linalg.norm(points[index:] - points[index], axis=1).max() > LEAST_RETURN_MM:
                return times_s[index - 1]
        elif index > 1 and index not in track.absences and math.hypot(*onward) > LEAST_STEP_MM:
            # It may have been struck off and be back before its way out was seen: then it runs in from the edge.
            span = (times_s[index] - times_s[index - 1]) / (times_s[index + 1] - times_s[index])
            turns = arrival @ onward < math.cos(math.radians(SHARP_TURN_DEGREES)) * math.hypot(*arrival) * math.hypot(
                *onward
            )
            if turns and field.depth_mm(points[index] - onward * span) < -PATH_SLACK_MM:
                return times_s[index - 1]
    return None
