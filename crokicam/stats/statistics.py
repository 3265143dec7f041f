"""The players, their figures, and changes to who they are."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import TypeVar

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match.names import name_key
from crokicam.stats import club, profiles
from crokicam.stats.cache import Cache
from crokicam.stats.cache_file import CacheFile
from crokicam.stats.nights import NightSource
from crokicam.stats.ratings import skill_of
from crokicam.stats.shot_rows import rows_of
from crokicam.stats.views import PlayerList, PlayerPage, ShotRow
from crokicam.store import MatchStore
from crokicam.store.roster import Player, checked_name
from crokicam.store.stamps import Stamp

AnswerT = TypeVar("AnswerT")


class Statistics:
    """Answers from the cache, after following the logs, whichever program changed them. Any thread may ask.

    With `patience_s`, an answer comes after about that long, and says how many matches are still to be read. With
    `nights`, a hall's results count too.
    """

    def __init__(self, store: MatchStore, patience_s: float = math.inf, nights: NightSource | None = None) -> None:
        self.is_behind = False  # the last answer was given with reading left to do
        self._store, self._patience_s, self._nights = store, patience_s, nights
        self._players, self._cache = store.players, CacheFile(store, nights)
        self._lock = threading.RLock()

    def players(self) -> PlayerList:
        return self._ask(lambda cache, pending: profiles.player_list(cache.sql, self._players.load(), pending))

    def profile(self, id: str, game: str | None = None, hiding: str | None = None) -> PlayerPage:
        """Return a player's page for a game, or for their latest. `hiding` is a match whose score must not show."""
        game = game and game_named(game).name

        def read(cache: Cache, pending: int) -> PlayerPage:
            everyone = profiles.everyone(cache.sql, self._players.load())
            with cache.without(hiding):
                return profiles.profile(cache.sql, _with_id(everyone, id, pending), everyone, game, pending)

        return self._ask(read)

    def nights(self, ids: Collection[str] = (), patience_s: float | None = None) -> club.Nights:
        """List a hall's events, with each player's results in those that have these ids."""

        def read(cache: Cache, pending: int) -> club.Nights:
            return club.nights(cache.sql, self._players.load(), ids, pending)

        return self._ask(read, patience_s, is_rating=False)

    def ratings(self, game: str) -> dict[str, int]:
        """Return everyone's rating by their id, once all is read. Those who have none are left out."""

        def read(cache: Cache, _: int) -> dict[str, int]:
            everyone = profiles.everyone(cache.sql, self._players.load())
            skills = {each.id: skill_of(cache.sql, each.key, game) for each in everyone}
            return {id: skill.points for id, skill in skills.items() if skill.matches}

        return self._ask(read, math.inf)

    def catch_up(self, for_s: float = math.inf) -> None:
        """Read what is new in the logs, for about this long."""
        self._ask(lambda *_: None, for_s)

    def player(self, id: str) -> Player:
        return _with_id(self._everyone(), id)

    def find(self, text: str) -> Player:
        """Find the player with this name or id, or the only one whose name starts so."""
        everyone, key = self._everyone(), name_key(text)
        found = [player for player in everyone if key in (player.key, *player.ids)]
        found = found or [player for player in everyone if key and player.key.startswith(key)]
        if not found:
            raise CrokicamError("no_player", f"There is no player called {text!r:.60}. `crokicam stats` lists them.")
        if len(found) > 1:
            names = ", ".join(player.name for player in found[:10])
            raise CrokicamError("ambiguous_player", f"That could be {names}. Give more of the name.")
        return found[0]

    def shots(
        self, player: Player | None = None, game: str | None = None, hiding: str | None = None
    ) -> Iterator[ShotRow]:
        """Yield one player's shots or everyone's, in the order of play, straight from the log."""

        def read(cache: Cache, _: int) -> list[str]:
            query = (
                "SELECT id FROM matches WHERE game = coalesce(?, game) AND place IN"
                " (SELECT place FROM seats WHERE key = coalesce(?, key) AND sums NOT NULL) ORDER BY place"
            )
            return [id for (id,) in cache.sql.execute(query, (game, player and player.key)) if id != hiding]

        ids = self._ask(read, math.inf)
        by_key = {each.key: each for each in self._everyone()}
        rows = (row for id in ids for row in rows_of(self._store.load(id).state, by_key))
        return (row for row in rows if player is None or row.player_id == player.id)

    def matches_of(self, name: str, game: str, most: int, before: str | None = None) -> list[tuple[Stamp, int]]:
        """List the latest matches that a player is credited with, newest first, each with their seat in it.

        `before` is the id of a match that they must all precede.
        """
        query = (
            "SELECT id, number, last_record, seat FROM seats JOIN matches USING (place) WHERE key = ?"
            " AND seats.game = ? AND sums NOT NULL"
            " AND (? IS NULL OR place < (SELECT place FROM matches WHERE id = ?)) ORDER BY place DESC LIMIT ?"
        )
        values = (name_key(name), game, before, before, most)
        return self._ask(lambda cache, _: [(Stamp(*row[:3]), row[3]) for row in cache.sql.execute(query, values)])

    def add(self, name: str) -> Player:
        with self._lock:
            known = self._players.load().named(name)
            return self._players.add(next((each.name for each in self._everyone() if each.id == known.id), name))

    def rename(self, id: str, name: str) -> Player:
        with self._lock:
            everyone, name = self._everyone(), checked_name(name)
            player = _with_id(everyone, id)
            if namesake := next((each for each in everyone if each.key == name_key(name) and each != player), None):
                message = f"There is a player called {namesake.name} already. If they are one person, merge them."
                raise CrokicamError("conflict", message)
            if name == player.name:
                return player
            renamed = self._players.rename(player, name)
            self._note_renamed(player, name)
            return renamed

    def merge(self, id: str, into_id: str) -> Player:
        """Give the first player's matches to the second. The first's id leads to the second from now on."""
        with self._lock:
            everyone = self._everyone()
            player, kept = _with_id(everyone, id), _with_id(everyone, into_id)
            if player == kept:
                return kept
            if night := self._cache.use(lambda cache: club.shared_night(cache.sql, player.key, kept.key)):
                raise CrokicamError(
                    "conflict",
                    f"{player.name} and {kept.name} were both in {night}, so they cannot be one person."
                    " If that is wrong, change who played in that event first.",
                )
            shared = self._cache.use(lambda cache: {*cache.stamps_with(player.key)} & {*cache.stamps_with(kept.key)})
            if shared:
                raise CrokicamError(
                    "conflict",
                    f"{player.name} and {kept.name} both played in match {min(shared).id[:8]}, so they cannot be one"
                    " person. If that is wrong, change the names in that match first.",
                )
            merged = self._players.merge(player, kept)
            self._note_renamed(player, kept.name)
            return merged

    def delete(self, id: str) -> Player:
        """Delete a player. Their matches stay, without their name."""
        with self._lock:
            player = self.player(id)
            self._players.delete(player)
            self._note_renamed(player, "")
            return player

    def undo(self, change: int | None = None) -> Player:
        """Take back the last rename, merge or delete, and return the player as they were. `change` is its number."""
        with self._lock:
            if (last := self._players.load().undoable) is None:
                raise CrokicamError("conflict", "There is no change to the players to undo.")
            was = last.was
            if any(each.key == was.key and each.id != was.id for each in self._everyone()):
                raise CrokicamError("conflict", f"Someone else is called {was.name} now. Rename them first.")
            self._players.undo(change or last.number)
            return was

    def _note_renamed(self, player: Player, name: str) -> None:
        # The change has been made. If the cache cannot take note, it reads their matches again.
        with suppress(CrokicamError):
            self._cache.use(lambda cache: cache.note_renamed(player.key, name))

    def _everyone(self) -> list[Player]:
        """List the players once all is read. Ratings may still be on their way."""
        return self._ask(lambda cache, _: profiles.everyone(cache.sql, self._players.load()), math.inf, is_rating=False)

    def _ask(
        self, question: Callable[[Cache, int], AnswerT], patience_s: float | None = None, is_rating: bool = True
    ) -> AnswerT:
        """Follow the logs, then call `question` with the cache and the number of matches and events still to do."""

        def answer(cache: Cache) -> AnswerT:
            pending = cache.follow_log(self._patience_s if patience_s is None else patience_s, self._nights, is_rating)
            # When rating is skipped, `pending` says nothing of the ratings that were behind.
            self.is_behind = bool(pending) or (self.is_behind and not is_rating)
            return question(cache, pending)

        with self._lock:
            return self._cache.use(answer)


def _with_id(everyone: list[Player], id: str, pending: int = 0) -> Player:
    if player := next((each for each in everyone if id in each.ids), None):
        return player
    if pending:
        raise CrokicamError("log_busy", f"{pending} matches are still being read. Try again in a moment.")
    raise CrokicamError("no_player", "There is no such player. They may have been deleted.")
