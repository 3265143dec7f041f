"""A crokinole round as it stands, and each side's figures over a match."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crokicam.games.crokinole.match_events import Disc
from crokicam.match import rounds as shared
from rules.series import Pair


@dataclass(frozen=True)
class Removal:
    """A disc that is out of play, and may still lie on the board."""

    disc: Disc
    reason: str


@dataclass(frozen=True, kw_only=True)
class Played(shared.Played):
    damage: bool
    twenties: Pair
    points: Pair  # the round's running totals

    @property
    def outcome(self) -> str:
        return f"{self.points[0]}-{self.points[1]}"

    def as_json(self) -> dict[str, Any]:
        return super().as_json() | {"damage": self.damage, "twenties": list(self.twenties), "points": list(self.points)}


@dataclass(frozen=True, kw_only=True)
class Round(shared.Round):
    shots: tuple[Played, ...]
    discs: tuple[Disc, ...]  # in play
    to_remove: tuple[Removal, ...]
    dismissed: tuple[Disc, ...]  # seen by the camera, but a player has said that they are not in play
    twenties: Pair
    shots_left: Pair
    winner: int | None
    is_starter_known: bool

    @property
    def hammer(self) -> int:
        return 1 - self.starter

    @property
    def is_begun(self) -> bool:
        return bool(self.shots or self.discs or any(self.twenties))

    def tallies(self) -> dict[str, Pair]:
        return {"points": self.points, "twenties": self.twenties, "awarded": self.awarded}

    def as_json(self) -> dict[str, Any]:
        unknown = {} if self.is_starter_known else {"starter": None, "hammer": None}
        return super().as_json() | {"twenties": list(self.twenties), "hammer": self.hammer} | unknown

    def view(self) -> dict[str, Any]:
        shown = {"id", "team", "mm", "points", "close", "margin_mm", "touching"}
        return {
            "discs": [disc.model_dump(mode="json", include=shown) for disc in self.discs],
            "to_remove": [
                each.disc.model_dump(mode="json", include={"id", "team", "mm"}) | {"reason": each.reason}
                for each in self.to_remove
            ],
            "points": list(self.points),
            "twenties": list(self.twenties),
            "shots_left": list(self.shots_left),
            "hammer": self.hammer,
        }


def stats(rounds: Sequence[Round], team: int) -> dict[str, int | float | None]:
    shots = [shot for each in rounds for shot in each.shots if shot.team == team]
    won = [each for each in rounds if each.complete and each.winner == team]
    with_hammer = [each.hammer == team for each in won if each.is_starter_known]
    is_hammer_known = any(each.is_starter_known for each in rounds)
    return {
        "shots": len(shots),
        "twenties": sum(each.twenties[team] for each in rounds),
        "twenties_per_shot": round(sum(shot.twenties[team] for shot in shots) / len(shots), 3) if shots else None,
        "fouls": sum(shot.foul is not None for shot in shots),
        "rounds_won": len(won),
        "rounds_won_with_hammer": with_hammer.count(True) if is_hammer_known else None,
        "rounds_won_without_hammer": with_hammer.count(False) if is_hammer_known else None,
    }
