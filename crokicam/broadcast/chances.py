"""The chance of the round in a published video: its bar, and how far each shot moved it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from crokicam.broadcast.timeline import Cue
from crokicam.coach import chances_in
from crokicam.match import MatchState
from crokicam.match.scoreboard import with_chance


def swing_of(team: int, before: float, after: float) -> float:
    """Returns how far a team's shot moved the first side's chance, in the shooter's favour.

    The largest moves either way are mostly fouls and misses, which make no reel.
    """
    return before - after if team else after - before


def with_chances(cues: Sequence[Cue], state: MatchState, has_bar: bool) -> list[Cue]:
    """Gives each shot its swing, and with `has_bar` puts the chance on the scoreboard that follows it."""
    chances = chances_in(state, is_fitted=True)
    teams = {shot.id: shot.team for shot in state.all_shots()}

    def coached(cue: Cue) -> Cue:
        if cue.shot is None or cue.shot.id not in chances:
            return cue
        _, after = chances[cue.shot.id]
        scoreboard_json = with_chance(cue.scoreboard, after).model_dump_json() if has_bar else cue.scoreboard_json
        swing = swing_of(teams[cue.shot.id], *chances[cue.shot.id])
        return replace(cue, shot=replace(cue.shot, swing=swing), scoreboard_json=scoreboard_json)

    return list(map(coached, cues))
