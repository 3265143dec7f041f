"""Accuracy of `crokicam replay` on rendered rounds that the product has never seen, by kind of variation."""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

import crokicam
from benchmarks import rounds

SAME_SHOT_S = 0.5
COLUMNS = ("shots", "right", "wrong", "missed", "invented", "questions")


def judge(video, fields):
    """Counts by outcome. A shot is right only if every field is."""
    answer, counts = json.loads(video.with_suffix(".json").read_text()), Counter()
    replay = crokicam.replay(
        video, game=answer.get("game", "crokinole"), rules=answer["rules"], players=answer["players"]
    )
    try:
        list(replay)
    except crokicam.CrokicamError as error:
        print(error)
    match = replay.to_json()
    seen = [shot for played in match["rounds"] for shot in played["shots"]]
    for shot in answer["rounds"][0]["shots"]:
        same = next((each for each in seen if abs(each["time_s"] - shot["time_s"]) < SAME_SHOT_S), None)
        if same:
            seen.remove(same)
        outcome = "missed" if not same else "right" if all(same[key] == shot[key] for key in fields) else "wrong"
        counts.update(["shots", outcome])
    return counts + Counter(invented=len(seen), questions=len(match["questions"]))


def main(play=rounds, description=__doc__):
    parser, kinds = argparse.ArgumentParser(description=description), play.KINDS
    parser.add_argument("--each", type=int, default=1, help="rounds of each kind (default 1)")
    parser.add_argument("--seed", type=int, default=0, help="of the first round of each kind")
    parser.add_argument("--kinds", nargs="+", choices=kinds, default=kinds, metavar="KIND", help=", ".join(kinds))
    parser.add_argument("--cache", type=Path, help="keep the videos in this folder, and reuse those that it holds")
    flags, total = parser.parse_args(), Counter()
    print(f"| Kind | {' | '.join(map(str.capitalize, COLUMNS))} |\n| --- |{' ---: |' * len(COLUMNS)}")
    with tempfile.TemporaryDirectory() as scratch:
        for kind in flags.kinds:
            videos = (play.record(kind, flags.seed + n, flags.cache or Path(scratch)) for n in range(flags.each))
            counts = sum((judge(video, play.FIELDS) for video in videos), Counter())
            total += counts
            print(f"| {kind} | {' | '.join(str(counts[column]) for column in COLUMNS)} |", flush=True)
    print(f"| **all** | {' | '.join(str(total[column]) for column in COLUMNS)} |")


if __name__ == "__main__":
    main()
