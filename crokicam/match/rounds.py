"""What every game knows of a round."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from crokicam.match.values import Place, Trail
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
    number: int  # within its game
    score: Pair
    games_won: Pair
    seat: int | None  # the one that is due to start, or None in a match's first round
    carried: Hashable  # the last round's `carries`, within one game
    is_closed: bool  # play has moved on, so it is over whatever its count
    is_practice: bool
    until_shot: int | None = None  # to see it as it stood after that shot
    # The same round as it was last played through, which a game with long rounds may carry on from.
    earlier: Round | None = field(default=None, compare=False, repr=False)

    def label(self, round_word: str) -> str:
        return round_label(round_word, self.game, self.number)


def round_label(round_word: str, game: int, number: int) -> str:
    """Return "Round 3", or in a later game "Game 2, round 3"."""
    return f"Game {game}, {round_word} {number}" if game > 1 else f"{round_word.capitalize()} {number}"


@dataclass(frozen=True)
class Highlight:
    """Something in a shot that is worth announcing."""

    name: str  # "foul", or one of its game's `highlights`
    team: int
    count: int = 1


@dataclass(frozen=True, kw_only=True)
class Played:
    """A shot as it now stands, after any corrections."""

    id: int
    time_s: float | None
    team: int
    seat: int  # the team's first player has the seat of its number, and the partner that plus two
    foul: str | None
    reason: str
    flags: tuple[Flag, ...]
    on_fresh_board: bool  # no piece had been played, so a match could have begun with it
    speed_mm_s: float | None
    start_mm: Place | None
    stop_mm: Place | None
    trails: tuple[Trail, ...]

    @property
    def outcome(self) -> str:
        """A few words on how it left the round."""
        raise NotImplementedError

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        return (Highlight("foul", self.team),) if self.foul else ()


@dataclass(frozen=True, kw_only=True)
class Round:
    id: int
    game: int
    number: int  # within its game
    complete: bool
    points: Pair
    awarded: Pair
    start_seat: int
    seat: int  # the one that shoots next
    shots: tuple[Played, ...]
    picture: str | None
    remark: str | None = None  # something about it that the players should check
    settled_pieces: frozenset[tuple[int, int]] = frozenset()  # (event, piece): a player has corrected it as seen there
    moved_pieces: frozenset[tuple[int, int]] = frozenset()  # (event, piece): it has moved since
    winner: int | None = None
    awaits_count: bool = False  # it has had all its shots, but nothing has shown where the pieces lie
    contradiction: str | None = None  # why its typed total and the corrections since cannot both hold
    why_not_counted: str | None = None
    is_extra: bool = False  # it was added to an earlier game
    is_played_out: bool = False  # its shots alone bring it to its end
    # Views and figures of it, made once, so that an event costs nothing for the rounds that it leaves alone.
    memo: dict[str, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    @property
    def counted(self) -> bool:
        return self.why_not_counted is None

    @property
    def trails(self) -> tuple[Trail, ...]:
        return self.shots[-1].trails if self.shots else ()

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

    @property
    def premises(self) -> str:
        """What its result takes from the rounds before it. A kept result holds only while this stays the same."""
        return ""

    @cached_property
    def counts(self) -> tuple[dict[str, int], dict[str, int]]:
        return self.counts_of(0), self.counts_of(1)

    def counts_of(self, team: int) -> dict[str, int]:
        """Return what the round adds to one side's figures. Every round gives the same keys, in the same order."""
        raise NotImplementedError

    def tallies(self) -> dict[str, Pair | None]:
        """Return the figures for each side that a score card shows. None is unknown."""
        return {"points": self.points, "awarded": self.awarded}

    def team_of(self, piece: int | None, shot: int | None) -> int | None:
        """Return the team that owns the piece, or with no piece the team that played the shot."""
        return next((each.team for each in self.shots if each.id == shot), None)
