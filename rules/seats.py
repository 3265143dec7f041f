"""Who shoots when. Seats are numbered in the order of play, so a seat's team is its number modulo two."""

from __future__ import annotations


def seat_for(team: int, due: int, players: int) -> int:
    """Return the first of `team`'s seats, counting on from the seat that is due."""
    return (due if due % 2 == team else due + 1) % players


def starting_seat(is_new_game: bool, last_start: int, last_game_start: int, players: int) -> int:
    """Return the seat that starts a round: one on from the last round's, or in a new game from the last game's."""
    return ((last_game_start if is_new_game else last_start) + 1) % players
