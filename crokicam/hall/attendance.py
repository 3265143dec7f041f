"""The organiser's changes to who is playing: late arrivals, withdrawals and returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from crokicam.english import counted
from crokicam.errors import CrokicamError
from crokicam.hall import drawing, events, words
from crokicam.hall.decisions import Alternative, Decision, conflict
from crokicam.hall.entrants import Names, check_field, entrants_in
from crokicam.hall.events import Event
from crokicam.hall.name_lists import partners_in
from crokicam.hall.outline import lasting
from crokicam.hall.ranking import overall
from crokicam.hall.settings import ENTRANT_LIMIT, POOL_SIZE_LIMIT, EventSettings
from crokicam.hall.tournament import Tournament
from crokicam.match.values import Name, Value

# Finding the games that fit takes most of a second for each, in the largest event.
MOST_FITTED_IN = 4


class Entering(Value):
    """A request that names entrants."""

    entrants: tuple[Annotated[tuple[Name, ...], Field(max_length=2)], ...] = Field(
        default=(), max_length=ENTRANT_LIMIT, description="Each entrant's player, or two in doubles."
    )
    names: str = Field(default="", description="More entrants, one on each line, or a table from a spreadsheet.")

    def field(self, settings: EventSettings, taken: Iterable[str] = ()) -> list[Names]:
        in_pairs = settings.teams == "doubles"
        entrants = [*self.entrants, *entrants_in(self.names, in_pairs)]
        check_field(entrants, in_pairs, taken)
        return entrants


class Enter(Entering):
    """Enters late arrivals."""

    type: Literal["enter"]
    catches_up: bool = Field(
        default=True, description="In a pool they play everyone. Otherwise they play only the games that fit."
    )

    def step(self, tournament: Tournament) -> Decision:
        plan, taken = tournament.plan, tournament.players_of(tournament.entrants)
        arrivals = self.field(tournament.settings, taken)
        if not arrivals or len(tournament.entrants) + len(arrivals) > ENTRANT_LIMIT:
            raise CrokicamError("bad_entrants", f"Give a name. An event takes up to {ENTRANT_LIMIT} entrants.")
        can_fit = plan.has_pools and len(arrivals) <= MOST_FITTED_IN
        if plan.has_pools and not (self.catches_up or can_fit):
            raise CrokicamError("too_many", f"Up to {MOST_FITTED_IN} can be fitted in at a time.")
        numbered = dict(enumerate(arrivals, len(tournament.entrants) + 1))
        named = [tournament.named(id, players) for id, players in numbered.items()]
        entered = tournament.after(named)
        if plan.is_knockout:
            names = words.names(entered, numbered)
            note = f"The knockout has been drawn, so it has no game for {names} unless it is drawn again."
            return Decision(named, [note])
        joined = _joining(entered, list(numbered), self.catches_up)
        after = entered.after(joined)
        notes = [_joining_note(after, id) for id in numbered]
        alternatives = []
        if plan.has_pools:
            notes += [f"{_delay(tournament, after).capitalize()}.", words.RESCHEDULED]
            if self.catches_up and can_fit and _rotations_added(tournament, after):
                briefer = entered.after(_joining(entered, list(numbered), catches_up=False))
                if _rotations_added(after, briefer) < 0:
                    games = counted(max(_games_of(briefer, id) for id in numbered), "game")
                    label = f"Only {games} for them: {_delay(tournament, briefer)}"
                    alternatives.append(Alternative(label=label, fields={"catches_up": False}))
        return Decision([*named, *joined], notes, alternatives)


class Rename(Value):
    """Says who an entrant is in this event. A player's own name is changed on the list of players."""

    type: Literal["rename"]
    entrant: int
    name: Annotated[str, Field(max_length=300)]

    def step(self, tournament: Tournament) -> Decision:
        tournament.entrant(self.entrant)
        taken = tournament.players_of(each for each in tournament.entrants if each != self.entrant)
        in_pairs, name = tournament.settings.teams == "doubles", " ".join(self.name.split())
        players = partners_in(name) if in_pairs else (name,)
        check_field([players], in_pairs, taken)
        return Decision([tournament.named(self.entrant, players)])


