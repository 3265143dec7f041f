"""White, black, queen or striker: the verifier's opinion of each piece, held to the rest of the set."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax, logsumexp

from calibration.arrays import Array, median
from rules.carrom.board import COINS_EACH
from vision.carrom.coins import Kind
from vision.carrom.sides import STRIKER, with_sides
from vision.finder import Spot
from vision.patches import LARGEST_RADIUS_MM

# In the order of the verifier's outputs, with how many of each a game has. Each player may have a striker.
MOST_ON_A_BOARD = {Kind.WHITE: COINS_EACH, Kind.BLACK: COINS_EACH, Kind.QUEEN: 1, Kind.STRIKER: 2}
KINDS = tuple(MOST_ON_A_BOARD)


@dataclass(frozen=True)
class KindParameters:
    # A spot above this logit teaches the set's size.
    sure_logit: float = 2.5
    # The verifier sees one patch, so it rules no kind out by more than this.
    least_kind_logit: float = -7.0
    # Coins of a set differ in radius by about this share, as measured. The worst misfit costs this much.
    size_spread: float = 0.06
    wrong_size_logit: float = -9.0
    # A striker is at least this many times as wide as a coin.
    striker_share: float = 1.24
    # The most that a colour unlike the set's counts against being a piece at all, and that a match counts for it.
    colour_logits: tuple[float, float] = (-2.5, 1.0)


KIND = KindParameters()


def kind_logits(spots: list[Spot], logits: Array, tops: Array, surrounds: Array, board: Array) -> Array:
    """Return the log odds of each kind against nothing, as (spots, 4), from the verifier, the sizes and the colours.

    `tops` and `surrounds` are the BGR of each spot and of the board round it, and `board` is the board's usual BGR.
    """
    radii_mm = np.array([spot.radius_mm for spot in spots])
    kinds = np.array([spot.kind_logits for spot in spots])
    kinds[radii_mm > LARGEST_RADIUS_MM + 1, STRIKER] = kinds.max() - KIND.least_kind_logit
    kinds = np.maximum(kinds - kinds.max(axis=1, keepdims=True), KIND.least_kind_logit)
    sure = logits > KIND.sure_logit
    misfits = np.zeros_like(kinds)
    coins = sure & (kinds.argmax(axis=1) != STRIKER)
    for n in range(len(spots)):
        if (others := coins & (np.arange(len(spots)) != n)).any():
            share = radii_mm[n] / median(radii_mm[others])
            # With few coins to go by, their size is less sure.
            spread = KIND.size_spread * (1 + 1 / others.sum())
            misfits[n, :STRIKER] = (share - 1) / spread
            misfits[n, STRIKER] = max(KIND.striker_share - share, 0) / spread
    sizes = np.clip(0.5 - misfits**2 / 2, KIND.wrong_size_logit, 0)
    logits = logits + sizes.max(axis=1)
    kinds = log_softmax(kinds + sizes, axis=1)
    judged = with_sides(kinds, logits, tops, surrounds, board)
    logits += np.clip(logsumexp(judged, axis=1), *KIND.colour_logits)
    return np.asarray(logits[:, None] + judged - judged.max(axis=1, keepdims=True))
