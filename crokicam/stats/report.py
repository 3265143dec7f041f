"""A match report: the sides compared, and how the lead moved."""

from __future__ import annotations

from itertools import accumulate, groupby

from pydantic import Field

from crokicam.games import game_named
from crokicam.match import Match, MatchState
from crokicam.match.views import PlayView, View
from crokicam.stats.seats import side_of
from crokicam.stats.trends import measure
from crokicam.stats.views import Measure
from rules.series import Pair, added


class ScoreAfter(View):
    round: int = Field(description="Its id.")
    game: int
    number: int
    score: Pair = Field(description="In its game.")


class MatchReport(View):
    sides: tuple[tuple[Measure, Measure], ...] = Field(description="The figures that are known for either side.")
    scores: tuple[ScoreAfter, ...] = Field(description="After each finished round.")


def report_of(state: MatchState) -> MatchReport:
    game = game_named(state.game.name).statistics
    sums = zip(game.figures, *(game.sums(side_of(state, team)) for team in (0, 1)), strict=True)
    sides = [(measure(figure, one), measure(figure, other)) for figure, one, other in sums if one.size or other.size]
    scores = []
    finished = (played for played in state.rounds if played.counted and played.complete)
    for _, group in groupby(finished, key=lambda played: played.game):
        rounds = list(group)
        for played, score in zip(rounds, accumulate((each.awarded for each in rounds), added), strict=True):
            scores.append(ScoreAfter(round=played.id, game=played.game, number=played.number, score=score))
    return MatchReport(sides=tuple(sides), scores=tuple(scores))


def steps_of(match: Match, round_id: int) -> list[PlayView]:
    """Return the board after each of a round's shots. A round with no shots has one step, its end."""
    whole = match.state_at(round_id)
    shots = whole.shown.shots
    return [*(match.state_at(round_id, shot.id).play_view() for shot in shots[:-1]), whole.play_view()]
