"""A crokinole round as it stands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from crokicam.games.crokinole.match.events import Disc
from crokicam.match import rounds as shared
from crokicam.match.rounds import Highlight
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
    open: bool | None  # no opposing disc was in play. None, as with `takeouts`, if the shot was not seen
    takeouts: int | None
    discs_before: tuple[Disc, ...]  # those that the log had in play

    @property
    def outcome(self) -> str:
        return f"{self.points[0]}-{self.points[1]}"

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        twenties = [Highlight("twenty", team, count) for team, count in enumerate(self.twenties) if count]
        takeouts = [Highlight("takeout", self.team, self.takeouts)] if self.takeouts and not self.foul else []
        return (*super().highlights, *takeouts, *twenties)


@dataclass(frozen=True, kw_only=True)
class Round(shared.Round):
    shots: tuple[Played, ...]
    discs: tuple[Disc, ...]  # in play
    other_discs: tuple[Disc, ...]  # seen by the last shot or photo in the hole, or out of play
    owners: Mapping[int, int]  # the team of every disc that has been seen
    to_remove: tuple[Removal, ...]
    dismissed: tuple[Disc, ...]  # seen by the camera, but a player has said that they are not in play
    twenties: Pair
    shots_left: Pair
    seen_points: Pair  # from shots and discs alone, whatever was typed
    seen_twenties: Pair
    has_all_shots: bool
    is_starter_known: bool
    points_known: bool
    twenties_known: bool
    discs_known: bool

    @property
    def known_starter(self) -> int | None:
        return self.starter if self.is_starter_known else None

    @property
    def known_hammer(self) -> int | None:
        return self.hammer if self.is_starter_known else None

    @property
    def hammer(self) -> int:
        return 1 - self.starter

    @property
    def is_begun(self) -> bool:
        return bool(self.shots or self.discs or any(self.twenties))

    def counts_of(self, team: int) -> dict[str, int]:
        shots = [shot for shot in self.shots if shot.team == team]
        has_won = self.complete and self.winner == team
        return {
            "shots": len(shots),
            "twenties": self.twenties[team],
            "twenties_from_own_shots": sum(shot.twenties[team] for shot in shots),
            "fouls": sum(shot.foul is not None for shot in shots),
            "won": has_won,
            "hammers_known": self.is_starter_known,
            "won_with_hammer": has_won and self.known_hammer == team,
            "won_without_hammer": has_won and self.known_starter == team,
        }

    def tallies(self) -> dict[str, Pair | None]:
        return {
            "points": self.points if self.points_known else None,
            "twenties": self.twenties if self.twenties_known or self.points_known else None,
            "awarded": self.awarded,
        }

    def team_of(self, piece: int | None, shot: int | None) -> int | None:
        return super().team_of(piece, shot) if piece is None else self.owners.get(piece)
