"""Pictures that are too far apart to show the play: each position is scored as a photo."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from calibration.board import Calibration, Hints
from crokicam.games import Game
from crokicam.photo.results import PhotoScore
from crokicam.sources.frame import Frame
from crokicam.watch.board_tracker import BoardTracker, Urgency, Viewpoint
from vision.motion.overhead import Gate, Overhead


@dataclass(frozen=True)
class ScoredStill:
    number: int  # of the picture, from 1
    score: PhotoScore | None
    message: str = ""  # why it has no score

    def to_json(self) -> dict[str, Any]:
        found = self.score.to_json() if self.score else {"error": {"kind": "no_board", "message": self.message}}
        return {"picture": self.number} | {key: value for key, value in found.items() if key != "image"}


def score_stills(
    game: Game, frames: Iterable[Frame], calibration: Calibration | None, hints: Hints
) -> Iterator[tuple[Frame, ScoredStill | None]]:
    """Yield each frame with its position, or with None if that is the same as in the frame before."""
    part = game.photo
    tracker = BoardTracker(part, hints)
    tracker.use(calibration)
    number, gates = 0, WeakKeyDictionary[Viewpoint, Gate]()
    for frame in frames:
        number += 1 + frame.dropped
        viewpoint = tracker.survey(frame, Urgency.SEARCH)
        if not viewpoint:
            yield frame, ScoredStill(number, None, tracker.message)
            continue
        if viewpoint not in gates:
            gates[viewpoint] = Gate(Overhead(viewpoint.calibration))
        if gates[viewpoint].opens(frame.grey(gates[viewpoint].size_px)):
            sighting = viewpoint.reader.read(frame.image())
            yield frame, ScoredStill(number, part.score(sighting, viewpoint.calibration, part.options()))
        else:
            yield frame, None
