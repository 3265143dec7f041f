"""What both games know of a round. A carrom round is a board."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from crokicam.match.values import Trail
from rules.series import Pair


class Flag(StrEnum):
    OUT_OF_TURN = "out_of_turn"
    OVERRULED = "overruled"  # the players left the board otherwise than the ruling said
    CORRECTED = "corrected"
    BY_HAND = "by_hand"
    IMPOSSIBLE = "impossible"  # it took more pieces than the log had on the board


def flags(**raised: bool) -> tuple[Flag, ...]:
    return tuple(Flag(name) for name, is_raised in raised.items() if is_raised)


@dataclass(frozen=True)
class Opening:
    """What a round takes over from the match before it."""

    id: int
    game: int
    score: Pair
    seat: int | None  # the one that is due to start, or None in a match's first round
    carried: Hashable  # the last round's `carries`, within one game
    is_closed: bool  # play has moved on, so it is over whatever its count
    is_practice: bool


@dataclass(frozen=True, kw_only=True)
class Played:
    """A shot as it now stands, after any corrections."""

    id: int
    time_s: float | None
    team: int
    foul: str | None
    reason: str
    flags: tuple[Flag, ...]
    on_fresh_board: bool  # so a match could have begun with it

    @property
    def outcome(self) -> str:
        """A few words on how it left the round."""
        raise NotImplementedError

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "time_s": self.time_s,
            "team": self.team,
            "foul": self.foul and str(self.foul),
            "reason": self.reason,
            "flags": [flag.value for flag in self.flags],
        }


@dataclass(frozen=True, kw_only=True)
class Round:
    id: int
    game: int
    complete: bool
    points: Pair
    awarded: Pair
    start_seat: int
    seat: int  # the one that shoots next
    shots: tuple[Played, ...]
    picture: str | None
    trails: tuple[Trail, ...]  # of the last shot
    remark: str | None = None  # something about it that the players should check
    settled_pieces: frozenset[tuple[int, int]] = frozenset()  # (event, piece): a player has corrected it as seen there
    moved_pieces: frozenset[tuple[int, int]] = frozenset()  # (event, piece): it has moved since
    counted: bool = True  # False if the match was decided before it

    @property
    def starter(self) -> int:
        return self.start_seat % 2

    @property
    def turn(self) -> int:
        return self.seat % 2

    @property
    def is_begun(self) -> bool:
        return bool(self.shots)

    @property
    def carries(self) -> Hashable:
        """What the next round of the game needs to know of this one."""
        return None

    def tallies(self) -> dict[str, Pair]:
        """The figures for each side that a score card shows."""
        return {"points": self.points, "awarded": self.awarded}

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "game": self.game,
            "points": list(self.points),
            "awarded": list(self.awarded),
            "complete": self.complete,
            "counted": self.counted,
            "starter": self.starter,
            "picture": self.picture,
            "shots": [shot.as_json() for shot in self.shots],
        }

    def view(self) -> dict[str, Any]:
        """The board, for a live display."""
        raise NotImplementedError
