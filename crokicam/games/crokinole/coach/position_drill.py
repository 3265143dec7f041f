"""The drill of setting up one position, and playing the coach's shot in it."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass

from crokicam.drills.drill import Drill, Progress, Said, plays_in
from crokicam.drills.views import TargetView
from crokicam.figures.figure import from_seat, start_of
from crokicam.games.coach import Exercise, Goal
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.games.crokinole.match.game import GAME
from crokicam.games.crokinole.practice import SEATS_MM, TARGET_WITHIN_MM, in_sets, is_out, pieces_in
from crokicam.match import Match
from crokicam.match.views import Point
from rules.crokinole.value import TWENTY

TRIES = 10
NOT_SET_UP = "The position was not set up, so that shot did not count."


@dataclass(frozen=True, kw_only=True)
class PositionDrill(Drill):
    """A disc belongs to the side of the mark that it lies on, whatever its colour."""

    goal: Goal
    marks: tuple[tuple[bool, Point], ...]  # whether each is the player's own, and where, as seen from their seat
    path: tuple[Point, ...]

    @classmethod
    def of(cls, exercise: Exercise) -> PositionDrill:
        start_mm = exercise.path[0]
        marks = tuple((is_own, from_seat(mm, start_mm)) for is_own, mm in exercise.lying)
        path = tuple(from_seat(mm, start_mm) for mm in exercise.path)
        # Each position and goal has its own bests.
        key = f"position-{zlib.crc32(repr((marks, exercise.goal)).encode()):08x}"
        return cls(key, GAME.name, "This position", exercise.words, TRIES, goal=exercise.goal, marks=marks, path=path)

    def progress(self, match: Match, said: Said) -> Progress:
        play, events = GAME.own(match.state).play, plays_in(match, Shot)
        scores: dict[int, int] = {}
        seat_mm, message = None, ""
        for shot in play.shots:
            seat_mm = start_of(shot) or seat_mm
            placed = self._placed(shot.discs_before, seat_mm or self._likeliest_seat(shot.discs_before))
            if shot.id in said:
                scores[shot.id] = said[shot.id]
            elif len(placed) == len(self.marks) and events[shot.id].shooter is not None:
                opposing = {id for mark, id in placed.items() if not self.marks[mark][0]}
                scores[shot.id] = int(_is_met(self.goal, events[shot.id], opposing, set(placed.values()) - opposing))
            message = "" if shot.id in scores else NOT_SET_UP
        seat_mm = seat_mm or self._likeliest_seat(play.discs)
        placed = self._placed(play.discs, seat_mm)
        targets = tuple(
            TargetView(
                mm=mm,
                within_mm=TARGET_WITHIN_MM,
                words="Your disc" if is_own else "An opposing disc",
                placed=mark in placed,
                is_own=is_own,
            )
            for mark, (is_own, mm) in enumerate(self.marks)
        )
        message = "" if len(placed) == len(targets) else message
        sets, pieces = in_sets(scores, self.size), pieces_in(match, seat_mm)
        return Progress(sets, pieces, targets=targets, path=self.path, message=message)

    def _placed(self, discs: Sequence[Disc], seat_mm: Point) -> dict[int, int]:
        """Return the id of the disc on each mark, by the mark's index. Marks may overlap, so nearer pairs go first."""
        lying = [(disc.id, from_seat(disc.mm, seat_mm)) for disc in discs if disc.mm]
        pairs = ((math.dist(at, mm), mark, id) for mark, (_, mm) in enumerate(self.marks) for id, at in lying)
        placed: dict[int, int] = {}
        for distance_mm, mark, id in sorted(pairs):
            if distance_mm <= TARGET_WITHIN_MM and mark not in placed and id not in placed.values():
                placed[mark] = id
        return placed

    def _likeliest_seat(self, discs: Sequence[Disc]) -> Point:
        """Guess where the player sits from the discs, which are all that shows it until the first shot."""
        return max(SEATS_MM, key=lambda seat_mm: len(self._placed(discs, seat_mm)))


def _is_met(goal: Goal, shot: Shot, opposing: set[int], own: set[int]) -> bool:
    struck = [disc for disc in shot.discs if disc.id in opposing and disc.moved]
    shooter = next(disc for disc in shot.discs if disc.id == shot.shooter)
    sunk = {disc.id for disc in shot.discs if disc.points == TWENTY and not disc.left_surface}
    return (
        (bool(struck) or not opposing)
        and not sunk & opposing
        and sum(map(is_out, struck)) >= goal.takes_out
        and (bool(sunk & {shooter.id, *own}) or not goal.sinks)
        and (0 if is_out(shooter) else shooter.points) >= goal.stays_for
    )
