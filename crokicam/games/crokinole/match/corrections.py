"""Rewrites a crokinole round's events as its corrections say they should have been."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from crokicam.games.crokinole.match.events import (
    AddDisc,
    CorrectDisc,
    CorrectShot,
    Disc,
    Position,
    Shot,
    SwapDiscs,
    Totals,
)
from crokicam.match.sheet import Sheet
from rules.crokinole import Foul, Line, Rules
from rules.crokinole.value import RING_POINTS


@dataclass
class BoardChange:
    """Something that put discs on the board or took them off."""

    seq: int
    event: Shot | Position | Totals
    is_corrected: bool = False
    # A player's word on a shot's foul or damage. It outlasts any later change to the shot's facts.
    said: dict[str, Any] = field(default_factory=dict)

    def disc(self, id: int) -> Disc | None:
        return next((disc for disc in self.event.discs or () if disc.id == id), None)

    def change_disc(self, id: int, **changes: Any) -> None:
        if self.event.discs:
            self.event = self.event.but(discs=tuple(d.but(**changes) if d.id == id else d for d in self.event.discs))

    def rule(self, rules: Rules, afresh: bool) -> None:
        """Work out again what a shot put out and sank, and with `afresh` whether it was a foul."""
        shot = self.event
        if isinstance(shot, Shot):
            verdict = shot.ruled(rules) if afresh or shot.ruling is None else shot.ruling
            damage = self.said.get("damage", verdict.damage)
            is_waived = damage and rules.damage_waives_fouls and verdict.foul is not Foul.OTHER
            foul = self.said.get("foul", None if is_waived else verdict.foul)
            self.event = shot.but(ruling=shot.ruled_as(foul, damage))


class Corrected:
    """The steps of a round, with every correction worked in."""

    def __init__(self, sheet: Sheet, rules: Rules) -> None:
        self._rules = rules
        self.steps: list[BoardChange] = []
        self.settled: set[tuple[int, int]] = set()  # (event, disc) on which a player has spoken
        self.dismissed: dict[int, Disc] = {}  # those that a player has said are not in play
        entries = sheet.standing()
        for entry in entries:
            if isinstance(event := entry.event, AddDisc):
                disc = Disc(id=event.id or 0, team=event.team, points=event.points or 0, mm=event.mm, found=True)
                self.steps.append(BoardChange(entry.seq, Position(discs=(disc,)), is_corrected=True))
            elif isinstance(event, Shot | Position | Totals):
                self.steps.append(BoardChange(entry.seq, event))
        for entry in entries:
            if isinstance(event := entry.event, CorrectShot):
                self._correct_shot(event)
            elif isinstance(event, CorrectDisc):
                about = entry.about if event.shot is None else sheet.seq_of(event.shot) or 0
                earlier = self._until_tidied(about) if event.tidied else [s for s in self.steps if s.seq <= about]
                self._correct_disc(event, earlier)
            elif isinstance(event, SwapDiscs):
                photos = [step.event for step in self.steps if isinstance(step.event, Totals)]
                for disc in (disc for photo in photos for disc in photo.discs or ()):
                    self._recolour(disc.id, 1 - disc.team)

    def _correct_shot(self, said: CorrectShot) -> None:
        step = next((s for s in self.steps if isinstance(s.event, Shot) and s.event.id == said.shot), None)
        if step is None or not isinstance(step.event, Shot):
            return
        shot = step.event
        team = shot.team or 0 if said.team is None else said.team
        step.is_corrected = True
        step.event = shot.but(team=team, twenties=said.twenties or shot.twenties)
        if shot.shooter is not None:
            self._recolour(shot.shooter, team)
        if said.twenties and said.twenties[team]:
            step.said["foul"] = None  # a 20 counts only from a fair shot
        if said.foul:
            step.said["foul"] = None if said.foul == "none" else said.foul
        if said.damage is not None:
            step.said["damage"] = said.damage
        for disc in shot.discs if said.damage is False else ():
            step.change_disc(disc.id, caused_damage=False, left_surface=disc.left_surface or disc.caused_damage)
        step.rule(self._rules, afresh=team != shot.team or said.damage is False)

    def _until_tidied(self, seq: int) -> list[BoardChange]:
        """Return the steps up to the one with this number, and the handling that follows it."""
        at = next((at for at, step in enumerate(self.steps) if step.seq == seq), len(self.steps))
        handling = takewhile(lambda step: isinstance(step.event, Position), self.steps[at + 1 :])
        return [*self.steps[: at + 1], *handling]

    def _correct_disc(self, said: CorrectDisc, earlier: list[BoardChange]) -> None:
        placings = [(step, disc) for step in earlier if (disc := step.disc(said.disc)) and disc.is_news]
        if not placings:
            return
        origin, disc = placings[-1]
        since = earlier[earlier.index(origin) + 1 :]
        origin.is_corrected = True
        self.settled.add((origin.seq, disc.id))
        if said.team is not None:
            self._recolour(disc.id, said.team)
        if said.points is not None:
            origin.change_disc(disc.id, **_revalued(disc, said.points))
            for step in since:
                if isinstance(step.event, Position):
                    step.event = step.event.but(gone=tuple(id for id in step.event.gone if id != disc.id))
        self.dismissed.pop(disc.id, None)
        if said.remove or said.points == 0:
            self.dismissed[disc.id] = disc
        if said.remove:
            self._strike_out(disc.id)
        # Once others have shot, the verdict has been played out on the real board.
        origin.rule(self._rules, afresh=not any(isinstance(step.event, Shot) for step in since))

    def _recolour(self, id: int, team: int) -> None:
        for step in self.steps:
            step.change_disc(id, team=team)
            if isinstance(step.event, Shot) and step.event.shooter == id:
                step.event = step.event.but(team=team)

    def _strike_out(self, id: int) -> None:
        for step in self.steps:
            if step.disc(id):
                step.event = step.event.but(discs=tuple(disc for disc in step.event.discs or () if disc.id != id))
                if isinstance(step.event, Shot) and step.event.shooter == id:
                    step.event = step.event.but(shooter=None)


def _revalued(disc: Disc, points: int) -> dict[str, Any]:
    changes: dict[str, Any] = {"points": points, "close": False}
    if points != disc.points:
        # Marked down from 15, a disc can only just have reached the inner line.
        is_on_line = (disc.points, points) == RING_POINTS[:2]
        changes |= {"touching": Line.INNER if is_on_line else None, "margin_mm": None, "other_points": None}
    if points:
        changes |= {"left_surface": False, "caused_damage": False}
    return changes
