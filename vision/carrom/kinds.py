"""White, black, queen or striker: the verifier's opinion of each piece, held to the rest of the set."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array, median
from rules.carrom.board import COINS_EACH
from vision.carrom.coins import Kind
from vision.finder import Spot
from vision.patches import LARGEST_RADIUS_MM

# In the order of the verifier's outputs, with how many of each a game has. Each player may have a striker.
MOST_ON_A_BOARD = {Kind.WHITE: COINS_EACH, Kind.BLACK: COINS_EACH, Kind.QUEEN: 1, Kind.STRIKER: 2}
KINDS = tuple(MOST_ON_A_BOARD)
WHITE, BLACK, QUEEN, STRIKER = range(len(KINDS))


@dataclass(frozen=True)
class KindParameters:
    # A spot above this logit teaches the set's size and colours.
    sure_logit: float = 2.5
    # The verifier sees one patch, so it rules no kind out by more than this.
    least_kind_logit: float = -7.0
    # Coins of a set differ in radius by about this share, as measured. The worst misfit costs this much.
    size_spread: float = 0.06
    wrong_size_logit: float = -9.0
    # A striker is at least this many times as wide as a coin.
    striker_share: float = 1.24
    # Plain coins that fall into two groups this far apart in log lightness are white and black, whatever the board.
    two_groups_gap: float = 0.5
    group_logit: float = 6.0


KIND = KindParameters()


def kind_logits(spots: list[Spot], logits: Array, colours: Array) -> Array:
    """For each spot and kind, the log odds against its being nothing. `colours` are log levels, less the wood's."""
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
            misfits[n, :STRIKER], misfits[n, STRIKER] = (
                (share - 1) / spread,
                max(KIND.striker_share - share, 0) / spread,
            )
    sizes = np.clip(0.5 - misfits**2 / 2, KIND.wrong_size_logit, 0)
    kinds += sizes + _group_logits(colours[:, 1:].mean(axis=1), sure & ((kinds + sizes).argmax(axis=1) <= BLACK))
    # A misfit in size counts against being a piece at all. The rest only chooses among the kinds.
    return np.asarray(logits[:, None] + sizes.max(axis=1, keepdims=True) + kinds - kinds.max(axis=1, keepdims=True))


def _group_logits(lightness: Array, plain: Array) -> Array:
    """Where the plain coins fall into a lighter and a darker group, each spot is held to the nearer."""
    logits, ordered = np.zeros((len(lightness), len(KINDS))), np.sort(lightness[plain])
    if len(ordered) < 2:
        return logits
    widest = int(np.diff(ordered).argmax())
    dark, light = ordered[widest : widest + 2]
    if light - dark > KIND.two_groups_gap:
        towards_light = np.clip((2 * lightness - dark - light) / (light - dark), -1, 1)
        logits[:, WHITE], logits[:, BLACK] = np.minimum([towards_light, -towards_light], 0) * KIND.group_logit
    return logits
