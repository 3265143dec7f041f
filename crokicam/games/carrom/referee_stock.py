"""Taking stock: the pieces on the board, from one look and what was known before it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.carrom import CarromCalibration
from calibration.carrom.board import HALF_MM
from crokicam.games.carrom import match_events
from crokicam.games.carrom.match_play import ROSETTE_MM
from crokicam.watch.look import Changes, Look
from rules.carrom.board import COINS_EACH
from vision.carrom import Coin, Kind
from vision.motion.shapes import Hands

# Two sightings of a piece that has not moved agree to this, even across a recalibration.
SAME_PLACE_MM = 6.0
CENTRE = (0.0, 0.0)
FULL_SET = 2 * COINS_EACH + 1
# A rosette is still known for one with this many coins missed or astray.
ROSETTE_SLACK = 3
OVER_FRAME_MM = 15.0
# A hand varies by about this much in log colour, from its lit side to its shaded one.
LIKE_SKIN = 0.3


@dataclass(frozen=True)
class Stock:
    look: Look
    pieces: tuple[Coin, ...]

    @classmethod
    def take(cls, look: Look, earlier: Stock | None, expected: Counter[Kind]) -> Stock:
        """What has not changed is not doubted, so one poor look neither loses a coin nor changes its kind.

        Coins that are not both plain and in keeping with the earlier look are counted only up to `expected`.
        """
        arms = arms_among(look.hands)
        seen: list[Coin] = [piece for piece in look.sighting.pieces if not _is_a_finger(look, arms, piece)]
        if not earlier:
            return cls(look.to_keep(), tuple(seen))
        changes, pieces, remembered, hidden = Changes(earlier.look.view, look), [], [], []
        for old in earlier.pieces:
            same = nearest(seen, old.mm, SAME_PLACE_MM)
            is_covered = old.kind != Kind.STRIKER and arms.gap_mm(np.array(old.mm)) < old.radius_mm
            if not same and is_covered:
                hidden.append(old)
            elif same and (is_covered or not changes.at(old.mm)):
                seen.remove(same)
                pieces.append(replace(same, kind=old.kind))
            elif not changes.at_piece(old.mm):
                remembered.append(old)
        is_plain = {piece: changes.at(piece.mm) and not is_doubted(look, piece) for piece in seen}
        pieces += [piece for piece in seen if is_plain[piece]]
        for piece in (*remembered, *(piece for piece in seen if not is_plain[piece]), *hidden):
            is_needed = sum(other.kind == piece.kind for other in pieces) < expected.get(piece.kind, 0)
            if (is_needed or piece.kind == Kind.STRIKER) and not nearest(pieces, piece.mm, piece.radius_mm):
                pieces.append(piece)
        is_queen_due = expected[Kind.QUEEN] and all(each.kind != Kind.QUEEN for each in (*pieces, *earlier.pieces))
        if is_queen_due and changes.at(CENTRE) and arms.gap_mm(np.array(CENTRE)) > 0:
            # Put back on the printed circle, she may look just like it, but the change gives her away.
            radius_mm = look.viewpoint.overhead.field.radius_mm
            if pieces and not nearest((*pieces, *earlier.pieces), CENTRE, 1.5 * radius_mm):
                pieces.append(replace(pieces[0], kind=Kind.QUEEN, mm=CENTRE, radius_mm=radius_mm))
        return cls(look.to_keep(), tuple(pieces))

    @property
    def coins(self) -> list[Coin]:
        """With the queen."""
        return [piece for piece in self.pieces if piece.kind != Kind.STRIKER]

    @property
    def strikers(self) -> list[Coin]:
        return [piece for piece in self.pieces if piece.kind == Kind.STRIKER]

    @property
    def counts(self) -> Counter[Kind]:
        return Counter(coin.kind for coin in self.coins)

    @property
    def faint(self) -> Counter[Kind]:
        """The coins that are believed in, rather than plainly seen."""
        plain = [piece for piece in self.look.sighting.pieces if not is_doubted(self.look, piece)]
        return Counter(coin.kind for coin in self.coins if not nearest(plain, coin.mm, SAME_PLACE_MM))

    @property
    def is_rosette(self) -> bool:
        within_mm = ROSETTE_MM * board_of(self.look).half_mm / HALF_MM
        return sum(math.hypot(*coin.mm) < within_mm for coin in self.coins) >= FULL_SET - ROSETTE_SLACK


def logged(pieces: Iterable[Coin]) -> tuple[match_events.Coin, ...]:
    return tuple(match_events.Coin(kind=piece.kind, mm=piece.mm) for piece in pieces)[: match_events.PIECE_LIMIT]


def nearest(pieces: Iterable[Coin], mm: Sequence[float], within_mm: float) -> Coin | None:
    near = [piece for piece in pieces if math.dist(piece.mm, mm) < within_mm]
    return min(near, key=lambda piece: math.dist(piece.mm, mm), default=None)


def board_of(look: Look) -> CarromCalibration:
    assert isinstance(look.viewpoint.calibration, CarromCalibration)
    return look.viewpoint.calibration


def is_doubted(look: Look, piece: Coin) -> bool:
    return any(doubt.mm == piece.mm for doubt in look.sighting.doubts)


def arms_among(hands: Hands) -> Hands:
    """Those that reach in over the frame. A scattered rosette is as large as a hand, but does not."""
    depths_mm = hands.overhead.depths_mm
    outlines = [line for line in hands.outlines_px if depths_mm[line[:, 0, 1], line[:, 0, 0]].min() < -OVER_FRAME_MM]
    return replace(hands, outlines_px=tuple(outlines))


def _is_a_finger(look: Look, arms: Hands, piece: Coin) -> bool:
    """A knuckle can pass for a coin. A coin beside a hand lies within the same outline, but has its own colour."""
    depth_mm = -arms.gap_mm(np.array(piece.mm))
    if depth_mm < 0:
        return False
    skin = np.median(look.view[(arms.mask() & arms.overhead.surface) > 0].reshape(-1, 3), axis=0)
    colour = arms.overhead.colour_at(look.view, np.array(piece.mm))
    is_like_skin = np.abs(np.log((colour + 16) / (skin + 16))).max() < LIKE_SKIN
    return bool(is_like_skin or is_doubted(look, piece) or depth_mm > 2 * piece.radius_mm)
