"""What the organiser chooses: the game, the boards and the stages."""

from __future__ import annotations

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from crokicam.games import DEFAULT_GAME, GAMES, game_named
from crokicam.games.hall import HallGame
from crokicam.match.values import Name, Value
from rules.standings import Criterion

BOARD_LIMIT = 128
ENTRANT_LIMIT = 256
STAGE_LIMIT = 6
ROTATION_LIMIT = 30  # in Swiss
POOL_LIMIT = 26  # they are named A to Z
# A pool of 32 is already 496 games, and more than a day's play.
POOL_SIZE_LIMIT = 32

CHANGING_PARTNERS, KNOCKOUT = "Changing partners", "Knockout"  # as stages are named

# "pools" are of equal strength, and "regroup" makes pools A, B, C by rank.
StageKind = Literal["pools", "regroup", "swiss", "knockout"]
Teams = Literal["singles", "doubles", "changing"]
BoardNumber = Annotated[int, Field(ge=1, le=BOARD_LIMIT)]


class StagePlan(Value):
    kind: StageKind
    length: Name = Field(description="Of each game: one of the game's `lengths`.")
    minutes: int = Field(default=0, ge=0, le=240, description="The time limit of each game, or 0 for none.")
    top: int = Field(default=0, ge=0, le=ENTRANT_LIMIT, description="How many go through to it, or 0 for all.")
    pools: int = Field(default=1, ge=1, le=POOL_LIMIT)
    rounds: int = Field(default=4, ge=1, le=ROTATION_LIMIT, description="The rotations of Swiss.")
    each_pool: bool = Field(default=False, description="A knockout for the `top` of each pool, and not one for all.")

    @property
    def has_pools(self) -> bool:
        return self.kind in ("pools", "regroup")

    @property
    def is_knockout(self) -> bool:
        return self.kind == "knockout"


class EventSettings(Value):
    name: Name = "Club night"
    day: date | None = Field(default=None, description="On the organiser's calendar. Usually the day that it begins.")
    game: Annotated[str, Field(pattern=f"^({'|'.join(GAMES)})$")] = DEFAULT_GAME
    teams: Teams = Field(default="singles", description="With `changing`, partners change and individuals are ranked.")
    preset: Literal["tournament", "casual"] = "tournament"
    boards: BoardNumber
    stages: Annotated[tuple[StagePlan, ...], Field(min_length=1, max_length=STAGE_LIMIT)]
    tie_breaks: Annotated[tuple[Criterion, ...], Field(max_length=len(Criterion))] | None = None
    seeded: bool = Field(default=False, description="Entrants are given best first. Otherwise they are shuffled.")
    shares_unplayed: bool = Field(default=True, description="At time, each round not started gives each side 1.")
    is_counted: bool = Field(default=True, description="Its results count for players' pages, ratings and seasons.")

    @model_validator(mode="after")
    def _stages_chain(self) -> Self:
        if any(stage.is_knockout for stage in self.stages[:-1]):
            raise ValueError("A knockout must be the last stage")
        if self.teams == "changing" and any(stage.has_pools for stage in self.stages):
            raise ValueError("Partners cannot change in a round robin. Choose Swiss")
        if self.stages[0].top:
            raise ValueError("Everyone plays in the first stage")
        for stage in self.stages:
            if stage.length not in self.hall_game.lengths:
                raise ValueError(f"A stage's length in {self.game} is one of {', '.join(self.hall_game.lengths)}")
            if not stage.is_knockout and self.hall_game.lengths[stage.length].is_for_knockouts:
                raise ValueError("Only a knockout can be the best of several games")
        return self

    @property
    def hall_game(self) -> HallGame:
        return game_named(self.game).hall

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        tie_breaks = self.hall_game.tie_breaks if self.tie_breaks is None else self.tie_breaks
        return tuple(dict.fromkeys((self.hall_game.ranked_by, *tie_breaks, Criterion.SHOOT_OUT)))

    @property
    def columns(self) -> list[Criterion]:
        """The totals that standings show. Head-to-head and a shoot-out have none."""
        wanted = [*self.criteria, *([Criterion.TALLY] if self.hall_game.tally_label else [])]
        return [each for each in dict.fromkeys(wanted) if each not in (Criterion.HEAD_TO_HEAD, Criterion.SHOOT_OUT)]

    @property
    def entrants_per_game(self) -> int:
        return 4 if self.teams == "changing" else 2

    def stage_name(self, index: int) -> str:
        """Name a stage. A second of the same kind is numbered."""
        *earlier, name = map(self._kind_name, self.stages[: index + 1])
        return f"{name} {earlier.count(name) + 1}" if name in earlier else name

    def _kind_name(self, stage: StagePlan) -> str:
        if stage.kind == "swiss":
            return CHANGING_PARTNERS if self.teams == "changing" else "Swiss"
        if stage.has_pools:
            return "Round robin" if stage.pools == 1 else "Pools" if stage.kind == "pools" else "Pools by rank"
        return KNOCKOUT
