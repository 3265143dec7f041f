"""Plays a carrom board's events through."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import copy
from dataclasses import replace

from crokicam.games.carrom.match.events import (
    Coin,
    CorrectStroke,
    Position,
    QueenCovered,
    Ruling,
    Sides,
    Stroke,
    TechnicalFoul,
    Totals,
)
from crokicam.games.carrom.match.result import board_result
from crokicam.games.carrom.match.round import Played, Round
from crokicam.match.rounds import Flag, Opening, flags
from crokicam.match.sheet import Entry, Sheet
from rules import carrom
from rules.carrom import Board, Piece, Queen, Rules
from rules.carrom.board import COINS_EACH, COLOURS
from rules.carrom.stroke import result_of, with_colours
from rules.seats import seat_for
from rules.series import Pair, Series, leader

# The outer coins of a packed rosette are two coins' widths from the centre, about 64 mm; this allows for a loose one.
ROSETTE_MM = 85.0


def play(sheet: Sheet, opening: Opening, rules: Rules) -> Round:
    totals = next((each for each in reversed(sheet.events(Totals)) if each.points or each.photo), None)
    photo = totals.photo if totals else None
    if totals and photo and photo.queen_unknown and (coverer := sheet.latest(QueenCovered, "colour")):
        totals = totals.but(photo=photo.but(covered=coverer == photo.winner, queen_unknown=False))
    white = sheet.latest(Sides, "white")
    if white is None and rules.keep_colours:
        white = opening.carried
    if white is None and photo:
        white = (opening.seat or 0) % 2 if photo.white is None else photo.white
    table = _played_through(sheet, Board(white_team=white, score=opening.score), opening, rules)
    is_whole = opening.until_shot is None
    awarded = board_result(totals, table.board, table.awarded, rules) if is_whole else None
    complete = is_whole and (awarded is not None or sheet.is_ended or opening.is_closed)
    starter = sheet.latest(Totals, "starter")
    if starter is None and table.strokes:
        starter = table.strokes[0].team
    elif starter is None:
        starter = white if photo and rules.colours == "break" else (opening.seat or 0) % 2
    played = Round(
        id=opening.id,
        game=opening.game,
        number=opening.number,
        complete=complete,
        points=awarded or (0, 0),
        awarded=awarded or (0, 0),
        winner=leader(awarded) if awarded else None,
        seen_winner=leader(table.awarded) if table.awarded else None,
        is_played_out=table.awarded is not None,
        break_tries_left=None if complete else _break_tries_left(table.board, rules),
        change_ends=awarded is not None and _changes_ends(opening, awarded, rules),
        queen_bonus=(rules.bonus_at(opening.score[0]), rules.bonus_at(opening.score[1])),
        start_seat=seat_for(starter, opening.seat or 0, rules.players),
        seat=table.seat,
        shots=tuple(table.strokes),
        board=table.board,
        coins=table.coins,
        to_return=() if complete else table.to_return,
        picture=sheet.picture,
        remark=f"{opening.label('board')} ended with no winner. Enter its points."
        if complete and not awarded
        else None,
    )
    played.memo["table"] = table
    return played


def _played_through(sheet: Sheet, start: Board, opening: Opening, rules: Rules) -> _Table:
    """Play a board's events. A board has no limit of strokes, so this resumes the last table if it can."""
    last: _Table | None = opening.earlier.memo.get("table") if opening.earlier else None
    table = last.copy() if last and last.leads_to(sheet, start, opening) else _Table(start, opening, rules)
    entries = sheet.entries[len(table.entries) :] if table.entries else sheet.standing()
    corrections: defaultdict[int | None, list[CorrectStroke]] = defaultdict(list)
    for said in (each.event for each in entries if isinstance(each.event, CorrectStroke)):
        corrections[said.shot].append(said)
    for event in (each.event for each in entries):
        if isinstance(event, Stroke):
            if table.strokes and table.strokes[-1].id == opening.until_shot:
                break
            table.strike(event, corrections[event.id])
        elif isinstance(event, Position):
            table.handle(event.coins)
        elif isinstance(event, TechnicalFoul):
            table.penalise(event.team)
    table.entries = sheet.entries
    return table


