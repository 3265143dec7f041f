"""The club's site: static pages for its seasons, nights and players, in one ZIP file.

It holds only what was played in the hall. Of a board's own matches nothing shows but their part in a rating.
"""

from __future__ import annotations

import io
import math
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from crokicam.english import counted, ordinal
from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.hall.hall import Hall
from crokicam.hall.markup import FIGURE, NOTE, TEXT, figure, joined, link, page, score, table, tag
from crokicam.hall.results_page import results_page
from crokicam.hall.seasons import Season, SeasonTable, counted_nights, table_of
from crokicam.hall.viewing import Viewer
from crokicam.hall.views import EntrantPlayer, TournamentView
from crokicam.stats.club import Nights
from crokicam.stats.nights import EventLine
from crokicam.stats.statistics import Statistics
from crokicam.stats.views import PlayerSummary
from crokicam.store.roster import Player

HOME = "index.html"
# A wider grid of nights is no use, and each player's page lists them all.
MOST_NIGHTS_IN_GRID = 60
OUTCOMES = "Won", "Lost", "Drew"


@dataclass
class _Record:
    """One player's games."""

    rows: list[tuple[str, ...]] = field(default_factory=list)
    against: defaultdict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def site_archive(hall: Hall, statistics: Statistics, season_id: str | None = None) -> bytes:
    """Write the pages of every season and night, or of one season and its nights."""
    seasons = {season_id: hall.log.season(season_id)} if season_id else hall.log.seasons()
    statistics.catch_up()
    nights = statistics.nights(seasons[season_id].events if season_id else hall.log.ids(), math.inf)
    if not nights.results:
        raise CrokicamError("no_event", "There is no result to publish yet.")
    site = _Site(nights, seasons, {each.id: each for each in statistics.players().players})
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for line in site.lines:
            archive.writestr(site.addresses[line.id], site.night_page(Viewer(hall.event(line.id)).whole))
        for address, text in site.other_pages():
            archive.writestr(address, text)
    return data.getvalue()


