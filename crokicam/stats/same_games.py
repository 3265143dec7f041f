"""Finds the stored matches that are also games of a hall's events, so that each counts once."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable

from crokicam.stats.schema import HAS_RESULT, IN_HALL, note_changed


def count_each_game_once(sql: sqlite3.Connection) -> None:
    """Set aside the outcome of each match that is also a hall's game, and give it back to one that no longer is.

    They are one game if the board reported the match to the hall, if the match was imported from the hall's export,
    or if the same sides began it between the game's call and its result.
    """
    query = """
        SELECT g.place, m.id FROM matches AS m CROSS JOIN night_games AS g ON g.camera_match = m.id
        UNION ALL SELECT g.place, m.id FROM matches AS m CROSS JOIN night_games AS g ON g.id = m.id
    """
    if not sql.execute("SELECT 1 FROM night_games UNION ALL SELECT 1 FROM seats WHERE own_outcome NOT NULL").fetchone():
        return
    twins = sql.execute(query).fetchall()
    by_id = {match for _, match in twins}
    same_time = {place: match for place, match in _played_at_the_same_time(sql) if match not in by_id}
    match_of = same_time | dict(twins)
    stored = dict(sql.execute("SELECT place, match FROM night_games WHERE match NOT NULL").fetchall())
    relinked = [(match_of.get(each), each) for each, _ in match_of.items() ^ stored.items()]
    sql.executemany("UPDATE night_games SET match = ? WHERE place = ?", relinked)
    _set_aside(sql, by_id | set(match_of.values()))


def _played_at_the_same_time(sql: sqlite3.Connection) -> Iterable[tuple[str, str]]:
    """Yield a game's place and a match's id, the latest match last."""
    query = """
        SELECT g.place, m.id, m.place FROM matches AS m
        CROSS JOIN night_games AS g
            ON g.ended BETWEEN m.started AND strftime('%Y-%m-%dT%H:%M:%SZ', m.started, '+4 hours')
            AND g.called <= m.started
        CROSS JOIN seats AS own ON own.place = m.place AND own.seat = 0 AND own.key > ''
        CROSS JOIN seats AS other ON other.key = own.key AND other.game = m.game AND other.place = g.place
        WHERE m.score NOT NULL ORDER BY m.place
    """

    def sides(place: str) -> set[frozenset[str]]:
        seats = sql.execute("SELECT seat % 2, key FROM seats WHERE place = ?", (place,)).fetchall()
        return {frozenset(key for own, key in seats if own == team) for team in (0, 1)}

    return [(game, id) for game, id, match in sql.execute(query).fetchall() if sides(game) == sides(match)]


def _set_aside(sql: sqlite3.Connection, match_ids: set[str]) -> None:
    """Make the outcome `IN_HALL` in these matches, and in no others."""
    places = "SELECT place FROM matches WHERE id IN (SELECT value FROM json_each(?))"
    is_counted = f"({HAS_RESULT} OR outcome = 'unfinished')"
    for change in (
        f"own_outcome = outcome, outcome = '{IN_HALL}' WHERE {is_counted} AND place IN ({places})",
        f"outcome = own_outcome, own_outcome = NULL WHERE own_outcome NOT NULL AND place NOT IN ({places})",
    ):
        changed = sql.execute(f"UPDATE seats SET {change} RETURNING place", (json.dumps([*match_ids]),))
        for (place,) in changed.fetchall():
            note_changed(sql, place)
