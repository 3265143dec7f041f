"""Tells the sides apart, by the colour of their pieces and by the seats that they shoot from."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from crokicam.match import MatchState
from crokicam.referee.comparison import is_at
from crokicam.referee.parameters import COSTS, MEMORIES
from vision.colour import Appearance, appearance_of, side_logit, two_typical
from vision.observation import Observation, Point, RestingBoard, RestingPiece, Rgb


@dataclass(frozen=True)
class Palette:
    """What each side's pieces look like, in the light that the first was seen in."""

    samples: tuple[tuple[Appearance, ...], tuple[Appearance, ...]] = ((), ())
    light: Rgb | None = None  # the board's own colour then
    logged: tuple[Rgb | None, ...] = (None, None)  # the colours that the log had when this was last compared with it
    presumed: int | None = None  # a side that has not shot yet, whose colour is that of what lay on the board

    @cached_property
    def shades(self) -> list[Appearance | None]:
        """Each side's median appearance, or None for a side that has not been seen."""
        return [_median(samples) if samples else None for samples in self.samples]

    def shade_of(self, rgb: Rgb, light: Rgb) -> Appearance:
        """Return the appearance of a colour that was seen on a board of the colour `light`."""
        return appearance_of(rgb, light, self.light or light)

    def team_costs(self, shade: Appearance) -> tuple[float, float]:
        """Return the cost of a piece of this appearance being each side's."""
        first, second = self.shades
        if self._casts_doubt(shade):
            logit = 0.0
        elif first and second:
            logit = -float(side_logit(shade, first, second))
        elif known := first or second:
            logit = (math.dist(shade, known) - MEMORIES.other_colour) / 3 * (1 if first else -1)
        else:
            logit = 0.0
        return min(max(logit, 0), COSTS.other_kind), min(max(-logit, 0), COSTS.other_kind)

    def strangeness(self, shade: Appearance) -> float:
        """Return what to take from a piece's logit for its having neither side's colour."""
        if self._casts_doubt(shade):
            return 0.0
        gaps = [math.dist(shade, known) if known else 0 for known in self.shades]
        return min(COSTS.strange_colour * (min(gaps) / MEMORIES.unlike_colour) ** 2, COSTS.other_kind)

    def is_neither(self, rgb: Rgb, light: Rgb) -> bool:
        """Whether both sides' colours are settled, and this is a third."""
        shade = self.shade_of(rgb, light)
        return self.presumed is None and all(
            known and math.dist(shade, known) > MEMORIES.third_colour for known in self.shades
        )

    def refutes(self, team: int, rgb: Rgb, light: Rgb) -> bool:
        """Whether a shot piece shows that the side had been given the colour of something else."""
        known, shade = self.shades[team] if self.presumed == team else None, self.shade_of(rgb, light)
        return self._casts_doubt(shade) or (known is not None and math.dist(shade, known) > MEMORIES.unlike_colour)

    def _casts_doubt(self, shade: Appearance) -> bool:
        """Whether the sides, on few samples, may be two shades of one colour, and this the other colour."""
        first, second = self.shades
        if not (first and second) or min(map(len, self.samples)) >= MEMORIES.settled_samples:
            return False
        least = max(math.dist(first, second), MEMORIES.unlike_colour)
        return min(math.dist(shade, first), math.dist(shade, second)) > least

    def with_sample(self, team: int, rgb: Rgb, light: Rgb, is_shot: bool) -> Palette:
        """Add a piece to a side's samples. One that was not shot leaves the side's colour only presumed."""
        samples = list(self.samples)
        kept = () if self.refutes(team, rgb, light) else samples[team]
        samples[team] = (*kept, self.shade_of(rgb, light))[-MEMORIES.colour_samples :]
        presumed = (None if self.presumed == team else self.presumed) if is_shot else team
        return replace(self, samples=(samples[0], samples[1]), light=self.light or light, presumed=presumed)

    def guesses(self, colours: Sequence[Rgb], light: Rgb) -> list[Palette]:
        """Return the ways to fill in the sides that have not been seen, from the colours of the pieces in view."""
        shades = [self.shade_of(rgb, light) for rgb in colours]
        first, second = self.shades
        if (first and second) or not shades:
            return [self]
        if known := first or second:
            others = tuple(shade for shade in shades if math.dist(shade, known) > MEMORIES.other_colour)
            return [replace(self, samples=(self.samples[0] or others, self.samples[1] or others))]
        one, other = tuple(shades), tuple[Appearance, ...]()
        gaps = np.array([[math.dist(shade, each) for each in shades] for shade in shades])
        if gaps.max() > MEMORIES.other_colour:
            one, other = ((shades[index],) for index in two_typical(gaps))
        return [replace(self, samples=(one, other)), replace(self, samples=(other, one))]

    def following(self, logged: Sequence[Rgb | None], light: Rgb) -> tuple[Palette, bool]:
        """Adopt the colours that the log now has. Also return whether the sides have exchanged theirs."""
        if tuple(logged) == self.logged:
            return self, False
        given = [self.shade_of(rgb, light) if rgb else None for rgb in logged]

        def gap(shades: Iterable[Appearance | None]) -> float:
            pairs = zip(given, shades, strict=True)
            return sum(math.dist(new, old) if old else MEMORIES.unlike_colour for new, old in pairs if new)

        is_swapped = gap(self.shades[::-1]) < gap(self.shades)
        order = -1 if is_swapped else 1
        first, second = (
            samples if not new or (old and math.dist(new, old) < MEMORIES.unlike_colour) else (new,)
            for new, old, samples in zip(given, self.shades[::order], self.samples[::order], strict=True)
        )
        return Palette((first, second), self.light or light, tuple(logged)), is_swapped


