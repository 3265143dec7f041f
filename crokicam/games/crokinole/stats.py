"""What crokinole players count."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from crokicam.figures.figure import Figure, GameStatistics, MapLayer, PlayerPart, from_seat, start_of
from crokicam.figures.findings import usual_miss, weaker_side
from crokicam.figures.views import MapMark, ShotFacts, Usual
from crokicam.games.crokinole.match.round import Played, Round
from crokicam.match.views import Point
from rules.crokinole.value import DISC_RADIUS_MM

HOLE = (0.0, 0.0)

OPEN_TWENTIES = Usual(value=0.55, label="Competitors", note="Casual players make 20 to 50%, and the best 76%.")
WITH_HAMMER = Usual(value=0.55, label="Competitors", note="The hammer wins about 55% of tournament singles rounds.")


def is_own_disc_in_way(shot: Played) -> bool | None:
    """Whether a disc of the shooter's side lay across the straight line to the hole."""
    if shot.open is None:
        return None
    start = complex(*start_of(shot) or HOLE)
    for disc in shot.discs_before:
        if disc.team == shot.team and disc.mm:
            place = complex(*disc.mm)
            nearest = start * min(max((place / start).real, 0), 1) if start else 0
            if abs(place - nearest) < 2 * DISC_RADIUS_MM:
                return True
    return False


def miss_of(start_mm: Point, stop_mm: Point) -> Point:
    """Return how far right of and beyond the hole a shot stopped, as the player looks along its line."""
    forward = -complex(*start_mm) / (math.hypot(*start_mm) or 1)
    miss = complex(*stop_mm) * forward.conjugate()
    return round(-miss.imag, 1), round(miss.real, 1)


def _shots(part: PlayerPart[Round]) -> list[Played]:
    return [shot for played in part.rounds for shot in played.shots if part.took(shot)]


def _open_shots(part: PlayerPart[Round]) -> list[Played]:
    return [shot for shot in _shots(part) if shot.open and not is_own_disc_in_way(shot)]


def _takeout_shots(part: PlayerPart[Round]) -> list[Played]:
    return [shot for shot in _shots(part) if shot.open is False]


def _is_twenty(shot: Played) -> bool:
    return shot.twenties[shot.team] > 0


def _takeouts(shot: Played) -> int:
    return 0 if shot.foul else shot.takeouts or 0


def _fouls(part: PlayerPart[Round]) -> Iterator[bool]:
    # Players who score by hand tap a shot when something happens, so their taps are no sample of their shots.
    return (shot.foul is not None for shot in _shots(part) if shot.open is not None or shot.time_s is not None)


def _twenties_a_round(part: PlayerPart[Round]) -> Iterator[int]:
    for played in part.finished_rounds:
        if part.is_whole_side:
            if played.twenties_known:
                yield played.twenties[part.team]
        elif own := [shot for shot in played.shots if part.took(shot)]:
            yield sum(shot.twenties[part.team] for shot in own)


def _points_a_round(part: PlayerPart[Round]) -> Iterator[int]:
    return (played.points[part.team] for played in part.finished_rounds if played.points_known)


def _rounds_won(has_hammer: bool, part: PlayerPart[Round]) -> Iterator[bool]:
    hammer = part.team if has_hammer else 1 - part.team
    return (played.winner == part.team for played in part.finished_rounds if played.known_hammer == hammer)


def _twenty_races(part: PlayerPart[Round]) -> Iterator[bool]:
    """Yield whether the side won each round's opening exchange of open 20s, which the first to miss loses."""
    for played in part.rounds:
        miss = next((shot for shot in played.shots if not (shot.open and _is_twenty(shot))), None)
        if miss and miss.open and played.shots[0].on_fresh_board:
            yield miss.team != part.team


def _perfect_rounds(part: PlayerPart[Round]) -> Iterator[bool]:
    for played in part.finished_rounds:
        own = [shot for shot in played.shots if part.took(shot)]
        if own and played.has_all_shots and all(shot.open is not None for shot in own):
            yield all(map(_is_twenty, own))


class FlickFacts(ShotFacts):
    open: bool | None
    own_disc_in_way: bool | None
    twenties: int | None
    takeouts: int | None


class CrokinoleStatistics(GameStatistics[Round]):
    figures = (
        Figure[Round](
            "open_twenties",
            "Open 20s",
            "rate",
            "open shot",
            lambda part: map(_is_twenty, _open_shots(part)),
            usual=OPEN_TWENTIES,
        ),
        Figure[Round](
            "takeouts", "Takeouts", "rate", "attempt", lambda part: (_takeouts(s) > 0 for s in _takeout_shots(part))
        ),
        Figure("fouls", "Fouls", "rate", "shot", _fouls, lower_is_better=True),
        Figure("points_a_round", "Points a round", "mean", "round", _points_a_round),
        Figure(
            "won_with_hammer", "Won with the hammer", "rate", "round", partial(_rounds_won, True), usual=WITH_HAMMER
        ),
        Figure("won_without_hammer", "Won without it", "rate", "round", partial(_rounds_won, False)),
        Figure("twenties_a_round", "20s a round", "mean", "round", _twenties_a_round),
        Figure("twenty_races", "20 races won", "rate", "race", _twenty_races),
        Figure[Round](
            "takeout_speed",
            "Takeout speed",
            "mean",
            "attempt",
            lambda part: (shot.speed_mm_s / 1000 for shot in _takeout_shots(part) if shot.speed_mm_s),
            unit="m/s",
        ),
        Figure[Round](
            "multiple_takeouts",
            "Doubles and triples",
            "count",
            "attempt",
            lambda part: (_takeouts(shot) > 1 for shot in _takeout_shots(part)),
        ),
        Figure[Round](
            "takeout_twenties",
            "Takeout 20s",
            "count",
            "attempt",
            lambda part: (_takeouts(shot) > 0 and _is_twenty(shot) for shot in _takeout_shots(part)),
        ),
        Figure("perfect_rounds", "Perfect rounds", "count", "round", _perfect_rounds),
    )
    facts_view = FlickFacts
    layers = (
        MapLayer("open", "Open shots", "Where each one stopped", usual_miss, hole_reach_mm=125),
        MapLayer(
            "takeouts",
            "Takeouts",
            "Where the target lay, when there was only one",
            partial(weaker_side, "You take out {:.0%} of discs on your {}, but {:.0%} on your {}."),
        ),
    )

    def marks(self, part: PlayerPart[Round]) -> Iterator[MapMark]:
        for shot in _open_shots(part):
            start = start_of(shot)
            if _is_twenty(shot):
                yield MapMark(layer="open", mm=HOLE, made=True)
            elif start and shot.stop_mm:
                mm, miss_mm = from_seat(shot.stop_mm, start), miss_of(start, shot.stop_mm)
                yield MapMark(layer="open", mm=mm, made=False, miss_mm=miss_mm)
        for shot in _takeout_shots(part):
            targets = [disc.mm for disc in shot.discs_before if disc.team != shot.team]
            if (start := start_of(shot)) and len(targets) == 1 and targets[0]:
                yield MapMark(layer="takeouts", mm=from_seat(targets[0], start), made=_takeouts(shot) > 0)

    def facts(self, played: Round) -> list[FlickFacts]:
        return [
            FlickFacts(
                open=shot.open,
                own_disc_in_way=is_own_disc_in_way(shot),
                twenties=shot.twenties[shot.team] if shot.open is not None or _is_twenty(shot) else None,
                takeouts=shot.takeouts,
            )
            for shot in played.shots
        ]


GAME = CrokinoleStatistics()
