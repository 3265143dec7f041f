"""Follows a hall's events in the statistics' cache. Their games take seats beside those of the matches."""

from __future__ import annotations

import json
import sqlite3
import time

from crokicam.errors import CrokicamError
from crokicam.stats.nights import Night, NightGame, NightResult, NightSource, player_at
from crokicam.stats.schema import note_changed
from crokicam.store.players import PlayerStore
from crokicam.store.roster import Roster

_GAME_COLUMNS = "place, night, id, camera_match, called, ended, sides, winner, points, tally"


def follow_nights(sql: sqlite3.Connection, source: NightSource, players: PlayerStore, until_s: float) -> int:
    """Read the events that have changed, the newest first, until about then. Returns how many are left."""
    stamps, cached = source.stamps(), dict(sql.execute("SELECT id, stamp FROM nights").fetchall())
    if not stamps and not cached:
        return 0
    roster = players.load()
    _follow_roster(sql, roster)
    for id in cached.keys() - stamps.keys():
        _replace(sql, roster, id, None, None)
    changed = [id for id, stamp in stamps.items() if cached.get(id) != stamp]
    while changed:
        id, night = changed.pop(), None
        try:
            night = source.night(id)
        except CrokicamError as error:
            if error.kind not in ("damaged_log", "no_event"):
                raise
        _replace(sql, roster, id, stamps[id], night)
        if time.monotonic() >= until_s:
            break
    return len(changed)


def _follow_roster(sql: sqlite3.Connection, roster: Roster) -> None:
    """Move the seats of those who have been renamed, merged or deleted."""
    for reference, *was in sql.execute("SELECT reference, key, name FROM people").fetchall():
        if (now := _person(roster, reference)) != tuple(was):
            sql.execute("UPDATE people SET key = ?, name = ? WHERE reference = ?", (*now, reference))
            query = "UPDATE seats SET key = ?, name = ? WHERE key = ? AND reference = ? RETURNING place"
            if places := sql.execute(query, (*now, was[0], reference)).fetchall():
                note_changed(sql, min(places)[0])


def _person(roster: Roster, reference: str) -> tuple[str, str]:
    player = player_at(roster, reference)
    return (player.key, player.name) if player else ("", "")


def _replace(sql: sqlite3.Connection, roster: Roster, id: str, stamp: str | None, night: Night | None) -> None:
    """Put an event in place of what was cached of it. One that cannot be read keeps only its stamp."""
    sql.execute("DELETE FROM nights WHERE id = ?", (id,))
    sql.execute("DELETE FROM night_results WHERE night = ?", (id,))
    if night:
        values = *dict(night.line).values(), stamp, night.order
        sql.execute(f"INSERT INTO nights VALUES ({_placeholders(len(values))})", values)
        results = [(id, reference, *result) for reference, result in night.results.items()]
        sql.executemany(f"INSERT INTO night_results VALUES ({_placeholders(len(NightResult._fields) + 2)})", results)
    elif stamp:
        sql.execute("INSERT INTO nights (id, stamp) VALUES (?, ?)", (id, stamp))
    people = {reference: _person(roster, reference) for reference in (night.results if night else ())}
    sql.executemany("INSERT OR IGNORE INTO people VALUES (?, ?, ?)", [(at, *own) for at, own in people.items()])

    games = {_row_of(night, game): game for game in night.games} if night else {}
    cached = set(sql.execute(f"SELECT {_GAME_COLUMNS} FROM night_games WHERE night = ?", (id,)))
    for table in "night_games", "seats":
        sql.executemany(f"DELETE FROM {table} WHERE place = ?", [row[:1] for row in cached - games.keys()])
    for row in (row for row in games if row not in cached):
        assert night
        sql.execute(f"INSERT INTO night_games VALUES ({_placeholders(len(row))}, NULL)", row)
        game = games[row]
        for team, side in enumerate(game.sides):
            outcome = "drawn" if game.winner is None else "won" if game.winner == team else "lost"
            for at, reference in enumerate(side):
                key, name = people[reference]
                seat = key, night.line.game, row[0], team + 2 * at, name, outcome, reference
                sql.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, NULL, ?, NULL)", seat)
    if changed := cached ^ games.keys():
        note_changed(sql, min(str(row[0]) for row in changed))


def _row_of(night: Night, game: NightGame) -> tuple[str | int | None, ...]:
    sides, points, tally = map(json.dumps, (game.sides, game.points, game.tally))
    ids = night.order + game.order, night.line.id, game.id, game.camera_match
    return *ids, game.called, game.ended, sides, game.winner, points, tally


def _placeholders(count: int) -> str:
    return ", ".join("?" * count)
