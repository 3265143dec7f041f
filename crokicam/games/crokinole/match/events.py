"""The events of a crokinole match."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from crokicam.match.events import Play, RoundEvent, RoundTotals, ShotCorrection, Sighted
from crokicam.match.values import Id, Mm, Place, Points, Sentence, Side, Value
from rules import crokinole
from rules.crokinole import DiscValue, Foul, Line
from rules.crokinole.shot import ruling_with
from rules.crokinole.value import RING_POINTS, TWENTY

# Twice what the largest round can put on a board.
DISC_LIMIT = 96
_UNKNOWN_DISC = -1


def _disc_points(points: int) -> int:
    if points not in (0, *RING_POINTS, TWENTY):
        raise ValueError("a disc is worth 0, 5, 10, 15 or 20")
    return points


DiscPoints = Annotated[int, AfterValidator(_disc_points)]
Count = Annotated[int, Field(ge=0, le=DISC_LIMIT)]
Twenties = tuple[Count, Count]


class Disc(Value):
    """A disc at rest. It is in the hole at 20 points, and out at 0."""

    SIDED = ("team",)
    id: Id
    team: Side
    points: DiscPoints
    mm: Place | None = None
    touching: Line | None = None
    margin_mm: Mm | None = None
    other_points: DiscPoints | None = None  # its value across the nearest line
    close: bool = False
    moved: bool = False  # shot or touched in this event. Otherwise it keeps the value that the log has for it
    left_surface: bool = False
    caused_damage: bool = False
    found: bool = False  # it was not in play before this event. The match fills this in

    @classmethod
    def valued(
        cls, id: int, team: int, mm: tuple[float, float], value: DiscValue, uncertainty_mm: float = 0, **flags: Any
    ) -> Disc:
        close = value.margin_mm is not None and value.margin_mm < uncertainty_mm
        return cls(id=id, team=team, mm=mm, close=close, **vars(value), **flags)

    @property
    def is_news(self) -> bool:
        return self.moved or self.found

    def facts(self) -> crokinole.Disc:
        value = DiscValue(self.points, self.touching)
        return crokinole.Disc(self.id, self.team, value, self.moved, self.left_surface, self.caused_damage)


def _distinct(discs: tuple[Disc, ...]) -> tuple[Disc, ...]:
    if len({disc.id for disc in discs}) < len(discs):
        raise ValueError("two discs have the same id")
    return discs


Discs = Annotated[tuple[Disc, ...], Field(max_length=DISC_LIMIT), AfterValidator(_distinct)]


class Ruling(Value):
    foul: Foul | None = None
    damage: bool = False
    out: tuple[Id, ...] = ()
    twenties: tuple[Id, ...] = ()
    reason: Sentence = ""


class Shot(Play):
    type = "shot"
    SIDED = ("team", "twenties", "points")
    shooter: Id | None = None  # None for a shot entered by hand, of which no disc is known
    discs: Discs = ()
    direct_hit: bool = True
    foul: Foul | None = None  # called by a player
    twenties: Twenties | None = None  # given by hand, in place of the discs in the hole
    points: tuple[Points, Points] | None = None  # the running totals, from an account that has no discs
    ruling: Ruling | None = None
    by_hand: bool = False  # nothing shows where it left the discs. The match fills this in

    @model_validator(mode="after")
    def _has_its_shot_disc(self) -> Self:
        if self.shooter is not None and self.shooter not in (disc.id for disc in self.discs):
            raise ValueError("the shooter must be the id of one of the discs")
        return self

    @property
    def is_seen(self) -> bool:
        return super().is_seen or self.shooter is not None

    def facts(self) -> crokinole.Shot:
        """Return the shot as the rules take it. If its own disc is unknown, it gets one that stayed in play."""
        team = self.team or 0
        discs = [(disc.but(team=team) if disc.id == self.shooter else disc).facts() for disc in self.discs]
        if self.shooter is None:
            discs.append(crokinole.Disc(_UNKNOWN_DISC, team, DiscValue(RING_POINTS[0])))
        shooter = _UNKNOWN_DISC if self.shooter is None else self.shooter
        return crokinole.Shot(team, shooter, tuple(discs), self.direct_hit)

    def ruled(self, rules: crokinole.Rules) -> Ruling:
        facts = self.facts()
        if self.foul or self.shooter is None:
            return self.ruled_as(self.foul, facts.caused_damage)
        return _logged(crokinole.rule_on(facts, rules))

    def ruled_as(self, foul: Foul | None, damage: bool) -> Ruling:
        return _logged(ruling_with(self.facts(), foul, damage))


def _logged(ruling: crokinole.Ruling) -> Ruling:
    return Ruling.model_validate(vars(ruling) | {"out": [disc for disc in ruling.out if disc != _UNKNOWN_DISC]})


class Position(Sighted):
    """Every disc in play, after hands have been at the board."""

    type = "position"
    IS_NOTE = True
    discs: Discs = ()
    gone: tuple[Id, ...] = ()  # those that were in play and are not listed. The match fills this in


class CorrectShot(ShotCorrection):
    type = "correct_shot"
    WHAT = "the change to a shot"
    SIDED = ("team", "twenties")
    team: Side | None = None
    foul: Foul | Literal["none"] | None = None
    damage: bool | None = None
    twenties: Twenties | None = None


class CorrectDisc(RoundEvent):
    """A player's word on a disc. A value holds until it next moves; a colour or a removal, for the round."""

    type = "correct_disc"
    WHAT = "the change to a disc"
    SIDED = ("team",)
    disc: Id
    points: DiscPoints | None = None
    team: Side | None = None
    remove: bool | None = None
    shot: Id | None = None  # as it lay after this shot, rather than now
    tidied: bool = False  # and after whatever hands did before the next shot, as review shows it


class AddDisc(RoundEvent):
    """A disc that the camera missed."""

    type = "add_disc"
    WHAT = "the added disc"
    SIDED = ("team",)
    team: Side
    points: DiscPoints | None = None
    mm: Place | None = None
    id: Id | None = None

    @model_validator(mode="after")
    def _has_a_value_or_place(self) -> Self:
        if self.points is None and self.mm is None:
            raise ValueError("give the disc's points or its mm")
        return self


class SwapDiscs(RoundEvent):
    """A photo's two colours were given to the wrong sides."""

    type = "swap_discs"


class Totals(RoundTotals, Sighted):
    """A round's result, typed or from a photo. With no `points`, the round is worth its discs and its 20s."""

    type = "totals"
    SIDED = ("points", "seen_points", "recounted", "starter", "twenties", "seen_twenties", "winner", "pencilled")
    twenties: Twenties | None = None  # lifted out, so besides any of `discs` that lie in the hole
    discs: Discs | None = None  # the final position, from a photo
    winner: Side | None = None  # for a round of which nothing else is known
    points_unknown: bool = False  # only its winner, or that it was tied
    # The match fills these in.
    seen_twenties: Twenties | None = None  # the 20s that shots and discs gave when `twenties` were typed
    recounted: tuple[bool, bool] = (False, False)  # that side's `points` are not what its discs and 20s come to
    pencilled: tuple[int, int] | None = None  # by how much, if who has which colour was in doubt
    settles_calls: bool = False  # a recount, made at the board, has settled that side's close calls