class Withdraw(Value):
    type: Literal["withdraw"]
    entrant: int
    strikes_out: bool | None = Field(
        default=None, description="Their pool games count for nobody. Usually so if they have played under half."
    )
    is_replaced: bool = Field(
        default=True, description="Where partners change, someone who is not playing takes their seat."
    )

    def step(self, tournament: Tournament) -> Decision:
        if tournament.entrant(self.entrant).has_withdrawn:
            raise conflict(f"{tournament.name_of([self.entrant])} has already withdrawn.")
        # A game that they played to its end must not become a forfeit because nobody pressed Send.
        own = (each for each in tournament.stage.fixtures.values() if self.entrant in each.entrants)
        unsent = {each.id: result for each in own if (result := tournament.unsent_result(tournament.stage, each))}
        accepted = [events.Ruled(fixture=id, result=result) for id, result in unsent.items()]
        left = self._leaving(tournament.after(accepted))
        notes = [
            f"The {words.score(tournament, result)} that their table saved is accepted." for result in unsent.values()
        ]
        return replace(left, events=[*left.events, *accepted], notes=[*left.notes, *notes])

    def _leaving(self, tournament: Tournament) -> Decision:
        """Withdraw the entrant, and decide what becomes of their games."""
        stage, name = tournament.stage, tournament.name_of([self.entrant])
        if tournament.settings.teams == "changing" and (decision := self._sparing_the_partner(tournament)):
            return decision
        own = [each for each in stage.fixtures.values() if self.entrant in each.entrants]
        contested = [each for each in own if tournament.is_contested(stage, each)]
        left = sum(tournament.result_of(stage, each) is None for each in contested)
        is_wanted = 2 * left > len(contested) if self.strikes_out is None else self.strikes_out
        strikes_out = tournament.plan.has_pools and is_wanted
        if strikes_out:
            note = f"{name} has played {len(contested) - left} of {len(contested)} games. None will count for anybody."
        else:
            forfeits = f", and forfeits {counted(left, 'game')}" if left else ""
            note = f"{name} keeps the results so far{forfeits}."
        return Decision([events.Withdrew(entrant=self.entrant, strikes_out=strikes_out)], [note])

    def _sparing_the_partner(self, tournament: Tournament) -> Decision | None:
        """Find a substitute, or let the other three sit the game out. None if neither is needed."""
        stage, is_knockout = tournament.stage, tournament.plan.is_knockout
        own = (each for each in tournament.unfinished(stage, stage.sittings) if self.entrant in each.entrants)
        # A game with reports that differ has been played.
        unplayed = next((each for each in own if not tournament.progress_of(each).reports), None)
        if not (drawing.is_in_knockout(tournament, self.entrant) if is_knockout else unplayed):
            return None
        withdrew, name = events.Withdrew(entrant=self.entrant, strikes_out=False), tournament.name_of([self.entrant])
        notes = [f"{name} keeps the results so far."]
        substitute = _substitute(tournament) if self.is_replaced else None
        if substitute is not None:
            seat = events.Substituted(entrant=self.entrant, by=substitute, fixture=unplayed.id if unplayed else None)
            where = f"at board {unplayed.board}" if unplayed else "in the knockout"
            notes.append(f"{tournament.name_of([substitute])} takes their seat {where}, and the result.")
            otherwise = "their pair forfeits" if is_knockout else "the other three sit this game out"
            alternative = Alternative(label=f"No substitute: {otherwise}", fields={"is_replaced": False})
            return Decision([withdrew, seat], notes, [alternative])
        if is_knockout or unplayed is None:
            return Decision([withdrew], [*notes, "With no substitute, their pair is out of the knockout."])
        others = words.names(tournament, (each for each in unplayed.entrants if each != self.entrant))
        notes.append(f"{others} sit this game out, which counts as their average game.")
        return Decision([withdrew, events.SatOut(fixture=unplayed.id)], notes)


