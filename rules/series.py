"""How rounds add up to games, and games to a match."""

from __future__ import annotations

from dataclasses import dataclass, replace

Pair = tuple[int, int]  # by team


def pair(team: int, own: int, other: int = 0) -> Pair:
    """Make a pair with `own` for `team`, and `other` for its opponent."""
    return (other, own) if team else (own, other)


def added(first: Pair, second: Pair) -> Pair:
    return first[0] + second[0], first[1] + second[1]


def less(first: Pair, second: Pair) -> Pair:
    return first[0] - second[0], first[1] - second[1]


def leader(score: Pair) -> int | None:
    return None if score[0] == score[1] else int(score[1] > score[0])


@dataclass(frozen=True)
class Format:
    target: int = 0  # 0 for none
    rounds: int = 0  # 0 for no limit
    extra_rounds: bool = False  # while the score is level
    best_of: int = 1
    # The most that one round can change the lead. Given, a game stops as soon as it is out of reach.
    swing: int | None = None

    def ends_game(self, score: Pair, rounds_played: int) -> bool:
        lead = abs(score[0] - score[1])
        if self.target and max(score) >= self.target and lead:
            return True
        if not self.rounds:
            return False
        if rounds_played >= self.rounds:
            return lead > 0 or not self.extra_rounds
        return self.swing is not None and lead > self.swing * (self.rounds - rounds_played)


@dataclass(frozen=True)
class Series:
    """The standing of a match between two rounds."""

    format: Format
    game: int = 1
    rounds_played: int = 0  # of this game
    score: Pair = (0, 0)
    games_won: Pair = (0, 0)
    is_game_over: bool = False

    @property
    def is_decided(self) -> bool:
        return self.is_game_over and (self.has_majority or self.game >= self.format.best_of)

    @property
    def has_majority(self) -> bool:
        return max(self.games_won) > self.format.best_of // 2

    @property
    def winner(self) -> int | None:
        return leader(self.games_won) if self.is_decided else None

    def for_next_round(self) -> Series:
        """Return the standing that the next round starts from: a new game, if this one is over."""
        return Series(self.format, self.game + 1, games_won=self.games_won) if self.is_game_over else self

    def after(self, awarded: Pair) -> Series:
        before = self.for_next_round()
        now = replace(before, score=added(before.score, awarded), rounds_played=before.rounds_played + 1)
        return now.stopped() if self.format.ends_game(now.score, now.rounds_played) else now

    def stopped(self) -> Series:
        """End the game here, and give it to the side that is ahead."""
        if self.is_game_over:
            return self
        ahead = leader(self.score)
        won = self.games_won if ahead is None else added(self.games_won, pair(ahead, 1))
        return replace(self, games_won=won, is_game_over=True)