def paint_on(board: RestingBoard, first_places: Sequence[Point], palette: Palette) -> list[RestingPiece]:
    """Return the pieces that are painted circles: there from the start, in a colour that nobody shoots."""
    old = (piece for piece in board.pieces if any(is_at(piece, mm) for mm in first_places))
    return [piece for piece in old if piece.place == "surface" and palette.is_neither(piece.rgb, board.rgb)]


def without_paint(seen: Observation, first_places: Sequence[Point], palette: Palette) -> Observation:
    """Remove the painted circles from both of an observation's boards."""

    def cleared(board: RestingBoard) -> RestingBoard:
        paint = paint_on(board, first_places, palette)
        return replace(board, pieces=tuple(piece for piece in board.pieces if piece not in paint))

    return replace(seen, before=cleared(seen.before), after=cleared(seen.after))


def seat_cost(state: MatchState, starts: Sequence[tuple[int, Point]], team: int, mm: Point) -> float:
    """Return from 0 to 1 how far a place is from a team's seat. `starts` are recent shots' ids and places.

    Each of those shots votes with a unit vector towards its seat, reversed if it was the other team's. In doubles
    partners sit opposite, so all angles are doubled first, which brings them together.
    """
    votes = 0j
    folds = state.rules.players // 2
    for id, start in reversed(starts):
        if shot := state.shot(id):
            quarter = round(cmath.phase(complex(*start)) / (math.pi / 2))
            votes += 1j ** (quarter * folds) * (1 if shot.team == team else -1)
            if "corrected" in shot.flags:
                break  # the players may have changed ends
    if abs(votes) < 0.5:
        return 0.0
    off_degrees = abs(math.degrees(cmath.phase(complex(*mm) ** folds / votes))) / folds
    return float(np.clip((off_degrees - MEMORIES.seat_degrees) / 15, 0, 1))


def _median(shades: Sequence[Appearance]) -> Appearance:
    first, second, third = (sorted(values)[len(values) // 2] for values in zip(*shades, strict=True))
    return first, second, third
