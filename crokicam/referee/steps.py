"""The referee as pure steps: (memory, match state, observation) -> (memory, events)."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from crokicam.match import MatchState
from crokicam.match.events import EndRound, Event, LostVideo, Warn
from crokicam.referee import positions, shots
from crokicam.referee.comparison import Lying, joined, reread, revealed
from crokicam.referee.cuts import across_cuts, is_repeat
from crokicam.referee.evidence import Evidence
from crokicam.referee.explain import Weighing, weigh
from crokicam.referee.explanation import Way
from crokicam.referee.game import RefereeGame
from crokicam.referee.memory import Memory, Phase, PhaseResult, Suspect
from crokicam.referee.parameters import BELIEFS, COSTS, DISTANCES, MEMORIES
from crokicam.referee.questions import about_lost_video, about_short_round
from crokicam.referee.sides import without_paint
from vision.layout import depths_mm
from vision.observation import Area, Observation

CurrentMatch = Callable[[], MatchState]
NOT_SET_UP = "A shot was played after the end of the {}, before the board was set up again. It was not counted."


class Referee:
    """Runs the steps, and holds their memory. Add each event to the match before taking the next."""

    def __init__(self, game: RefereeGame) -> None:
        self.game, self.memory = game, Memory()

    def rule_on(self, observation: Observation, match: CurrentMatch) -> Iterator[Event]:
        """Yield the events that an observation gives."""
        return self._run(partial(step, self.game, observation), match)

    def finish(self, match: CurrentMatch) -> Iterator[Event]:
        """Yield the events that are due when there will be no more observations."""
        for phase in _close_round, _ask_about_lost_video:
            yield from self._run(partial(phase, self.game), match)

    def _run(self, first: Phase, match: CurrentMatch) -> Iterator[Event]:
        phases = [first]
        while phases:
            self.memory, events, then = phases.pop(0)(self.memory, match())
            phases[:0] = then
            yield from events


def step(game: RefereeGame, observation: Observation, memory: Memory, state: MatchState) -> PhaseResult:
    """Take in what players have done to the log, and then what the camera saw."""
    memory = _following_the_log(game, observation, memory, state)
    if memory.first_places is None:
        first_places = tuple(piece.mm for piece in observation.before.pieces)
        memory = replace(memory, first_places=first_places, is_partly_unseen=bool(state.play.shots))
    memory, seen = across_cuts(
        game, without_paint(observation, memory.first_places or (), memory.palette), memory, state
    )
    if not seen:
        return PhaseResult(memory)
    if (
        memory.last and seen.before.time_s == memory.last.observation.before.time_s
    ):  # the rest of a shot that a cut ended
        return shots.revise(game, seen, memory, state)
    weighing = weigh(shots.situation_of(game, memory, state), seen)
    if _is_a_new_shot(game, weighing, memory, state):
        return _after_a_shot(game, weighing, memory, state)
    return _after_handling(game, weighing, memory, state)


def _following_the_log(game: RefereeGame, seen: Observation, memory: Memory, state: MatchState) -> Memory:
    """Update the memory for what players have changed: the colours, and a last shot that is gone."""
    if game.has_colours:
        palette, is_swapped = memory.palette.following([team.rgb for team in state.teams], seen.before.rgb)
        memory = replace(memory, palette=palette)
        if is_swapped:  # the log has followed the colours, and what is remembered has not
            memory = replace(memory, last=None, suspect=None, recent=())
    if memory.starts is None:
        starts = tuple((shot.id, shot.start_mm) for shot in state.shown.shots if shot.start_mm)
        stops_mm = tuple(shot.stop_mm for shot in state.play.shots[-1:] if shot.stop_mm)
        memory = replace(memory, starts=starts[-MEMORIES.seats :], leftovers_mm=stops_mm)
    if (last := memory.last) and not state.shot(last.id):
        was_undone = state.next_shot_id > last.id and (state.undoable or 0) < last.seq and not state.is_solo
        suspect = Suspect(last.weighing, COSTS.undone_shot) if was_undone else None
        memory = replace(memory, last=None, suspect=suspect, recent=memory.recent[:-1])
    return memory


def _is_a_new_shot(game: RefereeGame, weighing: Weighing, memory: Memory, state: MatchState) -> bool:
    """Whether an observation is a shot, and not the end of the last one or a jump to another round."""
    if weighing.margin <= 0:
        return False
    shot, last = weighing.calls[0].explanation, memory.last
    may_rebound = not (shot.flick and shot.flick.piece)
    if last and _goes_on(last.observation, weighing.evidence, may_rebound):
        return False
    has_run = any(fate.run and fate.way.is_struck for fate in shot.fates)
    return has_run or not _is_new_round(game, weighing.handling.lie_after(), shot.observation, memory, state)


def _after_a_shot(game: RefereeGame, weighing: Weighing, memory: Memory, state: MatchState) -> PhaseResult:
    """Log a shot, after settling the last shot or round. A repeat, or an idle flick, is passed over."""
    shot, seen = weighing.calls[0].explanation, weighing.handling.observation
    record = partial(shots.record_shot, game, weighing, state.version)
    if state.is_solo:
        return PhaseResult(memory, then=(record,))
    if is_repeat(shot, memory):
        return PhaseResult(memory)
    is_idle = state.shown.complete and not game.is_set_up(seen.before.pieces, seen.layout, state)
    if is_idle and shot.flick and len(memory.idle_flicks) < MEMORIES.idle_flicks:
        memory = replace(memory, idle_flicks=(*memory.idle_flicks, shot.flick))
        message = NOT_SET_UP.format(state.game.round_word)
        return PhaseResult(memory, (Warn(kind="after_round", message=message, time_s=round(shot.flick.time_s, 3)),))
    if state.shown.complete or _is_new_round(game, shot.lay_before(), replace(seen, after=seen.before), memory, state):
        return PhaseResult(memory, then=(partial(_close_round, game), partial(_end_round, game), record))
    return PhaseResult(memory, then=(partial(shots.review, game, shot), record))


def _after_handling(game: RefereeGame, weighing: Weighing, memory: Memory, state: MatchState) -> PhaseResult:
    """Remember some handling, and let it end the round or add to what is known of the last shot."""
    handling, last = weighing.handling, memory.last
    suspect = _likelier_suspect(weighing, memory.suspect, state)
    memory = replace(memory, suspect=suspect, leftovers_mm=memory.leftovers_in(handling.observation.after))
    if any(not weighing.evidence.lay_at(run.track.path_mm[0]) for run in weighing.evidence.runs):
        memory = replace(memory, glimpses=(*memory.glimpses, handling.observation)[-MEMORIES.glimpses :])
    memory = _with_hands_of(handling.observation, memory)
    if _is_new_round(game, handling.lie_after(), handling.observation, memory, state):
        return PhaseResult(memory, then=(partial(_close_round, game), partial(_end_round, game)))
    compare = partial(shots.confirm, game, handling), partial(positions.after_handling, game, handling)
    handled = None if memory.has_slid else memory.handled
    if last and (fuller := _with_later_evidence(last.weighing, weighing.evidence, handled)):
        return PhaseResult(memory, then=(partial(shots.revise, game, fuller), *compare))
    return PhaseResult(memory, then=compare)


def _with_hands_of(seen: Observation, memory: Memory) -> Memory:
    """Add an observation to what is remembered of where hands have been since the last shot."""
    if seen.gaps:
        return replace(memory, out_of_sight=None, handled=None)
    may_have_shot = memory.suspect is not None and memory.suspect.cost < COSTS.out_of_turn
    has_slid = any(math.dist(track.path_mm[0], track.path_mm[-1]) > DISTANCES.least_run_mm for track in seen.tracks)
    return replace(
        memory,
        out_of_sight=None if may_have_shot else memory.out_of_sight and memory.out_of_sight.overlap(seen.after.hidden),
        handled=memory.handled and Area.union([memory.handled, seen.covered]),
        has_slid=memory.has_slid or has_slid or may_have_shot,
    )


def _is_new_round(
    game: RefereeGame, lying: Iterable[Lying], seen: Observation, memory: Memory, state: MatchState
) -> bool:
    """Whether the board at the end of an observation, with these pieces on it, shows that the open round is over."""
    pieces = [*(piece for piece, _ in lying), *(piece for piece in seen.after.pieces if piece.place == "ditch")]
    earlier = memory.last.observation.after.pieces if memory.last else ()
    in_view = [piece for piece in earlier if seen.after.hidden.gap_mm(piece.mm) > piece.radius_mm]
    return not state.is_solo and game.is_new_round(pieces, in_view, seen.layout, state)


def _close_round(game: RefereeGame, memory: Memory, state: MatchState) -> PhaseResult:
    """Settle a round's last shot, which no other follows."""
    phases = shots.complete_round, positions.after_the_last_shot
    return PhaseResult(memory, then=tuple(partial(phase, game) for phase in phases))


