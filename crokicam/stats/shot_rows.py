"""One row for each shot, for people who analyse their own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from crokicam.figures.figure import start_of
from crokicam.games import GAMES, game_named
from crokicam.match import MatchState
from crokicam.stats.seats import seats_in
from crokicam.stats.views import ShotRow
from crokicam.store.exports import csv_lines
from crokicam.store.roster import Player


def rows_of(state: MatchState, players_by_key: Mapping[str, Player]) -> Iterator[ShotRow]:
    by_seat = {number: players_by_key.get(seat.key) for seat in seats_in(state) for number in seat.part.seats}
    for played in filter(lambda each: each.counted, state.rounds):
        facts = game_named(state.game.name).statistics.facts(played)
        for number, (shot, known) in enumerate(zip(played.shots, facts, strict=True), 1):
            player = by_seat.get(shot.seat)
            start, stop = start_of(shot) or (None, None), shot.stop_mm or (None, None)
            yield ShotRow(
                match=state.id,
                started=state.started,
                game=state.game.name,
                player_id=player.id if player else None,
                player=player.name if player else None,
                side=state.name_of(shot.team),
                opponent=state.name_of(1 - shot.team),
                game_number=played.game,
                round=played.number,
                shot=number,
                seat=shot.seat,
                time_s=shot.time_s,
                foul=shot.foul and str(shot.foul),
                speed_mm_s=shot.speed_mm_s,
                start_x_mm=start[0],
                start_y_mm=start[1],
                stop_x_mm=stop[0],
                stop_y_mm=stop[1],
                **dict(known),
            )


def shots_csv(rows: Iterable[ShotRow]) -> Iterator[bytes]:
    """Yield the lines of a CSV file. What is unknown is an empty cell, and yes and no are 1 and 0."""
    facts = (column for game in GAMES for column in game_named(game).statistics.facts_view.model_fields)
    columns = list(dict.fromkeys(chain(ShotRow.model_fields, facts)))

    def cells(row: ShotRow) -> Iterator[object]:
        values = (getattr(row, column, None) for column in columns)
        return (int(value) if isinstance(value, bool) else value for value in values)

    return map(str.encode, csv_lines(chain([columns], map(cells, rows))))
