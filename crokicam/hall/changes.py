"""What the organiser can do. Each change is checked, and turned into events."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from crokicam.english import listed
from crokicam.games.hall import Count
from crokicam.hall import drawing, events, steady_time, words
from crokicam.hall.attendance import Enter, Entering, Reinstate, Rename, Withdraw
from crokicam.hall.decisions import Decision, conflict
from crokicam.hall.events import Event
from crokicam.hall.outline import longer_formats, outline
from crokicam.hall.placings import ties_at_the_cut
from crokicam.hall.ranking import tables_of
from crokicam.hall.results import Result, ResultEntry
from crokicam.hall.settings import EventSettings
from crokicam.hall.tournament import Tournament
from crokicam.match.values import Name, Value
from crokicam.stats.ratings import START_POINTS
from crokicam.store.roster import Roster


class Begin(Entering):
    """Starts a new tournament, and makes its first draw."""

    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a request body that is built late

    settings: EventSettings
    season: Name | None = Field(default=None, description="The id of the season that it is part of.")
    by_rating: bool = Field(default=False, description="Seed the first draw by the players' ratings.")

    def step(self, id: str, roster: Roster, ratings: Mapping[str, int]) -> Decision:
        """Enter the field and draw the first stage. `ratings` are by player's id."""
        settings = self.settings.but(day=self.settings.day or date.today())
        settings = settings.but(seeded=settings.seeded or self.by_rating)
        tournament, field = Tournament(id, settings, roster=roster), self.field(settings)
        if self.by_rating:
            field.sort(key=lambda names: -_strength(tournament.named(0, names).ids, ratings))
        named = (tournament.named(number, players) for number, players in enumerate(field, 1))
        entered: list[Event] = [events.Configured(settings=settings), *named]
        tournament = tournament.after(entered)
        drawn = drawing.next_draw(tournament)
        begun = tournament.after(drawn)
        return Decision([*entered, *drawn], outline(begun), longer_formats(begun))


class Configure(Value):
    type: Literal["configure"]
    settings: EventSettings

    def step(self, tournament: Tournament) -> Decision:
        old, new, drawn = tournament.settings, self.settings, len(tournament.stages)

        def fixed(settings: EventSettings) -> tuple[object, ...]:
            stages = (stage.but(minutes=0, rounds=1) for stage in settings.stages[:drawn])
            return settings.game, settings.teams, settings.preset, settings.seeded, *stages

        if fixed(old) != fixed(new):
            raise conflict("The game, its rules and a stage that has been drawn cannot change. Start a new event.")
        if tournament.plan.kind == "swiss" and new.stages[drawn - 1].rounds < len(tournament.stage.sittings):
            raise conflict(f"{len(tournament.stage.sittings)} rotations of this stage have already been drawn.")
        configured = events.Configured(settings=new.but(day=new.day or old.day))
        if new.boards == old.boards:
            return Decision([configured])
        notes = [words.RESCHEDULED] if tournament.plan.has_pools else []
        if any(fixture.board > new.boards for fixture in drawing.awaited(tournament)):
            notes.append("The games in play stay on their boards, unless they are drawn again.")
        return Decision([configured, *drawing.rescheduled(tournament.after([configured]))], notes)


class Next(Value):
    """Calls the next games, and draws them if need be."""

    type: Literal["next"]
    after: Name = Field(description="The key of the sitting on show, so that a second tap does nothing more.")

    def step(self, tournament: Tournament) -> Decision:
        if self.after != tournament.sitting_key:
            raise conflict("The next games have already been called.")
        coming, awaited = drawing.upcoming(tournament), drawing.awaited(tournament)
        missing = listed([words.pairing(tournament, fixture.sides) for fixture in awaited])
        if (sitting := drawing.next_sitting(tournament)) is not None:
            happened: list[Event] = [events.Called(sitting=sitting)]
            notes = [f"There is no result yet for {missing}. You can enter it later."] if awaited else []
            notes += [
                f"Board {each.board} has saved {words.score(tournament, unsent)}, and not sent it."
                " You can accept it under Now."
                for each in awaited
                if (unsent := tournament.unsent_result(tournament.stage, each))
            ]
            if any(each.id in tournament.progress for each in awaited):
                notes.append("Phones and cameras at those boards move on to the next game.")
        elif awaited:
            raise conflict(f"The next draw needs every result. Still to come: {missing}.")
        elif coming == "end":
            raise conflict("That was the last game. To play on, add a stage in the settings.")
        else:
            happened, notes = drawing.next_draw(tournament), _level_notes(tournament) if coming == "stage" else []
        return Decision(happened, notes)