def _break_tries_left(board: Board, rules: Rules) -> int | None:
    return rules.break_tries - (board.missed_breaks or 0) if rules.break_tries and board.awaits_break else None


def _changes_ends(opening: Opening, awarded: Pair, rules: Rules) -> bool:
    """Check whether the players change ends after this board: between games, and once in the deciding game."""
    if not rules.change_ends or opening.is_practice:
        return False
    before = Series(rules.format, opening.game, opening.number - 1, opening.score, opening.games_won)
    after = before.after(awarded)
    if after.is_game_over:
        return not after.is_decided
    was_half_way, is_half_way = (rules.is_half_way(each.score, each.rounds_played) for each in (before, after))
    return opening.game == rules.best_of and is_half_way and not was_half_way


def ruled(stroke: Stroke, board: Board, rules: Rules) -> Ruling:
    return _logged(carrom.rule_on(_facts(stroke, board), board, rules), stroke.team or 0)


def _logged(ruling: carrom.Ruling, team: int) -> Ruling:
    colour = ruling.board.colour_of(team)
    return Ruling(foul=ruling.foul, returned=ruling.returned, colour=colour, reason=ruling.reason)


def _facts(stroke: Stroke, board: Board) -> carrom.Stroke:
    """Return a stroke as the rules take it, less any piece that was not on the board."""
    taken: Counter[Piece] = Counter()

    def was_there(piece: Piece) -> bool:
        taken[piece] += 1
        return taken[piece] <= board.left(piece)

    pocketed, off_board = (tuple(filter(was_there, pieces)) for pieces in (stroke.pocketed, stroke.off_board))
    return carrom.Stroke(stroke.team or 0, pocketed, off_board, stroke.foul is not None, stroke.touched)


