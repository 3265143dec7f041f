"""Accuracy of `crokicam replay` on rendered rounds that the product has never seen, by kind of variation."""

import argparse
import json
import tempfile
from collections import Counter
from itertools import product
from pathlib import Path

import crokicam
from benchmarks import rounds

# A shot is matched with the ruling that is timed within the first of these. A question within the second owns up to
# its being missed.
SAME_SHOT_S, NEARBY_S = 0.5, 5.0
COLUMNS = ("shots", "right", "wrong", "missed", "invented", "silent", "questions")


def judge(video, fields):
    """Replays a video, and counts its shots by outcome."""
    answer = json.loads(video.with_suffix(".json").read_text())
    replay = crokicam.replay(
        video, game=answer.get("game", "crokinole"), rules=answer["rules"], players=answer["players"]
    )
    try:
        list(replay)
    except crokicam.CrokicamError as error:
        print(error)
    return tally(answer, replay.to_json(), fields)


def tally(answer, match, fields):
    """Counts by outcome. A shot is right only if every field is, and a wrong running total counts once.

    A shot that is wrong, missed or invented is also silent if no question is about it. A close call may go either way
    if it is asked about, or if its disc is gone before the round is counted.
    """
    spare = [shot for played in match["rounds"] for shot in played["shots"]]
    asked = {question["shot"] for question in match["questions"]}
    asked_about_lines = {question["shot"] for question in match["questions"] if question["kind"] == "close_line"}
    doubts_s = [shot["time_s"] for shot in spare if shot["id"] in asked]
    counts = Counter(questions=len(match["questions"]))
    for played in answer["rounds"]:
        drift, has_line_question = (0, 0), False
        for shot in played["shots"]:
            seen = next((each for each in spare if abs(each["time_s"] - shot["time_s"]) < SAME_SHOT_S), None)
            if seen is None:
                is_asked = any(abs(time_s - shot["time_s"]) < NEARBY_S for time_s in doubts_s)
                counts.update(shots=1, missed=1, silent=not is_asked)
                drift = None
                continue
            spare.remove(seen)
            is_asked = seen["id"] in asked
            has_line_question |= seen["id"] in asked_about_lines
            is_right = all(seen[key] == shot[key] for key in fields if key != "points")
            if "points" in fields:
                close_calls = shot["close_calls"] if has_line_question or shot is not played["shots"][-1] else []
                is_total_right, drift = _total_judged(seen["points"], shot["points"], close_calls, drift)
                is_right = (is_right and is_total_right) or (shot["is_foul_close"] and is_asked)
            counts.update(shots=1, right=is_right, wrong=not is_right, silent=not (is_right or is_asked))
    counts.update(invented=len(spare), silent=sum(shot["id"] not in asked for shot in spare))
    return counts


def _total_judged(seen, true, close_calls, drift):
    """Whether a running total holds no new error, and the error that it carries on. `drift` is None if unknown."""
    error = tuple(a - b for a, b in zip(seen, true, strict=True))
    for carried in (0, 0), drift or error:
        for chosen in product((0, 1), repeat=len(close_calls)):
            allowed = list(carried)
            for is_chosen, (team, change) in zip(chosen, close_calls, strict=True):
                allowed[team] += is_chosen * change
            if tuple(allowed) == error:
                return True, carried
    return False, error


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
