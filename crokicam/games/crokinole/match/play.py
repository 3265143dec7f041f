"""Plays a crokinole round's events through."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from crokicam.games.crokinole.match.corrections import BoardChange, Corrected
from crokicam.games.crokinole.match.count import Count, by_team, points_of
from crokicam.games.crokinole.match.events import Disc, Position, Ruling, Shot, Totals
from crokicam.games.crokinole.match.round import Played, Removal, Round
from crokicam.match.rounds import Flag, Opening, flags
from crokicam.match.sheet import Sheet
from rules.crokinole import Foul, Rules
from rules.crokinole.layout import SURFACE_MM
from rules.crokinole.value import TWENTY
from rules.seats import seat_for
from rules.series import Pair, added, leader, pair


def play(sheet: Sheet, opening: Opening, rules: Rules) -> Round:
    corrected = Corrected(sheet, rules)
    table = _Table(opening, rules)
    for step in corrected.steps:
        if table.shots and table.shots[-1].id == opening.until_shot and not isinstance(step.event, Position):
            break
        table.take(step)
    shots, totals, count = table.shots, table.totals, table.count
    is_full = len(shots) >= 2 * rules.shots_each and not opening.is_practice
    # With neither side's last shot seen, the log does not know how the discs lie.
    is_unseen = table.shots_by_hand_in_a_row >= 2
    complete = (is_full and not is_unseen) or sheet.is_ended or opening.is_closed
    complete = complete and opening.until_shot is None
    points = table.points
    winner = leader(points) if totals.winner is None or any(points) else totals.winner
    label, remark = opening.label("round"), None
    if complete and shots and not is_full and totals.points is None and totals.discs is None:
        remark = f"{label} was scored with {len(shots)} of its {2 * rules.shots_each} shots seen."
    elif any(total < TWENTY * each for total, each in zip(points, table.twenties, strict=True)) and any(points):
        remark = f"{label} has more 20s than its points allow. A side's points include its 20s."
    contradiction = f"{label} was counted by hand, and that takes more from a side than it had. Count it again."
    return Round(
        id=opening.id,
        game=opening.game,
        number=opening.number,
        complete=complete,
        awaits_count=is_full and is_unseen and not complete,
        points=points,
        awarded=rules.award(points, winner) if complete else (0, 0),
        winner=winner if complete else None,
        start_seat=table.start_seat(complete),
        has_all_shots=is_full,
        is_played_out=is_full and not is_unseen,
        is_starter_known=bool(shots) or totals.starter is not None or not complete,
        seat=table.next_seat,
        shots=tuple(shots),
        shots_left=(0, 0) if complete else table.shots_left,
        discs=tuple(table.discs.values()),
        other_discs=tuple(disc for disc in table.last_seen if disc.id not in table.discs),
        owners={disc.id: disc.team for step in corrected.steps for disc in step.event.discs or ()},
        to_remove=tuple(table.to_remove.values()),
        dismissed=tuple(corrected.dismissed.values()),
        twenties=table.twenties,
        seen_points=table.seen_points,
        seen_twenties=count.seen_twenties,
        points_known=any(points) or not (totals.points_unknown or totals.winner is not None),
        twenties_known=bool(shots or table.last_seen) or totals.twenties is not None,
        discs_known=table.has_seen_discs and points == table.points_of_discs_and_twenties,
        picture=sheet.picture,
        remark=remark,
        contradiction=contradiction if count.is_overdrawn(table.seen_points) else None,
        settled_pieces=frozenset(corrected.settled | table.recounted),
        moved_pieces=frozenset(table.moved_since),
    )


class _Table:
    """The board and the count, part of the way through a round."""

    def __init__(self, opening: Opening, rules: Rules) -> None:
        self.opening, self.rules = opening, rules
        self.discs: dict[int, Disc] = {}
        self.to_remove: dict[int, Removal] = {}
        self.last_seen: tuple[Disc, ...] = ()
        self.has_seen_discs = False
        self.count = Count()
        self.shots_by_hand_in_a_row = 0
        self.shots: list[Played] = []
        self.last: Shot | None = None
        self.totals = Totals()
        self.moved_since: set[tuple[int, int]] = set()
        self.recounted: set[tuple[int, int]] = set()
        self._placed_by: dict[int, int] = {}
        self._taken: Pair = (0, 0)
        self._due = opening.seat or 0
        self._joined_late = False
        self._foul_was_called = False

    @property
    def twenties(self) -> Pair:
        return self.count.twenties

    @property
    def points(self) -> Pair:
        return self.count.typed_points(self.seen_points) or self.points_of_discs_and_twenties

    @property
    def seen_points(self) -> Pair:
        return self._points_with(self.count.seen_twenties)

    @property
    def points_of_discs_and_twenties(self) -> Pair:
        return self._points_with(self.twenties)

    def _points_with(self, twenties: Pair) -> Pair:
        return self.last.points if self.last and self.last.points else points_of(self.discs.values(), twenties)

    @property
    def shots_left(self) -> Pair:
        return max(self.rules.shots_each - self._taken[0], 0), max(self.rules.shots_each - self._taken[1], 0)

    @property
    def next_seat(self) -> int:
        team = self._due % 2
        has_run_out = not self.shots_left[team] and self.shots_left[1 - team] and not self.opening.is_practice
        return seat_for(1 - team if has_run_out else team, self._due, self.rules.players)

    def start_seat(self, complete: bool) -> int:
        due = self.opening.seat or 0
        team = due % 2
        if self.totals.starter is not None:
            team = self.totals.starter
        elif self.shots and complete and (self._joined_late or self._taken[0] != self._taken[1]):
            # Shots are missing, perhaps the first. The side that ended the round did not start it.
            team = 1 - self.shots[-1].team if self._joined_late or self.shots[0].team != team else team
        elif self.shots:
            team = self.shots[0].team
        return seat_for(team, due, self.rules.players)

    def take(self, step: BoardChange) -> None:
        match step.event:
            case Shot() as shot:
                self._shoot(shot, step)
            case Position() as position:
                self._handle(position, step)
            case Totals() as totals:
                self._total(totals, step.seq)

    def _shoot(self, shot: Shot, step: BoardChange) -> None:
        team = shot.team or 0
        self._played_on_with([disc.id for disc in shot.discs if disc.found])
        on_fresh_board = not self.discs and all(disc.id == shot.shooter for disc in shot.discs)
        if not self.shots:
            self._joined_late = not on_fresh_board
        is_due = team == self.next_seat % 2 or (not self.shots and (self.opening.seat is None or self._joined_late))
        is_catching_up = self._taken[team] < self._taken[1 - team] and not self.opening.is_practice
        ruling = shot.ruling or shot.ruled(self.rules)
        discs_before = tuple(self.discs.values())
        self._place(shot.discs, step.seq)
        self.to_remove = {}
        sunk = [self.discs.pop(id) for id in ruling.twenties if id in self.discs]
        for disc in (self.discs.pop(id) for id in ruling.out if id in self.discs):
            # A disc beyond the surface is in the ditch, and needs no taking off.
            if disc.points or (disc.mm and math.hypot(*disc.mm) <= SURFACE_MM):
                self.to_remove[disc.id] = Removal(disc, _why_out(disc))
        twenties = shot.twenties or by_team(sunk)
        twenties = pair(1 - team, twenties[1 - team]) if ruling.foul else twenties
        self.count.see(twenties)
        self._taken = added(self._taken, pair(team, 1))
        seat = seat_for(team, self._due, self.rules.players)
        self._due = seat + 1
        is_seen = shot.shooter is not None
        self.shots_by_hand_in_a_row = self.shots_by_hand_in_a_row + 1 if shot.by_hand else 0
        if is_seen:
            self.last_seen, self.has_seen_discs = tuple(disc for disc in shot.discs if disc.is_news), True
        opposing = {disc.id for disc in shot.discs if disc.team != team}
        self.last, self._foul_was_called = shot, bool(shot.foul or step.said.get("foul"))
        self.shots.append(
            Played(
                id=shot.id or 0,
                time_s=shot.time_s,
                team=team,
                seat=seat,
                foul=ruling.foul,
                reason=_reason(shot, ruling, twenties),
                flags=flags(
                    out_of_turn=not (is_due or is_catching_up), corrected=step.is_corrected, by_hand=shot.time_s is None
                ),
                on_fresh_board=on_fresh_board,
                damage=ruling.damage,
                twenties=twenties,
                points=self.points_of_discs_and_twenties,
                open=not opposing if is_seen else None,
                takeouts=len(opposing.intersection(ruling.out)) if is_seen else None,
                discs_before=discs_before,
                speed_mm_s=shot.speed_mm_s,
                start_mm=shot.start_mm,
                stop_mm=shot.stop_mm,
                trails=shot.trails,
            )
        )

    def _handle(self, position: Position, step: BoardChange) -> None:
        self._played_on_with([disc.id for disc in position.discs if disc.found and disc.points])
        taken_off = [self.discs.pop(id) for id in position.gone if id in self.discs]
        self.moved_since.update((self._placed_by[disc.id], disc.id) for disc in taken_off)
        self._place(position.discs, step.seq)
        sunk = self._tidy()
        if not self.shots or self.last is None:
            return
        shot = self.shots[-1]
        if not shot.foul and any(disc.id == self.last.shooter for disc in taken_off):
            self._overrule(foul=Foul.OTHER, reason="The players took the shot disc off, as for a foul.")
        elif taken_off:
            self._overrule()
        self.shots[-1] = replace(
            self.shots[-1], points=self.points_of_discs_and_twenties, twenties=added(self.shots[-1].twenties, sunk)
        )

    def _total(self, totals: Totals, seq: int) -> None:
        self.totals = self.totals.but(**{name: value for name, value in totals if value is not None})
        self.count.type_in(totals)
        counted = (disc for disc in self.discs.values() if totals.settles_calls and totals.recounted[disc.team])
        self.recounted.update((self._placed_by[disc.id], disc.id) for disc in counted if disc.id in self._placed_by)
        if totals.discs is not None:
            self.moved_since.update((placed, id) for id, placed in self._placed_by.items())
            self.discs, self.totals = {}, self.totals.but(points=totals.points)
            self.last_seen, self.has_seen_discs = totals.discs, True
            self._place(totals.discs, seq)
            in_hole = self._tidy()
            if totals.twenties is None and self.shots:  # the last shot's 20s, which are counted, may still lie there
                first, second = map(min, in_hole, self.shots[-1].twenties)
                self.count.see((-first, -second))

    def _place(self, discs: Iterable[Disc], seq: int) -> None:
        for disc in discs:
            if disc.is_news:
                if disc.id in self._placed_by:
                    self.moved_since.add((self._placed_by[disc.id], disc.id))
                self.discs[disc.id], self._placed_by[disc.id] = disc, seq

    def _tidy(self) -> Pair:
        """Lift out and count the 20s, and clear away what is worth nothing."""
        sunk = by_team(disc for disc in self.discs.values() if disc.points == TWENTY)
        self.count.see(sunk)
        self.discs = {id: disc for id, disc in self.discs.items() if 0 < disc.points < TWENTY}
        return sunk

    def _played_on_with(self, ids: list[int]) -> None:
        """Put back in play the discs that were ruled out but that the players left on the board."""
        kept = [self.to_remove.pop(id).disc for id in ids if id in self.to_remove]
        if not kept or self.last is None:
            return
        shot = self.shots[-1]
        self.discs |= {disc.id: disc for disc in kept if 0 < disc.points < TWENTY}
        if shot.foul and not self._foul_was_called and any(disc.points and not disc.facts().has_left for disc in kept):
            fair = self.last.ruled_as(None, shot.damage)
            voided = by_team(d for d in self.last.discs if d.id in fair.twenties and d.team == shot.team)
            self.count.see(voided)
            self.shots[-1] = replace(shot, twenties=added(shot.twenties, voided))
            self._overrule(foul=None, reason="The players played on with the disc in place, so there was no foul.")
        else:
            self._overrule()

    def _overrule(self, **ruling: Any) -> None:
        """Flag the last shot as overruled by the players, and make any changes to its ruling."""
        shot = self.shots[-1]
        raised = tuple(dict.fromkeys((*shot.flags, Flag.OVERRULED)))
        self.shots[-1] = replace(shot, **ruling, flags=raised, points=self.points_of_discs_and_twenties)


def _why_out(disc: Disc) -> str:
    if disc.facts().has_left:
        return "It left the surface and came back."
    return "It was part of a foul shot." if disc.points else "It touches the outer line, or lies beyond it."


def _reason(shot: Shot, ruling: Ruling, twenties: Pair) -> str:
    if shot.twenties is None or ruling.foul:
        return ruling.reason
    team = shot.team or 0
    return " ".join(["A fair shot.", *["A 20."] * twenties[team], *["A 20 for the other side."] * twenties[1 - team]])
