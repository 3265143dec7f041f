"""Which side a disc belongs to: by its colour, and for a shot disc also by the seat that it came from."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from calibration.arrays import Array
from crokicam.games.crokinole.referee_stock import on_surface
from crokicam.match import MatchState
from crokicam.match.events import Colours
from crokicam.match.values import Colour
from crokicam.watch.look import Look
from vision.colour import appearance, name_of
from vision.crokinole.discs import Disc
from vision.sighting import Rgb

# Discs of one set differ by less than this across a board, in the units of `appearance`.
OTHER_COLOUR = 17.0
# A shot from a side's usual seat counts for this much, so a seat decides only between colours that are alike.
SEAT_WEIGHT = 9.0
# A side's colour is the median of its last few shot discs, so that it follows the light.
REMEMBERED_DISCS = 7


class Sides:
    """Team 0 is the first colour that it is asked about, unless the match knows better."""

    def __init__(self) -> None:
        self._seen: tuple[deque[Array], ...] = tuple(deque(maxlen=REMEMBERED_DISCS) for _ in range(2))
        self._names: list[Colour | None] = [None, None]
        self._seats: list[Array | None] = [None, None]
        self._first_light: Array | None = None

    def recall(self, state: MatchState) -> None:
        """Take over the colours of a match that was begun before this referee was."""
        for seen, team in zip(self._seen, state.teams, strict=True):
            if team.rgb and not seen:
                seen.append(appearance(team.rgb[::-1])[0])

    def announce(self, state: MatchState) -> Iterator[Colours]:
        first, second = (None if team.rgb else name for team, name in zip(state.teams, self._names, strict=True))
        if first or second:
            yield Colours(colours=(first, second))

    def team_of(self, disc: Disc, look: Look) -> int:
        colour = self._levelled(disc.rgb, look)
        team = int(np.argmin(self._gaps(colour, self._stranger_gap(disc, look))))
        if not self._seen[team]:
            self._seen[team].append(colour)
        self.name(team, disc.rgb)
        return team

    def name(self, team: int, rgb: Rgb) -> None:
        """A side is named after the first of its discs that is seen at rest."""
        if not self._names[team]:
            name, other = name_of(rgb), self._names[1 - team]
            if other and other.name == name:
                name = f"{'light' if sum(rgb) > sum(other.rgb or ()) else 'dark'} {name}"
            self._names[team] = Colour(name=name, rgb=rgb)

    def differ(self, rgb: Rgb | Array, look: Look, other_rgb: Rgb | Array, other_look: Look) -> bool:
        """Whether two discs are of opposite sides. Nothing is learned from them."""
        first, second = self._levelled(rgb, look), self._levelled(other_rgb, other_look)
        if all(self._seen):
            return bool(np.argmin(self._gaps(first)) != np.argmin(self._gaps(second)))
        return math.dist(first, second) > OTHER_COLOUR

    def shooter(self, rgb: Rgb | Array, look: Look, from_mm: Array, players: int) -> int:
        """Whose shot it was. What it shows of that side's colour and seat is learned."""
        colour, seat = self._levelled(rgb, look), from_mm / math.hypot(*from_mm)
        gaps = self._gaps(colour)
        for team, usual in enumerate(self._seats):
            if usual is not None:
                # Opponents sit opposite in singles. In doubles partners do.
                likeness = seat @ usual if players == 2 else 2 * abs(seat @ usual) ** 2 - 1
                gaps[team] -= SEAT_WEIGHT * float(np.sign(likeness)) / (1 + (self._seats[1 - team] is not None))
        team = int(np.argmin(gaps))
        self._seen[team].append(colour)
        self._seats[team] = np.where(np.abs(seat) == np.abs(seat).max(), np.sign(seat), 0)
        return team

    def _gaps(self, colour: Array, unseen_gap: float = OTHER_COLOUR) -> list[float]:
        return [math.dist(colour, np.median(seen, axis=0)) if seen else unseen_gap for seen in self._seen]

    def _stranger_gap(self, disc: Disc, look: Look) -> float:
        """How far from the one known colour a disc must be to be of the other.

        In a dim or pale picture the two lie close. If the reader sees both on the surface, the nearer is the known one.
        """
        others = [other for other in on_surface(look) if other.team != disc.team]
        gaps = [min(self._gaps(self._levelled(other.rgb, look))) for other in others]
        return min([OTHER_COLOUR, *gaps])

    def _levelled(self, rgb: Rgb | Array, look: Look) -> Array:
        """As it would have looked in the light that the match began in."""
        light = look.viewpoint.overhead.board_colour(look.view) + 1
        if self._first_light is None:
            self._first_light = light
        return np.asarray(appearance(np.array(rgb[::-1]) * self._first_light / light)[0])
