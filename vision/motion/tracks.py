"""Following each piece through a play, from where it lay before to where it ends."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.arrays import Array
from vision.motion.field import Field
from vision.motion.flicks import FASTEST_MM_S, SETTING_OFF_S, Flick
from vision.motion.pairing import cheapest_pairs
from vision.motion.spots import Spots, spots_of
from vision.motion.watcher import Play

# What a pairing of a track with a spot costs. A spot half a step from where it was due costs 1.
BOUNCE_COST = 2.0  # the piece met something that the track knows nothing of
RETURN_COST = 3.0  # it came back on to the surface
ODD_TINT_COST = 2.5  # at most, and twice that for a piece that was not seen in the last frame
UNSEEN_COST = 8.0
BARRED_COST = 1e3
# A spot's centre is known to about this in a knot of pieces or through blur.
SPOT_SLACK_MM = 14.0
# No piece speeds up by itself, but frames are not always evenly timed.
PACE_SLACK = 1.6
# A piece that has been off the surface for this long stays off.
LONGEST_ABSENCE_S = 0.7
# One that comes back is seen within this of crossing the edge.
ENTRY_S = 0.07
# A piece that has just been struck is seen again within this.
SPURT_S = 0.12
# The shooter's fingers stay within this of where the shot piece stood, and it is clear of them within this time.
FINGERS_MM, FINGERS_S = 70.0, 0.5
# A spot of a piece at rest strays less than this.
STILL_MM = 2.0
# A piece at this speed takes several frames to stop, and no frame is shown for longer than this.
STOPPING_MM_S, LONGEST_REPEAT_S = 150.0, 0.09
# What a piece could be doing, it is taken to be half as able to do after this long of not doing it.
PACE_HALF_LIFE_S = 0.15
# Blur leaves a piece at least this share of its tint.
FAINTEST_BLUR = 0.45
# Tints this many levels apart cost 1.
TINT_STEP_LEVELS = 12.0


@dataclass(eq=False)
class Track:
    """Where one piece was seen."""

    times_s: list[float]
    points_mm: list[Array]
    tint: Array | None
    velocity_mm_s: Array = field(default_factory=lambda: np.zeros(2))
    pace_mm_s: float = 0.0  # the fastest that it could be going, since it may just have been struck
    flicked_by_s: float = -math.inf  # until then, a shot piece may not yet have set off
    absences: list[int] = field(default_factory=list)  # the points after which it ran off the surface
    is_covered: bool = False  # by a hand, at the end
    is_seen: bool = True  # in the last frame

    @property
    def mm(self) -> Array:
        return self.points_mm[-1]

    @property
    def is_off(self) -> bool:
        return len(self.points_mm) - 1 in self.absences

    @property
    def travel_mm(self) -> float:
        """The farthest that it got from its start."""
        return max(math.dist(self.points_mm[0], point) for point in self.points_mm)


def follow(play: Play, shooter_mm: Array | None, starts_mm: Sequence[Array], ends_mm: Sequence[Array]) -> list[Track]:
    """The shot piece's track, then one for each of `starts_mm`.

    `shooter_mm` is where the shot piece lay, if it was seen there. `starts_mm` and `ends_mm` are where the pieces that
    may have moved lay before and after.
    """
    overhead, flick, view = play.overhead, play.flick, play.before.view
    shooter = Track([flick.time_s], [flick.mm], None, flick.velocity_mm_s, FASTEST_MM_S, flick.time_s + SETTING_OFF_S)
    if shooter_mm is not None:
        shooter.points_mm, shooter.tint = [shooter_mm], overhead.tint_at(view, shooter_mm)
    tracks = [shooter, *(Track([flick.time_s], [mm], overhead.tint_at(view, mm)) for mm in starts_mm)]
    all_spots = spots_of(play, [track.mm for track in tracks], ends_mm)
    _take_first_run(overhead.field, shooter, flick, starts_mm)
    last_s = shooter.times_s[-1]
    for spots in all_spots:
        if spots.time_s > last_s and not _is_repeat(tracks, spots, last_s):
            if spots.time_s < flick.time_s + FINGERS_S and len(shooter.points_mm) == 1:
                spots = _without_fingers(spots, shooter.mm, [*starts_mm, *ends_mm])
            advance(overhead.field, tracks, spots, last_s)
            last_s = spots.time_s
    return tracks


def _take_first_run(field: Field, shooter: Track, flick: Flick, starts_mm: Sequence[Array]) -> None:
    """With no piece in its way, the run that gave the flick away was the shot piece's, and is past the fingers."""
    if flick.ran_to is None:
        return
    time_s, mm = flick.ran_to
    offsets = shooter.mm - np.reshape(starts_mm, (-1, 2))
    if np.all(nearest_mm(offsets, mm - shooter.mm) > 2 * field.widest_radius_mm + SPOT_SLACK_MM):
        shooter.tint = flick.tint if shooter.tint is None else shooter.tint
        shooter.pace_mm_s, shooter.flicked_by_s = 2 * math.hypot(*flick.velocity_mm_s), -math.inf
        shooter.times_s.append(time_s)
        shooter.points_mm.append(mm)


