"""What became of each disc in a shot. The resting boards before and after say where; the tracks say which and how."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array
from crokicam.games.crokinole.referee_stock import Lying, board_of, nearest, on_surface
from crokicam.watch.game import Action
from crokicam.watch.look import Changes
from vision.crokinole.discs import Disc, Place
from vision.motion.contacts import PATH_SLACK_MM, Contact, came_back_s, clearance_mm, contacts_among
from vision.motion.flicks import Flick
from vision.motion.pairing import cheapest_pairs
from vision.motion.tracks import STILL_MM, Track, follow, tint_gaps

# Two readings of a disc at rest agree to a tenth of a millimetre, and less well across a recalibration.
MOVED_MM, MOVED_IF_SHAKEN_MM = 0.5, 2.5
# A shot disc stands within this of the outer line, and is found within this of where its run seemed to start.
OFF_THE_LINE_MM, FROM_THE_FLICK_MM = 30.0, 45.0
# The feeblest flick takes a disc this far in; sliding it along the line to aim does not.
LEAST_SHOT_MM = 12.0
# Whatever flicks a disc comes this near it.
FINGER_GAP_MM = 70.0
# A track ends within this of its disc, when it was followed to the end.
TRACK_END_MM = 12.0
# A disc that is lost from sight this near the centre has dropped into the hole; one that is seen there lies nearer.
LOST_IN_HOLE_MM, SEEN_IN_HOLE_MM = 22.0, 7.0
# Tints that differ by this many of the tracker's steps are of different colours.
OTHER_TINT = 4.0


@dataclass(eq=False)
class Fate:
    """A disc that was shot, or may have been touched."""

    lying: Lying | None  # None for the shot disc
    track: Track
    end: Disc | None = None  # as it was seen afterwards
    place: Place = Place.DITCH
    moved: bool = True
    back_s: float | None = None  # when it was last seen before it came back on to the surface
    caused_damage: bool = False

    @property
    def mm(self) -> tuple[float, float]:
        return self.end.mm if self.end else (float(self.track.mm[0]), float(self.track.mm[1]))


@dataclass(frozen=True)
class Outcome:
    fates: list[Fate]  # the shot disc's first
    untouched: list[Lying]
    strays: list[Disc]  # newly arrived, but at the end of no track
    contacts: list[Contact]


def disc_on_the_line(action: Action, known_mm: Sequence[Sequence[float]]) -> Disc | None:
    """The shot disc as it stood before the flick, unless fingers hid it."""
    after, flick = on_surface(action.after), action.play.flick
    new = [
        disc
        for disc in on_surface(action.before)
        if all(math.dist(disc.mm, mm) > PATH_SLACK_MM for mm in known_mm) and not nearest(after, disc.mm, PATH_SLACK_MM)
    ]
    waiting = [disc for disc in new if _is_on_the_line(action, disc)]
    # If the flick was timed late, the disc has already set off.
    waiting = waiting or [disc for disc in new if _is_setting_off(flick, disc)]
    return nearest(waiting, flick.mm.tolist(), 3 * FROM_THE_FLICK_MM if len(waiting) == 1 else FROM_THE_FLICK_MM)


def _is_on_the_line(action: Action, disc: Disc) -> bool:
    return abs(math.hypot(*disc.mm) - board_of(action.before).rings_mm[2]) < OFF_THE_LINE_MM


def _is_setting_off(flick: Flick, disc: Disc) -> bool:
    heading = flick.velocity_mm_s / math.hypot(*flick.velocity_mm_s)
    ahead_mm, aside_mm = np.array([heading, (-heading[1], heading[0])]) @ (disc.mm - flick.mm)
    return bool(0 < ahead_mm < FINGER_GAP_MM and abs(aside_mm) < TRACK_END_MM)


def outcome_of(action: Action, shooter: Disc | None, lying: list[Lying]) -> Outcome | None:
    """None if it was handling after all."""
    field, changes = action.play.overhead.field, Changes(action.before.view, action.after)
    shooter = shooter if shooter and _is_on_the_line(action, shooter) else None
    arrived, untouched, stirred = on_surface(action.after), [], []
    for disc in lying:
        same = nearest(arrived, disc.mm, MOVED_IF_SHAKEN_MM if action.is_shaken or not disc.seen else MOVED_MM)
        if same and not changes.at(disc.mm):
            arrived.remove(same)
            untouched.append(disc)
        else:
            stirred.append(disc)
    starts = [np.array(disc.mm) for disc in stirred]
    ends = [np.array(disc.mm) for disc in arrived if disc.place != Place.HOLE or changes.at(disc.mm)]
    tracks = follow(action.play, np.array(shooter.mm) if shooter else None, starts, ends)
    fates = [Fate(disc, track) for disc, track in zip([None, *stirred], tracks, strict=True)]
    strays = _pair_ends(action, fates, arrived, changes)
    for fate in fates:
        _settle(action, fate, fates, changes)
    contacts = contacts_among(field, tracks, [fate.moved for fate in fates])
    # A disc that stopped on the line is out, and looks like a shot disc when it is taken away.
    is_tidying = not shooter and any(
        disc.logged and not disc.logged.points and math.dist(disc.mm, action.play.flick.mm) < OFF_THE_LINE_MM
        for disc in stirred
    )
    if is_tidying or not _is_a_shot(action, shooter, fates[0], contacts):
        return None
    for index, fate in enumerate(fates):
        if fate.back_s is not None:
            fate.caused_damage = any(index in met.pair and met.time_s > fate.back_s for met in contacts)
    return Outcome(fates, untouched, strays, contacts)


def _pair_ends(action: Action, fates: list[Fate], arrived: list[Disc], changes: Changes) -> list[Disc]:
    """Give each track the disc that it ends at. Returns the new discs that are left over."""
    costs = np.array([[_end_cost(action, fate, disc, changes) for disc in arrived] for fate in fates])
    for fate, chosen in zip(fates, cheapest_pairs(costs.reshape(len(fates), -1), 1.0), strict=True):
        fate.end = None if chosen is None else arrived[chosen]
    taken = [fate.end for fate in fates]
    return [disc for disc in arrived if disc not in taken and changes.at(disc.mm) and not action.before.hides(disc.mm)]


def _end_cost(action: Action, fate: Fate, disc: Disc, changes: Changes) -> float:
    """Under 1 if the track could have ended at the disc."""
    track, gap_mm = fate.track, math.dist(fate.track.mm, disc.mm)
    if gap_mm < TRACK_END_MM and not track.is_off:
        return 0.1 * gap_mm / TRACK_END_MM
    # A track that went astray may still claim a new disc of its own colour, but not the next to be shot.
    line_mm = board_of(action.after).rings_mm[2]
    is_new = changes.at_piece(disc.mm) and not action.before.hides(disc.mm)
    if not is_new or math.hypot(*disc.mm) > line_mm - disc.radius_mm:
        return 2.0
    tint = action.after.viewpoint.overhead.tint_at(action.after.view, np.array(disc.mm))
    unlike = 0.0 if track.tint is None else float(tint_gaps(track.tint, tint[None])[0]) / OTHER_TINT
    return 0.3 + 0.1 * gap_mm / line_mm + 0.15 * (track.is_seen or track.is_off) + 0.4 * unlike


def _settle(action: Action, fate: Fate, fates: list[Fate], changes: Changes) -> None:
    field, track, start = action.play.overhead.field, fate.track, fate.lying
    has_run = track.travel_mm > 2 * STILL_MM and (fate.end or changes.at_piece(track.points_mm[0]) or not start)
    if start and not has_run:
        # Too slight a move to be tracked counts only if a running disc came near enough to have caused it.
        reach_mm = min(clearance_mm(field, other.track, np.array(start.mm)) for other in fates if other is not fate)
        if fate.end:
            shift_mm = math.dist(fate.end.mm, start.mm)
            least_mm = MOVED_IF_SHAKEN_MM if action.is_shaken or not start.seen else MOVED_MM
            is_in_reach = reach_mm < PATH_SLACK_MM or (shift_mm > TRACK_END_MM and not is_handled(action, start.mm))
            fate.moved = shift_mm > least_mm and is_in_reach
        else:
            is_gone = changes.at_piece(start.mm) and not track.is_seen
            fate.moved = is_gone and (reach_mm < 0 or not is_handled(action, start.mm))
    from_centre_mm = math.hypot(*track.mm)
    if fate.end:
        fate.place = fate.end.place
    elif track.absences:
        fate.place = Place.DITCH
    elif fate.moved and from_centre_mm < (SEEN_IN_HOLE_MM if track.is_seen else LOST_IN_HOLE_MM):
        fate.place = Place.HOLE
    elif not fate.moved or (track.is_seen and changes.at(track.mm)) or track.is_covered or action.after.hides(track.mm):
        fate.place = Place.SURFACE
    fate.back_s = came_back_s(field, track)
    if fate.back_s is None and track.absences and fate.end and fate.place != Place.HOLE:
        fate.back_s = track.times_s[track.absences[0]]


def is_handled(action: Action, mm: Sequence[float], gap_mm: float | None = None) -> bool:
    """Whether a hand came over this place at any time in the shot."""
    gap_mm = action.play.overhead.field.radius_mm if gap_mm is None else gap_mm
    hands = [action.before.hands, action.after.hands, *(glimpse.hands for glimpse in action.play.glimpses)]
    return any(each.gap_mm(np.array(mm)) < gap_mm for each in hands)


def _is_carried(action: Action, track: Track) -> bool:
    """Whether a hand went with it all the way, and that was farther than a hand follows through."""
    hands = {glimpse.time_s: glimpse.hands for glimpse in action.play.glimpses}
    far = [
        each
        for each in zip(track.times_s, track.points_mm, strict=True)
        if math.dist(each[1], track.points_mm[0]) > FINGER_GAP_MM
    ]
    return len(far) > 1 and all(time_s in hands and hands[time_s].gap_mm(mm) < FINGER_GAP_MM / 2 for time_s, mm in far)


def _is_a_shot(action: Action, shooter: Disc | None, fate: Fate, contacts: list[Contact]) -> bool:
    track = fate.track
    start: Array = track.points_mm[0]
    way_out = track.points_mm[: track.absences[0] + 1] if track.absences else [*track.points_mm, np.array(fate.mm)]
    inward_mm = math.hypot(*start) - min(math.hypot(*point) for point in way_out)
    if _is_carried(action, track):
        return False
    has_struck = any(0 in contact.pair and contact.is_seen for contact in contacts)
    if shooter:
        return inward_mm > LEAST_SHOT_MM or (has_struck and float(action.play.flick.velocity_mm_s @ start) < 0)
    # With no disc seen on the line, more is asked of the run itself.
    is_plain = len(track.points_mm) > 1 and (inward_mm > FROM_THE_FLICK_MM or has_struck or fate.end is not None)
    return is_plain and inward_mm > LEAST_SHOT_MM and is_handled(action, start.tolist(), FINGER_GAP_MM)
