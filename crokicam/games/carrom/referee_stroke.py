"""A run, written up as a stroke. What is gone is counted; the tracks say how it went, and what to ask."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from crokicam.games.carrom.match_events import Stroke
from crokicam.games.carrom.referee_run import Departure, Exit, Run
from crokicam.games.carrom.referee_stock import Stock, arms_among, logged, nearest
from crokicam.match.values import Choice, Question
from crokicam.watch.game import trail_of
from crokicam.watch.look import Changes
from vision.carrom import Kind
from vision.carrom.reader import NAMES

# Doubts that may be a coin: on its edge, on top of another, or faint.
COIN_LIKE = ("unsure_disc", "obstructed")
# A doubt or a change this near a hand or a piece is about that.
NEAR_MM = 30.0
MOST_QUESTIONS = 3


@dataclass(frozen=True)
class Loss:
    """A piece that is no longer to be seen."""

    kind: Kind
    exit: Exit  # HAND for anything that is thought to be still in play
    time_s: float
    is_sure: bool


def losses_of(run: Run, after: Stock) -> list[Loss]:
    """In the order that they went. `after` may be a later and clearer stock than the run's own."""
    gone = run.had - after.counts
    gone[Kind.STRIKER] = int(run.resting_striker is None)
    free, losses = run.departures(), []
    # The plainest accounts are given out first. A track's kind may be wrong, though its way out is right.
    for way, is_same in [(way, is_same) for way in Exit for is_same in (True, False)][:-1]:
        for kind in sorted(gone.elements()):
            fitting = [each for each in free if each.exit == way and (each.kind == kind) == is_same]
            if fitting and not (kind == Kind.STRIKER and not is_same and run.striker_exit() == Exit.HAND):
                free = [each for each in free if each is not fitting[0]]
                gone[kind] -= 1
                losses.append(_loss(kind, fitting[0], run, after))
    losses += [_loss(kind, None, run, after) for kind in gone.elements()]
    # A coin that seemed to fall, though none is missing, is worth a question.
    fell = [each for each in free if each.exit == Exit.POCKET and each.kind != Kind.STRIKER]
    if fell and not any(loss.exit == Exit.POCKET for loss in losses) and run.has_strays:
        losses.append(Loss(fell[0].kind, Exit.HAND, fell[0].time_s, is_sure=False))
    return sorted(losses, key=lambda loss: loss.time_s)


def _loss(kind: Kind, departure: Departure | None, run: Run, after: Stock) -> Loss:
    time_s = departure.time_s if departure else run.action.play.rest_s
    way = departure.exit if departure else Exit.UNSEEN
    # Players catch the striker all the time, but a coin that is lost at a hand has only passed under it.
    if way in (Exit.POCKET, Exit.FRAME) or (way == Exit.HAND and kind == Kind.STRIKER):
        return Loss(kind, way, time_s, is_sure=way != Exit.FRAME)  # a jump and a missed rebound look alike
    if departure and all(arms_among(each.look.hands).gap_mm(departure.mm) < NEAR_MM for each in (run.after, after)):
        return Loss(kind, Exit.HAND, time_s, is_sure=False)
    fall_s, is_gone = run.untracked_fall_s(), not _may_be_there(kind, run, after)
    # On red print the queen is easily missed, and on her way to a pocket she is not.
    is_queen_up = kind == Kind.QUEEN and not run.has_red_run_to_a_pocket() and not run.action.has_gaps
    # An unseen striker is most likely in a hand.
    if kind == Kind.STRIKER or is_queen_up or not (fall_s is not None or is_gone or run.action.has_gaps):
        return Loss(kind, Exit.HAND, time_s, is_sure=False)
    if fall_s is None:
        return Loss(kind, Exit.POCKET, time_s, is_sure=False)
    return Loss(kind, Exit.POCKET, fall_s, is_sure=is_gone and kind != Kind.WHITE)


