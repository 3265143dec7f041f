"""The ruling on a finished stroke."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from rules.carrom.board import COINS_EACH, COLOURS, Board, Piece, Queen
from rules.carrom.settings import Rules
from rules.series import Pair, added, less, pair
from rules.settings import RulesError

# A board that is won or forfeited is worth at least this, even when the queen no longer counts.
LEAST_POINTS = 1


class Foul(StrEnum):
    STRIKER_POCKETED = "striker_pocketed"
    OPPONENT_COIN = "opponent_coin"
    OFF_BOARD = "off_board"
    LAST_COIN = "last_coin"  # an own last coin, with the queen still up
    OTHER = "other"  # called by a player, such as touching a coin


@dataclass(frozen=True)
class Stroke:
    team: int
    pocketed: tuple[Piece, ...] = ()  # in the order that they fell
    off_board: tuple[Piece, ...] = ()
    foul_called: bool = False  # which makes it an improper stroke
    touched: bool = True  # the striker touched a coin


@dataclass(frozen=True)
class Ruling:
    foul: Foul | None
    returned: tuple[Piece, ...]  # out of the pockets, into the centre circle
    board: Board  # once they are back, along with any coin that left the board
    turn_goes_on: bool
    awarded: Pair | None  # None while the board goes on
    reason: str


def rule_on(stroke: Stroke, board: Board, rules: Rules) -> Ruling:
    for kind in Piece:
        if (stroke.pocketed + stroke.off_board).count(kind) > board.left(kind):
            raise RulesError(f"The stroke took more {kind} pieces than the {board.left(kind)} on the board.")
    board = with_colours(stroke, board, rules)
    has_touched = stroke.touched or set(stroke.pocketed + stroke.off_board) - {Piece.STRIKER}
    if rules.break_tries and board.awaits_break and not has_touched:
        return _missed_break(stroke, board, rules)
    return _Umpire(stroke, replace(board, missed_breaks=None), rules).ruling()


def technical_foul(team: int, board: Board) -> tuple[tuple[Piece, ...], Board]:
    """Rule on a foul outside a stroke. Returns the coin that comes back, if one is down, and the board after that."""
    colour = board.colour_of(team)
    if colour is None or not board.down(team):
        return (), replace(board, dues=added(board.dues, pair(team, 1)))
    return (colour,), board.moved(up=[colour])


def _missed_break(stroke: Stroke, board: Board, rules: Rules) -> Ruling:
    foul = Foul.STRIKER_POCKETED if stroke.pocketed else Foul.OTHER if stroke.foul_called else None
    missed = (board.missed_breaks or 0) + 1
    tries_left = 0 if foul else rules.break_tries - missed
    if tries_left > 0:
        outcome = "One more try." if tries_left == 1 else f"{tries_left} more tries."
    else:
        outcome = f"{_FOUL_REASONS[foul]} No coin is owed. The other side breaks." if foul else "The other side breaks."
    board = replace(board, missed_breaks=missed if tries_left > 0 else 0)
    return Ruling(foul, (), board, tries_left > 0, None, f"The break touched no coin. {outcome}")


def with_colours(stroke: Stroke, board: Board, rules: Rules) -> Board:
    """Return the board with its colours settled, if this stroke settles them."""
    if board.white_team is not None:
        return board
    if rules.colours == "break" and not board.whites_down and not board.blacks_down:
        return replace(board, white_team=stroke.team)
    first = next((piece for piece in stroke.pocketed if piece in COLOURS), None)
    if first is None:
        return board
    return replace(board, white_team=stroke.team if first == Piece.WHITE else 1 - stroke.team)


def result_of(board: Board, rules: Rules, shooter: int) -> tuple[Pair, str] | None:
    """Return the points and the reason, if `shooter`'s stroke has left the board finished."""
    opponent = 1 - shooter
    cleared = [team for team in (shooter, opponent) if board.down(team) == COINS_EACH]
    if not cleared:
        return None
    winner = cleared[0]
    if board.queen is Queen.COVERED:
        coins_left = COINS_EACH - board.down(1 - winner)
        points = rules.board_points(coins_left, board.queen_team == winner, board.score[winner])
        cause = "The last coin is down"
    else:
        winner = opponent
        points = rules.board_points(COINS_EACH - board.down(shooter), True, board.score[opponent])
        cause = "The last coin fell before the queen was covered"
    return _won(winner, points, shooter, cause)


def _won(winner: int, points: int, shooter: int, cause: str) -> tuple[Pair, str]:
    points = max(points, LEAST_POINTS)
    side = "the shooter's side" if winner == shooter else "the other side"
    return pair(winner, points), f"{cause}, and {side} wins the board by {points}."


