"""Takes deleted players' names out of a backup. The data folder itself keeps them, so that a delete can be undone."""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.store import MatchStore, database_copies
from crokicam.store.database import connect, transaction
from crokicam.store.naming import MALFORMED
from crokicam.store.players import OLD_FILE_NAME, PlayerStore
from crokicam.store.roster import Roster

_SETTINGS_FILE = "settings.json"
HALL_FILE = "hall/hall.db"
# The files that hold players' names, besides the databases.
FILES_WITH_NAMES = (_SETTINGS_FILE, OLD_FILE_NAME)


def forget_deleted_players(copies: Path) -> None:
    """Change this folder of copies so that no file holds a deleted player's name, even in its unused space."""
    with MatchStore(copies) as store:
        roster = store.players.load()
        if not roster.deleted_ids:
            return
        _forget_in_settings(copies / _SETTINGS_FILE, store.players)
        store.forget_old_names()
    try:
        database_copies.compact(store.path)
        if (copies / HALL_FILE).exists():
            _forget_in_hall(copies / HALL_FILE, roster)
            database_copies.compact(copies / HALL_FILE)
    except sqlite3.Error as error:
        raise CrokicamError("unwritable", f"The backup cannot be made ({error}). Is there room for it?") from None


def _forget_in_settings(path: Path, players: PlayerStore) -> None:
    """Bring the names in the settings up to date with the list of players.

    The settings hold the last match's names, and a kill may have come before they were saved again.
    """
    with suppress(FileNotFoundError, *MALFORMED):
        settings = json.loads(path.read_bytes())
        sides = [list(players.renamed_since(side, path.stat().st_mtime)) for side in settings["players"]]
        if sides != settings["players"]:
            path.write_text(json.dumps(settings | {"players": sides}, indent=2), encoding="utf-8")


def _forget_in_hall(path: Path, roster: Roster) -> None:
    """Take deleted players' names out of a hall's log.

    Only the entries of the hall's first version hold names: in `named` events, and in their labels.
    """
    with closing(connect(path)) as connection, transaction(connection):
        for rowid, text in connection.execute("SELECT rowid, entry FROM entries").fetchall():
            with suppress(CrokicamError, *MALFORMED):
                entry = json.loads(text)
                # The first word says what kind of change it was, and the names follow it.
                entry["label"] = entry.get("label") and entry["label"].split()[0]
                for event in entry["events"]:
                    if event["type"] == "named" and event.get("players"):
                        event["players"] = [name if roster.first_named(name) else "" for name in event["players"]]
                if entry != json.loads(text):
                    connection.execute("UPDATE entries SET entry = ? WHERE rowid = ?", (json.dumps(entry), rowid))
