"""What the parts of a tournament are called, on every screen and in every export."""

from __future__ import annotations

from collections.abc import Iterable
from string import ascii_uppercase

from crokicam.english import listed
from crokicam.hall import events
from crokicam.hall.events import Fixture, HallEntry
from crokicam.hall.ranking import round_name
from crokicam.hall.results import Result
from crokicam.hall.stage import Stage
from crokicam.hall.tournament import Tournament
from rules.draws import bracket
from rules.standings import Sides

# The games that are played at the same time. A game is of rounds, so neither word would do.
ROTATION = "Rotation"
RESCHEDULED = "The games still to come are set out afresh, so print the schedule again."


def names(tournament: Tournament, entrants: Iterable[int]) -> str:
    """List entrants by name, as in "Ann, Bob and Cy"."""
    return listed([tournament.name_of([each]) for each in entrants])


def pairing(tournament: Tournament, sides: Sides) -> str:
    return " v ".join(map(tournament.name_of, sides))


def group_name(stage: Stage, group: int) -> str:
    return f"Pool {ascii_uppercase[group]}" if len(stage.groups) > 1 else ""


def tie_name(stage: Stage, fixture: Fixture) -> str:
    return round_name(len(bracket(stage.groups[fixture.group])) >> (fixture.tie[0] + 1)) if fixture.tie else ""


def sitting_titles(tournament: Tournament, stage: Stage) -> list[str]:
    """Name each sitting, such as "Rotation 3 of 14" or "Semi-finals". One that is all forfeits has no name."""
    plan = tournament.plan_of(stage)
    if plan.is_knockout:
        return [tie_name(stage, sitting.fixtures[0]) for sitting in stage.sittings]
    if plan.kind == "swiss":
        return [f"{ROTATION} {at + 1} of {max(plan.rounds, len(stage.sittings))}" for at in range(len(stage.sittings))]
    played = [
        at
        for at, sitting in enumerate(stage.sittings)
        if at == stage.current or any(tournament.is_contested(stage, fixture) for fixture in sitting.fixtures)
    ]
    titles = {at: f"{ROTATION} {number} of {len(played)}" for number, at in enumerate(played, 1)}
    return [titles.get(at, "") for at in range(len(stage.sittings))]


def sitting_title(tournament: Tournament, stage: Stage, sitting: int) -> str:
    title = sitting_titles(tournament, stage)[sitting]
    return title.lower() if title.startswith(ROTATION) else f"the {title.lower()}"


def score(tournament: Tournament, result: Result) -> str:
    """Word a result, with its tally if it has one."""
    label = tournament.settings.hall_game.tally_label
    tally = f", with {label} {result.twenties[0]}-{result.twenties[1]}" if result.twenties else ""
    return f"{result.points[0]}-{result.points[1]}{tally}"


def change_name(tournament: Tournament, entry: HallEntry) -> str:
    """Name the organiser's last change, for undoing it. Names are looked up, so none outlives its player."""
    match entry.events[0]:
        case events.Named() as first:
            if entry.label and entry.label.startswith("renam"):
                return f"the change of name to {tournament.name_of([first.entrant])}"
            entered = (event.entrant for event in entry.events if isinstance(event, events.Named))
            return f"entering {names(tournament, entered)}"
        case events.Withdrew(entrant=entrant):
            return f"withdrawing {tournament.name_of([entrant])}"
        case events.Returned(entrant=entrant):
            return f"bringing back {tournament.name_of([entrant])}"
        case events.Ruled(fixture=id):
            sides = [stage.fixtures[id].sides for stage in tournament.stages if id in stage.fixtures]
            return f"the result of {pairing(tournament, sides[0])}" if sides else "the result"
        case events.ShotOut():
            return "the shoot-out"
        case events.Configured():
            return "the change of settings"
    return f"calling {sitting_title(tournament, tournament.stage, tournament.stage.current)}"
