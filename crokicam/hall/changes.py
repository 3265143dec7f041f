"""What the organiser can do. Each change is checked, and turned into events."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from crokicam.errors import CrokicamError
from crokicam.hall import drawing, events, words
from crokicam.hall.entrants import entrants_in
from crokicam.hall.events import Event
from crokicam.hall.ranking import tables_of
from crokicam.hall.results import Count, ResultEntry
from crokicam.hall.settings import ENTRANT_LIMIT, POOL_SIZE_LIMIT, EventSettings
from crokicam.hall.tournament import Tournament
from crokicam.match.values import Name, Value


@dataclass(frozen=True)
class Decision:
    label: str | None  # what it is called when it is offered for undoing
    events: Sequence[Event]
    notes: Sequence[str] = ()  # what the organiser should know first


class Begin(Value):
    """Starts a new tournament, and makes its first draw."""

    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a request body that is built late

    settings: EventSettings
    names: str = Field(description="An entrant on each line, or a table from a spreadsheet.")

    def step(self, id: str) -> Decision:
        entrants = entrants_in(self.names, in_pairs=self.settings.teams == "doubles")
        named = (events.Named(entrant=number, players=players) for number, players in enumerate(entrants, 1))
        entered: list[Event] = [events.Configured(settings=self.settings), *named]
        tournament = Tournament(id, self.settings).after(entered)
        drawn = drawing.next_draw(tournament)
        return Decision(None, [*entered, *drawn], words.outline(tournament.after(drawn)))


class Configure(Value):
    type: Literal["configure"]
    settings: EventSettings

    def step(self, tournament: Tournament) -> Decision:
        old, new, drawn = tournament.settings, self.settings, len(tournament.stages)

        def fixed(settings: EventSettings) -> tuple[object, ...]:
            stages = (stage.but(minutes=0, rounds=1) for stage in settings.stages[:drawn])
            return settings.game, settings.teams, settings.preset, settings.seeded, *stages

        if fixed(old) != fixed(new):
            raise _conflict("The game, its rules and a stage that has been drawn cannot change. Start a new event.")
        if tournament.plan.kind == "swiss" and new.stages[drawn - 1].rounds < len(tournament.stage.sittings):
            raise _conflict(f"{len(tournament.stage.sittings)} games of this stage have already been drawn.")
        label, configured = "the change of settings", events.Configured(settings=new)
        if new.boards == old.boards:
            return Decision(label, [configured])
        notes = [words.RESCHEDULED] if tournament.plan.has_pools else []
        if any(fixture.board > new.boards for fixture in drawing.awaited(tournament)):
            notes.append("The games in play stay on their boards, unless they are drawn again.")
        return Decision(label, [configured, *drawing.rescheduled(tournament.after([configured]))], notes)


class Enter(Value):
    """Late arrivals."""

    type: Literal["enter"]
    names: str

    def step(self, tournament: Tournament) -> Decision:
        plan, taken = tournament.plan, tournament.players_of(tournament.entrants)
        arrivals = entrants_in(self.names, tournament.settings.teams == "doubles", taken)
        if not arrivals or len(tournament.entrants) + len(arrivals) > ENTRANT_LIMIT:
            raise CrokicamError("bad_entrants", f"Give a name. An event takes up to {ENTRANT_LIMIT} entrants.")
        happened: list[Event] = []
        notes = []
        for players in arrivals:
            id, name = len(tournament.entrants) + 1, " & ".join(players)
            own: list[Event] = [events.Named(entrant=id, players=players)]
            if plan.kind == "knockout":
                notes.append(f"The knockout has been drawn, so {name} has no game in it unless it is drawn again.")
            else:
                own.append(events.Joined(entrant=id, group=(group := _group_for_late_arrival(tournament))))
                joined = words.group_name(tournament.stage, group) or "in"
                notes.append(f"{name} joins {joined}." + ("" if plan.has_pools else " Games missed score nothing."))
            happened += own
            tournament = tournament.after(own)
        if plan.has_pools:
            happened += drawing.rescheduled(tournament)
            notes.append(words.RESCHEDULED)
        return Decision(f"entering {words.listed([' & '.join(players) for players in arrivals])}", happened, notes)


class Rename(Value):
    type: Literal["rename"]
    entrant: int
    name: Annotated[str, Field(max_length=300)]

    def step(self, tournament: Tournament) -> Decision:
        tournament.entrant(self.entrant)
        taken = tournament.players_of(each for each in tournament.entrants if each != self.entrant)
        named = entrants_in(self.name, tournament.settings.teams == "doubles", taken)
        if len(named) != 1:
            raise CrokicamError("bad_entrants", "Give one name.")
        renamed = events.Named(entrant=self.entrant, players=named[0])
        return Decision(f"renaming {tournament.name_of([self.entrant])}", [renamed])


class Withdraw(Value):
    type: Literal["withdraw"]
    entrant: int
    strikes_out: bool | None = Field(
        default=None, description="Their pool games count for nobody. Usually so if they have played under half."
    )

    def step(self, tournament: Tournament) -> Decision:
        has_withdrawn = tournament.entrant(self.entrant).has_withdrawn
        stage, name = tournament.stage, tournament.name_of([self.entrant])
        if has_withdrawn:
            raise _conflict(f"{name} has already withdrawn.")
        own = [each for each in stage.fixtures.values() if self.entrant in each.entrants]
        contested = [each for each in own if tournament.is_contested(stage, each)]
        left = sum(tournament.result_of(stage, each) is None for each in contested)
        is_wanted = 2 * left > len(contested) if self.strikes_out is None else self.strikes_out
        strikes_out = tournament.plan.has_pools and is_wanted
        if strikes_out:
            note = f"{name} has played {len(contested) - left} of {len(contested)} games. None will count for anybody."
        else:
            note = f"{name} keeps the results so far" + (
                f", and forfeits {words.count(left, 'game')}." if left else "."
            )
        return Decision(f"withdrawing {name}", [events.Withdrew(entrant=self.entrant, strikes_out=strikes_out)], [note])


class Reinstate(Value):
    """Somebody who had withdrawn plays on."""

    type: Literal["bring_back"]
    entrant: int

    def step(self, tournament: Tournament) -> Decision:
        entrant, name = tournament.entrant(self.entrant), tournament.name_of([self.entrant])
        if not entrant.has_withdrawn:
            raise _conflict(f"{name} has not withdrawn.")
        if tournament.plan.kind == "knockout" or entrant.struck_from not in (None, tournament.stage.index):
            raise _conflict(f"The event has gone on without {name}. Undo the steps since, to bring them back.")
        happened: list[Event] = [events.Returned(entrant=self.entrant)]
        notes = ["The games that were called in the meantime stay forfeited. You can correct each of them."]
        if self.entrant not in tournament.stage.entrants:
            happened.append(events.Joined(entrant=self.entrant, group=_group_for_late_arrival(tournament)))
            notes = []
            if tournament.plan.has_pools:
                happened += drawing.rescheduled(tournament.after(happened))
                notes = [words.RESCHEDULED]
        return Decision(f"bringing back {name}", happened, notes)


class Next(Value):
    """Calls the next games, and draws them if need be."""

    type: Literal["next"]
    after: Name = Field(description="The key of the sitting on show, so that a second tap does nothing more.")

    def step(self, tournament: Tournament) -> Decision:
        if self.after != tournament.sitting_key:
            raise _conflict("The next games have already been called.")
        coming, awaited = drawing.upcoming(tournament), drawing.awaited(tournament)
        missing = words.listed([words.pairing(tournament, fixture.sides) for fixture in awaited])
        if (sitting := drawing.next_sitting(tournament)) is not None:
            happened: list[Event] = [events.Called(sitting=sitting)]
            notes = [f"There is no result yet for {missing}. You can enter it later."] if awaited else []
            if any(each.id in tournament.progress for each in awaited):
                notes.append("Phones and cameras at those boards move on to the next game.")
        elif awaited:
            raise _conflict(f"The next draw needs every result. Still to come: {missing}.")
        elif coming == "end":
            raise _conflict("That was the last game. To play on, add a stage in the settings.")
        else:
            happened, notes = drawing.next_draw(tournament), _level_notes(tournament) if coming == "stage" else []
        called = tournament.after(happened)
        return Decision(f"calling {words.sitting_title(called, called.stage, called.stage.current)}", happened, notes)


class Rule(Value):
    """Enters or corrects any result."""

    type: Literal["rule"]
    fixture: Name
    result: ResultEntry | None = Field(description="With null, the game has no result again.")

    def step(self, tournament: Tournament) -> Decision:
        stage, fixture = tournament.find(self.fixture)
        if self.result is None and (stage is not tournament.stage or not _may_be_replayed(tournament, fixture)):
            raise _conflict("Later games were drawn from this result. Correct it, or undo those draws first.")
        is_timed = bool(tournament.settings.stages[stage.index].minutes)
        result = tournament.scoring(stage).result_of(self.result, is_timed) if self.result else None
        progress = tournament.progress.get(fixture.id)
        # Siding with a report keeps its rounds.
        reported = [report.result for report in progress.reports.values()] if progress else []
        result = next((each for each in reported if result and each.but(rounds=()) == result), result)
        label = f"the result of {words.pairing(tournament, fixture.sides)}"
        return Decision(label, [events.Ruled(fixture=fixture.id, result=result)])


class ShootOut(Value):
    type: Literal["shoot_out"]
    stage: int
    scores: dict[int, Count] = Field(description="By entrant.")

    def step(self, tournament: Tournament) -> Decision:
        if not 0 <= self.stage < len(tournament.stages) or self.scores.keys() - tournament.stages[self.stage].entrants:
            raise _conflict("Those entrants are not in that stage.")
        return Decision("the shoot-out", [events.ShotOut(stage=self.stage, scores=self.scores)])


class Clock(Value):
    type: Literal["clock"]
    action: Literal["start", "pause", "reset", "add_minute"]

    def step(self, tournament: Tournament) -> Decision:
        if not tournament.plan.minutes:
            raise _conflict("These games have no time limit.")
        clock, now = tournament.clock, time.time()
        is_running = bool(clock and clock.ends_at)
        left_s = 60.0 * tournament.plan.minutes
        if clock:
            left_s = max(clock.ends_at - now, 0) if clock.ends_at else clock.left_s or 0
        left_s += 60 if self.action == "add_minute" else 0
        changed = events.ClockSet(sitting=tournament.sitting_key)
        if self.action == "start" or (self.action == "add_minute" and is_running):
            changed = changed.but(ends_at=now + left_s)
        elif self.action != "reset":
            changed = changed.but(left_s=left_s)
        return Decision(None, [changed])


class UndoChange(Value):
    """Takes back the organiser's last change. What the tables have reported stays, where its game does."""

    type: Literal["undo"]
    entry: int

    def step(self, tournament: Tournament) -> Decision:
        if tournament.undoable is None or tournament.undoable[0] != self.entry:
            raise _conflict("That is no longer the last change.")
        return Decision(None, [events.Undone(entry=self.entry)], [f"This takes back {tournament.undoable[1]}."])


