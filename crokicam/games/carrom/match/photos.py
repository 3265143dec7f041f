"""A photo of a finished carrom board, as match events."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.errors import CrokicamError
from crokicam.games.carrom.match.events import FinalPosition, QueenCovered, Sides, Totals
from crokicam.match.events import Event, Warn
from crokicam.match.game import Lifted
from crokicam.match.names import mention
from crokicam.match.values import Choice, Question
from rules.carrom.board import COLOURS, Piece

if TYPE_CHECKING:
    from crokicam.games.carrom.match.round import Round
    from crokicam.games.carrom.photo import CarromScore
    from crokicam.match import MatchState
    from rules.carrom import Rules


def board_from_photo(
    state: MatchState[Rules, Round], score: CarromScore, lifted: Lifted | None = None, picture: str | None = None
) -> list[Event]:
    """Return the events that record a photo of a finished board, with questions about what it cannot show."""
    state.game.check_lifted(lifted)
    won = next((index for index, team in enumerate(score.teams) if team.points), None)
    if won is None:
        raise CrokicamError("unfinished_board", "This board is not finished: the queen, or both colours, are still up.")
    doubts = [(warning.kind, warning.sentence) for warning in score.warnings]
    coins_left, queen_unknown = score.teams[1 - won].left, score.queen == "pocketed"
    played = state.shown if _ended_so_on_camera(state.shown, COLOURS[won], coins_left) else state.play
    white, questions = played.board.white_team, []
    # Where the breaker is white, the first board settles all the rest.
    if white is None and not (state.rules.colours == "break" and state.rounds):
        white = next((each.board.white_team for each in reversed(state.rounds) if each.board.white_team is not None), 0)
        choices = tuple(Choice(mention(team), fix=Sides(white=team).as_json()) for team in (0, 1))
        # Until a side has a name or some play, nothing tells the two apart, so nobody could answer.
        if state.rounds or any(team.players for team in state.teams):
            questions = [Question(kind="white", text="Who played white on this board?", choices=choices, applied=white)]
    if queen_unknown and played.board.covered_by is None and any(played.queen_bonus):
        questions.append(_queen_question(loser=1 - won))
    covered = score.queen == score.teams[won].colour
    photo = FinalPosition(
        winner=COLOURS[won], coins_left=coins_left, covered=covered, queen_unknown=queen_unknown, white=white
    )
    warnings = [
        Warn(kind=kind, message=f"{state.label_of(played)}: {message}") for kind, message in dict.fromkeys(doubts)
    ]
    return [Totals(round=played.id, photo=photo, picture=picture, questions=tuple(questions)), *warnings]


def _queen_question(loser: int) -> Question:
    """Ask who covered the queen. She counts for nobody until it is answered."""
    choices = (
        Choice("White", fix=QueenCovered(colour="white").as_json()),
        Choice("Black", fix=QueenCovered(colour="black").as_json()),
    )
    return Question(kind="queen", text="Who covered the queen?", choices=choices, applied=loser)


def _ended_so_on_camera(played: Round, winner: Piece, coins_left: int) -> bool:
    """Check whether the camera saw a board end with these coins left."""
    is_seen = played.is_played_out and played.shots[-1].time_s is not None
    return is_seen and played.left == {colour: 0 if colour == winner else coins_left for colour in COLOURS}
