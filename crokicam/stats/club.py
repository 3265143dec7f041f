"""Reads from the cache how players have done at a hall's events."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TypeVar

from crokicam.match.views import View
from crokicam.stats.nights import EventLine, NightResult
from crokicam.stats.views import ClubNight, ClubRecord
from crokicam.store.roster import Player, Roster

ViewT = TypeVar("ViewT", bound=View)

LISTED_NIGHTS = 10
_RESULT_COLUMNS = ", ".join(NightResult._fields)
_OF_PLAYER = (
    "FROM people CROSS JOIN night_results USING (reference) CROSS JOIN nights ON nights.id = night"
    " WHERE key = ? AND game = ?"
)


@dataclass(frozen=True)
class Nights:
    lines: list[EventLine]  # of every event, the earliest first
    results: dict[Player, dict[str, NightResult]]  # by the id of each night that was asked for
    pending: int  # events that are still to be read


def nights(sql: sqlite3.Connection, roster: Roster, ids: Collection[str], pending: int) -> Nights:
    query = f"SELECT {', '.join(EventLine.model_fields)} FROM nights WHERE place NOT NULL ORDER BY day, place"
    lines = [_view_of(EventLine, row) for row in sql.execute(query)]
    query = (
        f"SELECT name, night, {_RESULT_COLUMNS} FROM json_each(?) CROSS JOIN night_results ON night = value"
        " CROSS JOIN people USING (reference) WHERE name > ''"
    )
    by_name: defaultdict[str, dict[str, NightResult]] = defaultdict(dict)
    for row in sql.execute(query, (json.dumps(list(ids)),)):
        by_name[row[0]][row[1]] = NightResult._make(row[2:])
    return Nights(lines, {roster.named(name): results for name, results in by_name.items()}, pending)


def club_record(sql: sqlite3.Connection, key: str, game: str) -> ClubRecord | None:
    """Sum up one player's nights. None if they have had none."""
    query = f"SELECT nights.id, nights.name, day, entrants, is_over, {_RESULT_COLUMNS} {_OF_PLAYER}"
    rows = sql.execute(f"{query} ORDER BY day DESC, place DESC", (key, game)).fetchall()
    if not rows:
        return None
    results = [NightResult._make(row[5:]) for row in rows]
    own = [(*row[:5], each.rank, each.table_points, each.known_tally) for row, each in zip(rows, results, strict=True)]
    nights = [_view_of(ClubNight, row) for row in own]
    total = NightResult.sum(results)
    return ClubRecord(
        nights=len(nights),
        nights_won=sum(each.is_over and each.place == 1 for each in nights),
        games=total.games,
        points=total.points,
        points_a_game=total.points / total.games_with_points if total.games_with_points else None,
        tally=total.known_tally,
        tally_a_game=total.tally / total.games_with_tally if total.games_with_tally else None,
        latest=tuple(nights[:LISTED_NIGHTS]),
    )


def shared_night(sql: sqlite3.Connection, key: str, other_key: str) -> str | None:
    """Name an event in which both players took part, if there is one."""
    query = """
        SELECT nights.name || ' on ' || day FROM people AS own CROSS JOIN night_results AS first USING (reference)
        CROSS JOIN people AS other
        CROSS JOIN night_results AS second ON second.night = first.night AND second.reference = other.reference
        CROSS JOIN nights ON nights.id = first.night WHERE own.key = ? AND other.key = ? LIMIT 1
    """
    return next((str(name) for (name,) in sql.execute(query, (key, other_key))), None)


def _view_of(view: type[ViewT], row: Sequence[object]) -> ViewT:
    return view.model_validate(dict(zip(view.model_fields, row, strict=True)))
