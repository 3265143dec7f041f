"""The tables of the statistics' cache."""

from __future__ import annotations

import sqlite3

import numpy as np

from crokicam.stats.nights import EventLine, NightResult

SUMS_TYPE = np.dtype("<f4")
# The outcome in a match that was called practice. Its names are kept only for renaming.
SET_ASIDE = "set_aside"
# The outcome in a match that is also one of a hall's games. The hall's result is the one that counts.
IN_HALL = "in_hall"
HAS_RESULT = "outcome IN ('won', 'lost', 'drawn')"

TABLES = (
    # How far the match log has been read, and the place from which ratings are out of date.
    "CREATE TABLE progress (mark TEXT, rate_from TEXT)",
    "INSERT INTO progress VALUES (NULL, NULL)",
    "CREATE TABLE pending (id TEXT PRIMARY KEY, number INTEGER, last_record TEXT)",
    "CREATE INDEX pending_by_number ON pending (number)",
    # A `place` sorts matches and a hall's games by when they were played. `stand_ins` name sides with no players.
    """CREATE TABLE matches (
        id TEXT PRIMARY KEY, number INTEGER, last_record TEXT,
        place TEXT UNIQUE, game TEXT, started TEXT, stand_ins TEXT, score TEXT, ended TEXT, is_unnamed INTEGER
    )""",
    "CREATE INDEX unnamed_matches ON matches (place) WHERE is_unnamed",
    # `key` is empty for someone who is not a player. Only a seat in a hall's game has a `reference`.
    # While its `outcome` is `IN_HALL`, `own_outcome` keeps what the match itself gave.
    """CREATE TABLE seats (
        key TEXT, game TEXT, place TEXT, seat INTEGER, name TEXT, outcome TEXT, sums BLOB, reference TEXT,
        own_outcome TEXT, PRIMARY KEY (key, game, place, seat)
    ) WITHOUT ROWID""",
    "CREATE INDEX seats_by_place ON seats (place, seat, outcome)",
    "CREATE INDEX seats_by_outcome ON seats (key, game, outcome, place)",
    "CREATE INDEX seats_in_matches ON seats (key, outcome, place, name) WHERE reference IS NULL",
    "CREATE INDEX seats_with_sums ON seats (place) WHERE sums NOT NULL",
    "CREATE INDEX seats_in_hall ON seats (place) WHERE own_outcome NOT NULL",
    "CREATE TABLE marks (place TEXT, seat INTEGER, marks TEXT, PRIMARY KEY (place, seat))",
    """CREATE TABLE ratings (
        key TEXT, game TEXT, place TEXT, mu REAL, sigma REAL, matches INTEGER, PRIMARY KEY (key, game, place)
    ) WITHOUT ROWID""",
    "CREATE INDEX ratings_by_place ON ratings (place)",
    "CREATE TABLE changed_results (place TEXT PRIMARY KEY)",
    f"CREATE TABLE nights ({', '.join(EventLine.model_fields)}, stamp TEXT, place TEXT, PRIMARY KEY (id))",
    f"""CREATE TABLE night_results (
        night TEXT, reference TEXT, {", ".join(NightResult._fields)}, PRIMARY KEY (night, reference)
    ) WITHOUT ROWID""",
    "CREATE INDEX results_by_reference ON night_results (reference)",
    # `match` is the stored match, if any, that is the same game.
    """CREATE TABLE night_games (
        place TEXT PRIMARY KEY, night TEXT, id TEXT, camera_match TEXT, called TEXT, ended TEXT,
        sides TEXT, winner INTEGER, points TEXT, tally TEXT, match TEXT
    )""",
    "CREATE INDEX games_by_night ON night_games (night)",
    "CREATE INDEX games_by_id ON night_games (id)",
    "CREATE INDEX games_by_camera ON night_games (camera_match) WHERE camera_match NOT NULL",
    "CREATE INDEX games_by_match ON night_games (match) WHERE match NOT NULL",
    "CREATE INDEX games_by_end ON night_games (ended)",
    # Whom each reference leads to now. The key and name are empty for nobody.
    "CREATE TABLE people (reference TEXT PRIMARY KEY, key TEXT, name TEXT)",
    "CREATE INDEX people_by_key ON people (key)",
)


def note_changed(sql: sqlite3.Connection, place: str) -> None:
    """Note that the result or the players at this place have changed, so that it is rated again."""
    sql.execute("INSERT OR IGNORE INTO changed_results VALUES (?)", (place,))
