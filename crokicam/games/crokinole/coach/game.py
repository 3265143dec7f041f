"""Crokinole's part of the coach. Only advice and analysis simulate, so only they import Numba."""

from __future__ import annotations

from types import MappingProxyType

import numpy as np

from crokicam.drills.drill import Drill
from crokicam.games.coach import Advice, CoachGame, Earlier, Exercise, Fits, ShotAnalysis, ShotKind
from crokicam.games.crokinole.coach.fits import fit, misses_in, priors
from crokicam.games.crokinole.coach.logged import chances_through, result_for, turn_of
from crokicam.games.crokinole.coach.position_drill import PositionDrill
from crokicam.games.crokinole.coach.position_file import read_position
from crokicam.games.crokinole.coach.value import trained
from crokicam.games.crokinole.match.game import GAME as MATCH
from crokicam.match import MatchState


class CrokinoleCoach(CoachGame):
    kinds = MappingProxyType(
        {
            "open_twenty": ShotKind("Open 20s", "open_twenties"),
            "placing": ShotKind("Placing a disc", "open_twenties"),
            "takeout": ShotKind("Takeouts", "takeouts"),
            "takeout_twenty": ShotKind("20s off an opposing disc", "takeouts"),
            "double_takeout": ShotKind("Double takeouts", "takeouts"),
            "touch": ShotKind("Touch shots", "takeouts"),
        }
    )
    fit_labels = MappingProxyType(
        {
            "friction_mm_s2": "Friction",
            "piece_restitution": "Bounce off a disc",
            "fixture_restitution": "Bounce off a peg",
            "sinks_within_mm": "The hole catches within",
            "sinks_below_mm_s": "The hole catches below",
        }
    )

    def advise(self, position: object, source: str) -> Advice:
        situation, conditions, seat_degrees = read_position(position, source)

        from crokicam.games.crokinole.coach.advice import advice_of
        from crokicam.games.crokinole.coach.search import FULL, best_shot
        from crokicam.games.crokinole.coach.trials import Trials

        trials = Trials(situation, conditions, trained(), np.random.default_rng(0))
        return advice_of(*best_shot(trials, FULL.among(len(situation.mm))), trials, seat_degrees)

    def fit(self, state: MatchState, earlier: Earlier | None = None) -> Fits:
        own = MATCH.own(state)
        misses = {
            seat: [misses_in(MATCH.own(then).rounds, seat_then) for then, seat_then in matches]
            for seat, matches in (earlier or {}).items()
        }
        return fit(own.rounds, own.rules.players, misses)

    def chance(self, state: MatchState, fits: Fits | None) -> float | None:
        own = MATCH.own(state)
        if own.shown.complete:
            return result_for(0, own.shown)
        turn = turn_of(own.shown, len(own.shown.shots), own.rules, fits or priors(own.rules.players))
        return turn.first_side_chance() if turn else None

    def chances(self, state: MatchState, fits: Fits | None) -> dict[int, tuple[float, float]]:
        own = MATCH.own(state)
        fits, counted = fits or priors(own.rules.players), (played for played in own.rounds if played.counted)
        return {id: pair for played in counted for id, pair in chances_through(played, own.rules, fits)}

    def drill(self, exercise: Exercise) -> Drill:
        return PositionDrill.of(exercise)

    def analyse(self, state: MatchState, fits: Fits) -> list[ShotAnalysis]:
        from crokicam.games.crokinole.coach.review import analyse_round

        own = MATCH.own(state)
        return [shot for played in own.rounds if played.counted for shot in analyse_round(played, own.rules, fits)]


GAME = CrokinoleCoach()
