"""Finds the ties for the last places in the next stage, and where everyone finishes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

from crokicam.hall import drawing, words
from crokicam.hall.ranking import brackets_of, overall, tables_of
from crokicam.hall.stage import Stage
from crokicam.hall.tournament import Tournament
from rules.standings import dead_ties


@dataclass(frozen=True)
class CutTie:
    """Entrants whom no tie-break separates, and of whom only some can go through."""

    through: list[int]
    out: list[int]

    def text(self, tournament: Tournament) -> str:
        places = "place" if len(self.through) == 1 else f"{len(self.through)} places"
        return (
            f"{words.names(tournament, self.through + self.out)} are level on everything, for the last {places}. "
            f"{words.names(tournament, self.out)} would go out, unless a shoot-out decides it."
        )


def ties_at_the_cut(tournament: Tournament) -> list[CutTie]:
    """Find the dead ties that decide who is in the next stage, once this one has all its results."""
    if drawing.upcoming(tournament) != "stage" or drawing.awaited(tournament):
        return []
    stage, following = tournament.stage, tournament.settings.stages[tournament.stage.index + 1]
    is_knockout = following.is_knockout
    through = drawing.going_through(tournament, stage)
    present = tournament.still_in(each.entrant for each in overall(tournament, stage))
    ties = (
        CutTie([each for each in present if each in level & through], [e for e in present if e in level - through])
        for level in _level_groups(tournament, stage, is_knockout, is_each_pool=is_knockout and following.each_pool)
    )
    return [tie for tie in ties if tie.through and tie.out]


def final_places(tournament: Tournament) -> dict[int, int]:
    """Return each entrant's place as things stand, best first. Those whom nothing separates share one.

    Those who reach a later stage come before those who do not. Whoever has had no game or bye has no place.
    """
    champion = drawing.champion(tournament)
    tiers = [list(champion)] if champion else []
    for stage in reversed(tournament.stages):
        is_knockout = tournament.plan_of(stage).is_knockout
        tiers += _knockout_tiers(tournament, stage) if is_knockout else _table_tiers(tournament, stage)
    places: dict[int, int] = {}
    for tier in tiers:
        places |= dict.fromkeys([each for each in tier if each not in places], len(places) + 1)
    return places


def _level_groups(tournament: Tournament, stage: Stage, by_place: bool, is_each_pool: bool = False) -> list[set[int]]:
    tables, criteria = tables_of(tournament, stage), tournament.settings.criteria
    are_apart = is_each_pool or tournament.plan_of(stage).kind == "regroup"
    compared = [[table] for table in tables] if are_apart else [tables]
    return [level for pools in compared for level in dead_ties(pools, criteria, by_place)]


def _table_tiers(tournament: Tournament, stage: Stage) -> list[list[int]]:
    # The order is the one by which the next stage was filled.
    by_place = any(plan.is_knockout for plan in tournament.settings.stages[stage.index + 1 : stage.index + 2])
    ranked = [each.entrant for each in overall(tournament, stage, by_place) if each.games]
    level_with = {entrant: level for level in _level_groups(tournament, stage, by_place) for entrant in level}
    return [[each for each in ranked if each in level_with.get(entrant, {entrant})] for entrant in ranked]


def _knockout_tiers(tournament: Tournament, stage: Stage) -> list[list[int]]:
    """Group the entrants by how far they got. After pools by rank, all of pool A come before pool B's bracket."""
    earlier = tournament.stages[stage.index - 1] if stage.index else None
    is_graded = bool(earlier and tournament.plan_of(earlier).kind == "regroup" and len(stage.groups) > 1)
    tiers: list[list[int]] = []
    short_of_title: defaultdict[int, list[int]] = defaultdict(list)  # by the number of wins still needed
    for group, rounds in enumerate(brackets_of(tournament, stage)):
        short_of_title[0] += rounds[-1][0].winner or ()
        for wins, ties in enumerate(reversed(rounds), 1):
            short_of_title[wins] += [entrant for tie in ties for side in tie.sides for entrant in side or ()]
        if is_graded and earlier:
            pool = tables_of(tournament, earlier)[earlier.group_of[stage.members(group)[0]]]
            tiers += [*short_of_title.values(), *([each.entrant] for each in pool if each.games)]
            short_of_title.clear()
    return tiers + [short_of_title[wins] for wins in sorted(short_of_title)]
