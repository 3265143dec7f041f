"""The append-only log that matches, tournaments and the list of players share.

An entry is never changed. It is taken back by a later one, as `crokicam.match.undo` works out.
"""

from __future__ import annotations

from crokicam.errors import CrokicamError
from crokicam.store.database import Database

Subject = int | str


class Journal:
    """A table of (subject, number, text), in which each subject's entries are numbered from 1."""

    def __init__(self, database: Database, table: str, columns: tuple[str, str, str], what: str) -> None:
        """Use a table of the database. `what` names a subject in messages, such as "match"."""
        self._database, self._table, self._what = database, table, what
        self._subject, self._number, self._text = columns

    def append(self, subject: Subject, number: int, text: str) -> None:
        """Store the subject's next entry, on the disk. Refuses it if the writer has not seen all before it."""
        with self._database.writing() as connection:
            if number != self.length(subject) + 1:
                raise CrokicamError("conflict", f"Another program has changed this {self._what}. Open it again.")
            connection.execute(f"INSERT INTO {self._table} VALUES (?, ?, ?)", (subject, number, text))

    def entries(self, subject: Subject, after: int = 0, limit: int = -1) -> list[str]:
        """Return the texts of the entries that follow number `after`, in order."""
        query = (
            f"SELECT {self._text} FROM {self._table} WHERE {self._subject} = ? AND {self._number} > ?"
            f" ORDER BY {self._number} LIMIT ?"
        )
        return [text for (text,) in self._database.rows(query, subject, after, limit)]

    def length(self, subject: Subject) -> int:
        """Return the number of the subject's last entry, or 0."""
        query = f"SELECT max({self._number}) FROM {self._table} WHERE {self._subject} = ?"
        return next((last or 0 for (last,) in self._database.rows(query, subject)), 0)

    def erase(self, subject: Subject) -> None:
        """Delete all of a subject's entries, for good."""
        with self._database.writing() as connection:
            connection.execute(f"DELETE FROM {self._table} WHERE {self._subject} = ?", (subject,))
