"""Carrom on a scoreboard and in a published video."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from crokicam.games.carrom.match.game import GAME as MATCH
from crokicam.games.carrom.match.round import Played, Round
from crokicam.match import MatchState, rounds
from crokicam.match.scoreboard import (
    Badge,
    BroadcastGame,
    Deed,
    DrawnPiece,
    Look,
    Merit,
    Shape,
    ShownFigure,
    SideFigures,
    turning_shot,
)
from rules.carrom import Board, Piece, Queen
from rules.carrom.board import COINS_EACH, COLOURS
from rules.carrom.layout import BASE_LINES_MM, HALF_MM, REGULATION

COIN_MM, STRIKER_MM, CENTRE = 16, 20.5, (0.0, 0.0)
PIECES = {
    Piece.WHITE: DrawnPiece(CENTRE, COIN_MM, Look(rgb=(250, 244, 228), name="white")),
    Piece.BLACK: DrawnPiece(CENTRE, COIN_MM, Look(rgb=(34, 30, 30), name="black", notched=True)),
    Piece.QUEEN: DrawnPiece(CENTRE, COIN_MM, Look(rgb=(200, 36, 36), name="queen"), "Q"),
    Piece.STRIKER: DrawnPiece(CENTRE, STRIKER_MM, Look(rgb=(84, 150, 214), name="striker"), "S", is_out=True),
}
# A stroke's trails do not say which coin made each.
ANY_COIN = Look(rgb=(255, 194, 75))
QUEEN_BADGES = {Queen.COVERED: "Queen", Queen.PENDING: "Cover her"}
# Drawn only: nothing is ruled by these.
FRAME_MM, CENTRE_CIRCLE_MM, BASE_CIRCLE_MM, ARROW_MM = 26, 85, 219, (120, 300)
FOULS = {
    "striker_pocketed": "the striker fell",
    "opponent_coin": "an opponent's coin fell",
    "off_board": "a piece left the board",
    "last_coin": "the last coin fell before the queen",
}


def _side_print(turn: complex) -> Iterator[Shape]:
    """Yield one side's base lines, base circles and corner arrow. `turn` is a rotation about the centre."""

    def turned(*points: complex) -> tuple[tuple[float, float], ...]:
        return tuple(((point * turn).real, (point * turn).imag) for point in points)

    ends_mm, middle_mm = (-BASE_CIRCLE_MM, BASE_CIRCLE_MM), sum(BASE_LINES_MM) / 2
    yield from (Shape("line", "line", 0, turned(*(complex(x, y) for x in ends_mm))) for y in BASE_LINES_MM)
    yield from (Shape("ring", "red-print", COIN_MM, turned(complex(x, middle_mm))) for x in ends_mm)
    yield Shape("line", "line", 0, turned(*(complex(mm, mm) for mm in ARROW_MM)))


class CarromBroadcast(BroadcastGame):
    shot_word = "stroke"
    piece_radius_mm = COIN_MM
    picture_reach_mm = 400
    piece_kinds = MappingProxyType({kind.value: piece for kind, piece in PIECES.items()})
    empty_board = (
        Shape("square", "rail", HALF_MM + FRAME_MM),
        Shape("square", "surface", HALF_MM),
        Shape("disc", "inlay", CENTRE_CIRCLE_MM),
        Shape("ring", "line", CENTRE_CIRCLE_MM),
        Shape("ring", "red-print", COIN_MM),
        *(shape for turn in (1, 1j, -1, -1j) for shape in _side_print(turn)),
        *(Shape("disc", "sunk", pocket.radius_mm, (pocket.mm,)) for pocket in REGULATION.sinks),
    )

    def look(self, state: MatchState, played: rounds.Round, team: int) -> Look:
        assert isinstance(played, Round)
        colour = played.board.colour_of(team)
        return PIECES[colour].look if colour else Look.unseen(team)

    def side(self, state: MatchState, played: rounds.Round, team: int) -> SideFigures:
        assert isinstance(played, Round)
        board, left = played.board, _left(played.board, team)
        has_queen = not state.is_over and board.queen_team == team and board.queen in QUEEN_BADGES
        return SideFigures(
            running=ShownFigure(label="Left", value=left, caption="coins left"),
            others=(ShownFigure(label="Owes", value=board.dues[team]),) if any(board.dues) else (),
            left=left,
            pieces=max(COINS_EACH, left),
            badge=Badge(icon="crown", text=QUEEN_BADGES[board.queen]) if has_queen and not played.complete else None,
            values={"coins_left": left, "dues": board.dues[team], "queen": board.queen.value if has_queen else ""},
        )

    def deed(self, state: MatchState, played: rounds.Round, shot: rounds.Played) -> Deed:
        assert isinstance(played, Round) and isinstance(shot, Played)
        return _deed(shot, played)

    def pieces(self, state: MatchState) -> Sequence[DrawnPiece]:
        return [replace(PIECES[coin.kind], mm=coin.mm) for coin in MATCH.own(state).shown.coins]

    def trail_looks(self, state: MatchState, shot: rounds.Played) -> Sequence[Look]:
        return [ANY_COIN if index else PIECES[Piece.STRIKER].look for index in range(len(shot.trails))]

    def ratings(self, state: MatchState) -> Mapping[int, Merit]:
        return {id: rating for played in MATCH.own(state).rounds for id, rating in _ratings_in(played)}


