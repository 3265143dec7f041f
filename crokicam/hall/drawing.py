"""What comes next in a tournament, and making its draw."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, count
from random import Random
from typing import Literal

from crokicam.errors import CrokicamError
from crokicam.hall import events
from crokicam.hall.events import Event, Fixture, Sitting
from crokicam.hall.matching import cheapest_pairs
from crokicam.hall.ranking import brackets_of, overall, tables_of
from crokicam.hall.settings import POOL_SIZE_LIMIT
from crokicam.hall.stage import Stage
from crokicam.hall.tournament import Tournament
from rules import draws, swiss
from rules.draws import Meeting
from rules.standings import Side, Sides

Groups = tuple[tuple[Side, ...], ...]
# A sitting that is already on the schedule, the stage's next round, the next stage, or nothing more.
Upcoming = Literal["sitting", "round", "stage", "end"]


def upcoming(tournament: Tournament) -> Upcoming:
    if not tournament.stages:
        return "stage"
    stage, plan = tournament.stage, tournament.plan
    if next_sitting(tournament) is not None:
        return "sitting"
    if plan.kind == "swiss" and len(stage.sittings) < plan.rounds:
        return "round"
    if plan.is_knockout:
        finals = (rounds[-1][0] for rounds in brackets_of(tournament, stage))
        return "round" if any(final.is_undrawn for final in finals) else "end"
    return "stage" if len(tournament.stages) < len(tournament.settings.stages) else "end"


def next_sitting(tournament: Tournament) -> int | None:
    """Return the number of the next sitting on the schedule that has a game to play."""
    stage = tournament.stage
    later = range(stage.current + 1, len(stage.sittings))
    return next((at for at in later if any(tournament.unfinished(stage, [stage.sittings[at]]))), None)


def awaited(tournament: Tournament) -> list[Fixture]:
    """Return the games that have been called and have no result."""
    stage = tournament.stage
    return list(tournament.unfinished(stage, stage.called))


def is_over(tournament: Tournament) -> bool:
    return upcoming(tournament) == "end" and not awaited(tournament)


def champion(tournament: Tournament) -> Side | None:
    if not is_over(tournament):
        return None
    if tournament.plan.is_knockout:
        return brackets_of(tournament, tournament.stage)[0][-1][0].winner or None
    best = [each for each in overall(tournament, tournament.stage) if not tournament.has_withdrawn([each.entrant])]
    return (best[0].entrant,) if best and not best[0].is_level else None


def next_draw(tournament: Tournament) -> list[Event]:
    """Return the events that draw the next round or stage from the results so far, and call its first sitting."""
    opened: list[Event] = [events.StageOpened(groups=_groups(tournament))] if upcoming(tournament) == "stage" else []
    tournament = tournament.after(opened)
    stage, plan = tournament.stage, tournament.plan
    if plan.has_pools:
        first, *rest = _pool_sittings(tournament)
    else:
        first, *rest = _swiss_sitting(tournament) if plan.kind == "swiss" else _knockout_sittings(tournament)
    sittings = (first.but(opens_draw=True), *rest)
    return [*opened, events.Scheduled(sittings=sittings), events.Called(sitting=stage.current + 1)]


def rescheduled(tournament: Tournament) -> list[Event]:
    """Schedule the stage's uncalled games afresh, for the entrants and boards that there now are."""
    stage = tournament.stage
    if tournament.plan.has_pools:
        return [events.Scheduled(sittings=tuple(_pool_sittings(tournament)))]
    later = [fixture for sitting in stage.sittings[stage.current + 1 :] for fixture in sitting.fixtures]
    return [events.Scheduled(sittings=tuple(_in_turn(tournament, later)))]


def qualifiers(tournament: Tournament, index: int) -> list[list[int]]:
    """Return who goes into a stage as things stand, best first: one list, or one for each pool's own knockout."""
    plan, earlier = tournament.settings.stages[index], tournament.stages[:index]
    if plan.is_knockout and plan.each_pool and earlier:
        fields = [[each.entrant for each in table] for table in tables_of(tournament, earlier[-1])]
    else:
        ranked = [each.entrant for each in overall(tournament, earlier[-1], plan.is_knockout)] if earlier else []
        new = [each for each in tournament.entrants if not any(each in stage.entrants for stage in earlier)]
        fields = [ranked + (new if tournament.settings.seeded else _shuffled(tournament, new))]
    return [tournament.still_in(field)[: plan.top or None] for field in fields]


