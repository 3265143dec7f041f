"""One stage of a tournament, as it has been drawn."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from crokicam.hall.events import Fixture, Joined, Sitting, Substituted
from rules.standings import Side


@dataclass(frozen=True)
class Stage:
    index: int
    groups: tuple[tuple[Side, ...], ...]
    sittings: tuple[Sitting, ...] = ()
    current: int = -1
    shoot_out: Mapping[int, int] = field(default_factory=dict)
    called_at: Mapping[int, str] = field(default_factory=dict)  # UTC, by sitting
    missed: frozenset[frozenset[int]] = frozenset()  # a pool's pairs who do not meet, as one came late
    sat_out: frozenset[str] = frozenset()  # fixtures
    substitutes: Mapping[int, int] = field(default_factory=dict)  # in a knockout, by the entrant who left

    @property
    def called(self) -> tuple[Sitting, ...]:
        """The sittings up to and including the current one."""
        return self.sittings[: self.current + 1]

    def substituted(self, side: Side) -> Side:
        """Return a side with its substitutes in place of those who have left."""
        while any(entrant in self.substitutes for entrant in side):
            side = tuple(self.substitutes.get(entrant, entrant) for entrant in side)
        return side

    def members(self, group: int) -> list[int]:
        return [entrant for side in self.groups[group] for entrant in side]

    @cached_property
    def group_of(self) -> dict[int, int]:
        """Each entrant's pool or bracket."""
        return {entrant: group for group in range(len(self.groups)) for entrant in self.members(group)}

    @cached_property
    def entrants(self) -> set[int]:
        return {*self.group_of, *self.substitutes.values()}

    @cached_property
    def sitting_of(self) -> dict[str, int]:
        """Each fixture's sitting, by the fixture's id."""
        return {fixture.id: at for at, sitting in enumerate(self.sittings) for fixture in sitting.fixtures}

    @cached_property
    def fixtures(self) -> dict[str, Fixture]:
        return {fixture.id: fixture for sitting in self.sittings for fixture in sitting.fixtures}

    def with_arrival(self, joined: Joined) -> Stage:
        groups = list(self.groups)
        groups[joined.group] += ((joined.entrant,),)
        missed = self.missed | {frozenset((joined.entrant, other)) for other in joined.misses}
        return replace(self, groups=tuple(groups), missed=missed)

    def with_substitute(self, event: Substituted, is_knockout: bool) -> Stage:
        """Seat a substitute in the event's game, and in a knockout in all later ones too."""
        stage = replace(self, substitutes={**self.substitutes, event.entrant: event.by}) if is_knockout else self
        if event.fixture is None:
            return stage
        at, old = self.sitting_of[event.fixture], self.fixtures[event.fixture]
        sides = tuple(tuple(event.by if each == event.entrant else each for each in side) for side in old.sides)
        fixtures = tuple(old.but(sides=sides) if each is old else each for each in self.sittings[at].fixtures)
        byes = tuple(each for each in self.sittings[at].byes if each != event.by)
        return stage._with_sitting(at, fixtures=fixtures, byes=byes)

    def with_game_sat_out(self, fixture: str, freed: Iterable[int]) -> Stage:
        """Drop a game, and give the entrants that this frees a bye."""
        at = self.sitting_of[fixture]
        return replace(self._with_sitting(at, byes=(*self.sittings[at].byes, *freed)), sat_out=self.sat_out | {fixture})

    def _with_sitting(self, at: int, **changes: object) -> Stage:
        return replace(self, sittings=(*self.sittings[:at], self.sittings[at].but(**changes), *self.sittings[at + 1 :]))
