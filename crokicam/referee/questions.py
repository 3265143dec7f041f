"""Doubts about a shot, put as questions. The likelier answer is already in the shot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crokicam.match import MatchState
from crokicam.match.values import Choice, Question
from crokicam.referee.game import Alternative, Call, RefereeGame
from crokicam.referee.parameters import COSTS

NO_SUCH_SHOT = Choice("There was no such shot", fix={"type": "remove_shot"})
MOST_ALTERNATIVES = 3


def questions_about(
    game: RefereeGame, calls: Sequence[Call], margin: float, state: MatchState, shot: int
) -> Iterator[Question]:
    """`calls` are sorted by cost, and the first is applied. `margin` is by how much it beats there being no shot."""
    best, seen = calls[0], calls[0].explanation.observation
    assert best.explanation.flick
    alternatives = _alternatives(game, calls)
    for kind in dict.fromkeys(each.kind for each in alternatives):
        first, *more = (each for each in alternatives if each.kind == kind)
        choices = (Choice(first.applied), first.choice, *(each.choice for each in more if each.text == first.text))
        yield Question(kind=kind, text=first.text, choices=choices, disc=first.disc, mm=first.mm)
    flick_s, team = best.explanation.flick.time_s, best.explanation.team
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
    elif not alternatives and (not seen.is_at_rest or any(gap.end_s > flick_s for gap in seen.gaps)):
        cause = "Part of this shot was not seen" if seen.gaps else "This shot was not seen to come to rest"
        choices = Choice("It was"), game.other_verdict(best), NO_SUCH_SHOT
        yield Question(kind="unseen", text=f"{cause}. Was it as recorded?", choices=choices)


def _alternatives(game: RefereeGame, calls: Sequence[Call]) -> list[Alternative]:
    best, found = calls[0], dict[str, Alternative]()
    for call in calls[1:]:
        if call.cost < best.cost + COSTS.ask_within and call.verdict != best.verdict:
            alternative = game.alternative(best, call)
            found.setdefault(alternative.choice.label or "", alternative)
    return list(found.values())[:MOST_ALTERNATIVES]