def going_through(tournament: Tournament, stage: Stage) -> set[int]:
    """Return who goes on from a stage to the next, as things stand."""
    return {entrant for field in qualifiers(tournament, stage.index + 1) for entrant in field}


def is_in_knockout(tournament: Tournament, entrant: int) -> bool:
    """Whether the entrant has a game of the knockout still to play."""
    ties = (tie for rounds in brackets_of(tournament, tournament.stage) for ties in rounds for tie in ties)
    return any(tie.winner is None and entrant in (side or ()) for tie in ties for side in tie.sides)


def opponents_that_do_not_fit(tournament: Tournament, arrival: events.Joined) -> tuple[int, ...]:
    """Choose whom a late arrival does not play, so that they delay the pools no more than one game would."""

    def length(misses: set[int]) -> int:
        live, _ = _pool_plan(tournament.after([arrival.but(misses=tuple(misses))]))
        return len(live)

    stage = tournament.stage
    misses = set(tournament.still_in(stage.members(arrival.group)))
    with_one_game = min((length(misses - {each}) for each in misses), default=0)
    allowed = max(with_one_game, len(_pool_plan(tournament)[0]))
    for opponent in sorted(misses):
        if length(misses - {opponent}) <= allowed:
            misses.remove(opponent)
    # Nobody is given a forfeit by someone who left before they came.
    return tuple(each for each in stage.members(arrival.group) if each in misses or tournament.has_withdrawn([each]))