class Rule(Value):
    """Enters or corrects any result."""

    type: Literal["rule"]
    fixture: Name
    result: ResultEntry | None = Field(description="With null, the game has no result again.")

    def step(self, tournament: Tournament) -> Decision:
        stage, fixture = tournament.find(self.fixture)
        if self.result is None and (stage is not tournament.stage or not _may_be_replayed(tournament, fixture)):
            raise conflict("Later games were drawn from this result. Correct it, or undo those draws first.")
        is_timed = bool(tournament.plan_of(stage).minutes)
        result = tournament.scoring(stage).result_of(self.result, is_timed) if self.result else None
        progress = tournament.progress_of(fixture)
        sent = [report.result for report in progress.reports.values()]
        said = filter(None, (*sent, progress.ruling, tournament.unsent_result(stage, fixture)))
        agreeing = [each for each in said if result and each.agrees_with(result)]
        notes = []
        if result and agreeing and len({each.twenties for each in agreeing} - {None}) < 2:
            result = _fullest([result, *agreeing])
        elif progress.result and not progress.ruling:
            pairing = words.pairing(tournament, fixture.sides)
            notes.append(
                f"The table has sent {words.score(tournament, progress.result)} for {pairing}. This replaces it."
            )
        return Decision([events.Ruled(fixture=fixture.id, result=result)], notes)


class ShootOut(Value):
    type: Literal["shoot_out"]
    stage: int
    scores: dict[int, Count] = Field(description="By entrant.")

    def step(self, tournament: Tournament) -> Decision:
        if not 0 <= self.stage < len(tournament.stages) or self.scores.keys() - tournament.stages[self.stage].entrants:
            raise conflict("Those entrants are not in that stage.")
        return Decision([events.ShotOut(stage=self.stage, scores=self.scores)])


class Clock(Value):
    type: Literal["clock"]
    action: Literal["start", "pause", "reset", "add_minute"]

    def step(self, tournament: Tournament) -> Decision:
        if not tournament.plan.minutes:
            raise conflict("These games have no time limit.")
        clock, now = tournament.clock, steady_time.now()
        is_running = bool(clock and clock.ends_at)
        left_s = 60.0 * tournament.plan.minutes
        if clock:
            left_s = max(clock.ends_at - now, 0) if clock.ends_at else clock.left_s or 0
        left_s += 60 if self.action == "add_minute" else 0
        changed = events.ClockSet(sitting=tournament.sitting_key)
        if self.action == "start" or (self.action == "add_minute" and is_running):
            changed = changed.but(ends_at=now + left_s, left_s=left_s)
        elif self.action != "reset":
            changed = changed.but(left_s=left_s)
        elif clock:
            minutes, seconds = divmod(math.ceil(left_s), 60)
            note = f"The clock has {minutes}:{seconds:02} left. It goes back to {tournament.plan.minutes}:00."
            return Decision([changed], [note])
        return Decision([changed])


class UndoChange(Value):
    """Takes back the organiser's last change. What the tables have reported stays, where its game does."""

    type: Literal["undo"]
    entry: int

    def step(self, tournament: Tournament) -> Decision:
        if tournament.undoable is None or tournament.undoable[0] != self.entry:
            raise conflict("That is no longer the last change.")
        note = f"This takes back {words.change_name(tournament, tournament.undoable[1])}."
        return Decision([events.Undone(entry=self.entry)], [note])


Change = Annotated[
    Configure | Enter | Rename | Withdraw | Reinstate | Next | Rule | ShootOut | Clock | UndoChange,
    Field(discriminator="type"),
]


def _strength(ids: Iterable[str], ratings: Mapping[str, int]) -> int:
    return sum(ratings.get(id, START_POINTS) for id in ids)


def _fullest(agreeing: list[Result]) -> Result:
    """Return the first result, with the tally and the rounds that the others add to it."""
    tally = next((each.twenties for each in agreeing if each.twenties), None)
    return agreeing[0].but(twenties=tally, rounds=next((each.rounds for each in agreeing if each.rounds), ()))


def _may_be_replayed(tournament: Tournament, fixture: events.Fixture) -> bool:
    """Whether no draw has been made since this game's, so that its result can be cleared."""
    for sitting in reversed(tournament.stage.sittings):
        if fixture in sitting.fixtures:
            return True
        if sitting.opens_draw:
            break
    return False


def _level_notes(tournament: Tournament) -> list[str]:
    """Describe the dead ties that the next stage's draw turns on."""
    cuts = ties_at_the_cut(tournament)
    through = drawing.going_through(tournament, tournament.stage)
    return [tie.text(tournament) for tie in cuts] + [
        f"{words.names(tournament, level)} are level on everything. "
        "They are seeded in that order, unless you first enter a shoot-out under Standings."
        for table in tables_of(tournament, tournament.stage)
        for rank in sorted({each.rank for each in table if each.is_level})
        if through.issuperset(level := [each.entrant for each in table if each.rank == rank])
    ]
