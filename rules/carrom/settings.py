"""Carrom's settings and presets."""

from __future__ import annotations

from dataclasses import dataclass

from rules.series import Format, Pair
from rules.settings import BaseRules, RulesError, setting


@dataclass(frozen=True, kw_only=True)
class Rules(BaseRules):
    """Carrom's settings. The defaults are the casual rules."""

    colours: str = setting(
        "first_coin",
        "Who plays which colour?",
        choices={"first_coin": "The first coin that you pocket is your colour", "break": "The breaker is white"},
        disputed=True,
    )
    keep_colours: bool = setting(False, "Keep the first board's colours for the whole game?")
    queen_cover: str = setting(
        "at_once",
        "How is the queen covered?",
        choices={
            "at_once": "At once, if you have a coin down already",
            "own_coin": "By an own coin on the same stroke or the next",
        },
        disputed=True,
    )
    striker_returns_stroke: bool = setting(
        False,
        "When the striker falls with own coins, do they come back too?",
        "If so, the turn goes on. If not, only the penalty coin comes back and the turn ends.",
    )
    opponent_coin_is_foul: bool = setting(
        True,
        "Is pocketing an opponent's coin a foul?",
        "The foul also brings back a queen that you had covered. The coin stays down either way.",
        disputed=True,
    )
    off_board_is_foul: bool = setting(True, "Is sending a piece off the board a foul?")
    touch_returns_stroke: bool = setting(
        False, "After a foul such as touching a coin, do that stroke's own coins come back too?"
    )
    own_last_coin_loses: bool = setting(
        False,
        "Does pocketing your last coin before the queen lose the board?",
        "If not, it comes back with a penalty coin.",
    )
    opponent_last_coin_loses: bool = setting(
        False,
        "Does pocketing the opponent's last coin before the queen lose the board?",
        "If not, it comes back, and the stroke is a foul.",
    )
    break_tries: int = setting(
        0,
        "Tries at a break that touches no coin",
        "Then the opponent breaks, and keeps their colour. 0 treats the break as any other stroke.",
        high=10,
    )
    improper_costs_more: bool = setting(
        False, "When the striker falls on a stroke with a called foul, does each cost a coin?"
    )
    endings_on_what_fell: bool = setting(
        False,
        "Is a stroke that ends the board judged on what fell, before any coin comes back?",
        "If so, a last coin that loses the board loses it even with the striker or a foul.",
    )
    extra_points: bool = setting(
        False,
        "When a stroke loses the board, do a fallen striker and a called foul each give one more point?",
        "The Laws let the winner demand them.",
    )
    most_for_a_board: int = setting(0, "The most that a board gives", "0 for no limit.", high=100)
    change_ends: bool = setting(False, "Change ends after each game, and half way through the deciding game?")
    queen_bonus: int = setting(5, "Points for the queen", "For the board's winner, if they covered her.", high=25)
    queen_bonus_below: int = setting(24, "The queen counts while your score is below", high=10_000)
    target: int = setting(29, "Points to win a game", "0 for no target.", high=10_000)
    boards: int = setting(0, "Boards in a game", "0 for no limit. A level score gets one more board.", high=1000)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.target and not self.boards:
            raise RulesError("target and boards cannot both be 0, or a game would never end.")

    @property
    def format(self) -> Format:
        return Format(self.target, self.boards, extra_rounds=True, best_of=self.best_of)

    def bonus_at(self, score: int) -> int:
        """Return what the queen is worth to a side that began the board on `score`."""
        return self.queen_bonus if score < self.queen_bonus_below else 0

    def board_points(self, opponent_coins_left: int, covered_queen: bool, score: int = 0) -> int:
        """Return what a board gives its winner, who began it on `score`."""
        return self.capped(opponent_coins_left + (self.bonus_at(score) if covered_queen else 0))

    def capped(self, points: int) -> int:
        return min(points, self.most_for_a_board or points)

    def is_half_way(self, score: Pair, boards_played: int) -> bool:
        """Check whether half of a game's boards have been played, or a side has half of its target."""
        return 0 < self.boards <= 2 * boards_played or 0 < self.target <= 2 * max(score)


CASUAL = Rules()
TOURNAMENT = Rules(
    preset="tournament",
    best_of=3,
    colours="break",
    queen_cover="own_coin",
    striker_returns_stroke=True,
    opponent_coin_is_foul=False,
    off_board_is_foul=False,
    touch_returns_stroke=True,
    own_last_coin_loses=True,
    opponent_last_coin_loses=True,
    break_tries=3,
    improper_costs_more=True,
    endings_on_what_fell=True,
    most_for_a_board=12,
    change_ends=True,
    queen_bonus=3,
    queen_bonus_below=22,
    target=25,
    boards=8,
)