class _Site:
    def __init__(self, nights: Nights, seasons: Mapping[str, Season], summaries: Mapping[str, PlayerSummary]) -> None:
        played = set().union(*nights.results.values())
        self.lines = [line for line in reversed(nights.lines) if line.id in played]
        self._nights, self._summaries = nights, summaries
        self._players = sorted(nights.results, key=lambda player: player.key)
        self._tables = [table_of(id, season, self._nights_of(season)) for id, season in reversed(list(seasons.items()))]
        self._records: defaultdict[str, _Record] = defaultdict(_Record)
        # An address lasts from one export to the next, and holds no name.
        self.addresses = {
            **{line.id: f"night-{line.day}-{line.id[:8]}.html" for line in self.lines},
            **{player.id: f"player-{player.id[:13]}.html" for player in self._players},
            **{each.id: f"season-{each.id[:8]}.html" for each in self._tables},
        }
        self._navigation = [link(HOME, "All results")]

    def night_page(self, view: TournamentView) -> str:
        """Write a night's page, and note its games for its players' pages."""
        self._note_games(view)
        seasons = (self._link(each.id, each.season.name) for each in self._tables if view.id in each.season.events)
        return results_page(view, self.addresses, [*self._navigation, *seasons])

    def other_pages(self) -> Iterator[tuple[str, str]]:
        yield HOME, self._home_page()
        yield from ((self.addresses[each.id], self._season_page(each)) for each in self._tables)
        yield from ((self.addresses[player.id], self._player_page(player)) for player in self._players)

    def _link(self, id: str | None, text: str) -> str:
        return link(self.addresses.get(id or ""), text)

    def _nights_of(self, season: Season) -> Nights:
        own, results = set(season.events), {}
        for player, every_night in self._nights.results.items():
            if in_season := {id: result for id, result in every_night.items() if id in own}:
                results[player] = in_season
        return replace(self._nights, results=results)

    def _note_games(self, view: TournamentView) -> None:
        players = {entrant.id: entrant.players for entrant in view.entrants}
        night = self._link(view.id, str(view.day))
        games = [game for stage in view.stages for sitting in stage.sittings for game in sitting.fixtures]
        for game in reversed(games):
            if (result := game.result) is None or game.status == "struck_out" or any(result.forfeit):
                continue
            sides: list[list[EntrantPlayer]] = [[each for own in side for each in players[own]] for side in game.sides]
            for team, turn in (0, 1), (1, -1):
                outcome = OUTCOMES[2 if result.winner is None else result.winner != team]
                opponents = joined((self._link(each.id, each.name) for each in sides[1 - team]), " & ")
                scores = score(result.points[::turn]), score(result.twenties and result.twenties[::turn])
                for record in (self._records[each.id] for each in sides[team] if each.id):
                    record.rows.append((night, opponents, outcome, *scores))
                    for opponent in sides[1 - team]:
                        if opponent.id:
                            record.against[opponent.id, opponent.name][outcome] += 1

    def _home_page(self) -> str:
        parts: list[str] = []
        for each in self._tables[:1]:
            parts += tag("h2", self._link(each.id, each.season.name)), self._season_table(each)
        if earlier := [(self._link(each.id, each.season.name),) for each in self._tables[1:]]:
            parts += tag("h2", "Other seasons"), table([("Season", TEXT)], earlier)
        players = joined((self._link(player.id, player.name) for player in self._players), " · ")
        parts += tag("h2", "Nights"), self._night_list(self.lines), tag("h2", "Players"), tag("p", players)
        counts = counted(len(self.lines), "night"), counted(len(self._players), "player")
        return page("Club results", " · ".join((*counts, f"up to {self.lines[0].day}")), parts)

    def _night_list(self, lines: list[EventLine]) -> str:
        def winners(line: EventLine) -> str:
            own = ((player, self._nights.results[player].get(line.id)) for player in self._players)
            firsts = (self._link(player.id, player.name) for player, result in own if result and result.rank == 1)
            return joined(firsts, ", ") if line.is_over else "Not finished"

        rows = ((line.day, self._link(line.id, line.name), str(line.entrants), winners(line)) for line in lines)
        return table((("Day", NOTE), ("Event", TEXT), ("Entrants", FIGURE), ("Won by", TEXT)), rows)

    def _season_table(self, season: SeasonTable) -> str:
        tally = [_tally_label(season.nights)] if any(row.tally is not None for row in season.rows) else []
        headings = "Total", "Nights", "Average", "Games", *tally
        rows = (
            (
                str(row.rank),
                self._link(row.id, row.name),
                tag("b", figure(row.total)),
                *map(figure, (row.nights, row.average, row.games, *[row.tally] * len(tally))),
            )
            for row in season.rows
        )
        return table((("", FIGURE), ("Name", TEXT), *((heading, FIGURE) for heading in headings)), rows)

    def _season_page(self, own: SeasonTable) -> str:
        events = set(own.season.events)
        lines = [line for line in self.lines if line.id in events]
        parts = [self._season_table(own)]
        if len(lines) <= MOST_NIGHTS_IN_GRID:
            dropped = [tag("p", "Nights that are dropped are struck out.", kind=NOTE)] * bool(own.season.best)
            parts += tag("h2", "Night by night"), self._grid(own, lines[::-1]), *dropped
        parts += tag("h2", "Nights"), self._night_list(lines)
        return page(own.season.name, own.rule, parts, self._navigation)

    def _grid(self, own: SeasonTable, lines: list[EventLine]) -> str:
        by_id = {player.id: results for player, results in self._nights_of(own.season).results.items()}

        def cells(id: str) -> Iterator[str]:
            kept = counted_nights(own.season, by_id[id])
            for line in lines:
                worth = figure(own.season.worth(by_id[id][line.id])) if line.id in by_id[id] else ""
                yield worth if line.id in kept else tag("s", worth)

        days = ((self._link(line.id, line.day[5:]), FIGURE) for line in lines)
        return table((("Name", TEXT), *days), ((self._link(row.id, row.name), *cells(row.id)) for row in own.rows))

    def _player_page(self, player: Player) -> str:
        results, record = self._nights.results[player], self._records[player.id]
        lines = [line for line in self.lines if line.id in results]
        outcomes = Counter(row[2] for row in record.rows)
        facts = [counted(len(lines), "night"), *(f"{name.lower()} {outcomes[name]}" for name in OUTCOMES)]
        for played in self._summaries[player.id].games:
            if (rating := played.rating) and any(line.game == played.game for line in lines):
                facts.append(f"{played.game} rating {rating.value}{' (provisional)' * rating.provisional}")
        parts: list[str] = []
        seasons = [
            (self._link(each.id, each.season.name), ordinal(row.rank), figure(row.total), str(row.nights))
            for each in self._tables
            for row in each.rows
            if row.id == player.id
        ]
        if seasons:
            columns = ("Season", TEXT), ("Place", FIGURE), ("Total", FIGURE), ("Nights", FIGURE)
            parts += tag("h2", "Seasons"), table(columns, seasons)
        tally = _tally_label(line for line in lines if results[line.id].games_with_tally)
        nights = (
            (
                line.day,
                self._link(line.id, line.name),
                f"{ordinal(own.rank)} of {line.entrants}{' so far' * (not line.is_over)}" if own.rank else "",
                figure(own.table_points),
                figure(own.known_tally),
            )
            for line in lines
            for own in [results[line.id]]
        )
        figures = ((heading, FIGURE) for heading in ("Place", "Points", tally))
        parts += tag("h2", "Nights"), table((("Day", NOTE), ("Event", TEXT), *figures), nights)
        most_met = sorted(record.against.items(), key=lambda item: (-item[1].total(), item[0][1]))
        against = ((self._link(*who), *(str(counts[name]) for name in OUTCOMES)) for who, counts in most_met)
        parts += tag("h2", "Head to head"), table((("Against", TEXT), *((name, FIGURE) for name in OUTCOMES)), against)
        games = ("Day", NOTE), ("Against", TEXT), ("", NOTE), ("Points", FIGURE), (tally, FIGURE)
        parts.append(tag("details", tag("summary", "Every game"), table(games, record.rows)))
        return page(player.name, " · ".join(facts), parts, self._navigation)


def _tally_label(nights: Iterable[EventLine]) -> str:
    """Return the heading for the tallies of these nights' games."""
    return " or ".join(sorted({game_named(each.game).hall.tally_label for each in nights}))
