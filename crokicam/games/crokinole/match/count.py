"""One count of a crokinole round, from what was seen and what was typed."""

from __future__ import annotations

from collections.abc import Iterable

from crokicam.games.crokinole.match.events import Disc, Totals
from rules.crokinole.value import TWENTY
from rules.series import Pair, added, less


def points_of(discs: Iterable[Disc], twenties: Pair) -> Pair:
    points = [TWENTY * count for count in twenties]
    for disc in discs:
        points[disc.team] += disc.points
    return points[0], points[1]


def by_team(discs: Iterable[Disc]) -> Pair:
    """Count each side's discs."""
    teams = [disc.team for disc in discs]
    return teams.count(0), teams.count(1)


def _at_least_nothing(count: Pair) -> Pair:
    return max(count[0], 0), max(count[1], 0)


class Count:
    """A round's 20s and typed points.

    A typed figure is held as its difference from what had been seen, so that a later correction of a shot or a disc
    still shows.
    """

    def __init__(self) -> None:
        self.seen_twenties: Pair = (0, 0)
        self._unseen_twenties: Pair = (0, 0)
        self._typed: Totals | None = None  # the last to give points

    @property
    def twenties(self) -> Pair:
        return _at_least_nothing(added(self.seen_twenties, self._unseen_twenties))

    def see(self, twenties: Pair) -> None:
        self.seen_twenties = added(self.seen_twenties, twenties)

    def type_in(self, totals: Totals) -> None:
        if totals.twenties is not None:
            self._unseen_twenties = less(totals.twenties, totals.seen_twenties or self.seen_twenties)
        if totals.points is not None or totals.discs is not None:
            self._typed = totals

    def typed_points(self, seen_points: Pair) -> Pair | None:
        """Return the typed points, moved by the corrections since. None if none were typed."""
        points = self._corrected(seen_points)
        return points and _at_least_nothing(points)

    def is_overdrawn(self, seen_points: Pair) -> bool:
        """Whether corrections have taken more from a typed figure than it held."""
        return min(*added(self.seen_twenties, self._unseen_twenties), *(self._corrected(seen_points) or ())) < 0

    def _corrected(self, seen_points: Pair) -> Pair | None:
        if self._typed is None or self._typed.points is None:
            return None
        return added(self._typed.points, less(seen_points, self._typed.seen_points or seen_points))
