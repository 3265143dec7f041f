"""Mends tracks by what pieces can do: no two overlap, and one that goes out of sight comes back along its path."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from crokicam.referee.parameters import DISTANCES, LINKS, SLIDING
from crokicam.referee.runs import Run, segment_gaps_mm, speeds_mm_s
from vision.colour import blur_match, tint
from vision.layout import as_complex, depths_mm
from vision.observation import Observation, RestingPiece, Rgb, Track


def runs_in(seen: Observation, friction_mm_s2: float) -> list[Run]:
    """Return one run for each piece that was seen to move, as far as its tracks can be joined."""
    if not seen.tracks:
        return []
    still = _pieces_that_stayed(seen)
    tracks = [kept for track in seen.tracks if (kept := _clear_of(still, track))]
    tracks = _merged(tracks, seen)
    runs = [Run.of(_own_part(track, tracks, seen.layout.radius_mm), seen.layout, friction_mm_s2) for track in tracks]
    following = _links(runs, seen, still)
    joined = []
    for first in (index for index in range(len(runs)) if index not in following.values()):
        chain = [first]
        while chain[-1] in following:
            chain.append(following[chain[-1]])
        joined.append(_as_one([runs[index] for index in chain], seen))
    return joined


def _pieces_that_stayed(seen: Observation) -> list[RestingPiece]:
    """Return the pieces that were plainly read in the same place before and after."""
    plain = [piece for piece in seen.after.pieces if piece.logit > 0 and piece.label and not piece.is_hidden]
    return [
        before
        for before in seen.before.pieces
        if before.place == "surface"
        and before.logit > 0
        and any(math.dist(before.mm, after.mm) < DISTANCES.unmoved_mm + after.jitter_mm for after in plain)
    ]


def _clear_of(still: Sequence[RestingPiece], track: Track) -> Track | None:
    """Drop the points that lie on a piece that stayed. They are that piece, as a hand or a shadow passed it."""
    if not still:
        return track
    gaps_mm = np.abs(as_complex(track.path_mm)[:, None] - [complex(*piece.mm) for piece in still])
    is_clear = (gaps_mm > [piece.radius_mm for piece in still]).all(axis=1)
    if is_clear.all():
        return track
    points = tuple(point for point, keep in zip(track.points, is_clear, strict=True) if keep)
    return replace(track, points=points) if points else None


def _merged(tracks: Sequence[Track], seen: Observation) -> list[Track]:
    """Merge the tracks that take turns to follow one piece, or that follow the two ends of its streak."""
    for first, second in combinations(tracks, 2):
        if both := _as_one_track(first, second, seen):
            return _merged([both, *(track for track in tracks if track is not first and track is not second)], seen)
    return list(tracks)


def _as_one_track(first: Track, second: Track, seen: Observation) -> Track | None:
    """Return two tracks of the same time as one, if they never show two pieces at once and one could go their way."""
    earlier, later = sorted((first, second), key=lambda track: track.points[0][0])
    if later.points[0][0] > earlier.points[-1][0] or len(earlier.points) < 2:
        return None
    if any(math.dist(piece.mm, later.path_mm[0]) < DISTANCES.same_place_mm for piece in seen.before.pieces):
        return None
    times_s, groups = np.unique(np.append(first.times_s, second.times_s), return_inverse=True)
    places_mm = as_complex(np.vstack([first.path_mm, second.path_mm]))
    means_mm = (np.bincount(groups, places_mm.real) + 1j * np.bincount(groups, places_mm.imag)) / np.bincount(groups)
    pace_mm_s = max(speeds_mm_s(track.times_s, as_complex(track.path_mm)).max(initial=0) for track in (first, second))
    spread_mm = LINKS.overlap_radii * seen.layout.radius_mm + LINKS.streak_s * pace_mm_s
    if 2 * np.abs(places_mm - means_mm[groups]).max() > spread_mm or pace_mm_s < SLIDING.stopped_mm_s:
        return None
    if speeds_mm_s(times_s, means_mm).max() > LINKS.pace_slack**2 * pace_mm_s:
        return None
    if colour_cost(first.rgb, second.rgb, seen) > LINKS.most_cost:
        return None
    points = zip(times_s.tolist(), means_mm.real.tolist(), means_mm.imag.tolist(), strict=True)
    return Track(tuple(points), _sharpest_rgb([first, second], seen))


def _sharpest_rgb(tracks: Sequence[Track], seen: Observation) -> Rgb:
    return max((track.rgb for track in tracks), key=lambda rgb: math.dist(rgb, seen.after.rgb))


def _own_part(track: Track, tracks: Sequence[Track], radius_mm: float) -> Track:
    """Cut off the end of a track that has lost its piece and follows another track's, until it gives out."""
    count = len(track.points)
    for other in tracks if count > 3 else ():
        if other.times_s[0] < track.times_s[-1] < other.times_s[-1]:
            beside = np.interp(track.times_s, other.times_s, as_complex(other.path_mm))
            is_own = (np.abs(beside - as_complex(track.path_mm)) > radius_mm) | (track.times_s <= other.times_s[0])
            own = int(np.flatnonzero(is_own).max(initial=0)) + 1
            count = min(count, own) if len(track.points) - own > 2 else count
    return replace(track, points=track.points[:count]) if count < len(track.points) else track


