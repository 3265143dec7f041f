"""A season: some of a hall's events, and the table that they add up to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from crokicam.errors import CrokicamError
from crokicam.match.values import Name, Value
from crokicam.match.views import View
from crokicam.stats.club import Nights
from crokicam.stats.nights import EventLine, NightResult
from crokicam.store.roster import Player

# Over twenty years of weekly nights.
NIGHT_LIMIT = 1200
USUAL_PLACE_POINTS = (20, 17, 15, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1)


class Season(Value):
    model_config = ConfigDict(defer_build=False)  # FastAPI warns of a request body that is built late

    name: Annotated[Name, Field(min_length=1)]
    events: Annotated[tuple[Name, ...], Field(max_length=NIGHT_LIMIT)] = Field(default=(), description="Their ids.")
    best: int = Field(default=0, ge=0, le=NIGHT_LIMIT, description="How many of a player's nights count, or 0 for all.")
    counts: Literal["points", "placing"] = Field(default="points", description="What a night is worth.")
    place_points: tuple[Annotated[int, Field(ge=0, le=10_000)], ...] = Field(
        default=USUAL_PLACE_POINTS,
        min_length=1,
        max_length=256,
        description="For first place, second and so on. Every lower place gets the last.",
    )

    def worth(self, result: NightResult) -> float:
        if self.counts == "points":
            return result.table_points
        return self.place_points[min(result.rank, len(self.place_points)) - 1] if result.rank else 0

    @property
    def rule(self) -> str:
        """Says how the table is made."""
        worth = "its points in pools and Swiss"
        if self.counts == "placing":
            worth = f"{', '.join(map(str, self.place_points))} by final place, and the last of those for any lower"
        best = "best night counts" if self.best == 1 else f"best {self.best} nights count"
        counted = f"Each player's {best}" if self.best else "Every night counts"
        return f"{counted}. A night is worth {worth}."


class SeasonRow(View):
    rank: int = Field(description="Shared by those who have the same total.")
    id: str
    name: str
    total: float = Field(description="Of the nights that count.")
    nights: int = Field(description="That they came to.")
    average: float = Field(description="What those nights were worth, with the dropped ones.")
    games: int
    tally: int | None = Field(description="What the game counts beside the points.")
    best_place: int | None


class StoredSeason(View):
    id: str
    season: Season


class SeasonTable(StoredSeason):
    rule: str
    nights: tuple[EventLine, ...] = Field(description="The earliest first.")
    nights_played: int = Field(description="Those that count and have a result.")
    rows: tuple[SeasonRow, ...]
    pending: int = Field(description="Events still to be read. Ask again until it is 0.")


class SeasonList(View):
    seasons: tuple[StoredSeason, ...] = Field(description="The latest first.")
    events: tuple[EventLine, ...] = Field(description="Every event, the latest first.")
    usual: Season = Field(default=Season(name="Season"), description="The rules that a first season starts with.")
    pending: int = Field(description="Events still to be read. Ask again until it is 0.")


def check_events(season: Season, lines: Sequence[EventLine]) -> None:
    games = {line.id: line.game for line in lines}
    if not games.keys() >= set(season.events):
        raise CrokicamError("no_event", "One of the season's events is not stored here.")
    if len({games[id] for id in season.events}) > 1:
        raise CrokicamError("bad_season", "A season is of one game. Start another season for the other.")


def counted_nights(season: Season, results: Mapping[str, NightResult]) -> list[str]:
    """Return the ids of a player's nights that count, the best first."""
    return sorted(results, key=lambda id: -season.worth(results[id]))[: season.best or None]


def table_of(id: str, season: Season, nights: Nights) -> SeasonTable:
    """Rank a season's players. `nights` holds the results of its events."""
    totals = {
        player: round(sum(season.worth(results[night]) for night in counted_nights(season, results)), 1)
        for player, results in nights.results.items()
    }
    ranked = sorted(totals, key=lambda player: (-totals[player], player.key))
    ordered_totals = [totals[player] for player in ranked]
    own = set(season.events)

    def row(player: Player) -> SeasonRow:
        results = nights.results[player].values()
        whole = NightResult.sum(results)
        return SeasonRow(
            rank=ordered_totals.index(totals[player]) + 1,
            id=player.id,
            name=player.name,
            total=totals[player],
            nights=len(results),
            average=round(sum(map(season.worth, results)) / len(results), 1),
            games=whole.games,
            tally=whole.known_tally,
            best_place=whole.rank,
        )

    return SeasonTable(
        id=id,
        season=season,
        rule=season.rule,
        nights=tuple(line for line in nights.lines if line.id in own),
        nights_played=len(set().union(*nights.results.values())),
        rows=tuple(map(row, ranked)),
        pending=nights.pending,
    )
