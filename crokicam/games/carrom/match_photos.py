"""A photo of a finished carrom board, as match events."""

from __future__ import annotations

from typing import TYPE_CHECKING

from crokicam.errors import CrokicamError
from crokicam.games.carrom.match_events import Sides, Totals
from crokicam.match.events import Event, Warn
from crokicam.match.game import Lifted
from rules.series import pair

if TYPE_CHECKING:
    from crokicam.games.carrom.match_round import Round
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
    board = state.play.board
    white = board.white_team
    if white is None and state.rules.colours == "break":
        white = state.play.starter
    elif white is None:
        white = next((each.board.white_team for each in reversed(state.rounds) if each.board.white_team is not None), 0)
        if not state.rounds:
            doubts.append(("colours", f"A photo cannot show who played white, so it is {state.name_of(white)}."))
    winner = white ^ won
    if score.queen == "pocketed":
        doubts.append(("queen", "Nobody said who covered the queen, so she is not counted."))
    covered = score.queen == score.teams[won].colour
    points = state.rules.board_points(score.teams[1 - won].left, covered, board.score[winner])
    warnings = [Warn(kind=kind, message=f"Board {state.play.id}: {message}") for kind, message in doubts]
    return [Sides(white=white), Totals(points=pair(winner, points), picture=picture), *warnings]