def nearest_mm(starts: Array, steps: Array) -> Array:
    """How near each segment comes to the origin."""
    shares = np.clip(-np.sum(starts * steps, axis=-1) / np.maximum(np.sum(steps * steps, axis=-1), 1e-9), 0, 1)
    return np.asarray(np.linalg.norm(starts + shares[:, None] * steps, axis=-1))


def _is_repeat(tracks: Sequence[Track], spots: Spots, last_s: float) -> bool:
    """A converted video shows some frames twice. No piece stops dead, so then every running one seems to."""
    step_s = spots.time_s - last_s
    running = [track for track in tracks if track.is_seen and math.hypot(*track.velocity_mm_s) > STOPPING_MM_S]
    gaps_mm = [np.linalg.norm(spots.mm - track.mm, axis=1).min(initial=np.inf) for track in running]
    return step_s < LONGEST_REPEAT_S and bool(running) and max(gaps_mm) < STILL_MM


def _without_fingers(spots: Spots, origin_mm: Array, pieces_mm: Sequence[Array]) -> Spots:
    """Fingers that move while the rest of the hand lies still, and their shadows, can look like pieces."""
    is_clear = np.linalg.norm(spots.mm - origin_mm, axis=1) > FINGERS_MM
    for mm in pieces_mm:
        is_clear |= np.linalg.norm(spots.mm - mm, axis=1) < FINGERS_MM * 2 / 3
    return replace(spots, mm=spots.mm[is_clear], tints=spots.tints[is_clear])


def advance(field: Field, tracks: Sequence[Track], spots: Spots, last_s: float) -> None:
    """Extend the tracks by one frame."""
    _share_pace(field, tracks, spots.time_s)
    due = _places_due(field, tracks, last_s, spots.time_s)
    step_mm = max((math.hypot(*track.velocity_mm_s) for track in tracks if not track.is_off), default=0.0)
    scale_mm = max(SPOT_SLACK_MM, step_mm * (spots.time_s - last_s) / 2)
    costs = np.array([_costs(field, track, place, spots, scale_mm) for track, place in zip(tracks, due, strict=True)])
    costs += _tint_costs(tracks, spots)
    for track, place, chosen in zip(tracks, due, cheapest_pairs(costs, UNSEEN_COST), strict=True):
        track.is_seen = chosen is not None
        if not track.is_off and field.depth_mm(place) < 0 and _has_run_off(field, track, spots.time_s):
            track.absences.append(len(track.points_mm) - 1)
        track.is_covered = not track.is_seen and not track.is_off and spots.hands.gap_mm(track.mm) < field.radius_mm
        if chosen is not None:
            _extend(track, spots.time_s, spots.mm[chosen], spots.tints[chosen])


def _has_run_off(field: Field, track: Track, time_s: float) -> bool:
    """For a piece that was due beyond the edge: it is gone, or it was due so far out that it must have been there."""
    due = track.mm + track.velocity_mm_s * (time_s - track.times_s[-1])
    return not track.is_seen or bool(field.depth_mm(due) < -2 * field.radius_mm and len(track.points_mm) > 2)


def _extend(track: Track, time_s: float, mm: Array, tint: Array) -> None:
    step_s = time_s - track.times_s[-1]
    velocity = (mm - track.mm) / step_s
    if len(track.points_mm) == 1 and math.dist(mm, track.mm) < 2 * STILL_MM:
        velocity = np.zeros(2)  # the first place was measured another way, and perhaps only an instant ago
    speed = math.hypot(*velocity)
    if track.is_off:
        track.velocity_mm_s = np.zeros(2)  # it turned at a wall, out of sight
    elif (time_s > track.flicked_by_s and len(track.points_mm) > 1) or not track.velocity_mm_s.any():
        track.velocity_mm_s, track.pace_mm_s = velocity, max(speed, track.pace_mm_s / 2 ** (step_s / PACE_HALF_LIFE_S))
    elif math.dist(mm, track.points_mm[0]) > SPOT_SLACK_MM:
        # It set off at some time within the step, so the step gives its heading but only the least of its speed.
        track.velocity_mm_s = velocity * max(1.0, math.hypot(*track.velocity_mm_s) / max(speed, 1.0))
        track.flicked_by_s = time_s
    if track.tint is None:
        track.tint = tint
    track.times_s.append(time_s)
    track.points_mm.append(mm)


