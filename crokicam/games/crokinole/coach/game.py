"""Crokinole's part of the coach. Only advice and analysis simulate, so only they import Numba."""

from __future__ import annotations

from types import MappingProxyType

import numpy as np

from crokicam.games.coach import Advice, CoachGame, Fits, ShotAnalysis, ShotKind
from crokicam.games.crokinole.coach.fits import fit, priors
from crokicam.games.crokinole.coach.logged import result_for, turn_of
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

    def advise(self, position: object, source: str) -> Advice:
        situation, conditions, seat_degrees = read_position(position, source)

        from crokicam.games.crokinole.coach.advice import advice_of
        from crokicam.games.crokinole.coach.search import FULL, best_shot
        from crokicam.games.crokinole.coach.trials import Trials

        trials = Trials(situation, conditions, trained(), np.random.default_rng(0))
        return advice_of(*best_shot(trials, FULL.among(len(situation.mm))), trials, seat_degrees)

    def fit(self, state: MatchState) -> Fits:
        own = MATCH.own(state)
        return fit(own.rounds, own.rules.players)

    def chance(self, state: MatchState, fits: Fits | None) -> float | None:
        own = MATCH.own(state)
        if own.shown.complete:
            return result_for(0, own.shown)
        turn = turn_of(own.shown, len(own.shown.shots), own.rules, fits or priors(own.rules.players))
        if turn is None:
            return None
        return 1 - turn.chance() if turn.team else turn.chance()

    def analyse(self, state: MatchState, fits: Fits) -> list[ShotAnalysis]:
        from crokicam.games.crokinole.coach.review import analyse_round

        own = MATCH.own(state)
        return [shot for played in own.rounds if played.counted for shot in analyse_round(played, own.rules, fits)]


GAME = CrokinoleCoach()
