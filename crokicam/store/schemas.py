"""Every database's tables, as the migrations that make them. A released migration is never changed."""

from __future__ import annotations

from crokicam.store.database import Schema

_MATCHES_1 = (
    # `live` is 0 for a match that was never on this table, and highest for the last that was.
    """CREATE TABLE matches (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        started TEXT NOT NULL,
        live INTEGER NOT NULL,
        header TEXT NOT NULL
    )""",
    "CREATE INDEX matches_by_start ON matches (started)",
    "CREATE INDEX matches_by_live ON matches (live)",
    """CREATE TABLE events (
        match INTEGER NOT NULL REFERENCES matches,
        seq INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (match, seq)
    )""",
)
MATCHES = Schema("match log", int.from_bytes(b"CROK"), [_MATCHES_1])

_PRACTICE_1 = (
    """CREATE TABLE IF NOT EXISTS sets (
        session TEXT NOT NULL, number INTEGER NOT NULL, player TEXT NOT NULL, drill TEXT NOT NULL,
        started TEXT NOT NULL, attempts INTEGER NOT NULL, score INTEGER NOT NULL, best_streak INTEGER NOT NULL,
        complete INTEGER NOT NULL, UNIQUE (session, number)
    )""",
    "CREATE INDEX IF NOT EXISTS sets_by_player ON sets (player)",
)
PRACTICE = Schema("practice log", 0, [_PRACTICE_1])
