"""The standings of a stage's pools, and a knockout's bracket."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from crokicam.games.hall import HallGame
from crokicam.hall.events import Fixture
from crokicam.hall.stage import Stage
from crokicam.hall.tournament import Tournament
from rules.draws import bracket
from rules.standings import Card, Side, Standing, across_pools, standings


def tables_of(tournament: Tournament, stage: Stage) -> list[list[Standing]]:
    """Return the standings of each of a stage's pools."""
    settings = tournament.settings
    cards: list[list[Card]] = [[] for _ in stage.groups]
    for fixture in stage.fixtures.values():
        result = tournament.result_of(stage, fixture)
        if result and not all(result.forfeit) and not tournament.is_void(stage, fixture):
            cards[fixture.group].append(Card(fixture.sides, result.points, result.twenties or (0, 0)))
    byes: Counter[int] = Counter()
    for sitting in stage.sittings:
        if not sitting.byes or any(tournament.unfinished(stage, [sitting])):
            continue
        if is_bye_a_win(settings.hall_game, sitting.byes, settings.teams == "changing"):
            cards[0].append(Card((sitting.byes, ()), tournament.scoring(stage).forfeit((False, True)).points))
        else:
            byes.update(sitting.byes)
    tables = []
    for group, own_cards in enumerate(cards):
        members = [each for each in stage.members(group) if tournament.entrants[each].struck_from != stage.index]
        tables.append(standings(members, own_cards, settings.criteria, byes, stage.shoot_out))
    return tables


def is_bye_a_win(game: HallGame, byes: Side, do_partners_change: bool) -> bool:
    """Whether a rotation's bye counts as a win by forfeit. Otherwise it counts as the entrant's average game."""
    return game.is_bye_a_win and len(byes) == 1 and not do_partners_change


def overall(tournament: Tournament, stage: Stage, by_place: bool = False) -> list[Standing]:
    """Rank the whole field of a stage, best first. Of pools made by rank, all of A come before any of B."""
    tables = tables_of(tournament, stage)
    if tournament.plan_of(stage).kind == "regroup":
        return [standing for table in tables for standing in table]
    return across_pools(tables, tournament.settings.criteria, by_place)


@dataclass(frozen=True)
class Tie:
    """One meeting in a bracket. A side is None until it is known, and empty if nobody is there."""

    sides: tuple[Side | None, Side | None]
    fixture: Fixture | None
    winner: Side | None

    @property
    def is_undrawn(self) -> bool:
        return self.fixture is None and self.winner is None

    @property
    def is_ready(self) -> bool:
        return self.is_undrawn and all(self.sides)


def brackets_of(tournament: Tournament, stage: Stage) -> list[list[list[Tie]]]:
    """Return each of a knockout's brackets, as its rounds of ties up to the final."""
    return [_bracket_of(tournament, stage, group) for group in range(len(stage.groups))]


def _bracket_of(tournament: Tournament, stage: Stage, group: int) -> list[list[Tie]]:
    fixtures = {fixture.tie: fixture for fixture in stage.fixtures.values() if fixture.group == group}
    through: list[Side | None] = [side or () for side in bracket(stage.groups[group])]
    rounds: list[list[Tie]] = []
    while len(through) > 1:
        meetings = enumerate(zip(through[::2], through[1::2], strict=True))
        rounds.append([_tie(tournament, stage, sides, fixtures.get((len(rounds), at))) for at, sides in meetings])
        through = [tie.winner for tie in rounds[-1]]
    return rounds


def _tie(tournament: Tournament, stage: Stage, sides: tuple[Side | None, Side | None], fixture: Fixture | None) -> Tie:
    if fixture:
        result = tournament.result_of(stage, fixture)
        winner = None if result is None else () if result.winner is None else fixture.sides[result.winner]
        return Tie(fixture.sides, fixture, winner)
    first, second = (side and stage.substituted(side) for side in sides)
    sides = first, second
    if None in sides:
        return Tie(sides, None, None)
    present = [side for side in sides if side and not tournament.has_withdrawn(side)]
    return Tie(sides, None, None if len(present) == 2 else present[0] if present else ())


def round_name(ties: int) -> str:
    return {1: "Final", 2: "Semi-finals", 4: "Quarter-finals"}.get(ties, f"Last {2 * ties}")
