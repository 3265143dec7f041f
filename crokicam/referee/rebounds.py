"""Which of a shot's pieces went into the ditch and came back, and which of those then hit another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from crokicam.referee.courses import Course
from crokicam.referee.evidence import Evidence
from crokicam.referee.explanation import Explanation, Fate, Way
from crokicam.referee.hits import Hits
from crokicam.referee.parameters import REBOUNDS, STRETCHES
from crokicam.referee.runs import Run
from crokicam.referee.traffic import Traffic
from crokicam.referee.walls import heads_inward, outing_in
from vision.observation import Point


@dataclass(frozen=True)
class Rebound:
    """The log odds that a piece came back over the edge, and that it both did so and then hit another."""

    back: float = -REBOUNDS.surest_logit
    hit: float = -REBOUNDS.surest_logit


class Rebounds:
    """Finds the rebounds in one observation's explanations, which share most of their courses."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._courses: dict[tuple[Point | None, tuple[Run, ...], Point | None, bool], Course] = {}
        self._found: dict[tuple[Course, ...], list[Rebound]] = {}

    def variants(self, shot: Explanation, within: float) -> Iterator[Explanation]:
        """Yield the shot with each choice of what came back and hit that costs under `within` more than the best."""
        if self._evidence.layout.has_cushions:
            yield shot
            return
        chosen: list[tuple[float, tuple[Fate, ...]]] = [(0.0, ())]
        for fate, rebound in zip(shot.fates, self.of(shot), strict=True):
            longer = (
                (extra + cost, (*fates, each)) for extra, fates in chosen for cost, each in _choices(fate, rebound)
            )
            chosen = [(extra, fates) for extra, fates in longer if extra < within]
        yield from (replace(shot, fates=fates, cost=shot.cost + extra) for extra, fates in chosen)

    def of(self, shot: Explanation) -> list[Rebound]:
        """Return the rebound of each of a shot's fates."""
        courses = tuple(self._course(shot, fate) for fate in shot.fates)
        if courses not in self._found:
            traffic = Traffic(self._evidence.layout, courses)
            self._found[courses] = [_rebound_of(traffic, course) for course in courses]
        return self._found[courses]

    def _course(self, shot: Explanation, fate: Fate) -> Course:
        assert shot.flick
        seen, is_shot = self._evidence.observation, fate is shot.fates[0]
        lay = fate.after if fate.way is Way.FOUND else None if fate.way is Way.MISREAD else fate.before
        start_mm = shot.flick.mm if is_shot else lay.mm if lay else None
        own = shot.flick.run if is_shot else start_mm and self._evidence.run_from(start_mm)
        # The track that began with this piece may have passed to another, and then it is that one's.
        is_taken = any(each.run is own and each.way.is_struck for each in shot.fates)
        runs = tuple(run for run in (None if is_taken else own, fate.run) if run and fate.way.is_struck)
        end_mm = fate.after.mm if fate.after and fate.way is not Way.MISREAD else None
        if (key := (start_mm, runs, end_mm, fate.way.is_struck)) not in self._courses:
            error_mm = STRETCHES.error_mm + STRETCHES.slant_error_mm * seen.slant((0, 0))
            self._courses[key] = Course(*key, seen.after.time_s, error_mm)
        return self._courses[key]


def _choices(fate: Fate, rebound: Rebound) -> Iterator[tuple[float, Fate]]:
    """Yield a fate as it is, as having come back, and as having hit too, each with its cost beyond the likeliest's."""
    yield max(rebound.back, 0), fate
    if fate.way is Way.STOPPED or (fate.way.is_struck and rebound.back > -REBOUNDS.surest_logit):
        yield max(-rebound.back, 0) + max(rebound.hit, 0), replace(fate, came_back=True)
    if rebound.hit > -REBOUNDS.surest_logit:
        yield max(-rebound.hit, 0), replace(fate, came_back=True, hit_after=True)


def _rebound_of(traffic: Traffic, course: Course) -> Rebound:
    found = Rebound()
    for turn in course.turns if heads_inward(traffic, course) else ():
        back, wall_s = outing_in(traffic, course, turn)
        if back > -REBOUNDS.surest_logit:
            hits = Hits(traffic, since_s=wall_s)
            hit = max((hits.logit(course, other) for other in traffic.others(course)), default=-math.inf)
            found = Rebound(max(found.back, back), max(found.hit, min(back, hit)))
    return found
