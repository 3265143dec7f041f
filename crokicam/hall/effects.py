"""What a change does to the standings and to the draws that were made from them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from crokicam.english import counted, listed, ordinal
from crokicam.errors import CrokicamError
from crokicam.hall import drawing, events, words
from crokicam.hall.events import Event, Sitting
from crokicam.hall.ranking import tables_of
from crokicam.hall.stage import Stage
from crokicam.hall.tournament import Tournament


@dataclass(frozen=True)
class LaterDraws:
    notes: Sequence[str] = ()  # of draws that would have differed, and stand
    redraw: Sequence[Event] = ()  # makes the current draw again, which is offered while none of its games has begun
    redraw_note: str | None = None


def later_draws(before: Tournament, after: Tournament, changed_fixture: str | None) -> LaterDraws:
    """Find the draws that a change would have altered: those since the changed fixture, or the current one."""
    notes: list[str] = []
    for stage, at in _draws_since(after, changed_fixture):
        is_open = stage is after.stage and at == stage.current and not _has_begun(after)
        if notes and not is_open:
            continue
        was, would_be = (_drawn(each.before_sitting(stage.index, at)) for each in (before, after))
        if would_be is None or (was and _seating(was) == _seating(would_be)):
            continue
        if _seating(would_be) == _seating([events.Scheduled(sittings=stage.sittings[at:])]):
            continue
        stands = {frozenset(fixture.sides) for sitting in stage.sittings[at:] for fixture in sitting.fixtures}
        games = [fixture.sides for sitting in _sittings(would_be) for fixture in sitting.fixtures]
        new = listed([words.pairing(after, sides) for sides in games if frozenset(sides) not in stands])
        has_pools = after.plan_of(stage).has_pools
        title = "the pool stage" if has_pools else words.sitting_title(after, stage, at)
        if is_open:
            detail = f": {new}." if new and not has_pools else "."
            return LaterDraws(notes, [events.DrawTakenBack(), *would_be], f"There is a new draw for {title}{detail}")
        if new:
            otherwise = "" if has_pools else f" With this result it would have had {new}."
            notes = [f"Play has begun in {title}, so that draw stands.{otherwise}"]
    return LaterDraws(notes)


def differences(before: Tournament, after: Tournament) -> list[str]:
    """Say who moves in the standings, which results are lost, and whether the champion changes."""
    notes = []
    for old, new in zip(before.stages, after.stages, strict=False):
        if not after.plan_of(new).is_knockout and (moves := _moves(before, old, after, new)):
            notes.append(f"{after.settings.stage_name(new.index)}: {listed(moves)}.")
    kept = {id for stage in after.stages for id in stage.fixtures}
    if lost := sum(id in before.progress and id not in kept for stage in before.stages for id in stage.fixtures):
        notes.append(f"The play so far in {counted(lost, 'game')} is dropped.")
    was, now = drawing.champion(before), drawing.champion(after)
    if was and was != now:
        notes.append(
            f"{after.name_of(now)} becomes champion." if now else f"{before.name_of(was)} is champion no more."
        )
    return notes


def _moves(before: Tournament, old: Stage, after: Tournament, new: Stage) -> list[str]:
    """Describe each change of rank, the largest first."""
    ranks = {each.entrant: each.rank for table in tables_of(before, old) for each in table if each.games}
    moves = [(ranks.get(each.entrant, each.rank), each) for table in tables_of(after, new) for each in table]
    return [
        f"{after.name_of([each.entrant])} goes from {ordinal(was)} to {ordinal(each.rank)}"
        for was, each in sorted(moves, key=lambda move: -abs(move[0] - move[1].rank))
        if was != each.rank
    ]


def _draws_since(tournament: Tournament, fixture_id: str | None) -> list[tuple[Stage, int]]:
    if fixture_id is None:
        is_fresh = tournament.sitting.opens_draw and not _has_begun(tournament)
        return [(tournament.stage, tournament.stage.current)] if is_fresh else []
    found: list[tuple[Stage, int]] = []
    for stage in reversed(tournament.stages):
        for at, sitting in reversed(list(enumerate(stage.sittings))):
            if any(fixture.id == fixture_id for fixture in sitting.fixtures):
                return found[::-1]
            if sitting.opens_draw:
                found.append((stage, at))
    return []


def _has_begun(tournament: Tournament) -> bool:
    sittings = tournament.stage.sittings[tournament.stage.current :]
    has_play = any(fixture.id in tournament.progress for sitting in sittings for fixture in sitting.fixtures)
    return has_play or tournament.clock is not None


def _drawn(tournament: Tournament) -> list[Event] | None:
    try:
        return drawing.next_draw(tournament) if drawing.upcoming(tournament) in ("round", "stage") else None
    except CrokicamError:  # too few are left
        return None


def _sittings(drawn: Sequence[Event]) -> tuple[Sitting, ...]:
    return next(event.sittings for event in drawn if isinstance(event, events.Scheduled))


def _seating(drawn: Sequence[Event]) -> list[object]:
    """Reduce a draw to who plays whom, when, and where in a bracket. Ends and boards are not worth a new draw."""
    return [
        ({(frozenset(fixture.sides), fixture.tie) for fixture in sitting.fixtures}, set(sitting.byes))
        for sitting in _sittings(drawn)
    ]