class _Umpire:
    """Works through one stroke in the rulebook's order: ending, foul, queen, last coins, penalties, turn."""

    def __init__(self, stroke: Stroke, before: Board, rules: Rules) -> None:
        self.stroke, self.before, self.rules, self.team = stroke, before, rules, stroke.team
        self.own = sum(piece == before.colour_of(self.team) for piece in stroke.pocketed)
        self.theirs = sum(piece == before.colour_of(1 - self.team) for piece in stroke.pocketed)
        self.board = before.moved(down=stroke.pocketed)
        self.returned: list[Piece] = []
        self.reasons: list[str] = []
        self.foul = self._foul()

    def ruling(self) -> Ruling:
        if self.rules.endings_on_what_fell and (ending := self._ending()):
            return ending
        self._state_facts()
        self._return_the_strokes_coins()
        self._settle_queen()
        self._return_last_coins()
        self._collect_dues()
        result = result_of(self.board, self.rules, self.team)
        goes_on = not result and self._turn_goes_on()
        self.reasons.append(result[1] if result else "The turn goes on." if goes_on else "The turn ends.")
        awarded = result[0] if result else None
        if result and self.rules.endings_on_what_fell:
            self.board = replace(self.board, dues=(0, 0))
        return Ruling(self.foul, tuple(sorted(self.returned)), self.board, goes_on, awarded, " ".join(self.reasons))

    def _ending(self) -> Ruling | None:
        """Rule on a last coin that loses the board, before any coin comes back. Returns None for any other stroke."""
        opponent, before, rules = 1 - self.team, self.before, self.rules
        own_last, their_last = self._cleared(self.team), self._cleared(opponent)
        is_covered = before.queen is Queen.COVERED
        is_covering = before.queen is Queen.PENDING or Piece.QUEEN in self.stroke.pocketed
        faults = (Piece.STRIKER in self.stroke.pocketed) + self.stroke.foul_called
        if own_last and their_last and not faults and (is_covered or is_covering):
            return None
        if their_last and is_covered:
            cause = "The opponent's last coin is down"
        elif their_last and rules.opponent_last_coin_loses:
            cause = "The opponent's last coin fell before the queen was covered"
        elif own_last and not (is_covered or is_covering) and rules.own_last_coin_loses:
            cause = "The last coin fell before the queen was covered"
        else:
            return None
        has_queen = not is_covered or before.queen_team == opponent
        points = rules.board_points(COINS_EACH - self.board.down(self.team), has_queen, before.score[opponent])
        points = rules.capped(max(points, LEAST_POINTS) + faults * rules.extra_points)
        awarded, reason = _won(opponent, points, self.team, cause)
        board = self.board.with_queen(Queen.PENDING, self.team) if is_covering else self.board
        reason = f"{_FOUL_REASONS[self.foul]} {reason}" if self.foul else reason
        return Ruling(self.foul, (), replace(board, dues=(0, 0)), False, awarded, reason)

    def _foul(self) -> Foul | None:
        if Piece.STRIKER in self.stroke.pocketed:
            return Foul.STRIKER_POCKETED
        if self._fouled_opponents_coin:
            return Foul.OPPONENT_COIN
        if self.stroke.off_board and self.rules.off_board_is_foul:
            return Foul.OFF_BOARD
        return Foul.OTHER if self.stroke.foul_called else None

    @property
    def _fouled_opponents_coin(self) -> bool:
        return self.theirs > 0 and self.rules.opponent_coin_is_foul

    @property
    def _foul_spares_turn(self) -> bool:
        """Whether the striker fell and nothing else was wrong, under rules that then let the player carry on."""
        also_wrong = self.stroke.foul_called or self._fouled_opponents_coin
        also_wrong |= bool(self.stroke.off_board) and self.rules.off_board_is_foul
        return self.foul is Foul.STRIKER_POCKETED and self.rules.striker_returns_stroke and not also_wrong

    def _state_facts(self) -> None:
        if self.own:
            colour = self.before.colour_of(self.team)
            self.reasons.append(f"A {colour} coin fell." if self.own == 1 else f"{self.own} {colour} coins fell.")
        if self.foul:
            self.reasons.append(_FOUL_REASONS[self.foul])
        elif self.theirs:
            self.reasons.append("The opponent's coin stays down.")
        elif not self.stroke.pocketed:
            self.reasons.append("Nothing fell.")
        if set(self.stroke.off_board) - {Piece.STRIKER}:
            self.reasons.append("What left the board goes back in the centre.")

    def _return_the_strokes_coins(self) -> None:
        for_striker = self.foul is Foul.STRIKER_POCKETED and self.rules.striker_returns_stroke
        if self.own and (for_striker or (self.stroke.foul_called and self.rules.touch_returns_stroke)):
            self._return_coins(self.team, self.own)
            self.reasons.append("That stroke's own coins come back.")

    def _settle_queen(self) -> None:
        if Piece.QUEEN in self.stroke.pocketed:
            self._place_queen(*self._pocketed_queen())
        elif self.before.queen is Queen.PENDING:
            self._place_queen(*self._pending_queen())
        elif self._fouled_opponents_coin and self.before.queen_team == self.team:
            if self._cleared(1 - self.team):
                # She was covered when the opponent's last coin fell, so the board ends, with her counting for nobody.
                self.board = self.board.with_queen(Queen.COVERED)
            else:
                self._place_queen(Queen.UP, "The queen that this side had covered comes back.")

    def _pocketed_queen(self) -> tuple[Queen, str]:
        had_coin_down = self.before.down(self.team) > 0
        if self.foul:
            return Queen.UP, "The queen fell on a foul, so she comes back."
        if self.before.dues[self.team]:
            return Queen.UP, "The queen comes back, as a coin was owed."
        if self.rules.queen_cover == "at_once":
            coins_to_cover = 0 if had_coin_down else None
        else:
            coins_to_cover = 1 if had_coin_down else 2 if self.own else None
        if coins_to_cover is None:
            return Queen.UP, "The queen comes back, as this side had no coin down."
        if self.own >= coins_to_cover:
            return Queen.COVERED, "The queen is covered."
        return Queen.PENDING, "The queen must be covered on the next stroke."

    def _pending_queen(self) -> tuple[Queen, str]:
        if self.own and self.before.queen_team == self.team:
            if not self.foul:
                return Queen.COVERED, "The queen is covered."
            if self._foul_spares_turn:
                return Queen.PENDING, "The queen must still be covered."
        return Queen.UP, "The queen was not covered, so she comes back."

    def _place_queen(self, queen: Queen, reason: str) -> None:
        self.board = self.board.with_queen(queen, None if queen is Queen.UP else self.team)
        self.reasons.append(reason)
        if queen is Queen.UP:
            self.returned.append(Piece.QUEEN)

    def _cleared(self, team: int) -> bool:
        return self.board.down(team) == COINS_EACH

    def _return_last_coins(self) -> None:
        if self.board.queen is Queen.COVERED:
            return
        if self._cleared(1 - self.team) and not self.rules.opponent_last_coin_loses:
            self.foul = self.foul or Foul.OPPONENT_COIN
            self._return_coins(1 - self.team, 1)
            self.reasons.append("The opponent's last coin comes back, as the queen is still up.")
        if self._cleared(self.team) and not self.rules.own_last_coin_loses:
            self.foul = self.foul or Foul.LAST_COIN
            self._return_coins(self.team, 1)
            self.reasons.append("The last coin comes back, as the queen is still up.")

    def _collect_dues(self) -> None:
        is_double = self.rules.improper_costs_more and self.foul is Foul.STRIKER_POCKETED and self.stroke.foul_called
        dues = added(self.board.dues, pair(self.team, (self.foul is not None) + is_double))
        paid = (min(dues[0], self.board.down(0)), min(dues[1], self.board.down(1)))
        for team, count in enumerate(paid):
            if count:
                self._return_coins(team, count)
                coins = f"{count} {self.board.colour_of(team)} penalty {'coin comes' if count == 1 else 'coins come'}"
                self.reasons.append(f"{coins} back.")
        self.board = replace(self.board, dues=less(dues, paid))
        if self.foul and self.board.dues[self.team]:
            self.reasons.append("A coin is owed until this side has one down.")

    def _return_coins(self, team: int, count: int) -> None:
        coins = [COLOURS[team != self.board.white_team]] * count
        self.returned += coins
        self.board = self.board.moved(up=coins)

    def _turn_goes_on(self) -> bool:
        queen_fell = Piece.QUEEN in self.stroke.pocketed
        if self._foul_spares_turn:
            return self.before.down(self.team) > 0 if queen_fell else self.own > 0
        return not self.foul and (self.own > 0 or (queen_fell and self.board.queen is not Queen.UP))


_FOUL_REASONS = {
    Foul.STRIKER_POCKETED: "Foul: the striker fell.",
    Foul.OPPONENT_COIN: "Foul: an opponent's coin fell.",
    Foul.OFF_BOARD: "Foul: a piece left the board.",
    Foul.OTHER: "A foul was called.",
}
