"""Every database's tables, as the migrations that make them. A released migration is never changed."""

from __future__ import annotations

from crokicam.store.database import Schema

MATCHES_FILE = "matches.db"

# These two conditions are part of a migration, and a query must repeat one exactly to use its index.
IS_PRACTICE_HEADER = """instr(header, '"practice":true')"""
# The few events that say who played a match and whether it is listed, and those that may take them back.
IS_OUTLINE_EVENT = " OR ".join(
    f"""instr(record, '"type":"{type}"')""" for type in ("names", "particulars", "rename_player", "practice", "undo")
)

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
_MATCHES_2 = (
    "CREATE TABLE player_changes (list INTEGER, number INTEGER, change TEXT NOT NULL, PRIMARY KEY (list, number))",
    # See `naming.Link`. `change` is the number of the last change to its player.
    """CREATE TABLE links (
        match INTEGER NOT NULL REFERENCES matches,
        key TEXT NOT NULL,
        through_seq INTEGER NOT NULL,
        player TEXT NOT NULL,
        change INTEGER NOT NULL,
        PRIMARY KEY (match, key, through_seq)
    ) WITHOUT ROWID""",
    "CREATE INDEX links_by_change ON links (change)",
    f"CREATE INDEX outline_events ON events (match, seq) WHERE ({IS_OUTLINE_EVENT})",
    f"CREATE INDEX practice_matches ON matches (number) WHERE {IS_PRACTICE_HEADER}",
)
MATCHES = Schema("match log", int.from_bytes(b"CROK"), [_MATCHES_1, _MATCHES_2])

_PRACTICE_1 = (
    """CREATE TABLE IF NOT EXISTS sets (
        session TEXT NOT NULL, number INTEGER NOT NULL, player TEXT NOT NULL, drill TEXT NOT NULL,
        started TEXT NOT NULL, attempts INTEGER NOT NULL, score INTEGER NOT NULL, best_streak INTEGER NOT NULL,
        complete INTEGER NOT NULL, UNIQUE (session, number)
    )""",
    "CREATE INDEX IF NOT EXISTS sets_by_player ON sets (player)",
)
PRACTICE = Schema("practice log", 0, [_PRACTICE_1])
