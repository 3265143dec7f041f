"""Crokinole's settings and presets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rules.crokinole.value import EDGE_INSET_MM, DiscValue, base_radius_mm, disc_value
from rules.series import Format, Pair, leader, pair
from rules.settings import BaseRules, RulesError, setting

ROUND_POINTS = 2


@dataclass(frozen=True, kw_only=True)
class Rules(BaseRules):
    """Crokinole's settings. The defaults are the casual rules."""

    discs_singles: int = setting(12, "Discs each in singles", low=1, high=24)
    discs_doubles: int = setting(6, "Discs each in doubles", "For each of the four players.", low=1, high=12)
    combinations: bool = setting(
        False,
        "May you reach an opposing disc through one of your own?",
        "If not, the disc that you shoot must itself touch an opposing disc.",
        disputed=True,
    )
    play_to_centre: bool = setting(
        False,
        "With no opposing disc in play, must you reach the centre?",
        "The shot disc, or one that it strikes, must end in the hole, inside the inner line or touching it.",
        disputed=True,
    )
    damage_waives_fouls: bool = setting(
        True,
        "Is a foul waived when a disc bounces back on and hits another?",
        "The disc that bounced back is out either way.",
    )
    scoring: str = setting(
        "difference",
        "What does a round give?",
        choices={"difference": "The difference, to the higher side", "round_points": "2 for a win, 1 each for a tie"},
        disputed=True,
    )
    target: int = setting(
        100, "Points to win a game", "0 for no target. For a race, also set the rounds to 0.", low=0, high=10_000
    )
    rounds: int = setting(0, "Rounds in a game", "0 for no limit.", low=0, high=1000)
    extra_rounds: bool = setting(
        False, "Play extra rounds when the last one leaves the score level?", "Always so in a match of several games."
    )
    stop_when_decided: bool = setting(
        False,
        "Stop a game once one side cannot catch up?",
        "For a set number of rounds worth 2 points each. Always so in a match of several games.",
    )
    edge_inset_mm: float = setting(
        EDGE_INSET_MM,
        "Rounded edge of a disc, in mm",
        "How far the edge that a disc stands on lies inside its outline. Lines are judged by that edge.",
        low=0,
        high=5,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.target and not self.rounds:
            raise RulesError("target and rounds cannot both be 0, or a game would never end.")

    @property
    def shots_each(self) -> int:
        """Shots for each side in a round."""
        return self.discs_singles if self.players == 2 else 2 * self.discs_doubles

    @property
    def format(self) -> Format:
        is_playoff = self.best_of > 1
        stops_early = (self.stop_when_decided or is_playoff) and self.scoring == "round_points"
        swing = ROUND_POINTS if stops_early else None
        return Format(self.target, self.rounds, self.extra_rounds or is_playoff, self.best_of, swing)

    def value_at(self, distance_mm: float) -> DiscValue:
        """Value a disc whose centre is this far from that of a regulation board."""
        return disc_value(distance_mm, base_mm=base_radius_mm(edge_inset_mm=self.edge_inset_mm))

    def award(self, points: Pair, winner: int | None = None) -> Pair:
        """Return what a round with these totals adds to the score.

        `winner` is for a round whose totals were not kept.
        """
        higher = leader(points) if winner is None else winner
        if self.scoring == "difference":
            return pair(higher or 0, abs(points[0] - points[1]))
        return (ROUND_POINTS // 2, ROUND_POINTS // 2) if higher is None else pair(higher, ROUND_POINTS)

    def _implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        implied: dict[str, Any] = {}
        if changes.get("target"):
            implied["rounds"] = 0
        if changes.get("rounds"):
            implied["target"] = 0
        if changes.get("scoring", self.scoring) != self.scoring and not implied.keys() & {"target", "rounds"}:
            # A hundred round points, or four rounds of differences, is nobody's game.
            usual = CASUAL if changes["scoring"] == CASUAL.scoring else TOURNAMENT
            implied |= {"target": usual.target, "rounds": usual.rounds}
        return implied


CASUAL = Rules()
TOURNAMENT = Rules(
    preset="tournament",
    discs_singles=8,
    combinations=True,
    play_to_centre=True,
    scoring="round_points",
    target=0,
    rounds=4,
)
