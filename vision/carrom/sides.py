"""White or black, by the two colours of the set in view.

A set's white may be tan or mid-brown and its black grey, so one coin alone may be either. The coins of one side are
alike, though, and of two sides the lighter and warmer is white. Every pair of coins is tried as the two sides' colours.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, log_softmax, logsumexp

from calibration.arrays import Array
from vision.colour import appearance, to_lab

# The columns of the verifier's kinds.
WHITE, BLACK, QUEEN, STRIKER = range(4)


@dataclass(frozen=True)
class SideParameters:
    """Distances are in `appearance` units."""

    # A coin of a side's very colour gains this logit. That falls as a Student's t of this width, down to the least.
    match_logit: float = 3.0
    match_gap: float = 6.0
    least_match_logit: float = -7.0
    # A darker or lighter board round a coin may be shade, or only print and other coins. So each coin is also read
    # with these shares of it undone, for this cost at the full share, and never by more than this factor.
    relit_shares: tuple[float, ...] = (0.0, 0.5, 1.0)
    relit_logit: float = -1.5
    most_relit: float = 1.7
    # Whiteness is CIELAB's lightness plus this share of its yellow. White's leads black's by at least about this.
    yellow_share: float = 0.6
    least_lead: float = 12.0
    lead_spread: float = 2.5
    # The share of the verifier's opinion of white against black that is about one coin, and not about its whole side.
    own_share: float = 0.4
    # The level of the board in good light, and the most that a dim picture is raised towards it.
    well_exposed: float = 200.0
    most_gain: float = 4.0
    # A spot below this logit is not tried as a side's colour.
    least_logit: float = 0.0


SIDES = SideParameters()


def with_sides(kinds: Array, logits: Array, tops: Array, surrounds: Array, board: Array) -> Array:
    """Add the evidence of the set's colours to each spot's log probabilities of the four kinds.

    `kinds` is (spots, 4), `logits` says whether each is a piece, and the BGR `tops` and `surrounds` are (spots, 3).
    """
    gain = np.clip(SIDES.well_exposed / (max(board.max(), tops.max()) + 1), 1, SIDES.most_gain)
    samples = np.flatnonzero(logits > SIDES.least_logit)
    matches = _matches(tops * gain, surrounds * gain, board * gain, samples)
    plain = np.logaddexp(kinds[:, WHITE], kinds[:, BLACK])
    opinions = kinds[:, :QUEEN] - plain[:, None]

    # Indexed by the white side's sample, the black side's, the spot and the kind. A last sample stands for no coin.
    options = np.vstack([matches, np.full(len(kinds), SIDES.least_match_logit)])
    by_pair = np.tile(kinds, (len(options), len(options), 1, 1))
    by_pair[..., WHITE] = plain + options[:, None]
    by_pair[..., BLACK] = plain + options
    by_spot = np.logaddexp(0, logits + by_pair.max(axis=-1))
    pairs = by_spot.sum(axis=-1) + _pair_logits(tops[samples] * gain, np.exp(matches + log_expit(logits)), opinions)
    # Each spot is judged by the pairs as the rest of the board weighs them.
    weights = log_softmax(pairs[..., None] - by_spot, axis=(0, 1))
    judged: Array = logsumexp(by_pair + weights[..., None], axis=(0, 1))
    judged[:, :QUEEN] += SIDES.own_share * opinions
    return judged


def _matches(tops: Array, surrounds: Array, board: Array, samples: Array) -> Array:
    """Return, by sample and spot, the logit that the spot gains from being of that sample's side."""
    shades = np.clip((board.mean() + 1) / (surrounds.mean(axis=1) + 1), 1 / SIDES.most_relit, SIDES.most_relit)
    shares = np.array(SIDES.relit_shares)[:, None, None]
    readings = appearance(tops * shades[:, None] ** shares)
    gaps = np.linalg.norm(readings[:, samples, None] - readings[:, None], axis=-1)
    logits = SIDES.match_logit * (1 - np.log1p((gaps / SIDES.match_gap) ** 2)) + SIDES.relit_logit * shares
    return np.asarray(logits.max(axis=0).clip(min=SIDES.least_match_logit))


def _pair_logits(bgr: Array, likenesses: Array, opinions: Array) -> Array:
    """Return the log prior of each pair of samples as white and black. The last row and column are for no coin.

    The verifier errs alike on all the coins of a side, so its `opinions` of those like a sample count once, as a mean.
    A sample matches itself, which is no evidence, so that is taken off.
    """
    as_side = likenesses @ opinions / likenesses.sum(axis=1, keepdims=True) - SIDES.match_logit
    as_white, as_black = np.pad(as_side, ((0, 1), (0, 0))).T
    whiteness = to_lab(bgr) @ (1, 0, SIDES.yellow_share)
    in_order = log_expit((whiteness[:, None] - whiteness - SIDES.least_lead) / SIDES.lead_spread)
    return np.asarray(as_white[:, None] + as_black + np.pad(in_order, (0, 1)))
