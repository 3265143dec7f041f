"""The phases that log a shot, and that revise the last one."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from crokicam.match import MatchState
from crokicam.match.events import Colours, Event, Play, Undo
from crokicam.match.values import Colour, Question
from crokicam.referee import positions
from crokicam.referee.explain import Situation, Weighing, weigh
from crokicam.referee.explanation import Explanation, Kind, Way
from crokicam.referee.game import Call, RefereeGame
from crokicam.referee.memory import Memory, PhaseResult, RuledShot, Suspect
from crokicam.referee.parameters import BELIEFS, COSTS, DISTANCES, MEMORIES, SLIDING
from crokicam.referee.questions import questions_about
from crokicam.referee.sides import Palette
from vision.observation import Area, Observation, Point


def situation_of(game: RefereeGame, memory: Memory, state: MatchState) -> Situation:
    """Gather what the memory and the match say before an observation is weighed."""
    out_of_turn = min(COSTS.out_of_turn, memory.suspect.cost if memory.suspect else math.inf)
    return Situation(
        game,
        state,
        memory.palette,
        memory.starts or (),
        out_of_turn,
        memory.lost_s,
        memory.leftovers_mm,
        [mm for call in memory.last.weighing.near_calls[1:] for mm in call.to_fetch_mm] if memory.last else (),
        memory.out_of_sight,
        statistics.median((SLIDING.usual_friction_mm_s2, *memory.frictions_mm_s2)),
    )


def record_shot(
    game: RefereeGame, weighing: Weighing, version: int | None, memory: Memory, state: MatchState
) -> PhaseResult:
    """Correct the log to the board that a shot was played on, and then log the shot.

    `version` is the log's when the shot was weighed, or None for one that was taken for handling and is now inferred.
    """
    position = partial(positions.before_a_shot, game, weighing.calls[0].explanation)
    return PhaseResult(memory, then=(position, partial(_write_shot, game, weighing, version)))


def review(game: RefereeGame, shot: Explanation, memory: Memory, state: MatchState) -> PhaseResult:
    """Rescore the last shot against the next: whose turn the players took it to be, and what they left in play.

    That may favour another reading of the last shot, or no shot, or a shot since then that was taken for handling.
    """
    board = positions.counts_before(game, shot, memory, state)

    def misfit(leaves: Counter[Kind], next_team: int) -> float:
        return _miscount(leaves, board) + COSTS.out_of_turn * (next_team != shot.team)

    last, suspect, reweighed = memory.last, memory.suspect, None
    if shot.team != state.play.turn and state.play.shots:
        suspect = min(filter(None, (suspect, _glimpsed(game, memory, state))), key=lambda each: each.cost, default=None)
    cost = misfit(positions.logged_counts(game, state), state.play.turn)
    if last and last.is_open(state):
        reweighed = _reweighed(game, last, misfit, memory.handled)
        cost = min(reweighed.calls[0].cost, reweighed.handling.cost) - last.weighing.calls[0].cost
    if suspect and suspect.cost + misfit(suspect.call.leaves, suspect.call.next_team) < cost:
        return record_shot(game, suspect.weighing, None, memory, state)
    return _rule_again(last, reweighed, memory) if last and reweighed else PhaseResult(memory)


def confirm(game: RefereeGame, handling: Explanation, memory: Memory, state: MatchState) -> PhaseResult:
    """Rescore the last shot once the players have put back the pieces that its ruling asks for."""
    last = memory.last
    if not (last and last.is_open(state) and game.awaits_returns(state)):
        return PhaseResult(memory)
    board = positions.counts_after(game, handling, memory, state)
    if board.misfit(last.weighing.calls[0].leaves):
        return PhaseResult(memory)
    return _rule_again(last, _reweighed(game, last, lambda leaves, _: _miscount(leaves, board)), memory)


def complete_round(game: RefereeGame, memory: Memory, state: MatchState) -> PhaseResult:
    """Log the suspect if the round is one shot short. No reply follows a last shot to show that it was played."""
    suspect = memory.suspect
    if not suspect or state.shown.complete or suspect.cost > COSTS.out_of_turn + BELIEFS.ask_within:
        return PhaseResult(memory)
    is_last = suspect.is_unlike_clearing and game.would_end_round(suspect.call, state)
    return record_shot(game, suspect.weighing, None, memory, state) if is_last else PhaseResult(memory)


def revise(game: RefereeGame, observation: Observation, memory: Memory, state: MatchState) -> PhaseResult:
    """Weigh the last shot again, on a fuller observation of it."""
    last = memory.last
    if not last or not last.is_open(state):
        return PhaseResult(memory)
    weighing = weigh(last.situation, observation)
    return _rule_again(last, weighing, memory) if weighing.margin > 0 else PhaseResult(memory)


def _glimpsed(game: RefereeGame, memory: Memory, state: MatchState) -> Suspect | None:
    """Return the glimpse that is most like a shot by the side that is due, however little was seen of it."""
    situation = situation_of(game, memory, state)
    weighings = (weigh(situation, seen, hopeless=math.inf) for seen in memory.glimpses)
    due = [each for each in weighings if each.calls and each.calls[0].explanation.team == state.play.turn]
    best = max(due, key=lambda each: each.margin, default=None)
    return Suspect(best, min(abs(best.margin), COSTS.glimpsed_shot)) if best else None


def _write_shot(
    game: RefereeGame, weighing: Weighing, version: int | None, memory: Memory, state: MatchState
) -> PhaseResult:
    """Log a shot, with any colours that it shows, and remember it. It is weighed again if the log has changed."""
    situation = situation_of(game, replace(memory, suspect=None), state)
    if version != state.version:
        again = weigh(situation, weighing.handling.observation, BELIEFS.keep_within)
        weighing = again if again.calls else weighing
    if version is None:  # it is no likelier than not, so it is asked about
        weighing = replace(weighing, handling=replace(weighing.handling, cost=weighing.calls[0].cost))
    shot, id = weighing.calls[0].explanation, state.next_shot_id
    assert shot.flick
    palette, events = _with_colours_of(game, shot, memory.palette, state)
    events += (_event_of(situation, weighing, id),)
    starts = (*(memory.starts or ()), *([(id, shot.flick.mm)] if shot.flick.mm else []))
    return PhaseResult(
        replace(
            memory,
            palette=palette,
            starts=starts[-MEMORIES.seats :],
            last=RuledShot(id, state.version + len(events), situation, weighing),
            suspect=None,
            glimpses=(),
            recent=(*memory.recent, shot)[-MEMORIES.shots :],
            has_cut=False,
            lost_s=0.0,
            leftovers_mm=(*memory.leftovers_in(shot.observation.after), *_ends_mm(shot)),
            out_of_sight=shot.observation.after.hidden,
            handled=shot.observation.after.hidden,
            has_slid=False,
            frictions_mm_s2=(*memory.frictions_mm_s2, *_frictions_in(shot))[-MEMORIES.frictions :],
            is_partly_unseen=memory.is_partly_unseen and not game.would_end_round(weighing.calls[0], state),
            idle_flicks=(),
        ),
        events,
    )


def _ends_mm(shot: Explanation) -> Iterator[Point]:
    """Yield where a shot left each piece that it moved. One that was lost as it crept along may still lie there."""
    for fate in (fate for fate in shot.fates if fate.way.is_struck):
        if fate.mm:
            yield fate.mm
        elif fate.run and len(fate.run.times_s) > 1 and fate.run.last_speed_mm_s < 2 * SLIDING.stopped_mm_s:
            yield fate.run.track.points[-1][1:]


def _frictions_in(shot: Explanation) -> list[float]:
    """Return the decelerations that a shot's pieces show clearly."""
    slowings = (each for fate in shot.fates if fate.run and fate.way.is_struck for each in fate.run.slowings)
    return [each.mm_s2 for each in slowings if each.error_mm_s2 < each.mm_s2 * SLIDING.friction_share / 2]