def _share_pace(field: Field, tracks: Sequence[Track], time_s: float) -> None:
    """A piece that another could have reached could now be going as fast."""
    for track in sorted(tracks, key=lambda track: -track.pace_mm_s):
        reach_mm = _reach_mm(track, time_s) + 2 * field.widest_radius_mm
        for other in tracks if time_s - track.times_s[-1] < LONGEST_ABSENCE_S else ():
            is_in_reach = math.dist(track.mm, other.mm) < reach_mm
            if (
                is_in_reach
                and not other.is_off
                and (not track.is_off or field.depth_mm(other.mm) < _entry_mm(field, track))
            ):
                other.pace_mm_s = max(other.pace_mm_s, track.pace_mm_s)


def _reach_mm(track: Track, time_s: float) -> float:
    """How far a piece can have got since it was seen. One that stays out of sight gains no speed there."""
    absent_s = time_s - track.times_s[-1]
    coasted_mm = math.hypot(*track.velocity_mm_s) * (min(absent_s, LONGEST_ABSENCE_S) - SPURT_S)
    return PACE_SLACK * track.pace_mm_s * min(absent_s, SPURT_S) + max(coasted_mm, 0.0) + SPOT_SLACK_MM


def _entry_mm(field: Field, track: Track) -> float:
    """How far in a piece that comes back can be when it is first seen."""
    return track.pace_mm_s * ENTRY_S + 3 * field.radius_mm


def _places_due(field: Field, tracks: Sequence[Track], last_s: float, time_s: float) -> Array:
    """Where each piece would be, going on straight but stopping where it meets another.

    Stopping there is what keeps a piece from being taken for the one of its own colour that it has struck.
    """
    velocities = np.array([track.velocity_mm_s for track in tracks])
    coasted_s = np.array([last_s - track.times_s[-1] for track in tracks])
    steps_s = np.linspace(0, time_s - last_s, 13)[1:]
    paths = np.array([track.mm for track in tracks]) + velocities * (coasted_s + steps_s[:, None])[..., None]
    offsets = paths[:, None] - paths[:, :, None]
    closing = np.sum(offsets * (velocities[None] - velocities[:, None]), axis=-1) < 0
    on_surface = np.array([not track.is_off for track in tracks])
    meets = ((np.linalg.norm(offsets, axis=-1) < 2 * field.radius_mm) & closing & on_surface).any(axis=2)
    meets[-1] = True
    return np.asarray(paths[meets.argmax(axis=0), np.arange(len(tracks))])


def _costs(field: Field, track: Track, due: Array, spots: Spots, scale_mm: float) -> Array:
    absent_s = spots.time_s - track.times_s[-1]
    from_last = np.linalg.norm(spots.mm - track.mm, axis=1)
    reach_mm = _reach_mm(track, spots.time_s)
    if track.is_off:
        depths_mm = field.depth_mm(spots.mm)
        is_near = (from_last < reach_mm) & (depths_mm < _entry_mm(field, track))
        is_free = np.array([spots.hands.gap_mm(mm) > 2 * field.radius_mm for mm in spots.mm], bool)
        costs = RETURN_COST + 2 * (from_last / reach_mm) ** 2 + depths_mm / reach_mm
        return np.where(is_near & is_free & (absent_s < LONGEST_ABSENCE_S), costs, BARRED_COST)
    straight = (np.linalg.norm(spots.mm - due, axis=1) / scale_mm) ** 2
    bounced = BOUNCE_COST + 4 * (from_last / max(reach_mm, 2 * scale_mm)) ** 2
    return np.where(from_last < reach_mm, np.minimum(straight, bounced), BARRED_COST)


def _tint_costs(tracks: Sequence[Track], spots: Spots) -> Array:
    """Little for a tint that is merely odd, as in glare; much for one that suits another piece better."""
    is_lost = np.array([not track.is_seen for track in tracks])[:, None]
    gaps = np.zeros((len(tracks), len(spots.mm)))
    known = np.array([track.tint is not None for track in tracks])
    for index, track in enumerate(tracks):
        if track.tint is not None:
            gaps[index] = tint_gaps(track.tint, spots.tints)
    if not known.any():
        return gaps
    return np.asarray(
        np.minimum(gaps / 2, np.where(is_lost, 2, 1) * ODD_TINT_COST)
        + np.clip(gaps - gaps[known].min(axis=0) - 1, 0, UNSEEN_COST)
    )


def tint_gaps(tint: Array, others: Array) -> Array:
    """How unlike a piece's tint each of the others is, in steps, allowing for blur."""
    strength = np.clip(others @ tint / max(tint @ tint, 1), FAINTEST_BLUR, 1.1)
    return np.asarray(np.linalg.norm(others - strength[:, None] * tint, axis=1) / TINT_STEP_LEVELS)
