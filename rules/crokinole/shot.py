"""The ruling on a finished shot."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rules.crokinole.settings import Rules
from rules.crokinole.value import TWENTY, DiscValue
from rules.settings import RulesError


class Foul(StrEnum):
    NO_CONTACT = "no_contact"
    SHORT_OF_CENTRE = "short_of_centre"
    OTHER = "other"  # called by a player: leaving the seat, shooting from outside the quadrant, pushing


@dataclass(frozen=True)
class Disc:
    """A disc that was in play, or was shot, and what became of it."""

    id: int
    team: int
    value: DiscValue  # where it came to rest
    moved: bool = False  # shot or touched, however lightly
    left_surface: bool = False
    caused_damage: bool = False  # left the surface, came back by itself and touched another disc

    @property
    def has_left(self) -> bool:
        return self.left_surface or self.caused_damage


@dataclass(frozen=True)
class Shot:
    team: int
    shooter: int  # the id of the shot disc
    discs: tuple[Disc, ...]
    direct_hit: bool = True  # if an opposing disc moved: the shot disc itself touched one
    foul_called: bool = False

    def __post_init__(self) -> None:
        if len({disc.id for disc in self.discs}) < len(self.discs):
            raise RulesError("Two discs have the same id.")
        if not any(disc.id == self.shooter and disc.team == self.team for disc in self.discs):
            raise RulesError("The shot disc must be among the discs, in the shooter's colour.")

    @property
    def had_target(self) -> bool:
        return any(disc.team != self.team for disc in self.discs)

    @property
    def touched_opponent(self) -> bool:
        return any(disc.team != self.team and disc.moved for disc in self.discs)

    @property
    def own_discs_moved(self) -> tuple[Disc, ...]:
        """The shot disc, and each own or partner's disc that the shot moved."""
        return tuple(d for d in self.discs if d.team == self.team and (d.moved or d.id == self.shooter))

    @property
    def reached_centre(self) -> bool:
        return any(disc.value.reaches_centre and not disc.has_left for disc in self.own_discs_moved)

    @property
    def caused_damage(self) -> bool:
        return any(disc.caused_damage for disc in self.discs)


@dataclass(frozen=True)
class Ruling:
    foul: Foul | None
    damage: bool
    out: tuple[int, ...]  # ids of the discs that the shot put out of play
    twenties: tuple[int, ...]  # ids of the discs that count 20 for their owners, and are lifted out
    reason: str


def rule_on(shot: Shot, rules: Rules) -> Ruling:
    return ruling_with(shot, _foul_in(shot, rules), shot.caused_damage)


def _foul_in(shot: Shot, rules: Rules) -> Foul | None:
    if shot.foul_called:
        return Foul.OTHER
    if shot.caused_damage and rules.damage_waives_fouls:
        return None
    if shot.had_target:
        return None if shot.touched_opponent and (shot.direct_hit or rules.combinations) else Foul.NO_CONTACT
    if rules.play_to_centre and not shot.reached_centre:
        return Foul.SHORT_OF_CENTRE
    return None


def ruling_with(shot: Shot, foul: Foul | None, damage: bool) -> Ruling:
    """Work out which discs are out and which count 20, once the rules or the players have settled the foul."""
    forfeit = shot.own_discs_moved if foul else ()
    out = [disc for disc in shot.discs if disc.has_left or not disc.value.points or disc in forfeit]
    twenties = [disc for disc in shot.discs if disc.value.points == TWENTY and disc not in out]
    sentences = [_verdict(shot, foul), _DAMAGE if damage else "", *_twenties(shot, twenties)]
    return Ruling(foul, damage, _ids(out), _ids(twenties), " ".join(filter(None, sentences)))


FOUL_REASONS = {
    Foul.NO_CONTACT: "No opposing disc was touched",
    Foul.SHORT_OF_CENTRE: "With no opposing disc in play, the shot had to reach the inner circle",
    Foul.OTHER: "A foul was called",
}
_DAMAGE = "A disc bounced back on and hit another: it is out, and the rest stay where they stopped."


def _verdict(shot: Shot, foul: Foul | None) -> str:
    if foul is None:
        shooter = next(disc for disc in shot.discs if disc.id == shot.shooter)
        if shooter.has_left or not shooter.value.points:
            return "No foul, but the shot disc is out."
        return "A fair shot."
    cause = FOUL_REASONS[foul]
    if foul is Foul.NO_CONTACT and shot.touched_opponent and not shot.direct_hit:
        cause = "The shot disc did not itself touch an opposing disc"
    others = len(shot.own_discs_moved) - 1
    if not others:
        return f"{cause}, so the shot disc is out."
    return (
        f"{cause}, so the shot disc is out, with the {'own disc' if others == 1 else f'{others} own discs'} it moved."
    )


def _twenties(shot: Shot, twenties: list[Disc]) -> list[str]:
    return ["A 20." if disc.team == shot.team else "A 20 for the other side." for disc in twenties]


def _ids(discs: Iterable[Disc]) -> tuple[int, ...]:
    return tuple(sorted(disc.id for disc in discs))
