"""Follows a hall's events in the statistics' cache. Their games take seats beside those of the matches."""

from __future__ import annotations

import json
import sqlite3
import time
from collections.abc import Iterable

from crokicam.errors import CrokicamError
from crokicam.stats.nights import Night, NightGame, NightLine, NightResult, NightSource, player_at
from crokicam.store.players import PlayerStore
from crokicam.store.roster import Roster

# The outcome in a match that is also one of a hall's games. The hall's result is the one that counts.
IN_HALL = "in_hall"

SCHEMA = (
    f"CREATE TABLE nights ({', '.join(NightLine._fields)}, stamp TEXT, place TEXT, PRIMARY KEY (id))",
    f"""CREATE TABLE night_results (
        night TEXT, reference TEXT, {", ".join(NightResult._fields)}, PRIMARY KEY (night, reference)
    ) WITHOUT ROWID""",
    "CREATE INDEX results_by_reference ON night_results (reference)",
    # `match` is the stored match, if any, that is the same game.
    """CREATE TABLE night_games (
        place TEXT PRIMARY KEY, night TEXT, id TEXT, camera_match TEXT, called TEXT, ended TEXT,
        sides TEXT, winner INTEGER, points TEXT, twenties TEXT, match TEXT
    )""",
    "CREATE INDEX games_by_night ON night_games (night)",
    "CREATE INDEX games_by_id ON night_games (id)",
    "CREATE INDEX games_by_camera ON night_games (camera_match) WHERE camera_match NOT NULL",
    "CREATE INDEX games_by_match ON night_games (match) WHERE match NOT NULL",
    "CREATE INDEX games_by_end ON night_games (ended)",
    "CREATE TABLE seats_set_aside (place TEXT, seat INTEGER, outcome TEXT, PRIMARY KEY (place, seat))",
    # Whom each reference leads to now. The key and name are empty for nobody.
    "CREATE TABLE people (reference TEXT PRIMARY KEY, key TEXT, name TEXT)",
    "CREATE INDEX people_by_key ON people (key)",
)
_GAME_COLUMNS = "place, night, id, camera_match, called, ended, sides, winner, points, twenties"


def follow_nights(sql: sqlite3.Connection, source: NightSource, players: PlayerStore, until_s: float) -> int:
    """Reads the events that have changed, the newest first, until about then. Returns how many are left."""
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


def count_each_game_once(sql: sqlite3.Connection) -> None:
    """Sets aside the outcome of each match that is also a hall's game, and gives it back to one that no longer is.

    They are one game if the board reported the match to the hall, if the match was imported from the hall's export,
    or if the same sides began it between the game's call and its result.
    """
    query = """
        SELECT g.place, m.id FROM matches AS m CROSS JOIN night_games AS g ON g.camera_match = m.id
        UNION ALL SELECT g.place, m.id FROM matches AS m CROSS JOIN night_games AS g ON g.id = m.id
    """
    if not sql.execute("SELECT 1 FROM night_games UNION ALL SELECT 1 FROM seats_set_aside LIMIT 1").fetchone():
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
    """Yields a game's place and a match's id, the latest match last."""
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
    query = "SELECT place FROM matches WHERE id IN (SELECT value FROM json_each(?))"
    wanted = {place for (place,) in sql.execute(query, (json.dumps(list(match_ids)),))}
    done = {place for (place,) in sql.execute("SELECT place FROM seats_set_aside")}
    for place in wanted - done:
        counted = "place = ? AND outcome IN ('won', 'lost', 'drawn', 'unfinished')"
        sql.execute(f"INSERT INTO seats_set_aside SELECT place, seat, outcome FROM seats WHERE {counted}", (place,))
        if sql.execute(f"UPDATE seats SET outcome = '{IN_HALL}' WHERE {counted}", (place,)).rowcount:
            _note_changed(sql, place)
    for place in done - wanted:
        own = "SELECT outcome FROM seats_set_aside AS own WHERE own.place = seats.place AND own.seat = seats.seat"
        sql.execute(f"UPDATE seats SET outcome = ({own}) WHERE place = ?", (place,))
        sql.execute("DELETE FROM seats_set_aside WHERE place = ?", (place,))
        _note_changed(sql, place)


def _follow_roster(sql: sqlite3.Connection, roster: Roster) -> None:
    """Moves the seats of those who have been renamed, merged or deleted."""
    for reference, *was in sql.execute("SELECT reference, key, name FROM people").fetchall():
        if (now := _person(roster, reference)) != tuple(was):
            sql.execute("UPDATE people SET key = ?, name = ? WHERE reference = ?", (*now, reference))
            query = "UPDATE seats SET key = ?, name = ? WHERE key = ? AND reference = ? RETURNING place"
            if places := sql.execute(query, (*now, was[0], reference)).fetchall():
                _note_changed(sql, min(places)[0])


def _person(roster: Roster, reference: str) -> tuple[str, str]:
    player = player_at(roster, reference)
    return (player.key, player.name) if player else ("", "")


def _replace(sql: sqlite3.Connection, roster: Roster, id: str, stamp: str | None, night: Night | None) -> None:
    """Puts an event in place of what was cached of it. One that cannot be read keeps only its stamp."""
    sql.execute("DELETE FROM nights WHERE id = ?", (id,))
    sql.execute("DELETE FROM night_results WHERE night = ?", (id,))
    if night:
        sql.execute(f"INSERT INTO nights VALUES ({_marks(len(night.line) + 2)})", (*night.line, stamp, night.order))
        results = [(id, reference, *result) for reference, result in night.results.items()]
        sql.executemany(f"INSERT INTO night_results VALUES ({_marks(len(NightResult._fields) + 2)})", results)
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
        sql.execute(f"INSERT INTO night_games VALUES ({_marks(len(row))}, NULL)", row)
        game = games[row]
        for team, side in enumerate(game.sides):
            outcome = "drawn" if game.winner is None else "won" if game.winner == team else "lost"
            for at, reference in enumerate(side):
                key, name = people[reference]
                seat = key, night.line.game, row[0], team + 2 * at, name, outcome, reference
                sql.execute("INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, NULL, ?)", seat)
    if changed := cached ^ games.keys():
        _note_changed(sql, min(str(row[0]) for row in changed))


def _row_of(night: Night, game: NightGame) -> tuple[str | int | None, ...]:
    sides, points, twenties = map(json.dumps, (game.sides, game.points, game.twenties))
    ids = night.order + game.order, night.line.id, game.id, game.camera_match
    return *ids, game.called, game.ended, sides, game.winner, points, twenties


def _note_changed(sql: sqlite3.Connection, place: object) -> None:
    sql.execute("INSERT OR IGNORE INTO changed_results VALUES (?)", (place,))


def _marks(count: int) -> str:
    return ", ".join("?" * count)