def _event_of(situation: Situation, weighing: Weighing, id: int) -> Play:
    """Return the best call's event, with its time, questions, trails, speed and places."""
    best = weighing.calls[0]
    flick = best.explanation.flick
    assert flick
    read_s = round(best.explanation.observation.after.time_s, 3)
    return best.event.but(
        time_s=round(flick.time_s, 3),
        questions=tuple(question.but(time_s=read_s) for question in _questions(situation, weighing, id)),
        trails=tuple(best.explanation.trail_of(fate, piece) for fate, piece in best.movers),
        speed_mm_s=flick.speed_mm_s and round(flick.speed_mm_s),
        start_mm=_rounded(flick.mm),
        stop_mm=_stop_mm(best),
    )


def _questions(situation: Situation, weighing: Weighing, id: int) -> tuple[Question, ...]:
    return (*questions_about(situation, weighing, id), *weighing.calls[0].event.questions)


def _stop_mm(call: Call) -> Point | None:
    """Return where the shot piece ended, if that is known and on the board."""
    fate = call.explanation.fates[0]
    is_on_the_board = fate.way in (Way.STOPPED, Way.CAUGHT) or (fate.way is Way.HIDDEN and fate.run)
    return _rounded(fate.mm) if is_on_the_board else None


def _rounded(mm: tuple[float, float] | None) -> tuple[float, float] | None:
    return mm and (round(mm[0], 1), round(mm[1], 1))


def _miscount(leaves: Counter[Kind], board: positions.Counts) -> float:
    """Cost of the players having gone on with a board that differs from what a ruling leaves."""
    return COSTS.miscount * min(board.misfit(leaves), 2)