def _links(runs: Sequence[Run], seen: Observation, still: Sequence[RestingPiece]) -> dict[int, int]:
    """Choose which run goes on from which, by the cheapest assignment of ends to starts."""
    lay = [piece.mm for piece in seen.before.pieces if piece.is_on_board and piece not in still]
    lie = [p.mm for p in seen.after.pieces if p.is_on_board and not p.is_hidden]
    has_arrived = [
        run.last_speed_mm_s < SLIDING.stopped_mm_s
        and any(math.dist(run.path_mm[-1], mm) < DISTANCES.track_end_mm for mm in lie)
        for run in runs
    ]
    has_set_off = [any(math.dist(run.track.path_mm[0], mm) < DISTANCES.same_place_mm for mm in lay) for run in runs]
    gains = np.zeros((len(runs), len(runs)))
    for row, first in enumerate(runs):
        for column, second in enumerate(runs):
            is_soon = 0 < second.track.times_s[0] - first.times_s[-1] < LINKS.longest_s
            if is_soon and not (has_arrived[row] or has_set_off[column]):
                cost = _path_cost(first, second, has_set_off[row])
                cost += colour_cost(first.track.rgb, second.track.rgb, seen) if cost < LINKS.most_cost else 0
                gains[row, column] = min(cost - LINKS.most_cost, 0)
    pairs = zip(*linear_sum_assignment(gains), strict=True)
    return {int(row): int(column) for row, column in pairs if gains[row, column] < 0}


def _path_cost(first: Run, second: Run, was_at_rest: bool) -> float:
    """Cost of one piece having got from the end of the first run to the start of the second."""
    end, start = first.path_mm[-1], second.track.path_mm[0]
    unseen_s = float(second.track.times_s[0] - first.times_s[-1])
    is_second_sliding = second.length_mm > DISTANCES.least_run_mm
    if first.length_mm < DISTANCES.least_run_mm or (was_at_rest and len(first.times_s) == 2):
        # A piece that was struck and lost at once shows no speed, so the second run is followed back to it.
        if not (was_at_rest and is_second_sliding):
            return math.inf
        back = -second.velocities_mm_s[:1] * unseen_s * LINKS.pace_slack
        miss_mm = float(segment_gaps_mm(end, start[None], back)[0])
        return (miss_mm / _slack_mm(math.dist(start, end))) ** 2 + LINKS.headless_cost
    # A step in which a piece turned is shorter than its path, so its speed is the greatest of the last few.
    speed = float(np.hypot(*first.velocities_mm_s[-3:].T).max())
    # It went on as simulated, or straight on if the fixtures are not where the layout has them.
    times_s = np.linspace(1 / LINKS.pace_slack, LINKS.pace_slack, 7) * unseen_s
    simulated = np.array([first.onward.mm_at(0, time_s) for time_s in times_s.tolist()])
    # Its last step may be off, in a knot of pieces, so the mean of the last few is tried too.
    headings = first.velocities_mm_s[-1], (end - first.path_mm[-3:][0]) / (first.times_s[-1] - first.times_s[-3:][0])
    paths = simulated, *(end + times_s[:, None] * heading for heading in headings)
    miss_mm = min(float(segment_gaps_mm(start, path[:-1], np.diff(path, axis=0)).min()) for path in paths)
    cost = (miss_mm / _slack_mm(speed * unseen_s)) ** 2
    if is_second_sliding and unseen_s < LINKS.turn_s:
        # Or it met something, and got no farther than its speed allows.
        cost = min(cost, LINKS.turn_cost + (math.dist(start, end) / (speed * unseen_s + LINKS.slack_mm)) ** 4)
    if is_second_sliding and _is_over_the_ditch(first, second):
        cost = min(cost, LINKS.turn_cost + math.dist(start, end) / LINKS.ditch_mm)
    is_faster = math.hypot(*second.velocities_mm_s[0]) > LINKS.pace_slack * speed + 2 * SLIDING.stopped_mm_s
    return cost + LINKS.faster_cost * is_faster


def _slack_mm(travel_mm: float) -> float:
    return LINKS.slack_mm + LINKS.slack_share * min(travel_mm, LINKS.ditch_mm)


def _is_over_the_ditch(first: Run, second: Run) -> bool:
    """Whether the first run was bound for a ditch, and the second came from one."""
    came_from = second.path_mm[0] - second.velocities_mm_s[0] * SLIDING.unseen_s * 2
    bound_for = first.ahead_mm(SLIDING.unseen_s * 2)[-1]
    return not first.layout.has_cushions and bool(depths_mm(first.layout, [bound_for, came_from]).max() < 0)


def colour_cost(first: Rgb, second: Rgb, seen: Observation) -> float:
    """Cost of two colours being one piece's. Either may be blurred."""
    tints = tint([first[::-1], second[::-1]], seen.after.rgb[::-1])
    blurred, sharp = sorted(tints, key=lambda each: math.hypot(*each))
    return float(blur_match(sharp, blurred, LINKS.faintest_share)[1] / LINKS.tint_spread) ** 2


def _as_one(chain: Sequence[Run], seen: Observation) -> Run:
    """Join runs end to end, with the colour of the least blurred."""
    first = chain[0]
    if len(chain) == 1:
        return first
    rgb = _sharpest_rgb([run.track for run in chain], seen)
    points = tuple(point for run in chain for point in run.track.points)
    return Run.of(Track(points, rgb), first.layout, first.friction_mm_s2)
