"""A tournament as it stands, derived from its log."""

from __future__ import annotations

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import cached_property
from typing import Any

from crokicam.errors import CrokicamError
from crokicam.hall import events
from crokicam.hall.events import ClockSet, Event, Fixture, HallEntry, Sitting
from crokicam.hall.progress import FixtureProgress
from crokicam.hall.results import Result, Scoring
from crokicam.hall.settings import EventSettings, StagePlan
from crokicam.hall.stage import Stage
from crokicam.match.names import GUEST, is_player_name, name_key
from crokicam.match.undo import taken_back
from crokicam.stats.nights import BY_NAME, player_at
from crokicam.store.roster import Roster

_NO_PLAY = FixtureProgress()


@dataclass(frozen=True)
class Entrant:
    references: tuple[str, ...] = ()  # to its players, as in `crokicam.stats.nights`
    players: tuple[str, ...] = ()  # their names now
    has_withdrawn: bool = False
    struck_from: int | None = None  # the stage in which their games count for nobody


@dataclass(frozen=True)
class Tournament:
    id: str
    settings: EventSettings
    revision: int = 0  # the number of entries in its log
    entrants: Mapping[int, Entrant] = field(default_factory=dict)
    stages: tuple[Stage, ...] = ()  # those that have been drawn
    progress: Mapping[str, FixtureProgress] = field(default_factory=dict)  # of the fixtures with any play
    clock: ClockSet | None = None
    undoable: tuple[int, HallEntry] | None = None  # with its number
    started: str = ""  # UTC
    roster: Roster = field(default_factory=Roster)

    @classmethod
    def of(cls, id: str, entries: Sequence[HallEntry], roster: Roster) -> Tournament:
        firsts = enumerate((entry.events[0] for entry in entries), 1)
        undone = taken_back((number, event.entry) for number, event in firsts if isinstance(event, events.Undone))
        settings = next(event.settings for event in entries[0].events if isinstance(event, events.Configured))
        tournament = cls(id, settings, started=entries[0].at, roster=roster)
        for number, entry in enumerate(entries, 1):
            tournament = replace(tournament, revision=number) if number in undone else tournament.after_entry(entry)
        return tournament

    @property
    def day(self) -> date:
        """The day that it was played on. An event that was stored without one goes by this computer's time zone."""
        return self.settings.day or datetime.fromisoformat(self.started).astimezone().date()

    @property
    def stage(self) -> Stage:
        return self.stages[-1]

    @property
    def plan(self) -> StagePlan:
        return self.plan_of(self.stage)

    def plan_of(self, stage: Stage) -> StagePlan:
        return self.settings.stages[stage.index]

    def progress_of(self, fixture: Fixture) -> FixtureProgress:
        return self.progress.get(fixture.id, _NO_PLAY)

    @property
    def sitting(self) -> Sitting:
        return self.stage.sittings[self.stage.current]

    @property
    def sitting_key(self) -> str:
        """An id of the current sitting that no other sitting ever has."""
        return self.sitting.fixtures[0].id

    def scoring(self, stage: Stage) -> Scoring:
        return self._scorings[stage.index]

    @cached_property
    def _scorings(self) -> list[Scoring]:
        return [Scoring.of(self.settings, index) for index in range(len(self.settings.stages))]

    def game_id(self, fixture: Fixture) -> str:
        """Return the id that a fixture has outside its event."""
        return str(uuid.uuid5(uuid.UUID(self.id), fixture.id))

    def name_of(self, side: Iterable[int]) -> str:
        return " & ".join(self.players_of(side))

    def players_of(self, side: Iterable[int]) -> tuple[str, ...]:
        return tuple(player for entrant in side for player in self.entrants[entrant].players)

    def references_of(self, side: Iterable[int]) -> tuple[str, ...]:
        return tuple(reference for entrant in side for reference in self.entrants[entrant].references)

    def named(self, entrant: int, names: Sequence[str]) -> events.Named:
        """Return the event that makes these players an entrant. A name that is not on the list is a newcomer's."""
        players = [self.roster.named(name) if is_player_name(name) else None for name in names]
        shown = tuple(player.name if player else GUEST for player in players)
        return events.Named(entrant=entrant, players=shown, ids=tuple(each.id if each else "" for each in players))

    def has_withdrawn(self, side: Iterable[int]) -> bool:
        return any(self.entrants[entrant].has_withdrawn for entrant in side)

    def still_in(self, entrants: Iterable[int]) -> list[int]:
        """Return those of the entrants who have not withdrawn."""
        return [each for each in entrants if not self.entrants[each].has_withdrawn]

    def entrant(self, id: int) -> Entrant:
        if id not in self.entrants:
            raise CrokicamError("no_entrant", "That entrant is not in this event.")
        return self.entrants[id]

    def find(self, fixture_id: str) -> tuple[Stage, Fixture]:
        for stage in self.stages:
            if fixture_id in stage.fixtures:
                return stage, stage.fixtures[fixture_id]
        raise CrokicamError("conflict", "That game is no longer in the draw.")

    def on_board(self, number: int) -> Fixture | None:
        """Return the game that is called to this board, unless it has been forfeited or struck out."""
        return self._by_board.get(number)

    @cached_property
    def _by_board(self) -> dict[int, Fixture]:
        return {each.board: each for each in self.sitting.fixtures if self.is_contested(self.stage, each)}

    def is_void(self, stage: Stage, fixture: Fixture) -> bool:
        is_struck = any(self.entrants[entrant].struck_from == stage.index for entrant in fixture.entrants)
        return is_struck or fixture.id in stage.sat_out

    def is_contested(self, stage: Stage, fixture: Fixture) -> bool:
        """Whether a game has been played or is still to be, rather than forfeited or struck out."""
        result = self.result_of(stage, fixture)
        return not self.is_void(stage, fixture) and not (result and any(result.forfeit))

    def result_of(self, stage: Stage, fixture: Fixture) -> Result | None:
        """Return a game's result. One that has none is forfeited by a side that has withdrawn."""
        progress = self.progress_of(fixture)
        if progress.result or progress.is_disputed:
            return progress.result
        absent = self.has_withdrawn(fixture.sides[0]), self.has_withdrawn(fixture.sides[1])
        return self.scoring(stage).forfeit(absent) if any(absent) else None

    def played(self) -> Iterator[tuple[Stage, int, Fixture, Result]]:
        """Yield each game that has a result, less forfeits, with the number of its sitting."""
        for stage in self.stages:
            for at, sitting in enumerate(stage.sittings):
                for fixture in sitting.fixtures:
                    result = self.result_of(stage, fixture)
                    if result and not any(result.forfeit) and not self.is_void(stage, fixture):
                        yield stage, at, fixture, result

    def unsent_result(self, stage: Stage, fixture: Fixture) -> Result | None:
        """Return the result of a game whose table has saved every round, and sent nothing."""
        progress, scoring = self.progress_of(fixture), self.scoring(stage)
        if progress.result or progress.reports or not scoring.series(progress.rounds).is_decided:
            return None
        return scoring.from_rounds(progress.rounds)

    def unfinished(self, stage: Stage, sittings: Iterable[Sitting]) -> Iterator[Fixture]:
        for sitting in sittings:
            for fixture in sitting.fixtures:
                if not self.is_void(stage, fixture) and self.result_of(stage, fixture) is None:
                    yield fixture

    def before_sitting(self, stage: int, sitting: int) -> Tournament:
        """Return the tournament with its present results, but its draws as they were before that sitting's."""
        kept = replace(self.stages[stage], sittings=self.stages[stage].sittings[:sitting], current=sitting - 1)
        return replace(self, stages=(*self.stages[:stage], kept) if sitting else self.stages[:stage])

    def after_entry(self, entry: HallEntry) -> Tournament:
        revision = self.revision + 1
        undoable = (revision, entry) if entry.label else self.undoable
        return replace(self.after(entry.events, entry.at), revision=revision, undoable=undoable)

    def after(self, happened: Iterable[Event], at: str = "") -> Tournament:
        tournament = self
        for event in happened:
            tournament = tournament._after(event, at)
        return tournament

    def _after(self, event: Event, at: str) -> Tournament:
        match event:
            case events.Configured():
                return replace(self, settings=event.settings)
            case events.Named():
                return self._with_entrant(event.entrant, **self._who(event))
            case events.Withdrew():
                struck_from = self.stage.index if event.strikes_out else None
                return self._with_entrant(event.entrant, has_withdrawn=True, struck_from=struck_from)
            case events.Returned():
                return self._with_entrant(event.entrant, has_withdrawn=False, struck_from=None)
            case events.StageOpened():
                settled = self._settled(len(self.stage.sittings), at) if self.stages else self
                return replace(settled, stages=(*self.stages, Stage(len(self.stages), event.groups)))
            case events.Joined():
                return self._with_stage(self.stage.with_arrival(event))
            case events.Substituted():
                return self._with_stage(self.stage.with_substitute(event, self.plan.is_knockout))
            case events.SatOut():
                freed = self.still_in(self.stage.fixtures[event.fixture].entrants)
                return self._with_stage(self.stage.with_game_sat_out(event.fixture, freed))
            case events.Scheduled():
                return self._with_stage(replace(self.stage, sittings=self.stage.called + event.sittings))
            case events.Called():
                called_at = {**self.stage.called_at, event.sitting: at}
                stage = replace(self.stage, current=event.sitting, called_at=called_at)
                return replace(self._settled(event.sitting, at)._with_stage(stage), clock=None)
            case events.DrawTakenBack():
                return self.before_sitting(self.stage.index, self.stage.current)
            case events.Scored() | events.Reported() | events.Ruled():
                progress = self.progress.get(event.fixture, _NO_PLAY).after(event, at)
                return replace(self, progress={**self.progress, event.fixture: progress})
            case events.ShotOut():
                stage = self.stages[event.stage]
                return self._with_stage(replace(stage, shoot_out={**stage.shoot_out, **event.scores}))
            case events.ClockSet() if event.sitting == self.sitting_key:
                return replace(self, clock=event if event.ends_at or event.left_s is not None else None)
        return self

    def _who(self, named: events.Named) -> dict[str, tuple[str, ...]]:
        """Return an entrant's references, and the names that they lead to."""
        references = tuple(id or BY_NAME + GUEST for id in named.ids) or tuple(BY_NAME + each for each in named.players)

        def name_at(reference: str) -> str:
            if player := player_at(self.roster, reference):
                return player.name
            return GUEST if name_key(reference) == name_key(BY_NAME + GUEST) else f"Former player {named.entrant}"

        # An event that is not yet stored has both, as a newcomer is not yet on the list.
        is_fresh = named.ids and named.players
        return {"references": references, "players": named.players if is_fresh else tuple(map(name_at, references))}

    def _with_entrant(self, id: int, **changes: Any) -> Tournament:
        return replace(self, entrants={**self.entrants, id: replace(self.entrants.get(id, Entrant()), **changes)})

    def _with_stage(self, stage: Stage) -> Tournament:
        return replace(self, stages=(*self.stages[: stage.index], stage, *self.stages[stage.index + 1 :]))

    def _settled(self, next_sitting: int, at: str) -> Tournament:
        """Turn the results before that sitting into rulings, which a later report can dispute but not change."""
        progress = dict(self.progress)
        for sitting in self.stage.sittings[:next_sitting]:
            for fixture in sitting.fixtures:
                said = self.progress_of(fixture)
                if not said.ruling and (result := self.result_of(self.stage, fixture)):
                    progress[fixture.id] = replace(said, ruling=result, reports={}, ended_at=said.ended_at or at)
        return replace(self, progress=progress)