class Reinstate(Value):
    """Somebody who had withdrawn plays on."""

    type: Literal["bring_back"]
    entrant: int

    def step(self, tournament: Tournament) -> Decision:
        entrant, name = tournament.entrant(self.entrant), tournament.name_of([self.entrant])
        if not entrant.has_withdrawn:
            raise conflict(f"{name} has not withdrawn.")
        if tournament.plan.is_knockout or entrant.struck_from not in (None, tournament.stage.index):
            raise conflict(f"The event has gone on without {name}. Undo the steps since, to bring them back.")
        returned = events.Returned(entrant=self.entrant)
        if self.entrant in tournament.stage.entrants:
            note = "The games that were called in the meantime stay as they are. You can correct each of them."
            return Decision([returned], [note])
        joined = _joining(tournament.after([returned]), [self.entrant], catches_up=True)
        if not tournament.plan.has_pools:
            return Decision([returned, *joined])
        delay = _delay(tournament, tournament.after([returned, *joined]))
        return Decision([returned, *joined], [f"{delay.capitalize()}.", words.RESCHEDULED])


def _joining(tournament: Tournament, arrivals: list[int], catches_up: bool) -> list[Event]:
    """Return the events that put late arrivals into the stage in play."""
    happened: list[Event] = []
    for entrant in arrivals:
        joined = events.Joined(entrant=entrant, group=_group_for_late_arrival(tournament))
        if tournament.plan.has_pools and not catches_up:
            joined = joined.but(misses=drawing.opponents_that_do_not_fit(tournament, joined))
        happened.append(joined)
        tournament = tournament.after([joined])
    return [*happened, *drawing.rescheduled(tournament)] if tournament.plan.has_pools else happened


def _group_for_late_arrival(tournament: Tournament) -> int:
    """Choose the smallest pool, or the lowest of pools that were made by rank."""
    groups = tournament.stage.groups
    smallest = min(range(len(groups)), key=lambda group: len(groups[group]))
    group = len(groups) - 1 if tournament.plan.kind == "regroup" else smallest
    if tournament.plan.has_pools and len(groups[group]) >= POOL_SIZE_LIMIT:
        raise CrokicamError("too_many", f"A pool holds up to {POOL_SIZE_LIMIT}.")
    return group


def _joining_note(tournament: Tournament, entrant: int) -> str:
    stage, name = tournament.stage, tournament.name_of([entrant])
    if not tournament.plan.has_pools:
        return f"{name} joins in. Games missed score nothing."
    pool = words.group_name(stage, stage.group_of[entrant])
    missed = ". Games missed score nothing" * any(entrant in pair for pair in stage.missed)
    return f"{name} joins {pool or 'in'}, and plays {counted(_games_of(tournament, entrant), 'game')}{missed}."


def _games_of(tournament: Tournament, entrant: int) -> int:
    return sum(entrant in each.entrants for each in tournament.unfinished(tournament.stage, tournament.stage.sittings))


def _rotations_added(before: Tournament, after: Tournament) -> int:
    was, now = (sum(map(bool, words.sitting_titles(each, each.stage))) for each in (before, after))
    return now - was


def _delay(before: Tournament, after: Tournament) -> str:
    added = _rotations_added(before, after)
    if added <= 0:
        return "it takes no longer"
    return ", ".join(filter(None, (f"it takes {counted(added, 'more rotation')}", lasting(added, after.plan))))


def _substitute(tournament: Tournament) -> int | None:
    """Choose a substitute: in a knockout the best who missed it, and otherwise whoever has sat out most."""
    stage = tournament.stage
    if tournament.plan.is_knockout:
        ranked = overall(tournament, tournament.stages[-2]) if stage.index else []
        free = [each.entrant for each in ranked if each.entrant not in stage.entrants]
    else:
        free = sorted(tournament.sitting.byes, key=lambda own: -sum(own in each.byes for each in stage.sittings))
    return next(iter(tournament.still_in(free)), None)