Change = Annotated[
    Configure | Enter | Rename | Withdraw | Reinstate | Next | Rule | ShootOut | Clock | UndoChange,
    Field(discriminator="type"),
]


def _group_for_late_arrival(tournament: Tournament) -> int:
    """The smallest pool, or the lowest of pools made by rank."""
    groups = tournament.stage.groups
    smallest = min(range(len(groups)), key=lambda group: len(groups[group]))
    group = len(groups) - 1 if tournament.plan.kind == "regroup" else smallest
    if tournament.plan.has_pools and len(groups[group]) >= POOL_SIZE_LIMIT:
        raise CrokicamError("too_many", f"A pool holds up to {POOL_SIZE_LIMIT}.")
    return group


def _may_be_replayed(tournament: Tournament, fixture: events.Fixture) -> bool:
    """No draw has been made since this game was."""
    for sitting in reversed(tournament.stage.sittings):
        if fixture in sitting.fixtures:
            return True
        if sitting.opens_draw:
            break
    return False


def _level_notes(tournament: Tournament) -> list[str]:
    """Of the ties that the next stage's draw turns on."""
    through = {entrant for field in drawing.qualifiers(tournament, len(tournament.stages)) for entrant in field}
    return [
        f"{words.listed([tournament.name_of([each]) for each in level])} are level on everything. "
        "They are seeded in that order, unless you first enter a shoot-out under Standings."
        for table in tables_of(tournament, tournament.stage)
        for rank in sorted({each.rank for each in table if each.is_level})
        if through.intersection(level := [each.entrant for each in table if each.rank == rank])
    ]


def _conflict(message: str) -> CrokicamError:
    return CrokicamError("conflict", message)
