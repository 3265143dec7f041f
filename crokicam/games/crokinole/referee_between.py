"""What happens between the shots that are seen: tidying, the players' own rulings, sweeps, and shots that were not."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from calibration.arrays import Array
from crokicam.games.crokinole.match_events import Disc, Position, Shot
from crokicam.games.crokinole.match_round import Round
from crokicam.games.crokinole.referee_doubts import missed_shot, unsure_discs
from crokicam.games.crokinole.referee_sides import Sides
from crokicam.games.crokinole.referee_stock import (
    SAME_PLACE_MM,
    Lying,
    Stock,
    board_of,
    entry,
    logged_places,
    points_of,
    take_stock,
)
from crokicam.match import MatchState
from crokicam.match.events import EndRound, Event, Warn
from crokicam.watch.game import CurrentMatch
from crokicam.watch.look import Changes, Look
from rules.crokinole import Rules
from vision.crokinole import discs
from vision.crokinole.discs import Place
from vision.sighting import Point, Rgb

# A ditch only fills during a round. One that has lost this many discs, and this share of them, has been swept.
FULL_DITCH, SWEPT_DITCH, DITCH_AFTER_A_CUT = 3, 0.75, 0.5
# If more discs than this have moved unseen, it was more than one shot, and how many cannot be known.
MOST_MOVED_UNSEEN = 2
# A shot that is too feeble to be seen running stops within this of the flick.
FEEBLE_SHOT_S = 0.2
JOINED_LATE = "Discs were already in play at the first shot seen. 20s made before it are not counted."


@dataclass(frozen=True)
class _Arrival:
    """A disc that came into play with no shot seen. It counts as shot only if the other side plays next."""

    look: Look
    disc: discs.Disc


class Between:
    def __init__(self, sides: Sides) -> None:
        self.settled: Look | None = None  # the board when the log was last true to it
        self._sides = sides
        self._arrival: _Arrival | None = None
        self._is_bare = False  # and no shot has been played since

    def settle(self, look: Look, is_bare: bool = False) -> None:
        self.settled, self._arrival, self._is_bare = look.to_keep(), None, is_bare

    def changes(self, look: Look) -> Changes:
        return Changes(self.settled.view if self.settled else None, look)

    def rest(self, look: Look, match: CurrentMatch, but: discs.Disc | None = None) -> Iterator[Event]:
        """Reading the discs is costly, so it is done only if the board may have been swept or have a new disc."""
        state, changes = match(), self.changes(look)
        may_be_bare = not self._is_bare and all(changes.at(disc.mm) for disc in state.shown.discs if disc.mm)
        if not may_be_bare and not self._may_have_gained(look, changes, state):
            return
        stock = take_stock(look, state.play, changes, but)
        scoring = [disc for disc in stock.strangers if disc.seen and points_of(disc.seen, look, state.rules)]
        if not scoring and not stock.in_play and not stock.ruled_off:
            yield from self._cleared(look, stock, match)
        elif state.play.shots and not stock.in_play and self._has_ditch_lost(look, DITCH_AFTER_A_CUT):
            # The video has cut to a later round.
            self.settled, self._arrival = None, None
            yield EndRound()
        elif self.settled and (state.play.shots or self._is_bare):
            known = [self._arrival.disc.mm] if self._arrival else []
            for disc in scoring:
                if disc.seen and changes.at(disc.mm) and not look.hides(disc.mm) and not _among(disc.mm, known):
                    yield from self.next_is(disc.seen.rgb, look, match)
                    self._arrival = _Arrival(look.to_keep(), disc.seen)
                    break

    def next_is(self, rgb: Rgb | Array, look: Look, match: CurrentMatch) -> Iterator[Event]:
        """A disc of this colour has been played."""
        if self._arrival and self._sides.differ(self._arrival.disc.rgb, self._arrival.look, rgb, look):
            yield from self._count_arrival(match)

    def no_more_shots(self, match: CurrentMatch) -> Iterator[Event]:
        """No reply follows a round's last shot, so there the count speaks for a disc that came unseen."""
        if sum(match().play.shots_left) == 1:
            yield from self._count_arrival(match)

    def follow_the_players(
        self,
        look: Look,
        shooter: discs.Disc | None,
        is_tidied: Callable[[Point], bool],
        state: MatchState[Rules, Round],
    ) -> Iterator[Event]:
        """The board that the players shoot on is the true one, whatever the log had."""
        changes = self.changes(look)
        stock = take_stock(look, state.play, changes, shooter)
        left = [
            disc
            for disc in _left_in_play(look, stock, changes, state)
            if not (state.play.to_remove and is_tidied(disc.mm))
        ]
        kept, new, _ = self._entries(look, stock, left, state)
        yield from self._sides.announce(state)
        if new and not state.play.is_begun:
            yield Warn(kind="joined_late", message=JOINED_LATE, time_s=look.time_s)
        if left or stock.missing:
            yield Position(discs=(*kept, *new), questions=tuple(unsure_discs(look, new)))

    def _may_have_gained(self, look: Look, changes: Changes, state: MatchState[Rules, Round]) -> bool:
        radius_mm = look.viewpoint.overhead.field.radius_mm
        known = [(0.0, 0.0), *logged_places(state.shown), *([self._arrival.disc.mm] if self._arrival else [])]
        inside = [mm for mm in changes.pieces_mm() if math.hypot(*mm) < board_of(look).rings_mm[2] - radius_mm / 2]
        return any(not _among((x, y), known, radius_mm) for x, y in inside)

    def _cleared(self, look: Look, stock: Stock, match: CurrentMatch) -> Iterator[Event]:
        """No disc is in play. Players who call a foul take off one colour only, and leave the ditch alone."""
        is_ditch_swept = self._has_ditch_lost(look, SWEPT_DITCH)
        is_swept = len({disc.team for disc in stock.missing}) == 2 or len(stock.missing) > 2 or is_ditch_swept
        if is_swept:
            yield from self.no_more_shots(match)
        if is_swept and match().play.shots:
            yield EndRound()
        if not match().play.shots and not (self._is_bare and self._arrival):
            self.settle(look, is_bare=True)

    def _has_ditch_lost(self, look: Look, share: float) -> bool:
        had = _in_ditch(self.settled) if self.settled else 0
        return had - _in_ditch(look) >= max(FULL_DITCH, share * had)

    def _count_arrival(self, match: CurrentMatch) -> Iterator[Event]:
        arrival, self._arrival, state = self._arrival, None, match()
        if not arrival or not self.settled:
            return
        look, changes = arrival.look, self.changes(arrival.look)
        team = self._sides.team_of(arrival.disc, look)
        stock = take_stock(look, state.play, changes)
        kept, new, missing = self._entries(look, stock, _left_in_play(look, stock, changes, state), state)
        shooter = next((disc for disc in new if disc.team == team), None)
        is_one_shot = len(new) == 1 and len(stock.missing) <= MOST_MOVED_UNSEEN
        if shooter and is_one_shot and (team == state.play.turn or not state.play.shots):
            gone = [Disc(id=disc.id, team=disc.team, points=0, moved=True) for disc in missing]
            time_s = min(max(look.stirred_s(arrival.disc.mm) - FEEBLE_SHOT_S, self.settled.time_s), look.time_s)
            self.settle(look)
            yield from self._sides.announce(state)
            yield Shot(
                team=team, time_s=time_s, shooter=shooter.id, discs=(*kept, *new, *gone), questions=(missed_shot(),)
            )

    def _entries(
        self, look: Look, stock: Stock, left: list[Lying], state: MatchState[Rules, Round]
    ) -> tuple[list[Disc], list[Disc], list[Disc]]:
        """The discs that stay in play, those that are new, and those that are gone.

        A new disc of the colour of a missing one is that one, shifted.
        """
        missing, ids, new = list(stock.missing), count(state.next_piece_id), list[Disc]()
        kept = [disc.logged.but(moved=False) for disc in stock.in_play if disc.logged]
        for disc in left:
            assert disc.seen
            team = disc.logged.team if disc.logged else self._sides.team_of(disc.seen, look)
            alike = [lost for lost in missing if lost.team == team and not disc.logged]
            same = min(alike, key=lambda lost: math.dist(lost.mm or disc.mm, disc.mm), default=disc.logged)
            missing = [lost for lost in missing if lost is not same]
            logged = entry(disc.seen, same.id if same else next(ids), team, look, state.rules, moved=True)
            (kept if same else new).append(logged)
        # A disc that was added by hand may have no place at which to miss it.
        return kept + [disc for disc in missing if not disc.mm], new, [disc for disc in missing if disc.mm]


def _left_in_play(look: Look, stock: Stock, changes: Changes, state: MatchState[Rules, Round]) -> list[Lying]:
    """Scoring discs that the log does not have in play."""
    unlisted = (*stock.ruled_off, *(disc for disc in stock.strangers if changes.at_piece(disc.mm)))
    return [disc for disc in unlisted if disc.seen and points_of(disc.seen, look, state.rules)]


def _among(mm: Point, places: list[Point], within_mm: float = SAME_PLACE_MM) -> bool:
    return any(math.dist(mm, place) < within_mm for place in places)


def _in_ditch(look: Look) -> int:
    return sum(disc.place == Place.DITCH for disc in look.sighting.pieces)
