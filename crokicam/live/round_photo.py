"""A photo of a round's final position, sent from a phone."""

from __future__ import annotations

from typing import Any

from crokicam.errors import CrokicamError
from crokicam.games import game_named
from crokicam.match import Match, MatchState
from crokicam.match.events import Sighted
from crokicam.match.game import Lifted
from crokicam.photo.scorer import Scorer
from crokicam.photo.stills import Still
from crokicam.sources.photos import decode_photo
from crokicam.sources.pictures import ArrayFrame
from crokicam.store.pictures import new_name


class RoundPhoto:
    """A scored photo. Scoring is slow, so make it before taking a match's lock."""

    def __init__(self, state: MatchState, data: bytes, **options: Any) -> None:
        self._game, photo = state.game, decode_photo(data, "The photo")
        scorer = Scorer(game_named(state.game.name).photo, **{**state.game.photo_options(state.rules), **options})
        self._score = scorer.score_photo(photo, photo.image)
        self.still = Still(ArrayFrame(photo.image, 0.0), self._score.calibration)

    def add_to(self, match: Match, lifted: Lifted | None) -> list[Sighted]:
        """Adds it to the match. Returns the events whose pictures should be kept."""
        if match.game is not self._game:
            raise CrokicamError("conflict", "Another game began while the photo was being scored.")
        records = [match.add(event) for event in match.game.from_photo(match.state, self._score, lifted, new_name())]
        return [record.event for record in records if record and isinstance(record.event, Sighted)]