class _Table:
    """The board and the turn, part of the way through."""

    def __init__(self, board: Board, opening: Opening, rules: Rules) -> None:
        self.start, self.board, self.rules = board, board, rules
        self.opening = replace(opening, earlier=None)  # so that a table does not keep all those before it alive
        self.entries: tuple[Entry, ...] = ()  # those that have been played
        self.seat = opening.seat or 0
        self.strokes: list[Played] = []
        self.coins: tuple[Coin, ...] = ()
        self.to_return: tuple[Piece, ...] = ()
        self.awarded: Pair | None = None

    def leads_to(self, sheet: Sheet, start: Board, opening: Opening) -> bool:
        """Check whether a sheet is this table's with only new strokes, positions and fouls at its end."""
        done = len(self.entries)
        is_same = (start, opening, sheet.entries[:done]) == (self.start, self.opening, self.entries)
        is_added = (isinstance(each.event, Stroke | Position | TechnicalFoul) for each in sheet.entries[done:])
        return is_same and opening.until_shot is None and all(is_added)

    def copy(self) -> _Table:
        table = copy(self)
        table.strokes = list(self.strokes)
        return table

    def strike(self, logged: Stroke, corrections: list[CorrectStroke]) -> None:
        """Rule on a stroke with its corrections, and add it to the board."""
        stroke, is_waived = logged, False
        for said in corrections:
            changes = {name: getattr(said, name) for name in ("team", "pocketed", "off_board", "touched")}
            stroke = stroke.but(**{name: value for name, value in changes.items() if value is not None})
            is_waived &= said.pocketed is None and said.off_board is None
            if said.foul:
                is_waived = said.foul == "none" and said.pocketed is None and said.off_board is None
                stroke = stroke.but(foul="other" if said.foul == "other" else None)
        facts = _facts(stroke, self.board)
        ruling = carrom.rule_on(facts, self.board, self.rules)
        if ruling.foul and is_waived:
            ruling = self._standing(ruling, facts, Ruling(reason="The players ruled that there was no foul."))
        elif logged.ruling and not corrections and logged.ruling.colour == ruling.board.colour_of(facts.team):
            ruling = self._standing(ruling, facts, logged.ruling)
        is_due = facts.team == self.seat % 2 or (not self.strokes and self.opening.seat is None)
        self.to_return = (*ruling.returned, *(piece for piece in facts.off_board if piece != Piece.STRIKER))
        seat = seat_for(facts.team, self.seat, self.rules.players)
        self.strokes.append(
            Played(
                id=stroke.id or 0,
                time_s=stroke.time_s,
                team=facts.team,
                seat=seat,
                foul_called=facts.foul_called,
                touched=facts.touched,
                foul=ruling.foul,
                reason=ruling.reason,
                flags=flags(
                    out_of_turn=not is_due,
                    corrected=bool(corrections),
                    by_hand=stroke.time_s is None,
                    impossible=(facts.pocketed, facts.off_board) != (stroke.pocketed, stroke.off_board),
                ),
                on_fresh_board=self._is_rosette,
                pocketed=stroke.pocketed,
                off_board=stroke.off_board,
                returned=tuple(sorted(self.to_return)),
                colour=ruling.board.colour_of(facts.team),
                board=ruling.board,
                speed_mm_s=stroke.speed_mm_s,
                start_mm=stroke.start_mm,
                stop_mm=stroke.stop_mm,
                trails=stroke.trails,
            )
        )
        self.seat = seat if ruling.turn_goes_on else (seat + 1) % self.rules.players
        self.board, self.coins = ruling.board, stroke.coins or self.coins
        if self.awarded is None or ruling.awarded is None:
            self.awarded = ruling.awarded

    def penalise(self, team: int) -> None:
        returned, self.board = carrom.technical_foul(team, self.board)
        self.to_return += returned

    def handle(self, coins: Sequence[Coin]) -> None:
        """Take the coins that lie on the board as the truth, whatever the strokes gave."""
        self.coins, self.to_return = tuple(coins), ()
        seen = Counter(coin.kind for coin in coins)
        whites, blacks = (max(COINS_EACH - seen[colour], 0) for colour in COLOURS)
        board = replace(self.board, whites_down=whites, blacks_down=blacks)
        if seen[Piece.QUEEN]:
            board = board.with_queen(Queen.UP)
        elif board.queen is Queen.UP:
            last = self.strokes[-1] if self.strokes else None
            board = board.with_queen(Queen.COVERED, last.team if last else None)
        if board == self.board:
            return
        self.board = board
        if self.strokes:
            last = self.strokes[-1]
            self.strokes[-1] = replace(last, board=board, flags=tuple(dict.fromkeys((*last.flags, Flag.OVERRULED))))
            self.awarded = self._result(board, last.team)

    @property
    def _is_rosette(self) -> bool:
        if self.coins:
            coins = [coin for coin in self.coins if coin.kind != Piece.STRIKER]
            return len(coins) > 2 * COINS_EACH and all(math.hypot(*coin.mm) < ROSETTE_MM for coin in coins)
        return not self.strokes

    def _standing(self, fresh: carrom.Ruling, facts: carrom.Stroke, given: Ruling) -> carrom.Ruling:
        """Apply the ruling that was played out on the real board, where a correction has made `fresh` differ."""
        if (given.foul, given.returned) == (fresh.foul, fresh.returned):
            return fresh
        before = with_colours(facts, self.board, self.rules)
        board = replace(before.moved(down=facts.pocketed), missed_breaks=fresh.board.missed_breaks)
        down = Counter({colour: COINS_EACH - board.left(colour) for colour in COLOURS})
        down[Piece.QUEEN] = int(before.queen is not Queen.UP or Piece.QUEEN in facts.pocketed)
        returned = tuple(sorted((Counter(given.returned) & down).elements()))
        board = replace(board.moved(up=returned), dues=fresh.board.dues if given.foul else before.dues)
        if Piece.QUEEN in returned:
            board = board.with_queen(Queen.UP)
        elif fresh.board.queen is not Queen.UP:
            board = board.with_queen(fresh.board.queen, fresh.board.queen_team)
        elif Piece.QUEEN in facts.pocketed or before.queen is Queen.PENDING:
            board = board.with_queen(Queen.COVERED, facts.team)
        scored = board.colour_of(facts.team) in facts.pocketed or Piece.QUEEN in set(facts.pocketed) - set(returned)
        goes_on = fresh.turn_goes_on if given.foul else scored
        return carrom.Ruling(given.foul, returned, board, goes_on, self._result(board, facts.team), given.reason)

    def _result(self, board: Board, shooter: int) -> Pair | None:
        result = result_of(board, self.rules, shooter)
        return result[0] if result else None
