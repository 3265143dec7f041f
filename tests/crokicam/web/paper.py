"""A score sheet kept with a pencil. It shares no code with the product."""

from dataclasses import dataclass, field


@dataclass
class CrokinoleRound:
    game: int
    kind: str  # how it is kept: "camera", "taps", "photo" or "card"
    shots: list = field(default_factory=list)  # (id, side, it was a 20), for taps
    taken: int = 0
    discs: dict = field(default_factory=dict)  # id -> [colour, points], the 20s that the camera saw among them
    lifted: list = field(default_factory=lambda: [0, 0])  # 20s, by side
    pencilled: list = field(default_factory=lambda: [0, 0])  # what a count added to all the rest, by side
    is_done: bool = False

    def points(self, colours):
        return [
            sum(points for colour, points in self.discs.values() if colour == colours[side])
            + 20 * (self.lifted[side] + sum(is_twenty for _, by, is_twenty in self.shots if by == side))
            + self.pencilled[side]
            for side in (0, 1)
        ]

    def count(self, points, colours):
        self.pencilled = [
            old + new - now for old, new, now in zip(self.pencilled, points, self.points(colours), strict=True)
        ]
        self.is_done = True

    def award(self, colours):
        first, second = self.points(colours)
        return [max(first - second, 0), max(second - first, 0)]


@dataclass
class CarromBoard:
    """The queen is worth nothing here."""

    game: int
    white: int
    strokes: dict = field(default_factory=dict)  # id -> [side, own coins that fell]
    winner: int | None = None
    photo: tuple | None = None  # (white won, coins left)
    pencilled: int = 0

    @property
    def is_done(self):
        return self.winner is not None or self.photo is not None

    def left(self, side):
        return 9 - sum(coins for by, coins in self.strokes.values() if by == side)

    def points(self, colours=None):
        points = [0, 0]
        if self.photo:
            points[self.white if self.photo[0] else 1 - self.white] = self.photo[1]
        elif self.is_done:
            points[self.winner] = max(self.left(1 - self.winner) + self.pencilled, 1)
        return points

    award = points


@dataclass
class Paper:
    """The best of three games to a target."""

    target: int
    names: list
    colours: list = field(default_factory=lambda: ["green", "red"])
    rounds: list = field(default_factory=list)

    @property
    def open_round(self):
        return self.rounds[-1] if self.rounds and not self.rounds[-1].is_done else None

    @property
    def by_game(self):
        """An extra round is written under the game that it was added to."""
        return sorted(self.rounds, key=lambda played: played.game)

    def tally(self):
        """The games won, the last game's score, which rounds count, and the next round's game if there is one."""
        won, score, counted, game, is_game_over = [0, 0], [0, 0], [], 1, False
        left_at = {}  # the score of each game that was left unfinished

        def end_game():
            if score[0] != score[1]:
                won[score[1] > score[0]] += 1
            return True

        def is_decided():
            return is_game_over and (max(won) == 2 or game == 3)

        for played in self.by_game:
            if played.game > game and not is_decided():
                left_at |= {} if is_game_over else {game: score}
                is_game_over = is_game_over or end_game()
                if not is_decided():
                    game, score, is_game_over = played.game, [0, 0], False
            counted.append(not is_game_over)
            if played.is_done and not is_game_over:
                score = [have + more for have, more in zip(score, played.award(self.colours), strict=True)]
                is_game_over = max(score) >= self.target and score[0] != score[1] and end_game()
        if self.open_round and self.open_round.game in left_at:
            return won, left_at[self.open_round.game], counted, self.open_round.game
        level = [number for number, (first, second) in left_at.items() if first == second]
        if is_decided():
            return won, score, counted, level[0] if level and max(won) < 2 and not self.open_round else None
        return won, score, counted, game + is_game_over