def _ask_about_lost_video(game: RefereeGame, memory: Memory, state: MatchState) -> PhaseResult:
    """Ask about video that was lost after the last shot seen."""
    questions = tuple(about_lost_video(shots.situation_of(game, memory, state), before=None))
    return PhaseResult(memory, (LostVideo(questions=questions),) if questions else ())


def _likelier_suspect(weighing: Weighing, old: Suspect | None, state: MatchState) -> Suspect | None:
    """Return the handling since the last shot that looks most like a shot by the side that is due."""
    if (
        not weighing.calls
        or weighing.margin > 0
        or weighing.calls[0].explanation.team != state.play.turn
        or state.is_solo
    ):
        return old
    shot, cost = weighing.calls[0].explanation, -weighing.margin
    end_mm, layout = shot.fates[0].mm, shot.observation.layout
    # A piece that was only remembered under a hand was not seen standing ready.
    was_ready = shot.flick and shot.flick.has_stood and not (shot.flick.piece and shot.flick.piece.is_hidden)
    if was_ready and (not end_mm or layout.launch_gap_mm(end_mm) > DISTANCES.track_end_mm):
        cost = min(cost, COSTS.unshot + cost / BELIEFS.keep_within / 2)
    new = Suspect(weighing, cost)
    if not old:
        return new if cost < BELIEFS.keep_within else None
    return min(new, old, key=lambda each: each.cost + COSTS.moving_start * (not each.is_unlike_clearing))


