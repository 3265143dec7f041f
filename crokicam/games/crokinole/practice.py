"""Crokinole's drills: open 20s, the shoot-out, and takeouts."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from crokicam.drills.drill import Drill, Progress, Said, Set, last_start, plays_in
from crokicam.drills.views import PieceView, TargetView
from crokicam.figures.figure import from_seat, start_of
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.games.crokinole.match.game import GAME
from crokicam.games.crokinole.match.round import Played
from crokicam.match import Match
from crokicam.match.views import Point
from rules.crokinole.value import TWENTY

# A disc is placed by eye from a picture. This much leaves the shot the same, and keeps the targets apart.
TARGET_WITHIN_MM = 35.0
SEATS_MM: tuple[Point, ...] = ((0, -1), (1, 0), (0, 1), (-1, 0))
# With the player at negative y, from easy to hard. Each can be reached from the player's quadrant without a peg.
TARGETS: tuple[tuple[Point, str], ...] = (
    ((0, -150), "In the 10, straight in front of you"),
    ((0, -50), "In the 15, just this side of the hole"),
    ((-110, -110), "In the 10, on your near left"),
    ((110, -110), "In the 10, on your near right"),
    ((0, 50), "In the 15, just beyond the hole"),
    ((-250, 0), "In the 5, on your left"),
    ((250, 0), "In the 5, on your right"),
    ((0, 150), "In the 10, on the far side"),
)
NO_TARGET = "The target was not in place, so that shot did not count."


@dataclass(frozen=True)
class OpenTwenties(Drill):
    def progress(self, match: Match, said: Said) -> Progress:
        events, scores = plays_in(match, Shot), {}
        for shot in GAME.own(match.state).play.shots:
            if shot.id in said:
                scores[shot.id] = said[shot.id]
            elif events[shot.id].shooter is not None:
                scores[shot.id] = int(_is_twenty(shot, events[shot.id]))
        return Progress(in_sets(scores, self.size), pieces_in(match))


@dataclass(frozen=True)
class Takeouts(Drill):
    def progress(self, match: Match, said: Said) -> Progress:
        play, events = GAME.own(match.state).play, plays_in(match, Shot)
        scores: dict[int, int] = {}
        seat_mm, message = None, ""
        for shot in play.shots:
            target = _disc_at(TARGETS[len(scores) % len(TARGETS)][0], shot.discs_before, seat_mm)
            if shot.id in said:
                scores[shot.id] = said[shot.id]
            elif target and events[shot.id].shooter is not None:
                scores[shot.id] = int(any(d.id == target.id and is_out(d) for d in events[shot.id].discs))
            seat_mm, message = start_of(shot) or seat_mm, "" if shot.id in scores else NO_TARGET
        mm, words = TARGETS[len(scores) % len(TARGETS)]
        is_placed = _disc_at(mm, play.discs, seat_mm) is not None
        # Until the first shot, only the target shows where the player sits.
        seat_mm = seat_mm or next((seat for seat in SEATS_MM if _disc_at(mm, play.discs, seat)), None)
        target_view = TargetView(mm=mm, within_mm=TARGET_WITHIN_MM, words=words, placed=is_placed)
        sets = in_sets(scores, self.size)
        return Progress(sets, pieces_in(match, seat_mm), target_view, message="" if is_placed else message)


def _is_twenty(shot: Played, event: Shot) -> bool:
    """Whether the shot disc itself sank.

    The log has the later corrections, but voids the 20 of what it calls a foul, so a foul goes by the event.
    """
    sunk = [disc.id for disc in event.discs if disc.points == TWENTY and not disc.left_surface]
    if shot.foul:
        return event.shooter in sunk
    return sum(shot.twenties) > sum(id != event.shooter for id in sunk)


def is_out(disc: Disc) -> bool:
    return not disc.points or disc.left_surface


def _disc_at(mm: Point, discs: Iterable[Disc], seat_mm: Point | None) -> Disc | None:
    """Find the disc on a target as seen from that seat, or from any seat if it is not known."""
    seats = [seat_mm] if seat_mm else SEATS_MM
    near = (d for d in discs for seat in seats if d.mm and math.dist(from_seat(d.mm, seat), mm) <= TARGET_WITHIN_MM)
    return next(near, None)


def in_sets(scores: Mapping[int, int], size: int | None) -> list[Set]:
    remaining, sets = iter(scores.items()), []
    while own := dict(islice(remaining, size)):
        sets.append(Set(own, complete=len(own) == size))
    return sets


def pieces_in(match: Match, seat_mm: Point | None = None) -> tuple[PieceView, ...]:
    seat_mm = seat_mm or last_start(match.state) or SEATS_MM[0]
    discs = GAME.own(match.state).play.discs
    return tuple(PieceView(kind="disc", mm=from_seat(disc.mm, seat_mm)) for disc in discs if disc.mm)


DRILLS = (
    OpenTwenties("open_twenties", GAME.name, "Open 20s", "Sets of 20 shots at the hole. Build a streak.", 20),
    OpenTwenties("shoot_out", GAME.name, "Shoot-out", "The tournament tie-break: 12 open shots.", 12),
    Takeouts("takeouts", GAME.name, "Takeouts", "Eight targets. Place each, then knock it out.", len(TARGETS)),
)
