"""What each sign of warm-up and play costs.

As in the referee, a cost is a negative log likelihood. Those here were set by judgement and trial.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class SpellCosts:
    # A wait of this many times the players' usual one is as likely to be a stop as not.
    stopping_wait: float = 2.2
    doubled_wait: float = 2.2  # the cost of each doubling or halving of that
    # Of a round going on through a sign that play had stopped.
    lifted: float = 0.75  # hands took a lone piece off, as they do for fouls under other rules
    any_lifted: float = 1.75  # that they ever did
    swept_piece: float = 2.75  # for each of several that they cleared away at once
    swept_most: float = 8.0
    ditch_emptied: float = 2.0  # some players do that as they go
    long_wait: float = 2.0  # at most, with nothing left in play
    pause: float = 7.0  # a break, likewise
    # Of a spell beginning where play seems to have gone on.
    short_wait: float = 3.0  # at most
    ditch_kept: float = 3.0  # nobody took back the pieces that lay there
    # Of a round.
    out_of_turn: float = 2.0  # for each shot
    extra_shot: float = 3.0
    missed_shot: float = 2.0
    missed_without_trace: float = 1.5  # it is short, and nothing shows where a shot was missed
    unfresh_start: float = 4.0  # the board was not set for its first shot
    given_up: float = 6.0
    given_up_first: float = 2.0  # it was its match's first
    no_break: float = 2.0  # it was given up, and no break was seen to follow
    played_on: float = 4.0  # but another round did
    # Of a warm-up.
    warm_up_shot: float = 0.65
    warm_up_stop: float = 1.0  # at most, for each sign of a stop in it, as people clear up and begin again
    false_start: float = 2.0  # the play begins with one, or with a round that is given up
    in_a_match: tuple[float, ...] = (14.0, 3.0, 0.0)  # by how many of these precede it: a round given up, and a break
    # Of all the rounds having another length than the rules say, or than the earlier rounds had.
    preset_length: float = 5.0  # another preset's, while no round is certain
    other_length: float = 10.0
    counted_back: float = 6.0  # only such a length shows where a warm-up ended


COSTS = SpellCosts()
# At a board that is on practice, a match begins with the first shots in turn on a fresh board, whatever came before.
PRACTICE_COSTS = replace(COSTS, out_of_turn=6.0, short_wait=0.0, ditch_kept=0.0, unfresh_start=math.inf)