def _groups(tournament: Tournament) -> Groups:
    settings, index = tournament.settings, len(tournament.stages)
    plan = settings.stages[index]
    fields = [field for field in qualifiers(tournament, index) if len(field) >= settings.entrants_per_game]
    if not fields:
        name, least = settings.stage_name(index), settings.entrants_per_game
        raise CrokicamError("too_few", f"{name} needs at least {least} entrants.")
    if plan.is_knockout:
        is_after_pools = index and settings.stages[index - 1].kind == "pools" and len(tournament.stage.groups) > 1
        if is_after_pools and not plan.each_pool:
            fields = [draws.pools_apart(fields[0], tournament.stage.group_of, cheapest_pairs)]
        return tuple(_knockout_sides(field, settings.teams == "changing") for field in fields)
    if plan.has_pools:
        pool_count = min(plan.pools, len(fields[0]) // 2)
        fields = (draws.graded_pools if plan.kind == "regroup" else draws.even_pools)(fields[0], pool_count)
        if max(map(len, fields)) > POOL_SIZE_LIMIT:
            raise CrokicamError("too_many", f"A pool holds up to {POOL_SIZE_LIMIT}. Choose more pools, or Swiss.")
    return tuple(tuple((entrant,) for entrant in field) for field in fields)


def _shuffled(tournament: Tournament, entrants: Sequence[int], round_number: int = 0) -> list[int]:
    """Shuffle entrants the same way each time, so that a draw that is made again differs only where it must."""
    return sorted(entrants, key=lambda entrant: Random(f"{tournament.id} {entrant} {round_number}").random())


def _knockout_sides(ranked: list[int], do_partners_change: bool) -> tuple[Side, ...]:
    if not do_partners_change:
        return tuple((entrant,) for entrant in ranked)
    # The best plays with the last to go through, which makes the pairs even.
    pairs = len(ranked) // 2
    return tuple((ranked[at], ranked[2 * pairs - 1 - at]) for at in range(pairs))


def _pool_plan(tournament: Tournament) -> tuple[list[list[Meeting]], list[list[Meeting]]]:
    """Pack the pools' games that have not been called into sittings: those to be played, and those forfeited."""
    stage, boards = tournament.stage, tournament.settings.boards
    pools = [stage.members(group) for group in range(len(stage.groups))]
    called = {frozenset(each.entrants) for sitting in stage.called for each in sitting.fixtures}
    left_out = called | stage.missed
    meetings = [meeting for meeting in draws.pool_meetings(pools) if frozenset(meeting) not in left_out]
    # A late arrival's games are not yet scheduled and sort first, so that they catch up. The others keep their order.
    order = {frozenset(fixture.entrants): at for at, fixture in enumerate(stage.fixtures.values())}
    meetings.sort(key=lambda meeting: order.get(frozenset(meeting), -1))
    live = [meeting for meeting in meetings if not tournament.has_withdrawn(meeting)]
    forfeited = [meeting for meeting in meetings if tournament.has_withdrawn(meeting)]
    return draws.sittings(live, boards), draws.sittings(forfeited, boards)


def _pool_sittings(tournament: Tournament) -> list[Sitting]:
    """Schedule the pools' games that have not been called."""
    stage = tournament.stage
    # A game that the organiser has already given a result keeps its fixture, wherever it now falls.
    known = {frozenset(fixture.entrants): fixture for fixture in stage.fixtures.values()}
    ids = count(1)
    sittings = []
    for at, planned in enumerate(chain(*_pool_plan(tournament))):
        fixtures = []
        for place, (first, second) in enumerate(planned):
            # Without this turn, the circle method would keep one player at the first board.
            board = (place + at) % len(planned) + 1
            game = _game(((first,), (second,)), stage.group_of[first])
            kept = known.get(frozenset((first, second)))
            fixtures.append(kept.but(board=board) if kept else _placed(tournament, game, next(ids), board))
        sittings.append(Sitting(fixtures=tuple(sorted(fixtures, key=lambda fixture: fixture.board))))
    return sittings


def _swiss_sitting(tournament: Tournament) -> list[Sitting]:
    stage, settings = tournament.stage, tournament.settings
    history = swiss.History()
    for sitting in stage.sittings:
        # Whoever was not there has sat out as much as those who had a bye.
        played = [fixture for fixture in sitting.fixtures if not tournament.is_void(stage, fixture)]
        away = stage.entrants.difference(*(fixture.entrants for fixture in played))
        history.add_round((fixture.sides for fixture in played), away)
    (table,) = tables_of(tournament, stage)
    ranked = tournament.still_in(each.entrant for each in table)
    if len(ranked) < settings.entrants_per_game:
        raise CrokicamError("too_few", "Too few entrants are left for another game.")
    if settings.teams == "changing":
        shuffled = _shuffled(tournament, ranked, history.rounds)
        draw = swiss.changing_partners(shuffled, history, settings.boards, cheapest_pairs)
    else:
        draw = swiss.swiss(ranked, history, settings.boards, tournament.plan.rounds, cheapest_pairs)
    (sitting,) = _in_turn(tournament, [_game(sides) for sides in draw.games])
    return [sitting.but(byes=tuple(draw.byes))]


def _knockout_sittings(tournament: Tournament) -> list[Sitting]:
    """Draw the earliest undrawn round of each bracket."""
    games = []
    for group, rounds in enumerate(brackets_of(tournament, tournament.stage)):
        level, ties = next(((at, ties) for at, ties in enumerate(rounds) if any(tie.is_ready for tie in ties)), (0, []))
        for place, tie in enumerate(ties):
            if tie.is_ready:
                games.append(_game((tie.sides[0] or (), tie.sides[1] or ()), group, (level, place)))
    if not games:
        raise CrokicamError("too_few", "There is no game to draw.")
    return _in_turn(tournament, games)


def _in_turn(tournament: Tournament, games: Sequence[Fixture]) -> list[Sitting]:
    """Put games that share no entrant on the boards in order, in as many sittings as that takes."""
    boards = tournament.settings.boards
    fixtures = [_placed(tournament, game, at + 1, at % boards + 1) for at, game in enumerate(games)]
    return [Sitting(fixtures=tuple(fixtures[at : at + boards])) for at in range(0, len(fixtures), boards)]


def _placed(tournament: Tournament, game: Fixture, number: int, board: int) -> Fixture:
    """Give a game its board and id. The id starts with the log's next entry, so none is used again after an undo."""
    return game.but(id=f"{tournament.revision + 1}-{number}", board=board)


def _game(sides: Sides, group: int = 0, tie: tuple[int, int] | None = None) -> Fixture:
    """Return a fixture that is still to be placed."""
    return Fixture(id="", board=0, sides=sides, group=group, tie=tie)
