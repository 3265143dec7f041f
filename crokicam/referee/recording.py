"""The phases that write to the log: a shot, a second look at the last one, and the board as it really lies."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from crokicam.match import MatchState
from crokicam.match.events import Colours, Event, Play, Undo
from crokicam.match.rounds import Round
from crokicam.match.values import Colour
from crokicam.referee.comparison import Difference, Lying, difference, is_at
from crokicam.referee.explain import Situation, Weighing, weigh
from crokicam.referee.explanation import Explanation, Kind, Way
from crokicam.referee.game import Call, RefereeGame
from crokicam.referee.memory import Memory, Ruled, Step
from crokicam.referee.parameters import COSTS, MEMORIES
from crokicam.referee.questions import questions_about
from crokicam.referee.sides import Palette
from vision.observation import Area, Observation


def situation_of(game: RefereeGame, memory: Memory, state: MatchState) -> Situation:
    out_of_turn = min(COSTS.out_of_turn, memory.suspect.cost if memory.suspect else math.inf)
    return Situation(game, state, memory.palette, memory.starts or (), out_of_turn)


def record_shot(
    game: RefereeGame, weighing: Weighing, version: int, memory: Memory, state: MatchState, is_inferred: bool
) -> Step:
    """The board that the players shot on is the true one, whatever the log had.

    `version` is the log's when the shot was weighed.
    """
    shot = weighing.calls[0].explanation
    found = _difference(game, _played_on(game, shot, state), shot.observation.before.hidden, shot.observation, state)
    memory, events = _position(game, found, memory, state)
    return Step(memory, events, (partial(_write_shot, game, weighing, version, is_inferred),))


def review(game: RefereeGame, shot: Explanation, memory: Memory, state: MatchState) -> Step:
    """The next shot shows whose turn the players think it is, and which pieces they left in play.

    That may favour another reading of the last shot, or none, or a shot since then that was passed over.
    """
    lying = _played_on(game, shot, state)
    found = _difference(game, lying, Area(), shot.observation, state)
    known = [piece for _, piece in (*found.same, *found.shifted)]
    board = _counts(game, [*known, *found.extra], shot.observation, state)

    def misfit(leaves: Counter[Kind], next_team: int) -> float:
        miscount = (leaves - board).total() + (board - leaves).total()
        return COSTS.miscount * min(miscount, 2) + COSTS.out_of_turn * (next_team != shot.team)

    last, suspect = memory.last, memory.suspect
    cost = misfit(Counter(each.kind for each in game.logged(state.play) if each.is_in_play), state.play.turn)
    reweighed = None
    if last and last.is_open(state):
        reweighed = _reweighed(game, last, misfit)
        cost = min(reweighed.calls[0].cost, reweighed.handling.cost) - last.weighing.calls[0].cost
    if suspect:
        call = suspect.weighing.calls[0]
        if suspect.cost + misfit(call.leaves, call.next_team) < cost:
            return Step(memory, then=(partial(record_shot, game, suspect.weighing, -1, is_inferred=True),))
    return _rule_again(game, last, reweighed, memory) if last and reweighed else Step(memory)


def revise(game: RefereeGame, observation: Observation, memory: Memory, state: MatchState) -> Step:
    """Weigh the last shot again, on a fuller observation of it."""
    last = memory.last
    if not last or not last.is_open(state):
        return Step(memory)
    weighing = weigh(last.situation, observation)
    return _rule_again(game, last, weighing, memory) if weighing.margin > 0 else Step(memory)


def record_returns(game: RefereeGame, handling: Explanation, memory: Memory, state: MatchState) -> Step:
    """Note that pieces have been put back, as soon as the board agrees with the log."""
    if not game.awaits_returns(state):
        return Step(memory)
    seen = handling.observation
    found = _difference(game, list(handling.lie_after()), Area(), seen, state)
    if found.missing or found.extra or found.unseen:
        return Step(memory)
    return Step(
        *_position(game, found, replace(memory, last=memory.last and replace(memory.last, returned=handling)), state)
    )


def record_handling(game: RefereeGame, handling: Explanation, memory: Memory, state: MatchState) -> Step:
    """For one player's practice, in which pieces are set up and cleared away between shots: the board as it lies."""
    seen = handling.observation
    return Step(
        *_position(game, _difference(game, list(handling.lie_after()), seen.after.hidden, seen, state), memory, state)
    )


