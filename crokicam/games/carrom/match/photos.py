"""A photo of a finished carrom board, as match events."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.errors import CrokicamError
from crokicam.games.carrom.match.events import FinalPosition, Sides, Totals
from crokicam.match.events import Event, Warn
from crokicam.match.game import Lifted
from crokicam.match.values import Choice, Question
from rules.carrom.board import COLOURS

if TYPE_CHECKING:
    from crokicam.games.carrom.match.round import Round
    from crokicam.games.carrom.photo import CarromScore
    from crokicam.match import MatchState
    from rules.carrom import Rules


def board_from_photo(
    state: MatchState[Rules, Round], score: CarromScore, twenties: Lifted = (0, 0), picture: str | None = None
) -> list[Event]:
    if twenties and list(twenties) != [0, 0]:
        raise CrokicamError("bad_option", "Carrom has no 20s.")
    won = next((index for index, team in enumerate(score.teams) if team.points), None)
    if won is None:
        raise CrokicamError("unfinished_board", "This board is not finished: the queen, or both colours, are still up.")
    doubts = [(warning.kind, warning.message) for warning in score.warnings]
    if score.queen == "pocketed":
        doubts.append(("queen", "Nobody said who covered the queen, so she is not counted."))
    white, questions = state.play.board.white_team, []
    # Where the breaker is white, the first board settles all the rest.
    if white is None and not (state.rules.colours == "break" and state.rounds):
        white = next((each.board.white_team for each in reversed(state.rounds) if each.board.white_team is not None), 0)
        choices = tuple(Choice(state.name_of(team), fix=Sides(white=team).as_json()) for team in (0, 1))
        questions = [Question(kind="white", text="Who played white on this board?", choices=choices, applied=white)]
    covered = score.queen == score.teams[won].colour
    photo = FinalPosition(winner=COLOURS[won], coins_left=score.teams[1 - won].left, covered=covered, white=white)
    warnings = [Warn(kind=kind, message=f"{state.label_of(state.play)}: {message}") for kind, message in doubts]
    return [Totals(photo=photo, picture=picture, questions=tuple(questions)), *warnings]
