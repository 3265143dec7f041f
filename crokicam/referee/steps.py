"""The referee as pure steps: (memory, match state, observation) -> (memory, events)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from crokicam.match import MatchState
from crokicam.match.events import EndRound, Event, Warn
from crokicam.referee.comparison import best_turn, joined, revealed, settled_pieces, turned_board
from crokicam.referee.explain import Weighing, weigh
from crokicam.referee.explanation import Explanation, Way
from crokicam.referee.game import RefereeGame
from crokicam.referee.memory import Memory, Phase, Step, Suspect
from crokicam.referee.parameters import COSTS, DISTANCES, MEMORIES
from crokicam.referee.recording import (
    close_round,
    record_handling,
    record_returns,
    record_shot,
    review,
    revise,
    situation_of,
)
from vision.observation import Observation

CurrentMatch = Callable[[], MatchState]
NOT_SET_UP = "A shot was played after the end of the {}, before the board was set up again. It was not counted."


class Referee:
    """Runs the steps, and holds their memory. Add each event to the match before taking the next."""

    def __init__(self, game: RefereeGame) -> None:
        self.game, self.memory = game, Memory()

    def rule_on(self, observation: Observation, match: CurrentMatch) -> Iterator[Event]:
        return self._run(partial(step, self.game, observation), match)

    def finish(self, match: CurrentMatch) -> Iterator[Event]:
        """There will be no more observations."""
        return self._run(partial(close_round, self.game), match)

    def _run(self, first: Phase, match: CurrentMatch) -> Iterator[Event]:
        phases = [first]
        while phases:
            self.memory, events, then = phases.pop(0)(self.memory, match())
            phases[:0] = then
            yield from events


def step(game: RefereeGame, observation: Observation, memory: Memory, state: MatchState) -> Step:
    """Take in what players have done to the log, and then what the camera saw."""
    if game.has_colours:
        palette, is_swapped = memory.palette.following([team.rgb for team in state.teams], observation.before.rgb)
        memory = replace(memory, palette=palette)
        if is_swapped:  # the log has followed the colours, and what is remembered has not
            memory = replace(memory, last=None, suspect=None, recent=())
    if memory.starts is None:
        trails = state.shown.trails if state.shown.shots else ()
        starts = [(state.shown.shots[-1].id, trail.points[0][1:]) for trail in trails[:1] if trail.points]
        memory = replace(memory, starts=tuple(starts))
    if (last := memory.last) and not state.shot(last.id):
        was_undone = state.next_shot_id > last.id and (state.undoable or 0) < last.seq
        suspect = Suspect(last.weighing, COSTS.undone_shot) if was_undone and not state.is_solo else None
        memory = replace(memory, last=None, suspect=suspect, recent=memory.recent[:-1])
    return _follow_cuts(game, observation, memory, state)


def _follow_cuts(game: RefereeGame, seen: Observation, memory: Memory, state: MatchState) -> Step:
    """Pass over a broadcast's repeats, and bring the two sides of a cut into one view."""
    is_cut = seen.is_new_view or any(gap.cause == "no_board" for gap in seen.gaps)
    cut_short, was_repeating = memory.cut_short, memory.is_repeating
    memory = replace(memory, starts=() if seen.is_new_view else memory.starts, has_cut=memory.has_cut or is_cut)
    if is_cut or was_repeating:
        is_repeating = _shows_earlier_position(seen, memory) if is_cut else not _shows_latest_position(seen, memory)
        memory = replace(memory, is_repeating=is_repeating)
        if is_repeating or (was_repeating and not cut_short):
            return Step(memory)
    is_view_ending = not seen.is_at_rest and seen.after.time_s - seen.before.time_s < MEMORIES.reveal_s
    memory = replace(memory, cut_short=seen if is_view_ending else None)
    if cut_short and seen.gaps:
        seen = joined(cut_short, replace(seen, tracks=() if was_repeating else seen.tracks, is_new_view=is_cut))
        if memory.last and memory.last.observation is cut_short:
            return revise(game, seen, memory, state)
    elif seen.is_new_view:
        seen = replace(seen, before=turned_board(seen.before, best_turn(seen.before, seen.after, seen.layout)[0]))
    return _explain(game, seen, memory, state)


def _shows_earlier_position(seen: Observation, memory: Memory) -> bool:
    """Whether the board is back as it was before a recent shot, and that can be told from how it is now."""
    if _shows_latest_position(seen, memory):
        return False
    earlier = [
        shot.observation.before for shot in memory.recent if settled_pieces(shot.observation.before, seen.layout)
    ]
    return any(not best_turn(board, seen.after, seen.layout)[1] for board in earlier)


def _shows_latest_position(seen: Observation, memory: Memory) -> bool:
    return not memory.recent or not best_turn(memory.recent[-1].observation.after, seen.after, seen.layout)[1]


