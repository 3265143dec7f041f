"""The way in: players, their figures, and changes to who they are."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import Match
from crokicam.match.events import RenamePlayer
from crokicam.match.names import name_key
from crokicam.stats import profiles
from crokicam.stats.cache import Cache, DamagedCacheError, opened
from crokicam.stats.shot_rows import rows_of
from crokicam.stats.views import PlayerList, PlayerPage, ShotRow
from crokicam.store import MatchStore
from crokicam.store.players import Player, PlayerStore

AnswerT = TypeVar("AnswerT")


class Statistics:
    """Every answer follows the log first, whichever program changed it. Any thread may ask.

    With `patience_s`, an answer comes after about that long, and says how many matches are still to be read.
    """

    def __init__(self, store: MatchStore, patience_s: float = math.inf) -> None:
        self._store, self._patience_s = store, patience_s
        self._home: Path = store.path.parent
        self._players = PlayerStore(self._home)
        self._lock = threading.RLock()

    def players(self) -> PlayerList:
        return self._ask(lambda cache, pending: profiles.player_list(cache.sql, self._players.load(), pending))

    def profile(self, id: str, game: str | None = None) -> PlayerPage:
        """With no `game`, of the one that they played last."""
        game = game and game_named(game).name

        def read(cache: Cache, pending: int) -> PlayerPage:
            everyone = profiles.everyone(cache.sql, self._players.load())
            return profiles.profile(cache.sql, _with_id(everyone, id, pending), everyone, game, pending)

        return self._ask(read)

    def player(self, id: str) -> Player:
        return _with_id(self._everyone(), id)

    def find(self, text: str) -> Player:
        """The player with this name or id, or the only one whose name starts so."""
        everyone, key = self._everyone(), name_key(text)
        found = [player for player in everyone if key in (player.key, *player.ids)]
        found = found or [player for player in everyone if key and player.key.startswith(key)]
        if not found:
            raise CrokicamError("no_player", f"There is no player called {text!r:.60}. `crokicam stats` lists them.")
        if len(found) > 1:
            names = ", ".join(player.name for player in found[:10])
            raise CrokicamError("ambiguous_player", f"That could be {names}. Give more of the name.")
        return found[0]

    def shots(self, player: Player | None = None, game: str | None = None) -> Iterator[ShotRow]:
        """One player's shots or everyone's, in the order of play, straight from the log."""

        def read(cache: Cache, _: int) -> list[str]:
            query = (
                "SELECT id FROM matches WHERE game = coalesce(?, game) AND place IN"
                " (SELECT place FROM seats WHERE key = coalesce(?, key) AND tallies NOT NULL) ORDER BY place"
            )
            return [id for (id,) in cache.sql.execute(query, (game, player and player.key))]

        ids = self._ask(read, math.inf)
        by_key = {each.key: each for each in self._everyone()}
        rows = (row for id in ids for row in rows_of(self._store.load(id).state, by_key))
        return (row for row in rows if player is None or row.player_id == player.id)

    def add(self, name: str) -> Player:
        with self._lock, self._players.lock:
            known = self._players.load().named(name)
            return self._players.add(next((each.name for each in self._everyone() if each.id == known.id), name))

    def rename(self, id: str, name: str, live: Match | None = None) -> Player:
        """`live` is a match that this program is holding open, which must hear of the change directly."""
        with self._lock, self._players.lock:
            roster, everyone = self._players.load(), self._everyone()
            player = _with_id(everyone, id)
            renamed = player.but(name=roster.named(name).name)
            if namesake := next((each for each in everyone if each.key == renamed.key and each != player), None):
                message = f"There is a player called {namesake.name} already. If they are one person, merge them."
                raise CrokicamError("conflict", message)
            self._rename_in_matches(player, renamed.name, live)
            self._players.save(roster.with_player(renamed))
            return renamed

    def merge(self, id: str, into_id: str, live: Match | None = None) -> Player:
        """The first player's matches become the second's, and the first's id leads to the second from now on."""
        with self._lock, self._players.lock:
            everyone = self._everyone()
            player, kept = _with_id(everyone, id), _with_id(everyone, into_id)
            if player == kept:
                return kept
            shared = self._ask(lambda cache, _: {*cache.stamps_with(player.key)} & {*cache.stamps_with(kept.key)})
            if shared:
                raise CrokicamError(
                    "conflict",
                    f"{player.name} and {kept.name} both played in match {min(shared).id[:8]}, so they cannot be one"
                    " person. If that is wrong, change the names in that match first.",
                )
            merged = kept.but(merged_ids=(*kept.merged_ids, *player.ids))
            self._rename_in_matches(player, kept.name, live)
            self._players.save(self._players.load().with_player(merged))
            return merged

    def delete(self, id: str, live: Match | None = None) -> Player:
        """Their matches stay, without their name."""
        with self._lock, self._players.lock:
            player = self.player(id)
            self._rename_in_matches(player, "", live)
            self._players.save(self._players.load().without(player))
            return player

    def _rename_in_matches(self, player: Player, name: str, live: Match | None) -> None:
        note = RenamePlayer(old=player.name, new=name)

        def write(cache: Cache, _: int) -> None:
            stamps = [stamp for stamp in cache.stamps_with(player.key) if not (live and stamp.id == live.state.id)]
            cache.note_renamed(player.key, name, stamps, self._store.note_in_each(stamps, note))

        self._ask(write, math.inf)
        if live:
            live.add(note)

    def _everyone(self) -> list[Player]:
        return self._ask(lambda cache, _: profiles.everyone(cache.sql, self._players.load()), math.inf)

    def _ask(self, question: Callable[[Cache, int], AnswerT], patience_s: float | None = None) -> AnswerT:
        def attempt() -> AnswerT:
            with opened(self._home, self._store) as cache:
                return question(cache, cache.follow_log(self._patience_s if patience_s is None else patience_s))

        with self._lock:
            try:
                return attempt()
            except DamagedCacheError:
                return attempt()


def _with_id(everyone: list[Player], id: str, pending: int = 0) -> Player:
    if player := next((each for each in everyone if id in each.ids), None):
        return player
    if pending:
        raise CrokicamError("log_busy", f"{pending} matches are still being read. Try again in a moment.")
    raise CrokicamError("no_player", "There is no such player. They may have been deleted.")
