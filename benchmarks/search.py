"""Fits parameters to cases whose truth is known, and shows how often the doubts that they give come true.

A case has `logit()`, the log odds that the parameters give to its truth. Its loss is -ln of that chance.
"""

import math
from dataclasses import fields
from itertools import pairwise

import numpy as np

from benchmarks.judging import print_table

# Where the truth leads or trails by more than this, no small change of a parameter tells.
CLEAR_LOGIT = 4.6
STEP_FACTOR = 1.3
BANDS = (0, 1, 2.3, CLEAR_LOGIT, 6.5, math.inf)


def fit_and_report(cases, groups, fixed, prior_weight, passes):
    """Print the calibration, then each change to a field of `groups` that is not `fixed`, then the new calibration."""
    for _ in range(passes):
        logits = [case.logit() for case in cases]
        print_calibration(logits)
        hard = [case for case, logit in zip(cases, logits, strict=True) if abs(logit) < CLEAR_LOGIT]
        search(
            hard, [(group, each) for group in groups for each in fields(group) if each.name not in fixed], prior_weight
        )
    print_calibration([case.logit() for case in cases])


def search(cases, parameters, prior_weight):
    """Move each (object, field) up or down while the loss falls. Moving by a factor of e costs `prior_weight`."""

    def loss():
        moved = sum(math.log(getattr(group, each.name) / each.default) ** 2 for group, each in parameters)
        return sum(np.logaddexp(0, -case.logit()) for case in cases) + prior_weight * moved

    least = loss()
    for group, each in parameters:
        start = best = getattr(group, each.name)
        for factor in STEP_FACTOR, 1 / STEP_FACTOR:
            while factor > 1 or best <= start:
                object.__setattr__(group, each.name, float(f"{best * factor:.2g}"))
                if (tried := loss()) >= least:
                    break
                least, best = tried, getattr(group, each.name)
        object.__setattr__(group, each.name, best)
        if best != start:
            print(f"{type(group).__name__}.{each.name}: {start} -> {best}, loss {least:.1f}", flush=True)


def print_calibration(logits):
    """For each band of the likelier answer's lead, how often it was wrong, and how often such a lead should be."""
    logits, rows = np.array(logits), []
    for low, high in pairwise(BANDS):
        band = logits[(np.abs(logits) >= low) & (np.abs(logits) < high)]
        expected = (1 / (1 + np.exp(np.abs(band)))).sum()
        rows.append([f"{low} to {high}", len(band), int((band < 0).sum()), f"{expected:.1f}"])
    print_table(["lead", "cases", "wrong", "expected to be"], rows)
