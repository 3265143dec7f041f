"""What carrom players count."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, groupby

from crokicam.figures.figure import Figure, GameStatistics, MapLayer, PlayerPart, from_seat, start_of
from crokicam.figures.findings import weaker_side
from crokicam.figures.views import MapMark, ShotFacts
from crokicam.games.carrom.match.round import Played, Round
from rules.carrom import Piece
from rules.carrom.board import COINS_EACH, COLOURS

Turn = list[Played]


def own_coins(stroke: Played) -> int:
    """Count the shooter's coins that a stroke pocketed. A foul earns none."""
    return 0 if stroke.foul else sum(piece == stroke.colour for piece in stroke.pocketed)


def turns_of(played: Round) -> list[Turn]:
    return [list(strokes) for _, strokes in groupby(played.shots, key=lambda stroke: stroke.seat)]


def slam_in(played: Round) -> Turn | None:
    """Return the turn that cleared the board, if it was that side's first and all their coins were seen to fall."""
    if not played.complete or played.winner is None or played.winner != played.seen_winner:
        return None
    turns = [turn for turn in turns_of(played) if turn[0].team == played.winner]
    colour = played.board.colour_of(played.winner)
    fallen = sum(piece == colour for stroke in played.shots for piece in stroke.pocketed)
    is_slam = len(turns) == 1 and turns[0][-1] is played.shots[-1] and fallen >= COINS_EACH
    return turns[0] if is_slam else None


def _has_scored(stroke: Played) -> bool:
    return own_coins(stroke) > 0 or stroke.took_queen


def _seen_strokes(part: PlayerPart[Round]) -> list[Played]:
    # Players who score by hand tap a stroke when something happens, so their taps are no sample of their strokes.
    return [each for played in part.rounds for each in played.shots if part.took(each) and each.time_s is not None]


def _runs(part: PlayerPart[Round]) -> Iterator[int]:
    turns = (turn for played in part.rounds for turn in turns_of(played) if part.took(turn[0]))
    return (sum(map(own_coins, turn)) for turn in turns if any(s.time_s is not None or s.pocketed for s in turn))


def _boards_with_strokes(part: PlayerPart[Round]) -> list[Round]:
    return [played for played in part.finished_rounds if played.shots and part.seats]


def _coins_a_board(part: PlayerPart[Round]) -> Iterator[int]:
    return (sum(own_coins(s) for s in played.shots if part.took(s)) for played in _boards_with_strokes(part))


def _queens(part: PlayerPart[Round]) -> Iterator[bool]:
    """Yield whether the player covered the queen on each board. In doubles that is the partner who pocketed her."""
    for played in _boards_with_strokes(part):
        taker = next((stroke for stroke in reversed(played.shots) if Piece.QUEEN in stroke.pocketed), None)
        if played.board.covered_by != part.team:
            yield False
        elif part.is_whole_side:
            yield True
        elif taker:
            yield part.took(taker)


def _slams(colour: Piece, part: PlayerPart[Round]) -> Iterator[bool]:
    for played in _boards_with_strokes(part):
        slam = slam_in(played)
        yield slam is not None and part.took(slam[0]) and slam[-1].colour == colour


def _boards_won(has_break: bool, part: PlayerPart[Round]) -> Iterator[bool]:
    boards = (played for played in part.finished_rounds if played.shots and played.winner is not None)
    return (played.winner == part.team for played in boards if (played.starter == part.team) == has_break)


class StrokeFacts(ShotFacts):
    own_coins: int | None = None
    other_coins: int | None = None
    queen: bool | None = None
    run: int | None = None  # own coins so far in this turn


class CarromStatistics(GameStatistics[Round]):
    figures = (
        Figure[Round](
            "pocketing", "Strokes that score", "rate", "stroke", lambda part: map(_has_scored, _seen_strokes(part))
        ),
        Figure("coins_a_turn", "Coins a turn", "mean", "turn", _runs),
        Figure[Round](
            "fouls",
            "Fouls",
            "rate",
            "stroke",
            lambda part: (stroke.foul is not None for stroke in _seen_strokes(part)),
            lower_is_better=True,
        ),
        Figure[Round](
            "points_a_board",
            "Points a board",
            "mean",
            "board",
            lambda part: (played.points[part.team] for played in part.finished_rounds if played.winner is not None),
        ),
        Figure("won_with_break", "Won with the break", "rate", "board", partial(_boards_won, True)),
        Figure("won_without_break", "Won without it", "rate", "board", partial(_boards_won, False)),
        Figure("coins_a_board", "Coins a board", "mean", "board", _coins_a_board),
        Figure("queens", "Queens covered", "rate", "board", _queens),
        Figure("longest_run", "Longest run", "best", "turn", _runs),
        Figure("white_slams", "White slams", "count", "board", partial(_slams, Piece.WHITE)),
        Figure("black_slams", "Black slams", "count", "board", partial(_slams, Piece.BLACK)),
    )
    facts_view = StrokeFacts
    layers = (
        MapLayer(
            "strokes",
            "Strokes",
            "Where you placed the striker",
            partial(weaker_side, "You score with {:.0%} of strokes from the {}, but {:.0%} from the {}."),
        ),
    )

    def marks(self, part: PlayerPart[Round]) -> Iterator[MapMark]:
        for stroke in _seen_strokes(part):
            if start := start_of(stroke):
                yield MapMark(layer="strokes", mm=from_seat(start, start), made=_has_scored(stroke))

    def facts(self, played: Round) -> list[StrokeFacts]:
        return [
            StrokeFacts(
                own_coins=own_coins(stroke),
                other_coins=sum(piece in COLOURS and piece != stroke.colour for piece in stroke.pocketed),
                queen=stroke.took_queen,
                run=run,
            )
            if stroke.time_s is not None or stroke.pocketed
            else StrokeFacts()
            for turn in turns_of(played)
            for stroke, run in zip(turn, accumulate(map(own_coins, turn)), strict=True)
        ]


GAME = CarromStatistics()
