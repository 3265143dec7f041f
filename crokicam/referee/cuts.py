"""Follows edited video across cuts to another camera, and passes over repeats of a shot."""

from __future__ import annotations

import math
from dataclasses import replace

from crokicam.match import MatchState
from crokicam.referee.comparison import best_turn, in_first_view, joined, settled_places
from crokicam.referee.explanation import Explanation
from crokicam.referee.game import RefereeGame
from crokicam.referee.memory import Memory
from crokicam.referee.parameters import DISTANCES, MEMORIES
from vision.observation import Observation, RestingBoard


def across_cuts(
    game: RefereeGame, seen: Observation, memory: Memory, state: MatchState
) -> tuple[Memory, Observation | None]:
    """Return the observation to rule on, or None while the video repeats a shot.

    It is turned into one view, and joined to any that a cut ended in mid-shot.
    """
    is_cut = seen.is_new_view or any(gap.cause == "no_board" for gap in seen.gaps)
    cut_short, since_s = memory.cut_short, memory.repeating_since_s
    lost_s = sum(gap.end_s - gap.start_s for gap in seen.gaps if gap.cause == "lost_frames")
    memory = replace(memory, lost_s=max(memory.lost_s, lost_s))
    if lost_s >= MEMORIES.two_shots_s:
        # What follows so long a gap says nothing of the shot, or the doubtful handling, that came before it.
        memory, cut_short = replace(memory, suspect=None, last=None, is_partly_unseen=True), None
    memory = replace(memory, starts=() if seen.is_new_view else memory.starts, has_cut=memory.has_cut or is_cut)
    if is_cut and _shows_earlier_position(game, seen, memory, state):
        return replace(memory, repeating_since_s=seen.after.time_s), None
    if since_s is not None:
        is_over = is_cut or seen.after.time_s - since_s > MEMORIES.longest_repeat_s
        if not (is_over or _shows_latest_position(game, seen, memory, state)):
            return memory, None
        memory, seen = replace(memory, repeating_since_s=None), replace(seen, tracks=())
        if not cut_short:
            return memory, None
    # Something that never comes to rest is no cut, and what follows it may be another shot.
    is_cut_short = not seen.is_at_rest and seen.after.time_s - seen.before.time_s < MEMORIES.reveal_s
    memory = replace(memory, cut_short=seen if is_cut_short else None)
    if seen.is_new_view or since_s is not None:
        seen = in_first_view((cut_short or seen).before, seen)
    return memory, joined(cut_short, seen) if cut_short and (seen.gaps or since_s is not None) else seen


def is_repeat(shot: Explanation, memory: Memory) -> bool:
    """Whether a shot repeats a recent one, from the same position to the same.

    Where many shots would look alike, as on an empty board, only one just after a cut is a repeat.
    """
    seen = shot.observation
    before, after = (settled_places(board, seen.layout) for board in (seen.before, seen.after))
    is_distinctive = bool(before) and best_turn(before, after)[1] > 1
    earlier = memory.recent if is_distinctive else memory.recent[-1:] if memory.has_cut else ()
    is_same = _is_same if memory.has_cut else _is_unmoved
    return any(
        each.team == shot.team
        and is_same(each.observation.before, seen.before, seen)
        and is_same(each.observation.after, seen.after, seen)
        for each in earlier
    )


def _shows_earlier_position(game: RefereeGame, seen: Observation, memory: Memory, state: MatchState) -> bool:
    """Whether the board is back as it was before a recent shot, and differs from the latest position."""
    earlier = (shot.observation.before for shot in memory.recent)
    is_earlier = any(settled_places(board, seen.layout) and _is_same(board, seen.after, seen) for board in earlier)
    return is_earlier and not _shows_latest_position(game, seen, memory, state)


def _shows_latest_position(game: RefereeGame, seen: Observation, memory: Memory, state: MatchState) -> bool:
    """Whether the board is as the last shot left it, or as it should be once that is tidied."""
    logged = [each.mm for each in game.logged(state.play) if each.mm and each.is_in_play]
    logged = [mm for mm in logged if seen.layout.launch_gap_mm(mm) > DISTANCES.on_the_line_mm]
    is_tidied = not best_turn(logged, settled_places(seen.after, seen.layout))[1]
    return is_tidied or any(_is_same(shot.observation.after, seen.after, seen) for shot in memory.recent[-1:])


def _is_same(one: RestingBoard, other: RestingBoard, seen: Observation) -> bool:
    """Whether two boards hold one position, perhaps as different cameras see it."""
    return not best_turn(settled_places(one, seen.layout), settled_places(other, seen.layout))[1]


def _is_unmoved(one: RestingBoard, other: RestingBoard, seen: Observation) -> bool:
    """Whether two boards match as exactly as a repeat from one camera would, and two like shots would not."""
    first, second = (settled_places(board, seen.layout) for board in (one, other))
    return len(first) == len(second) and all(
        any(math.dist(mm, each) < DISTANCES.new_view_jitter_mm for each in second) for mm in first
    )