def _with_later_evidence(shot: Weighing, later: Evidence, handled: Area | None) -> Observation | None:
    """Return the last shot's observation if this one adds to it: a piece ran on, a hand lifted, or a piece was read."""
    ruled, fuller, seen = shot.handling.observation, shot.handling.observation, later.observation
    if _goes_on(ruled, later):
        return joined(ruled, seen)
    near = shot.near_calls
    is_hidden = any(fate.way is Way.HIDDEN for call in near for fate in call.explanation.fates)
    is_in_doubt = any(call.verdict != near[0].verdict for call in near) and any(p.is_hidden for p in ruled.after.pieces)
    if (is_hidden or is_in_doubt) and seen.after.time_s - ruled.after.time_s < MEMORIES.reveal_s:
        fuller = revealed(ruled, seen.after)
    fuller = reread(fuller, seen.after, handled) if handled else fuller
    return None if fuller is ruled else fuller


def _goes_on(shot: Observation, later: Evidence, may_rebound: bool = True) -> bool:
    """Whether a shot was not over: with no hand near, a piece ran on at once, or soon ran in from the ditch."""
    seen = later.observation
    for run in later.runs if seen.before.time_s == shot.after.time_s else ():
        lag_s, depths = run.times_s[0] - shot.after.time_s, depths_mm(seen.layout, run.path_mm)
        is_free = all(cover.area.gap_mm(run.path_mm[0]) > DISTANCES.aiming_hand_mm for cover in seen.covers)
        runs_in = seen.layout.ditch and depths[0] < DISTANCES.aiming_hand_mm < depths.max()
        if (
            is_free
            and run.length_mm
            and lag_s < (MEMORIES.rebound_s if runs_in and may_rebound else DISTANCES.long_gap_s)
        ):
            return True
    return False


def _end_round(game: RefereeGame, memory: Memory, state: MatchState) -> PhaseResult:
    """End the open round, and forget what belonged to it."""
    ended = replace(memory, last=None, suspect=None, glimpses=(), queried=frozenset())
    if not state.play.shots:
        return PhaseResult(ended)
    return PhaseResult(replace(ended, is_partly_unseen=False), round_ending(game, state, memory.is_partly_unseen))


def round_ending(game: RefereeGame, state: MatchState, is_partly_unseen: bool = False) -> tuple[Event, ...]:
    """Return the events that end the open round, with a question if shots may have been missed."""
    is_in_doubt = is_partly_unseen or game.is_a_shot_short(state)
    asked = (LostVideo(questions=(about_short_round(game, state),)),) if is_in_doubt else ()
    return *asked, EndRound()
