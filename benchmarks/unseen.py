"""Accuracy on rendered boards that the product has never seen, by kind of variation."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks import variations
from benchmarks.judging import answer_for, judge, print_report, scores_of


def add_picture_flags(parser, each, kinds=variations.KINDS):
    parser.add_argument("--each", type=int, default=each, help=f"pictures of each kind (default {each})")
    parser.add_argument("--seed", type=int, default=0, help="of the first picture of each kind")
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=list(kinds), metavar="KIND", help=", ".join(kinds))
    parser.add_argument("--cache", type=Path, help="keep the pictures in this folder, and reuse those that it holds")


def pictures(flags, scratch, draw=variations.draw):
    """(kind, path) for each picture that the flags ask for."""
    seeds = range(flags.seed, flags.seed + flags.each)
    return [(kind, draw(kind, seed, flags.cache or scratch)) for kind in flags.kinds for seed in seeds]


def save_failures(paths, verdicts, folder, game):
    """Copy each picture that was refused or silently wrong, with its answer if it has one, and annotate it."""
    failed = [path for path, verdict in zip(paths, verdicts, strict=True) if verdict.outcome not in ("right", "warned")]
    folder.mkdir(parents=True, exist_ok=True)
    for path in failed:
        for file in filter(Path.exists, (path, path.with_suffix(".json"))):
            shutil.copy(file, folder)
    if failed:
        scores_of(failed, "--game", game, "--annotate", folder.resolve())


def main(game="crokinole", boards=variations, description=__doc__):
    parser = argparse.ArgumentParser(description=description)
    add_picture_flags(parser, each=4, kinds=boards.KINDS)
    parser.add_argument("--failures", type=Path, help="save the pictures that fail in this folder")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        kinds, paths = zip(*pictures(flags, Path(scratch), boards.draw), strict=True)
        results = scores_of(paths, "--game", game)
        verdicts = [judge(answer_for(path), result) for path, result in zip(paths, results, strict=True)]
        print_report(list(zip(kinds, (path.name for path in paths), verdicts, strict=True)), game == "crokinole")
        if flags.failures:
            save_failures(paths, verdicts, flags.failures, game)


if __name__ == "__main__":
    main()
