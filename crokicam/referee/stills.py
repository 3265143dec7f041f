"""Pictures that are too far apart to show the play: each position is scored as a photo."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from calibration.board import Calibration, Hints
from crokicam.photo.game import photo_game
from crokicam.photo.results import PhotoScore
from crokicam.referee.game import referee_game
from crokicam.referee.viewpoint import Surveyor, Urgency
from crokicam.sources.frame import Frame


@dataclass(frozen=True)
class Still:
    number: int  # of the picture, from 1
    score: PhotoScore | None
    message: str = ""  # why it has no score

    def to_json(self) -> dict[str, Any]:
        found = self.score.to_json() if self.score else {"error": {"kind": "no_board", "message": self.message}}
        return {"picture": self.number} | {key: value for key, value in found.items() if key != "image"}


def score_stills(
    game: str, frames: Iterable[Frame], calibration: Calibration | None, hints: Hints
) -> Iterator[tuple[Frame, Still | None]]:
    """Each frame with its position, or with None if that is the same as in the frame before."""
    part = photo_game(game)
    surveyor = Surveyor(part, referee_game(game).field, hints)
    surveyor.use(calibration)
    number = 0
    for frame in frames:
        number += 1 + frame.dropped
        viewpoint = surveyor.survey(frame, Urgency.SEARCH)
        if not viewpoint:
            yield frame, Still(number, None, surveyor.message)
        elif viewpoint.gate.opens(frame.grey(viewpoint.gate.size_px)):
            sighting = viewpoint.reader.read(frame.image())
            yield frame, Still(number, part.score(sighting, viewpoint.calibration, part.options()))
        else:
            yield frame, None
