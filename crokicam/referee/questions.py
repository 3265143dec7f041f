"""Doubts about a shot, put as questions. The likelier answer is already in the shot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crokicam.match.values import Choice, Question
from crokicam.referee.explain import Situation, Weighing
from crokicam.referee.explanation import Way
from crokicam.referee.flicks import is_straight
from crokicam.referee.game import Alternative, Call, RefereeGame
from crokicam.referee.parameters import COSTS, MEMORIES

NO_SUCH_SHOT = Choice("There was no such shot", fix={"type": "remove_shot"})
MOST_ALTERNATIVES = 3


def questions_about(situation: Situation, weighing: Weighing, shot: int) -> Iterator[Question]:
    """For the best call of a weighing, which is to be logged with the id `shot`."""
    game, state, calls, margin = situation.game, situation.state, weighing.calls, weighing.margin
    best = calls[0]
    alternatives = _alternatives(game, calls)
    for kind in dict.fromkeys(each.kind for each in alternatives):
        first, *more = (each for each in alternatives if each.kind == kind)
        choices = (Choice(first.applied), first.choice, *(each.choice for each in more if each.text == first.text))
        yield Question(kind=kind, text=first.text, choices=choices, disc=first.disc, mm=first.mm)
    team = best.explanation.team
    yield from about_lost_video(situation, before=shot)
    if margin < COSTS.ask_within:
        yield Question(
            kind="missed_shot",
            text="This shot was not clearly seen. Was it played?",
            choices=(Choice("It was"), NO_SUCH_SHOT),
        )
    elif state.play.shots and not state.is_solo and team != state.play.turn:
        missed = Choice("A shot was missed before it", fix=game.unseen_shot(1 - team, before=shot).as_json())
        other = next((call for call in calls if call.explanation.team != team), None)
        choices = (Choice("It did"), missed, *([game.alternative(best, other).choice] if other else []), NO_SUCH_SHOT)
        yield Question(kind="out_of_turn", text=f"Did {state.name_of(team)} shoot out of turn?", choices=choices)
    elif not alternatives and (cause := _cause_for_doubt(best)):
        choices = Choice("It was"), game.other_verdict(best), NO_SUCH_SHOT
        yield Question(kind="unseen", text=f"{cause}. Was it as recorded?", choices=choices)


def about_lost_video(situation: Situation, before: int | None) -> Iterator[Question]:
    """`before` is the id of the first shot since, or None if the round had no more."""
    game, state = situation.game, situation.state
    if situation.lost_s >= MEMORIES.two_shots_s and not state.is_solo:
        added = (
            Choice(f"One by {state.name_of(side)}", fix=game.unseen_shot(side, before).as_json()) for side in (0, 1)
        )
        when = "around this one" if before else f"at the end of this {state.game.round_word}"
        text = f"{situation.lost_s:.0f} seconds of video were lost. Were shots missed {when}?"
        yield Question(kind="unseen", text=text, choices=(Choice("None"), *added))


def _cause_for_doubt(call: Call) -> str | None:
    """Why a call may be wrong in a way that no other explanation offers."""
    shot, seen = call.explanation, call.explanation.observation
    if shot.flick and any(gap.end_s > shot.flick.time_s for gap in seen.gaps):
        return "Part of this shot was not seen"
    if not seen.is_at_rest:
        return "This shot was not seen to come to rest"
    has_struck = any(fate.way.is_struck for fate in shot.fates[1:])
    if not has_struck and any(fate.way is Way.MISREAD and fate.run and is_straight(fate.run) for fate in shot.fates):
        return "Something ran that had not been seen on the board"
    return None


def _alternatives(game: RefereeGame, calls: Sequence[Call]) -> list[Alternative]:
    best, found = calls[0], dict[str, Alternative]()
    for call in calls[1:]:
        if call.cost < best.cost + COSTS.ask_within and call.verdict != best.verdict:
            alternative = game.alternative(best, call)
            found.setdefault(alternative.choice.label or "", alternative)
    return list(found.values())[:MOST_ALTERNATIVES]