def _left(board: Board, team: int) -> int:
    """Count a side's coins on the board. Until the colours are settled, none has fallen."""
    colour = board.colour_of(team)
    return board.left(colour) if colour else COINS_EACH


def _coins(count: int, colour: Piece) -> str:
    return f"a {colour} coin" if count == 1 else f"{count} {colour} coins"


def _board_before(stroke: Played, played: Round) -> Board:
    place = next(place for place, each in enumerate(played.shots) if each.id == stroke.id)
    return played.shots[place - 1].board if place else Board()


def _deed(stroke: Played, played: Round) -> Deed:
    team, queen = stroke.team, stroke.board.queen
    if stroke.foul:
        return Deed("foul", "Foul", team, [FOULS[stroke.foul]] if stroke.foul in FOULS else [])
    if not stroke.touched and _board_before(stroke, played).awaits_break:
        return Deed("plain", "Missed break", team)
    fallen = [_coins(stroke.pocketed.count(colour), colour) for colour in COLOURS if colour in stroke.pocketed]
    coins = " and ".join(fallen)
    if Piece.QUEEN in stroke.pocketed and queen is not Queen.UP:
        cover = "covered" if queen is Queen.COVERED else "cover her next"
        return Deed("cheer", "Queen", team, [f"with {coins}", cover] if coins else [cover])
    if coins and queen is Queen.COVERED and _board_before(stroke, played).queen is Queen.PENDING:
        return Deed("plain", "Queen covered", team)
    notes = ["the queen comes back"] if Piece.QUEEN in stroke.returned else []
    if coins:
        return Deed("plain", coins.capitalize(), team, notes)
    return Deed("plain", "Queen" if Piece.QUEEN in stroke.pocketed else "Nothing pocketed", team, notes)


def _ratings_in(played: Round) -> Iterator[tuple[int, Merit]]:
    turning = turning_shot(played, [_left(each.board, 1) - _left(each.board, 0) for each in played.shots])
    before = Board()
    for stroke in played.shots:
        wins = played.complete and stroke is played.shots[-1] and played.winner == stroke.team
        reasons = sorted(_merits(stroke, before, wins, stroke is turning), key=lambda each: -each.merit)
        if reasons and not stroke.foul:
            yield stroke.id, Merit(reasons[0].title, sum(each.merit for each in reasons))
        before = stroke.board


def _merits(stroke: Played, before: Board, wins: bool, turns: bool) -> Iterator[Merit]:
    """Yield each reason why a stroke belongs in a reel."""
    own_coins = stroke.pocketed.count(stroke.colour) if stroke.colour else 0
    is_covered = stroke.board.queen is Queen.COVERED and before.queen is not Queen.COVERED
    if Piece.QUEEN in stroke.pocketed and Piece.QUEEN not in stroke.returned:
        yield Merit("Queen and cover", 6) if is_covered and own_coins else Merit("The queen", 4)
    elif is_covered:
        yield Merit("Queen covered", 3)
    if wins:
        yield Merit("Wins the board", 4)
    elif turns:
        yield Merit("Turns the board", 2)
    if own_coins:
        yield Merit(f"{own_coins} coins at once", 2 * own_coins - 1) if own_coins > 1 else Merit("Pocketed", 1)


GAME = CarromBroadcast()