def _fetching_cost(call: Call, handled: Area | None) -> float:
    """Cost of where hands went after a shot. They come to a shallow sink if it holds a piece, and seldom otherwise."""
    seen = call.explanation.observation
    sink = next((each for each in seen.layout.sinks if each.is_shallow), None)
    if sink is None or handled is None or seen.gaps:
        return 0.0
    if any(sink.gap_mm(mm) < 0 for mm in call.to_fetch_mm):
        is_fetched = min(handled.gap_mm(sink.mm), seen.covered.gap_mm(sink.mm)) < DISTANCES.aiming_hand_mm
        return COSTS.left_in_sink * (not is_fetched)
    return COSTS.needless_reach * (not call.to_fetch_mm and handled.gap_mm(sink.mm) < DISTANCES.at_hand_mm)


def _reweighed(
    game: RefereeGame, last: RuledShot, misfit: Callable[[Counter[Kind], int], float], handled: Area | None = None
) -> Weighing:
    """Add to each of the last shot's calls, and to its being no shot, the cost of its misfit with what followed."""
    calls: Sequence[Call] = last.weighing.calls
    if misfit(calls[0].leaves, calls[0].next_team) or _fetching_cost(calls[0], handled):
        calls = weigh(last.situation, last.observation, BELIEFS.keep_within).calls or calls
    fetching = [_fetching_cost(call, handled) for call in calls]
    # Hands say which reading of the shot is right, and nothing of whether there was one.
    calls = [
        replace(call, cost=call.cost + misfit(call.leaves, call.next_team) + cost - fetching[0])
        for call, cost in zip(calls, fetching, strict=True)
    ]
    handling, before = last.weighing.handling, last.situation.state
    handling = replace(handling, cost=handling.cost + misfit(positions.logged_counts(game, before), before.play.turn))
    return replace(last.weighing, handling=handling, calls=tuple(sorted(calls, key=lambda call: call.cost)))


def _rule_again(last: RuledShot, weighing: Weighing, memory: Memory) -> PhaseResult:
    """Take the last shot back and log it anew, if its verdict or its doubts have changed."""
    if weighing.margin < 0:
        return PhaseResult(replace(memory, last=None, recent=memory.recent[:-1]), (Undo(),))
    old, new = (
        (each.calls[0].verdict, _stop_mm(each.calls[0]), [q.kind for q in _questions(last.situation, each, last.id)])
        for each in (last.weighing, weighing)
    )
    recent = (*memory.recent[:-1], weighing.calls[0].explanation)
    memory = replace(memory, last=replace(last, weighing=weighing), recent=recent)
    if old == new:
        return PhaseResult(memory)
    event = _event_of(last.situation, weighing, last.id).but(id=last.id)
    return PhaseResult(memory, then=(partial(_replace_shot, event),))


def _replace_shot(event: Play, memory: Memory, state: MatchState) -> PhaseResult:
    """Undo the last shot, and log this event in its place."""
    last = memory.last and replace(memory.last, seq=state.version + 2)
    return PhaseResult(replace(memory, last=last), (Undo(event=state.undoable), event))


def _with_colours_of(
    game: RefereeGame, shot: Explanation, palette: Palette, state: MatchState
) -> tuple[Palette, tuple[Event, ...]]:
    """Learn the shot piece's colour, and name each side after the first of its pieces that is seen at rest."""
    named: list[Colour | None] = [None, None]
    for team, kind in enumerate(game.shot_kinds if game.has_colours else ()):
        fates = [fate for fate in shot.fates if fate.kind == kind and fate.way is not Way.MISREAD]
        pieces = [
            piece for fate in fates for piece in (fate.after, fate.before) if piece and piece.label and piece.logit > 0
        ]
        # In a sink a piece is in shade, and a doubtful one may be a fingertip.
        piece = min(
            pieces, key=lambda piece: (piece.logit < BELIEFS.sure_logit, piece.place != "surface"), default=None
        )
        if not piece:
            continue
        is_shot, light = team == shot.team, shot.observation.after.rgb
        is_misnamed = is_shot and palette.refutes(team, piece.rgb, light)
        if is_shot or not palette.samples[team]:
            palette = palette.with_sample(team, piece.rgb, light, is_shot)
        if is_misnamed or not state.teams[team].rgb:
            other = named[1 - team] or Colour(name=state.teams[1 - team].colour or "", rgb=state.teams[1 - team].rgb)
            shade = "light " if sum(piece.rgb) > sum(other.rgb or ()) else "dark "
            named[team] = Colour(name=shade * (other.name == piece.label) + piece.label, rgb=piece.rgb)
    if not any(named):
        return palette, ()
    logged = tuple(colour.rgb if colour else team.rgb for colour, team in zip(named, state.teams, strict=True))
    return replace(palette, logged=logged), (Colours(colours=(named[0], named[1])),)