def close_round(game: RefereeGame, memory: Memory, state: MatchState) -> Step:
    """No shot follows a round's last, so the log is held against the board that it left."""
    suspect, last = memory.suspect, memory.last
    if (
        suspect
        and suspect.is_unlike_clearing
        and not state.shown.complete
        and game.would_end_round(suspect.weighing.calls[0], state)
    ):
        phases = partial(record_shot, game, suspect.weighing, -1, is_inferred=True), partial(close_round, game)
        return Step(memory, then=phases) if suspect.cost < COSTS.out_of_turn + COSTS.ask_within else Step(memory)
    if not last or last.is_open(state) or state.round_of(last.id) is not state.shown:
        return Step(memory)
    shot = last.returned or last.weighing.calls[0].explanation
    logged = game.logged(state.shown)
    lying = [
        (piece, kind)
        for piece, kind in shot.lie_after()
        if not any(is_at(piece, each.mm) and not each.is_in_play for each in logged)
    ]
    found = _difference(game, lying, shot.observation.after.hidden, shot.observation, state, state.shown)
    unread = [fate.mm for fate in shot.fates if fate.way in (Way.HIDDEN, Way.CAUGHT)]
    missing = [each for each in found.missing if each.mm and each.mm not in unread]
    if game.awaits_returns(state):
        return Step(memory)
    return Step(
        *_position(
            game,
            replace(
                found, missing=missing, unseen=[each for each in (*found.unseen, *found.missing) if each not in missing]
            ),
            memory,
            state,
            state.shown,
        )
    )


def _played_on(game: RefereeGame, shot: Explanation, state: MatchState) -> list[Lying]:
    """The pieces that lay on the board for a shot. One that was ruled off, and fetched during the shot, did not."""
    off = [each.mm for each in game.logged(state.play) if not each.is_in_play]
    fetched = [fate.before for fate in shot.fates if fate.way in (Way.TAKEN, Way.PUT) and fate.before]
    fetched = [piece for piece in fetched if any(is_at(piece, mm) for mm in off)]
    return [(piece, kind) for piece, kind in shot.lay_before() if piece not in fetched]


def _counts(game: RefereeGame, lying: Iterable[Lying], seen: Observation, state: MatchState) -> Counter[Kind]:
    return Counter(kind for piece, kind in lying if game.counts(piece, kind, seen.layout, state))


def _difference(
    game: RefereeGame,
    lying: Sequence[Lying],
    hidden: Area,
    seen: Observation,
    state: MatchState,
    played: Round | None = None,
) -> Difference:
    return difference(
        game.logged(played or state.play),
        lying,
        lambda each: game.counts(*each, seen.layout, state),
        hidden,
        seen.layout,
    )


def _position(
    game: RefereeGame, found: Difference, memory: Memory, state: MatchState, played: Round | None = None
) -> tuple[Memory, tuple[Event, ...]]:
    """A player's word against the camera's is questioned once, and then stands."""
    events = []
    for event in game.position(found, played or state.play, state, memory.queried):
        events.append(event)
        asked = (question.disc for question in getattr(event, "questions", ()) if question.disc is not None)
        memory = replace(memory, queried=memory.queried.union(asked))
    return memory, tuple(events)


def _write_shot(
    game: RefereeGame, weighing: Weighing, version: int, is_inferred: bool, memory: Memory, state: MatchState
) -> Step:
    situation = situation_of(game, replace(memory, suspect=None), state)
    if version != state.version:
        again = weigh(situation, weighing.handling.observation, COSTS.keep_within)
        weighing = again if again.calls else weighing
    if is_inferred:
        weighing = replace(weighing, handling=replace(weighing.handling, cost=weighing.calls[0].cost))
    shot, id = weighing.calls[0].explanation, state.next_shot_id
    assert shot.flick
    palette, events = _with_colours_of(game, shot, memory.palette, state)
    events += (_event_of(game, weighing, state, id),)
    starts = (*(memory.starts or ()), *([(id, shot.flick.mm)] if shot.flick.mm else []))
    return Step(
        replace(
            memory,
            palette=palette,
            starts=starts[-MEMORIES.seats :],
            last=Ruled(id, state.version + len(events), situation, weighing),
            suspect=None,
            recent=(*memory.recent, shot)[-MEMORIES.shots :],
            has_cut=False,
            idle_flicks=0,
        ),
        events,
    )


