"""The best reading of a whole board that the game allows: no overlaps, and no more pieces of a kind than a set has."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Array


@dataclass(frozen=True)
class LegalParameters:
    # What each piece beyond a set's number costs, as a logit. People do leave spare pieces on a board, so one that is
    # plainly there is counted, and the caller warns of the count.
    surplus_logit: float = 5.0


LEGAL = LegalParameters()
# More than any evidence, to force or forbid a choice.
_DECISIVE = 1000.0


@dataclass(frozen=True)
class Pick:
    """What one candidate is in the best reading. Logits compare that reading with the best one that differs here."""

    kind: int  # what it is, or would be if it were counted
    logit: float  # that it is a piece; it is counted if this is positive
    rival: int  # its next likeliest kind
    kind_logit: float  # for its kind against that one


def best_reading(logits: Array, clashes: Array, most: Sequence[int]) -> list[Pick]:
    """Choose what each candidate is, so that the sum of the logits is the greatest that the game allows.

    `logits[n, k]` are the log odds of candidate n being of kind k, against its being nothing. `clashes[n, m]` says that
    two cannot both be pieces, and `most[k]` is how many of a kind a set has.
    """
    if not len(logits):
        return []
    kinds, counted = _solve(logits, clashes, most)
    total = _worth(logits, kinds, counted, most)
    is_full = np.bincount(kinds[counted], minlength=len(most)) >= most
    # Only where some candidate did not get its way does a choice cost the others anything.
    favourites, wanted = logits.argmax(axis=1), logits.max(axis=1) > 0
    is_oversubscribed = np.bincount(favourites[wanted], minlength=len(most)) > most
    choices = []
    for n, (kind, row) in enumerate(zip(kinds.tolist(), logits, strict=True)):
        rival = int(np.where(np.arange(len(row)) == kind, -np.inf, row).argmax())
        logit, kind_logit = float(row[kind]), float(row[kind] - row[rival])
        blockers = clashes[n] & counted
        if not counted[n] and logit <= 0:
            logit -= logits[blockers, kinds[blockers]].sum() + LEGAL.surplus_logit * is_full[kind]
        elif not counted[n]:
            logit = _shortfall(logits, clashes, most, total, n)
        elif (clashes[n] & wanted).any() or kind != favourites[n] or is_oversubscribed[kind]:
            logit, kind_logit = (_lead(logits, clashes, most, total, n, other) for other in (None, kind))
        choices.append(Pick(kind, logit if counted[n] else min(logit, 0.0), rival, kind_logit))
    return choices


def _lead(logits: Array, clashes: Array, most: Sequence[int], total: float, n: int, kind: int | None) -> float:
    """Return how much worse the best reading is if candidate n is nothing, or, given a `kind`, is of any other."""
    changed, bribe = logits.copy(), 0.0 if kind is None else _DECISIVE
    changed[n] += bribe
    changed[n, slice(None) if kind is None else kind] = -_DECISIVE
    return max(total - _worth(changed, *_solve(changed, clashes, most), most) + bribe, 1e-6)


def _shortfall(logits: Array, clashes: Array, most: Sequence[int], total: float, n: int) -> float:
    """Return the worth of the best reading that counts candidate n, less that of the best of all."""
    changed = logits.copy()
    changed[n] += _DECISIVE
    return _worth(changed, *_solve(changed, clashes, most), most) - _DECISIVE - total


def _worth(logits: Array, kinds: Array, counted: Array, most: Sequence[int]) -> float:
    surplus = np.maximum(np.bincount(kinds[counted], minlength=len(most)) - most, 0).sum()
    return float(logits[counted, kinds[counted]].sum() - LEGAL.surplus_logit * surplus)


def _solve(logits: Array, clashes: Array, most: Sequence[int]) -> tuple[Array, Array]:
    """Return each candidate's kind, and whether it is counted. Where favourites conflict, it is an integer program."""
    kinds, counted = logits.argmax(axis=1), logits.max(axis=1) > 0
    pairs = np.argwhere(np.triu(clashes & counted & counted[:, None]))
    if not len(pairs) and (np.bincount(kinds[counted], minlength=len(most)) <= most).all():
        return kinds, counted

    from scipy.optimize import Bounds, LinearConstraint, milp

    # A variable for each candidate and kind that could pay, then one for each kind's surplus.
    members, of_kind = np.nonzero(logits > 0)
    is_member = members == np.arange(len(logits))[:, None]
    once = np.vstack([is_member[counted], is_member[pairs[:, 0]] | is_member[pairs[:, 1]]])
    sets = np.hstack([of_kind == np.arange(len(most))[:, None], -np.eye(len(most))])
    solution = milp(
        np.concatenate([-logits[members, of_kind], np.full(len(most), LEGAL.surplus_logit)]),
        constraints=[LinearConstraint(np.pad(once, ((0, 0), (0, len(most)))), ub=1), LinearConstraint(sets, ub=most)],
        integrality=np.ones(len(members) + len(most), int),
        bounds=Bounds(0, np.inf),
        options={"mip_rel_gap": 0},
    ).x
    assert solution is not None  # counting nothing is always legal
    chosen = solution[: len(members)] > 0.5
    kinds[members[chosen]] = of_kind[chosen]
    return kinds, np.isin(np.arange(len(logits)), members[chosen])
