"""Runs `crokicam score` as a user would, and holds each result against an answer."""

import json
import math
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

ROOT = Path(__file__).parent.parent
OUTCOMES = ("right", "warned", "refused", "silently wrong")
# A warning wider than about a hand tells nobody where to look.
WIDEST_WARNING_RADII = 8
# Farther from a line than this, the nearest line may be another one, and the error in the margin means little.
NEAR_LINE_MM = 10.0


@dataclass
class Verdict:
    outcome: str
    faults: list = field(default_factory=list)
    has_warning: bool = False
    errors: list = field(default_factory=list)  # (error in the margin, stated uncertainty) in mm, for each disc


def scores_of(paths, *flags, source=ROOT):
    """One JSON result for each picture, from the packages in the folder `source`."""
    command = [
        sys.executable,
        "-m",
        "crokicam",
        "score",
        "--json",
        *map(str, flags),
        *(str(p.resolve()) for p in paths),
    ]
    done = subprocess.run(command, cwd=source, capture_output=True, text=True, check=False)
    results = [json.loads(line) for line in done.stdout.splitlines()]
    if len(results) != len(paths):
        sys.exit(done.stderr)
    return results


def answer_for(path):
    return json.loads(path.with_suffix(".json").read_text())["discs"]


def judge(expected, result):
    """Right: every scoring disc has its side and value. Warned: each fault is marked close, or lies under a warning."""
    if "error" in result:
        return Verdict("refused", [result["error"]["message"]])
    pairs = _pairs(expected, result["discs"])
    if result["game"] == "carrom":
        return _verdict(list(_misread_coins(pairs, result)), result)
    both = [(true, seen) for true, seen in pairs if true and seen]
    # Which side is listed first is no part of the score.
    agreeing = [true["team"] == seen["team"] for true, seen in both if true["points"]]
    same_order = 2 * sum(agreeing) >= len(agreeing)
    faults = []
    for true, seen in pairs:
        disc, said, worth = true or seen, seen["points"] if seen else 0, true["points"] if true else 0
        is_flagged = any(_points_at(warning, disc) for warning in result["warnings"])
        place = "at {:.0f},{:.0f}".format(*disc["px"])
        if not (true and seen):
            faults += [(f"{'missed' if true else 'invented'} a {worth or said} {place}", is_flagged)] * (said != worth)
        elif worth and (true["team"] == seen["team"]) != same_order:
            faults.append((f"wrong side {place}", is_flagged))
        elif said != worth:
            faults.append((f"called a {worth} a {said} {place}", is_flagged or seen["close"] or true.get("close")))
    errors = [
        (
            abs(true["margin_mm"] - seen["margin_mm"] * (1 if seen["points"] == true["points"] else -1)),
            seen["uncertainty_mm"],
        )
        for true, seen in both
        if true["margin_mm"] is not None and seen["margin_mm"] is not None and true["margin_mm"] < NEAR_LINE_MM
    ]
    return _verdict(faults, result, errors)


def _misread_coins(pairs, result):
    for true, seen in pairs:
        kinds, piece = [each["kind"] if each else "nothing" for each in (true, seen)], true or seen
        if kinds[0] != kinds[1]:
            is_flagged = any(_points_at(warning, piece) for warning in result["warnings"])
            yield "{} read as {} at {:.0f},{:.0f}".format(*kinds, *piece["px"]), is_flagged


def _verdict(faults, result, errors=()):
    outcome = "right" if not faults else "warned" if all(flagged for _, flagged in faults) else "silently wrong"
    return Verdict(outcome, [fault for fault, _ in faults], bool(result["warnings"]), list(errors))


def print_report(cases, with_errors=True):
    """`cases` are (kind, name, verdict). Prints every fault that was not flagged, then a Markdown table by kind."""
    by_kind = defaultdict(list)
    for kind, name, verdict in cases:
        by_kind[kind].append(verdict)
        if verdict.outcome in OUTCOMES[2:]:
            print(f"{name}: {verdict.outcome}: {'; '.join(verdict.faults)}")
    by_kind["all"] = [verdict for _, _, verdict in cases]
    rows = []
    for kind, verdicts in by_kind.items():
        counts = Counter(verdict.outcome for verdict in verdicts)
        needless = sum(verdict.outcome == "right" and verdict.has_warning for verdict in verdicts)
        errors = _error_cells([pair for verdict in verdicts for pair in verdict.errors]) if with_errors else []
        rows.append([kind, len(verdicts), *(counts[outcome] for outcome in OUTCOMES), needless, *errors])
    error_heads = ["margin error p95, mm", "median uncertainty, mm", "errors covered"] * with_errors
    print_table(["kind", "photos", *OUTCOMES, "right, with a warning", *error_heads], rows)


def print_table(heads, rows):
    lines = [[str(cell) for cell in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    print()
    for line in lines:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)) + " |", flush=True)


def _error_cells(pairs):
    if not pairs:
        return ["", "", ""]
    errors, stated = np.array(pairs).T
    return [
        f"{np.percentile(errors, 95):.2f}",
        f"{np.median(stated):.2f}",
        f"{np.mean(errors <= stated):.0%} of {len(pairs)}",
    ]


def _pairs(expected, found):
    """(true, seen) for every disc of either list; None where it has no partner within its own radius."""
    partner = {}
    if expected and found:
        gaps = cdist([disc["px"] for disc in expected], [disc["px"] for disc in found])
        gaps = np.minimum(gaps / [[disc["radius_px"]] for disc in expected], 1)
        partner = {
            row: column for row, column in zip(*linear_sum_assignment(gaps), strict=True) if gaps[row, column] < 1
        }
    pairs = [(true, found[partner[row]] if row in partner else None) for row, true in enumerate(expected)]
    return pairs + [(None, seen) for column, seen in enumerate(found) if column not in partner.values()]


def _points_at(warning, disc):
    if "px" not in warning or warning["radius_px"] > WIDEST_WARNING_RADII * disc["radius_px"]:
        return False
    return math.dist(warning["px"], disc["px"]) <= warning["radius_px"] + disc["radius_px"]
