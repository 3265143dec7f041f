"""The coach's JSON. It holds no name, so it can be cached whatever becomes of the players."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Literal

from pydantic import Field

from crokicam.coach.analysis import Analysis, KindCost
from crokicam.games.coach import Fits, Goal, ShotAnalysis
from crokicam.match.views import View

# A trail begins where its piece lay, to within the rounding of the two.
_SAME_PLACE_MM = 1.0
_PLAYER_LABELS = {"heading_degrees": "Aim", "speed_share": "Weight"}
_FORMS = {
    "heading_degrees": "±{:.1f} degrees",
    "speed_share": "±{:.0%}",
    "friction_mm_s2": "{:.0f} mm/s²",
    "piece_restitution": "{:.2f}",
    "fixture_restitution": "{:.2f}",
    "sinks_within_mm": "{:.0f} mm",
    "sinks_below_mm_s": "{:.0f} mm/s",
}


class PieceRun(View):
    team: int
    points: tuple[tuple[float, float, float], ...] = Field(
        description="Each is time_s, x_mm and y_mm. A piece that does not move has one."
    )


class BestShot(View):
    words: str
    goal: Goal | None = Field(description="What a try at it must do. Null if there is nothing to practise.")
    pieces: tuple[PieceRun, ...] = Field(description="Every piece, when it comes off. The shot piece is first.")


class CoachedShot(View):
    """Chances are of the round, for the side that shot, with a tie as a half."""

    round: int
    shot: int
    team: int
    before: float = Field(description="With the best shot, and the player's usual errors.")
    chosen: float | None = Field(description="The same with the shot that was meant. Null if its path was not seen.")
    after: float
    words: str
    is_best_better: bool
    best: BestShot


class FitLine(View):
    label: str
    seat: int | None = Field(description="Null for the board.")
    words: str
    shots: int = Field(description="That it rests on. With none, it is the prior.")


class AnalysisView(View):
    shots: tuple[CoachedShot, ...] = Field(description="In the order played, less those whose board is not known.")
    turning_points: tuple[int, ...] = Field(description="The ids of shots, in the order played.")
    fits: tuple[FitLine, ...]
    costs: tuple[KindCost, ...]


class CoachedMatch(View):
    status: Literal["ready", "working", "failed", "off", "hidden", "none"] = Field(
        description="While it is `working`, ask again. It is `off` during play until the players switch it on, `hidden`"
        " while the score is, and `none` if the match has nothing to analyse."
    )
    version: int = Field(description="The match's `play.version`.")
    is_in_play: bool = Field(description="It is the match that is being played on the board.")
    is_board_in_use: bool = Field(description="Some match is, so practice would make it wait.")
    analysis: AnalysisView | None = None


class CostliestKind(View):
    label: str
    shots: int
    rounds_lost: float = Field(description="The chance that the worse of those shots gave away, summed.")
    drill: str | None
    drill_title: str | None


class CoachedPlayer(View):
    pending: int = Field(description="Matches that are still to be analysed. Until there are none, ask again.")
    matches: int = Field(description="That this rests on.")
    rounds: int
    costliest: CostliestKind | None


def view_of(analysis: Analysis, board_labels: Mapping[str, str]) -> AnalysisView:
    turning = [shot.shot for shot in analysis.shots if shot in analysis.turning_points]
    shots, fits = tuple(map(_shot_view, analysis.shots)), tuple(_fits(analysis.fits, board_labels))
    return AnalysisView(shots=shots, turning_points=tuple(turning), fits=fits, costs=analysis.costs)


def _shot_view(shot: ShotAnalysis) -> CoachedShot:
    own, *struck = ([(round(s, 3), round(x, 1), round(y, 1)) for s, x, y in each.points] for each in shot.best.trails)
    pieces = [PieceRun(team=shot.team, points=tuple(own))]
    for team, mm in shot.lying:
        points = next((each for each in struck if math.dist(each[0][1:], mm) < _SAME_PLACE_MM), [(0.0, *mm)])
        pieces.append(PieceRun(team=team, points=tuple(points)))
    return CoachedShot(
        round=shot.round,
        shot=shot.shot,
        team=shot.team,
        before=shot.before,
        chosen=shot.execution.win if shot.execution else None,
        after=shot.after,
        words=shot.words,
        is_best_better=shot.is_best_better,
        best=BestShot(words=shot.best.words, goal=shot.best.goal, pieces=tuple(pieces)),
    )


def _fits(fits: Fits, board_labels: Mapping[str, str]) -> Iterator[FitLine]:
    parts = [(seat, player, _PLAYER_LABELS) for seat, player in enumerate(fits.players)]
    for seat, fitted, labels in (*parts, (None, fits.board, board_labels)):
        for field, label in labels.items():
            estimate = getattr(fitted, field)
            yield FitLine(label=label, seat=seat, words=_FORMS[field].format(estimate.value), shots=estimate.shots)