def _explain(game: RefereeGame, seen: Observation, memory: Memory, state: MatchState) -> Step:
    weighing = weigh(situation_of(game, memory, state), seen)
    if weighing.margin <= 0:
        return _after_handling(game, weighing, memory, state)
    shot = weighing.calls[0].explanation
    if not any(fate.run for fate in shot.fates) and _is_new_round(game, weighing.handling, False, memory, state):
        return _after_handling(game, weighing, memory, state)
    if _is_repeat(shot, memory):
        return Step(memory)
    if state.shown.complete and not game.is_set_up(seen.before.pieces, seen.layout, state):
        memory = replace(memory, idle_flicks=memory.idle_flicks + 1)
        if memory.idle_flicks <= MEMORIES.idle_flicks:
            assert shot.flick
            warning = Warn(
                kind="after_round", message=NOT_SET_UP.format(state.game.round_word), time_s=shot.flick.time_s
            )
            return Step(memory, (warning,))
    is_over = state.shown.complete or _is_new_round(game, shot, True, memory, state)
    settle = (
        () if state.is_solo else (partial(close_round, game), _end_round) if is_over else (partial(review, game, shot),)
    )
    return Step(memory, then=(*settle, partial(record_shot, game, weighing, state.version, is_inferred=False)))


def _is_new_round(
    game: RefereeGame, explanation: Explanation, is_before: bool, memory: Memory, state: MatchState
) -> bool:
    """Whether the board before, or after, shows that the open round is over."""
    seen = explanation.observation
    board, lying = (seen.before, explanation.lay_before()) if is_before else (seen.after, explanation.lie_after())
    pieces = [*(piece for piece, _ in lying), *(piece for piece in board.pieces if piece.place == "ditch")]
    last = memory.last.observation.after if memory.last else None
    return not state.is_solo and game.is_new_round(pieces, last, seen.layout, state)


def _is_repeat(shot: Explanation, memory: Memory) -> bool:
    """The same shot, from the same position to the same. Where many shots would look so, only just after a cut."""
    seen = shot.observation
    has_changed_board = best_turn(seen.before, seen.after, seen.layout)[1] > 1
    earlier = memory.recent if has_changed_board else memory.recent[-1:] if memory.has_cut else ()
    return any(
        each.team == shot.team
        and not best_turn(each.observation.before, seen.before, seen.layout)[1]
        and not best_turn(each.observation.after, seen.after, seen.layout)[1]
        for each in earlier
        if memory.has_cut or settled_pieces(seen.before, seen.layout)
    )


def _after_handling(game: RefereeGame, weighing: Weighing, memory: Memory, state: MatchState) -> Step:
    seen, last = weighing.handling.observation, memory.last
    memory = replace(memory, suspect=_likelier_suspect(weighing, memory.suspect, state))
    if _is_new_round(game, weighing.handling, False, memory, state):
        return Step(memory, then=(partial(close_round, game), _end_round))
    returns = partial(record_handling if state.is_solo else record_returns, game, weighing.handling)
    if last and last.is_open(state) and (fuller := _with_later_evidence(game, last.weighing, seen)):
        return Step(memory, then=(partial(revise, game, fuller), returns))
    return Step(memory, then=(returns,))


def _likelier_suspect(weighing: Weighing, old: Suspect | None, state: MatchState) -> Suspect | None:
    """Of what has been passed over since the last shot, what most looks like one by the side that is due."""
    if not weighing.calls or weighing.calls[0].explanation.team != state.play.turn or state.is_solo:
        return old
    shot, cost = weighing.calls[0].explanation, -weighing.margin
    end_mm, layout = shot.fates[0].mm, shot.observation.layout
    if shot.flick and shot.flick.has_stood and (not end_mm or layout.launch_gap_mm(end_mm) > DISTANCES.track_end_mm):
        cost = min(cost, COSTS.unshot + cost / COSTS.keep_within / 2)
    return Suspect(weighing, cost) if cost <= (old.cost if old else COSTS.keep_within) else old


def _with_later_evidence(game: RefereeGame, shot: Weighing, seen: Observation) -> Observation | None:
    """The last shot's observation, if this one adds to it: by a piece that came back, or a hand that lifted."""
    ruled, layout = shot.handling.observation, seen.layout
    for track in seen.tracks if game.physics.has_ditch and seen.before is ruled.after else ():
        time_s, depths_mm = float(track.times_s[0]), layout.depth_mm(track.path_mm)
        is_free = all(cover.area.gap_mm(track.path_mm[0]) > DISTANCES.aiming_hand_mm for cover in seen.covers)
        runs_in = depths_mm[0] < DISTANCES.aiming_hand_mm and depths_mm.max() > depths_mm[0] + DISTANCES.least_run_mm
        if time_s - ruled.after.time_s < MEMORIES.rebound_s and runs_in and is_free:
            return joined(ruled, seen)
    near = (call for call in shot.calls if call.cost < shot.calls[0].cost + COSTS.ask_within)
    is_hidden = any(fate.way is Way.HIDDEN for call in near for fate in call.explanation.fates)
    return (
        revealed(ruled, seen.after)
        if is_hidden and seen.after.time_s - ruled.after.time_s < MEMORIES.reveal_s
        else None
    )


def _end_round(memory: Memory, state: MatchState) -> Step:
    return Step(replace(memory, last=None, suspect=None, queried=frozenset()), (EndRound(),) * bool(state.play.shots))
