"""Accuracy on rendered boards that the product has never seen, by kind of variation."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.judging import answer_for, judge, print_report, scores_of
from benchmarks.variations import KINDS, draw


def add_picture_flags(parser, each):
    parser.add_argument("--each", type=int, default=each, help=f"pictures of each kind (default {each})")
    parser.add_argument("--seed", type=int, default=0, help="of the first picture of each kind")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS), metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("--cache", type=Path, help="keep the pictures in this folder, and reuse those that it holds")


def pictures(flags, scratch):
    """(kind, path) for each picture that the flags ask for."""
    seeds = range(flags.seed, flags.seed + flags.each)
    return [(kind, draw(kind, seed, flags.cache or scratch)) for kind in flags.kinds for seed in seeds]


def save_failures(paths, verdicts, folder):
    """Copy each picture that was refused or silently wrong, with its answer if it has one, and annotate it."""
    failed = [path for path, verdict in zip(paths, verdicts, strict=True) if verdict.outcome not in ("right", "warned")]
    folder.mkdir(parents=True, exist_ok=True)
    for path in failed:
        for file in filter(Path.exists, (path, path.with_suffix(".json"))):
            shutil.copy(file, folder)
    if failed:
        scores_of(failed, "--annotate", folder.resolve())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_picture_flags(parser, each=4)
    parser.add_argument("--failures", type=Path, help="save the pictures that fail in this folder")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kinds, paths = zip(*pictures(flags, Path(scratch)), strict=True)
        verdicts = [judge(answer_for(path), result) for path, result in zip(paths, scores_of(paths), strict=True)]
        print_report(list(zip(kinds, (path.name for path in paths), verdicts, strict=True)))
        if flags.failures:
            save_failures(paths, verdicts, flags.failures)


if __name__ == "__main__":
    main()
