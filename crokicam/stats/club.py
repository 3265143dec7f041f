"""Reads from the cache how players have done at a hall's events."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from crokicam.stats.nights import NightLine, NightResult
from crokicam.stats.views import ClubNight, ClubRecord
from crokicam.store.roster import Player, Roster

LISTED_NIGHTS = 10
_RESULT_COLUMNS = ", ".join(NightResult._fields)
_OF_PLAYER = (
    "FROM people CROSS JOIN night_results USING (reference) CROSS JOIN nights ON nights.id = night"
    " WHERE key = ? AND game = ?"
)


@dataclass(frozen=True)
class Nights:
    lines: list[NightLine]  # of every event, the earliest first
    results: dict[Player, dict[str, NightResult]]  # by the id of each night that was asked for
    pending: int  # events that are still to be read


def nights(sql: sqlite3.Connection, roster: Roster, ids: Collection[str], pending: int) -> Nights:
    query = f"SELECT {', '.join(NightLine._fields)} FROM nights WHERE place NOT NULL ORDER BY day, place"
    lines = [NightLine(*row) for row in sql.execute(query)]
    query = (
        f"SELECT name, night, {_RESULT_COLUMNS} FROM json_each(?) CROSS JOIN night_results ON night = value"
        " CROSS JOIN people USING (reference) WHERE name > ''"
    )
    by_name: defaultdict[str, dict[str, NightResult]] = defaultdict(dict)
    for row in sql.execute(query, (json.dumps(list(ids)),)):
        by_name[row[0]][row[1]] = NightResult._make(row[2:])
    return Nights(lines, {roster.named(name): results for name, results in by_name.items()}, pending)


def club_record(sql: sqlite3.Connection, key: str, game: str) -> ClubRecord | None:
    """Sums up one player's nights. None if they have had none."""
    sums = "sum(games), sum(points), sum(games_with_points), sum(twenties), sum(games_with_twenties)"
    row = sql.execute(f"SELECT count(*), {sums} {_OF_PLAYER}", (key, game)).fetchone()
    count, games, points, games_with_points, twenties, games_with_twenties = row
    if not count:
        return None
    query = (
        "SELECT nights.id, nights.name, day, entrants, is_over, rank, table_points,"
        f" iif(games_with_twenties, twenties, NULL) AS twenties, is_over AND rank = 1 {_OF_PLAYER}"
        " ORDER BY day DESC, place DESC"
    )
    rows = sql.execute(query, (key, game)).fetchall()
    return ClubRecord(
        nights=count,
        nights_won=sum(bool(row[-1]) for row in rows),
        games=games,
        points=points,
        points_a_game=points / games_with_points if games_with_points else None,
        twenties=twenties if games_with_twenties else None,
        twenties_a_game=twenties / games_with_twenties if games_with_twenties else None,
        latest=tuple(ClubNight(**dict(zip(ClubNight.model_fields, row, strict=False))) for row in rows[:LISTED_NIGHTS]),
    )


def shared_night(sql: sqlite3.Connection, key: str, other_key: str) -> str | None:
    """Names an event in which both players took part, if there is one."""
    query = """
        SELECT nights.name || ' on ' || day FROM people AS own CROSS JOIN night_results AS first USING (reference)
        CROSS JOIN people AS other
        CROSS JOIN night_results AS second ON second.night = first.night AND second.reference = other.reference
        CROSS JOIN nights ON nights.id = first.night WHERE own.key = ? AND other.key = ? LIMIT 1
    """
    return next((str(name) for (name,) in sql.execute(query, (key, other_key))), None)
