"""Moves named thresholds 20% either way, and counts the photos whose scores hinge on each.

Each run edits a copy of the source, so whatever is derived from a threshold moves with it.
"""

import argparse
import ast
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.judging import OUTCOMES, ROOT, answer_for, judge, print_table, scores_of
from benchmarks.unseen import add_picture_flags, pictures

PACKAGES = ("crokicam", "vision", "calibration", "rules")
FACTORS = (0.8, 1.2)


def with_moved(source, name, factor):
    """The module's source with the number that it assigns to `name` multiplied. Whole numbers stay whole."""
    tree = ast.parse(source)
    for statement in ast.walk(tree):
        if not isinstance(statement, ast.Assign | ast.AnnAssign):
            continue
        left = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
        targets, values = ([*getattr(side, "elts", [side])] for side in (left, statement.value))
        for target, value in zip(targets, values, strict=False):
            number = value.operand if isinstance(value, ast.UnaryOp) else value
            if len(targets) == len(values) and ast.unparse(target) == name and isinstance(number, ast.Constant):
                number.value = round(number.value * factor, None if isinstance(number.value, int) else 9)
                return ast.unparse(tree), ast.unparse(value)
    raise SystemExit(f"{name} is neither a constant nor a parameter that is a plain number.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="MODULE.NAME", help="vision.finder.overlap_share, say")
    add_picture_flags(parser, each=1)
    parser.add_argument("--photos", nargs="+", type=Path, help="use these, which need no answers, not rendered ones")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch)
        for package in PACKAGES:
            shutil.copytree(ROOT / package, copy / package, ignore=shutil.ignore_patterns("__pycache__"))
        edits = []
        for dotted in flags.names:
            module, _, name = dotted.rpartition(".")
            file = copy / f"{module.replace('.', '/')}.py"
            if not file.exists():
                parser.error(f"there is no module {module}")
            edits += [(dotted, file, *with_moved(file.read_text(), name, factor)) for factor in FACTORS]
        paths = flags.photos or [path for _, path in pictures(flags, copy / "pictures")]
        before = scores_of(paths, source=copy)
        answers = [result.get("discs", []) for result in before] if flags.photos else list(map(answer_for, paths))

        def row(results):
            counts = Counter(verdict.outcome for verdict in map(judge, answers, results))
            changed = sum(_totals(old) != _totals(new) for old, new in zip(before, results, strict=True))
            return [changed, *(counts[outcome] for outcome in OUTCOMES)]

        rows = [["as they are", "", *row(before)]]
        for dotted, file, source, value in edits:
            original = file.read_text()
            file.write_text(source)
            # Python would take an edit of the same length, within the same second, for no edit.
            shutil.rmtree(file.parent / "__pycache__", ignore_errors=True)
            rows.append([dotted, value, *row(scores_of(paths, source=copy))])
            file.write_text(original)
        print_table(["threshold", "moved to", f"scores changed, of {len(paths)}", *OUTCOMES], rows)


def _totals(result):
    return sorted(team["points"] for team in result.get("teams", []))


if __name__ == "__main__":
    main()
