"""What the parts of a tournament are called, on every screen and in every export."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase

from crokicam.hall.events import Fixture
from crokicam.hall.ranking import round_name
from crokicam.hall.settings import StagePlan
from crokicam.hall.tournament import Stage, Tournament
from rules.draws import bracket
from rules.standings import Sides

LONGEST_LIST = 6
# To hand in cards and change boards.
MINUTES_BETWEEN_GAMES = 2
RESCHEDULED = "The games still to come are set out afresh, so print the schedule again."


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def listed(items: Sequence[str]) -> str:
    if len(items) > LONGEST_LIST:
        items = [*items[: LONGEST_LIST - 1], f"{len(items) - LONGEST_LIST + 1} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def ordinal(rank: int) -> str:
    return f"{rank}{'th' if 11 <= rank % 100 <= 13 else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"


def pairing(tournament: Tournament, sides: Sides) -> str:
    return " v ".join(map(tournament.name_of, sides))


def group_name(stage: Stage, group: int) -> str:
    return f"Pool {ascii_uppercase[group]}" if len(stage.groups) > 1 else ""


def tie_name(stage: Stage, fixture: Fixture) -> str:
    return round_name(len(bracket(stage.groups[fixture.group])) >> (fixture.tie[0] + 1)) if fixture.tie else ""


def sitting_titles(tournament: Tournament, stage: Stage) -> list[str]:
    """Such as "Game 3 of 14" or "Semi-finals". A sitting in which everything is forfeited has no title."""
    plan = tournament.settings.stages[stage.index]
    if plan.kind == "knockout":
        return [tie_name(stage, sitting.fixtures[0]) for sitting in stage.sittings]
    if plan.kind == "swiss":
        return [f"Game {at + 1} of {max(plan.rounds, len(stage.sittings))}" for at in range(len(stage.sittings))]
    played = [
        at
        for at, sitting in enumerate(stage.sittings)
        if at == stage.current or any(tournament.is_contested(stage, fixture) for fixture in sitting.fixtures)
    ]
    titles = {at: f"Game {number} of {len(played)}" for number, at in enumerate(played, 1)}
    return [titles.get(at, "") for at in range(len(stage.sittings))]


def sitting_title(tournament: Tournament, stage: Stage, sitting: int) -> str:
    title = sitting_titles(tournament, stage)[sitting]
    return title.lower() if title.startswith("Game") else f"the {title.lower()}"


def outline(tournament: Tournament) -> list[str]:
    """What a tournament that has just been drawn will come to."""
    settings, stage, plan = tournament.settings, tournament.stage, tournament.plan
    field, games = len(tournament.entrants), len(tournament.sitting.fixtures)
    noun = "pair" if settings.teams == "doubles" else "player"
    waiting = field - games * settings.entrants_per_game
    seating = f"{count(field, noun)} on {count(games, 'board')}"
    notes = [seating + (f", with {waiting} sitting out at a time." if waiting and plan.kind != "knockout" else ".")]
    if plan.kind != "knockout":
        sittings = plan.rounds if plan.kind == "swiss" else len(stage.sittings)
        seats = sittings * (field - waiting)
        shares = [len(group) - 1 for group in stage.groups] if plan.has_pools else [seats // field, -(-seats // field)]
        each = " or ".join(map(str, sorted(set(shares))))
        lasting = f", in about {_duration(sittings * (plan.minutes + MINUTES_BETWEEN_GAMES))}" if plan.minutes else ""
        notes.append(f"Each plays {each} game{'s' * (each != '1')}{lasting}.")
    return notes + [_stage_outline(settings.stage_name(at), later) for at, later in enumerate(settings.stages) if at]


def _stage_outline(name: str, plan: StagePlan) -> str:
    who = f"the top {plan.top}" if plan.top else "everyone"
    return f"Then: {name}, for {who}{' of each pool' * (plan.kind == 'knockout' and plan.each_pool)}."


def _duration(minutes: int) -> str:
    hours, minutes = divmod(5 * max(round(minutes / 5), 1), 60)
    return " ".join(f"{amount} {unit}" for amount, unit in ((hours, "h"), (minutes, "min")) if amount)
