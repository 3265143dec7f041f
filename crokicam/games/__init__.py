"""The games. The layers above look one up here by its name; the layers below are handed their part of it."""

from __future__ import annotations

from crokicam.errors import CrokicamError
from crokicam.games.carrom import Carrom
from crokicam.games.crokinole import Crokinole
from crokicam.games.game import Game

__all__ = ["CARROM", "CROKINOLE", "DEFAULT_GAME", "GAMES", "Game", "game_named"]

_CATALOGUE: dict[str, Game] = {}
CROKINOLE, CARROM = Crokinole(_CATALOGUE), Carrom(_CATALOGUE)
_CATALOGUE.update({game.name: game for game in (CROKINOLE, CARROM)})

GAMES = tuple(_CATALOGUE)  # their names
DEFAULT_GAME = CROKINOLE.name


def game_named(name: str) -> Game:
    if name not in GAMES:
        raise CrokicamError("unknown_game", f"There is no game called {name!r}. Choose {' or '.join(GAMES)}.")
    return _CATALOGUE[name]