def _may_be_there(kind: Kind, run: Run, after: Stock) -> bool:
    """Whether the board has room for a coin that was not read: a hand, a heap, or a change that nothing explains."""
    changes = Changes(run.before.look.view, run.after.look)
    # A coin whose leaving does not show could arrive without showing.
    is_faint = any(coin.kind == kind and not changes.at(coin.mm) for coin in run.struck)
    lumps = [doubt.mm for doubt in run.after.look.sighting.doubts if doubt.kind in COIN_LIKE and doubt.mm]
    known = (*run.before.pieces, *run.after.pieces, *after.pieces)
    unread = [mm for mm in changes.pieces_mm().tolist() if not nearest(known, mm, NEAR_MM)]
    hands = [arms_among(each.look.hands) for each in (run.before, run.after, after)]
    places = [mm for mm in (*lumps, *unread) if all(each.gap_mm(np.array(mm)) > NEAR_MM for each in hands[:2])]
    is_covered = np.any(hands[1].mask() & hands[2].mask() & hands[1].overhead.surface)
    return bool(is_faint or is_covered or run.has_heap or any(map(changes.at, places)))


def stroke_of(run: Run, after: Stock, losses: list[Loss], team: int) -> Stroke:
    action = run.action
    questions = [_what_became_of(loss, losses) for loss in losses if not loss.is_sure][:MOST_QUESTIONS]
    questions += _about_the_view(run, losses)
    tracks = [run.tracks[0], *(track for track in run.tracks[1:] if len(track.points_mm) > 1)]
    return Stroke(
        team=team,
        time_s=action.play.flick.time_s,
        **_facts(losses),
        coins=logged(after.pieces),
        questions=tuple(questions),
        trails=tuple(trail_of(track, None) for track in tracks),
    )


def unseen_stroke(gone: Counter[Kind], team: int, time_s: float) -> Stroke:
    """Coins have gone between two strokes that were seen, or the rosette was broken before the first."""
    names = " and ".join(NAMES[kind] for kind in sorted(gone)).capitalize()
    text = f"{names} left the board unseen. Was it a stroke?" if gone else "The break was not seen. Was there one?"
    choices = Choice("It was"), Choice("There was no such stroke", fix={"type": "remove_shot"})
    question = Question(kind="missed_shot", text=text, choices=choices)
    return Stroke(team=team, time_s=time_s, pocketed=tuple(gone.elements()), questions=(question,))


def _facts(losses: list[Loss]) -> dict[str, Any]:
    return {
        "pocketed": [loss.kind.value for loss in losses if loss.exit == Exit.POCKET],
        "off_board": [loss.kind.value for loss in losses if loss.exit == Exit.FRAME],
    }


def _what_became_of(loss: Loss, losses: list[Loss]) -> Question:
    still = "It was picked up" if loss.kind == Kind.STRIKER else "It is still on the board"
    labels = {Exit.POCKET: "It was pocketed", Exit.FRAME: "It jumped off the board", Exit.HAND: still}
    choices = []
    for way, label in labels.items():
        otherwise = [replace(each, exit=way) if each is loss else each for each in losses]
        choices.append(Choice(label, fix=None if way == loss.exit else {"type": "correct_stroke", **_facts(otherwise)}))
    text = f"{NAMES[loss.kind].capitalize()} went out of sight. What became of it?"
    return Question(kind="lost_piece", text=text, choices=tuple(choices), applied=list(labels).index(loss.exit))


def _about_the_view(run: Run, losses: list[Loss]) -> Iterator[Question]:
    """With the board in view before and after, a gap can hide only a foul."""
    if (run.action.has_gaps or run.action.is_shaken) and all(loss.is_sure for loss in losses):
        cause = "Part of this stroke was not seen" if run.action.has_gaps else "The camera moved during this stroke"
        choices = Choice("It was"), Choice("It was a foul", fix={"type": "correct_stroke", "foul": "other"})
        yield Question(kind="unseen", text=f"{cause}. Was it as recorded?", choices=choices)
