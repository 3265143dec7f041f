"""Notices when the players have changed to pieces of another colour."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from crokicam.evening.flicks import in_play, on_the_surface
from crokicam.match import MatchState
from crokicam.match.state import Status
from crokicam.referee import RefereeGame
from crokicam.referee.comparison import is_at
from crokicam.referee.parameters import MEMORIES
from crokicam.referee.sides import Palette
from vision.colour import Appearance
from vision.observation import Observation, Point

# Other pieces are in use once those of one new colour have lain in this many places in play. Shots that leave nothing
# in play show their colour only on the line, so as many places there will do.
PLACES = 3
# Nobody changes pieces in a round that has had this many shots, without first clearing it.
UNDER_WAY_SHOTS = 10


class _Stranger(NamedTuple):
    """A piece of neither side's colour."""

    mm: Point
    shade: Appearance
    is_in_play: bool  # or else it stands on the line, or is out
    bare_s: float  # when the board was last empty before it came


class OtherPieces:
    """Follows the pieces of neither side's colour that have come into play since the board was last empty."""

    def __init__(self, game: RefereeGame) -> None:
        self._game = game
        self._bare_s: float | None = None  # when the board was last empty, until both sides have had a piece on it
        self._strange: list[_Stranger] = []
        self._sides_seen: set[int] = set()  # those whose colours have been in play since before the first stranger

    @property
    def since_s(self) -> float | None:
        """When the board was empty before other pieces came into use, if they have."""
        for first in self._strange:
            alike = (each for each in self._strange if math.dist(first.shade, each.shade) < MEMORIES.other_colour)
            if max(Counter(each.is_in_play for each in alike).values()) >= PLACES:
                return self._strange[0].bare_s  # the other side may have begun, with a new colour too
        return None

    def note(self, seen: Observation, state: MatchState, palette: Palette) -> None:
        if not self._game.has_colours:
            return
        lying = in_play(self._game, seen.after, seen.layout, state)
        if not lying and len(state.play.shots) < UNDER_WAY_SHOTS:
            self._bare_s = seen.after.time_s
            if not self._strange:
                self._sides_seen = set()
        if self._bare_s is None:
            return
        if state.status is Status.PRACTICE:  # a colour that is only presumed may be the last match's
            palette = replace(palette, presumed=None)
        for piece in on_the_surface(seen.after):
            shade = palette.shade_of(piece.rgb, seen.after.rgb)
            if not palette.is_neither(piece.rgb, seen.after.rgb):
                self._sides_seen.add(palette.team_costs(shade)[0] > 0)
            elif (piece in lying or not lying) and not any(is_at(piece, each.mm) for each in self._strange):
                self._strange.append(_Stranger(piece.mm, shade, piece in lying, self._bare_s))
        # With both sides' own colours in play, anything else is a stray piece or a trick of the light.
        if len(self._sides_seen) == 2 and not _may_be_one_colour(palette, state):
            self._bare_s, self._strange = None, []


def _may_be_one_colour(palette: Palette, state: MatchState) -> bool:
    """Whether the referee may have made two sides of somebody who warmed up alone with one colour."""
    first, second = palette.shades
    is_alike = first is not None and second is not None and math.dist(first, second) < MEMORIES.other_colour
    return is_alike and not any(played.is_played_out for played in state.rounds)