def _event_of(game: RefereeGame, weighing: Weighing, state: MatchState, id: int) -> Play:
    best = weighing.calls[0]
    flick, shot_piece = best.explanation.flick, best.explanation.fates[0]
    assert flick
    questions = (*questions_about(game, weighing.calls, weighing.margin, state, id), *best.event.questions)
    is_on_the_board = shot_piece.way in (Way.STOPPED, Way.CAUGHT) or (shot_piece.way is Way.HIDDEN and shot_piece.run)
    return best.event.but(
        time_s=round(flick.time_s, 3),
        questions=questions,
        trails=tuple(best.explanation.trail_of(fate, id) for fate, id in best.movers),
        speed_mm_s=flick.speed_mm_s and round(flick.speed_mm_s),
        start_mm=_rounded(flick.mm),
        stop_mm=_rounded(shot_piece.mm) if is_on_the_board else None,
    )


def _rounded(mm: tuple[float, float] | None) -> tuple[float, float] | None:
    return mm and (round(mm[0], 1), round(mm[1], 1))


def _reweighed(game: RefereeGame, last: Ruled, misfit: Callable[[Counter[Kind], int], float]) -> Weighing:
    """Its calls, and there having been no shot, each with the cost of how badly it fits what followed."""
    calls: Sequence[Call] = last.weighing.calls
    if misfit(calls[0].leaves, calls[0].next_team):
        calls = weigh(last.situation, last.observation, COSTS.keep_within).calls or calls
    calls = [replace(call, cost=call.cost + misfit(call.leaves, call.next_team)) for call in calls]
    handling, before = last.weighing.handling, last.situation.state
    leaves = Counter(each.kind for each in game.logged(before.play) if each.is_in_play)
    handling = replace(handling, cost=handling.cost + misfit(leaves, before.play.turn))
    return Weighing(handling, tuple(sorted(calls, key=lambda call: call.cost)))


def _rule_again(game: RefereeGame, last: Ruled, weighing: Weighing, memory: Memory) -> Step:
    """Take the last shot back and log it anew, if its verdict or its doubts have changed."""
    if weighing.margin < 0:
        return Step(replace(memory, last=None, recent=memory.recent[:-1]), (Undo(),))
    old, new = (_event_of(game, each, last.situation.state, last.id) for each in (last.weighing, weighing))
    is_same = weighing.calls[0].verdict == last.weighing.calls[0].verdict
    is_same &= [question.kind for question in old.questions] == [question.kind for question in new.questions]
    recent = (*memory.recent[:-1], weighing.calls[0].explanation)
    memory = replace(memory, last=replace(last, weighing=weighing), recent=recent)
    return Step(memory) if is_same else Step(memory, then=(partial(_replace_shot, new.but(id=last.id)),))


def _replace_shot(event: Play, memory: Memory, state: MatchState) -> Step:
    last = memory.last and replace(memory.last, seq=state.version + 2)
    return Step(replace(memory, last=last), (Undo(event=state.undoable), event))


def _with_colours_of(
    game: RefereeGame, shot: Explanation, palette: Palette, state: MatchState
) -> tuple[Palette, tuple[Event, ...]]:
    """Learn the shot disc's colour. A side is named after the first of its discs that is seen at rest."""
    named: list[Colour | None] = [None, None]
    for team, kind in enumerate(game.shot_kinds if game.has_colours else ()):
        fates = [fate for fate in shot.fates if fate.kind == kind and fate.way is not Way.MISREAD]
        pieces = [
            piece for fate in fates for piece in (fate.after, fate.before) if piece and piece.label and piece.logit > 0
        ]
        # In the hole a disc is in shade.
        piece = min(pieces, key=lambda piece: piece.place != "surface", default=None)
        if piece and (team == shot.team or not palette.samples[team]):
            palette = palette.with_sample(team, piece.rgb, shot.observation.after.rgb)
        if piece and not state.teams[team].rgb:
            other = named[1 - team] or Colour(name=state.teams[1 - team].colour or "", rgb=state.teams[1 - team].rgb)
            shade = "light " if sum(piece.rgb) > sum(other.rgb or ()) else "dark "
            named[team] = Colour(name=shade * (other.name == piece.label) + piece.label, rgb=piece.rgb)
    if not any(named):
        return palette, ()
    logged = tuple(colour.rgb if colour else team.rgb for colour, team in zip(named, state.teams, strict=True))
    return replace(palette, logged=logged), (Colours(colours=(named[0], named[1])),)
