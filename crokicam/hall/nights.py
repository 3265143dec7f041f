"""Gives the statistics each of a hall's events, as results by player."""

from __future__ import annotations

from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

from crokicam.hall import drawing
from crokicam.hall.log import FILE_NAME, FOLDER, HallLog
from crokicam.hall.placings import final_places
from crokicam.hall.ranking import tables_of
from crokicam.hall.tournament import Tournament
from crokicam.stats.nights import EventLine, Night, NightGame, NightResult
from crokicam.store.roster import Roster


class StoredNights:
    """A `NightSource` on the hall's log in a data folder. It needs no hall to be running."""

    def __init__(self, home: Path) -> None:
        self._folder = home / FOLDER

    def exists(self) -> bool:
        return (self._folder / FILE_NAME).exists()

    def stamps(self) -> dict[str, str]:
        with HallLog(self._folder) as log:
            return log.stamps()

    def night(self, id: str) -> Night:
        with HallLog(self._folder) as log:
            return night_of(Tournament.of(id, log.entries(id), Roster()), log.number_of(id))


def night_of(tournament: Tournament, number: int) -> Night:
    """Sum up an event for the statistics. `number` orders the events that began in the same second."""
    settings, day = tournament.settings, tournament.day
    line = EventLine(
        id=tournament.id,
        name=settings.name,
        day=day.isoformat(),
        started=tournament.started,
        game=settings.game,
        entrants=len(tournament.entrants),
        is_over=drawing.is_over(tournament),
        is_counted=settings.is_counted,
    )
    # A night that is typed in from its cards later takes its place by the day that it was played.
    is_typed_in_later = abs((datetime.fromisoformat(tournament.started).date() - day).days) > 1
    order = f"{f'{day}T12:00:00Z' if is_typed_in_later else tournament.started}h{number:010}"
    if not settings.is_counted:
        return Night(line, order, {}, [])
    games, sums = _games(tournament)
    return Night(line, order, _results(tournament, sums) if games else {}, games)


def _games(tournament: Tournament) -> tuple[list[NightGame], dict[int, Counter[str]]]:
    """Return the games that were played, and each entrant's sums over them."""
    games = []
    sums: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for stage, at, fixture, result in tournament.played():
        progress = tournament.progress[fixture.id]
        games.append(
            NightGame(
                id=tournament.game_id(fixture),
                order=f"{stage.index}{at:04}{fixture.board:03}",
                sides=tuple(map(tournament.references_of, fixture.sides)),
                winner=result.winner,
                points=result.points,
                tally=result.twenties,
                called=stage.called_at.get(at, progress.ended_at),
                ended=progress.ended_at,
                camera_match=progress.camera.seen.partition(":")[0] if progress.camera else None,
            )
        )
        for team, side in enumerate(fixture.sides):
            own = {"games": 1}
            if not tournament.scoring(stage).counts_games:
                own |= {"points": result.points[team], "games_with_points": 1}
            if result.twenties:
                own |= {"tally": result.twenties[team], "games_with_tally": 1}
            for entrant in side:
                sums[entrant].update(own)
    return games, sums


def _results(tournament: Tournament, sums: dict[int, Counter[str]]) -> dict[str, NightResult]:
    ranked_by, places = tournament.settings.hall_game.ranked_by, final_places(tournament)
    table_points: defaultdict[int, float] = defaultdict(float)
    for stage in tournament.stages:
        if not tournament.plan_of(stage).is_knockout:
            for standing in (each for table in tables_of(tournament, stage) for each in table):
                table_points[standing.entrant] += round(float(standing.totals[ranked_by]), 1)
    results: dict[str, NightResult] = {}
    for id, entrant in tournament.entrants.items():
        # Whoever left without playing a game was not there.
        if id in sums or not entrant.has_withdrawn:
            own = (sums.get(id, Counter())[name] for name in NightResult._fields[2:])
            results |= dict.fromkeys(entrant.references, NightResult._make((places.get(id), table_points[id], *own)))
    return results
