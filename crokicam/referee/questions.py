"""Doubts about a shot, put as questions. Each says what was recorded, and that answer is the one applied."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from crokicam.match import MatchState
from crokicam.match.names import mention
from crokicam.match.values import Choice, Question
from crokicam.referee.explain import Situation, Weighing
from crokicam.referee.explanation import Way
from crokicam.referee.game import Call, RefereeGame
from crokicam.referee.parameters import BELIEFS, MEMORIES

NO_SUCH_SHOT = Choice("No such shot", fix={"type": "remove_shot"})
MOST_ALTERNATIVES, MOST_CHOICES = 3, 6


def questions_about(situation: Situation, weighing: Weighing, shot: int) -> Iterator[Question]:
    """Ask about the best call of a weighing, which is to be logged with the id `shot`."""
    game, state, best = situation.game, situation.state, weighing.calls[0]
    team = best.explanation.team
    is_out_of_turn = bool(state.play.shots) and not state.is_solo and team != state.play.turn
    # The question about a shot out of turn has the other side as an answer.
    rivals = [call for call in weighing.near_calls if call.explanation.team == team or not is_out_of_turn]
    alternatives = _alternatives(game, rivals)
    yield from alternatives
    yield from about_lost_video(situation, before=shot)
    recorded, *others = game.outcomes(best)
    if weighing.margin < BELIEFS.ask_within:
        text = f"This was hard to see, and counts as a shot by {mention(team)}. What was it?"
        yield Question(kind="missed_shot", text=text, choices=(recorded, NO_SUCH_SHOT, *others))
    elif is_out_of_turn:
        missed = Choice("A shot was missed", fix=game.unseen_shot(1 - team, before=shot).as_json())
        text = f"This counts for {mention(team)}, but it was {mention(1 - team)}'s turn. What happened?"
        choices = Choice("Played out of turn"), missed, game.for_side(1 - team), NO_SUCH_SHOT
        yield Question(kind="out_of_turn", text=text, choices=choices)
    elif not alternatives and (cause := _cause_for_doubt(best)):
        text = f"{cause} Recorded: {recorded.label.lower()}. What happened?"
        yield Question(kind="unseen", text=text, choices=(recorded, *others, NO_SUCH_SHOT))


def about_lost_video(situation: Situation, before: int | None) -> Iterator[Question]:
    """Ask each side whether it shot while video was lost, in a round that is under way.

    `before` is the id of the first shot since, or None if there has been none. Shots that are lost before a round's
    first leave it short, which `about_short_round` asks about.
    """
    game, state = situation.game, situation.state
    if situation.lost_s >= MEMORIES.two_shots_s and state.play.shots and not state.is_solo:
        lost = f"{situation.lost_s:.0f} seconds were not filmed"
        tapped = len(list(takewhile(lambda shot: shot.time_s is None, reversed(state.play.shots))))
        entered = "1 shot was" if tapped == 1 else f"{tapped} shots were"
        for team in state.play.turn, 1 - state.play.turn:
            text = f"{lost} or counted. Did {mention(team)} shoot?"
            if tapped:  # "Did they shoot?" would be true of the tapped shots, and count them again
                text = f"{lost}, and {entered} entered by hand. Is one more by {mention(team)} missing?"
            choices = Choice("No"), Choice("Yes, add a shot", fix=game.unseen_shot(team, before).as_json())
            yield Question(kind="unseen", text=text, choices=choices)


def about_short_round(game: RefereeGame, state: MatchState) -> Question:
    """Ask about a round whose pieces were cleared away before the log had it finished."""
    count, word = len(state.play.shots), state.game.round_word
    added = (Choice(f"{mention(team)} shot again", fix=game.unseen_shot(team, None).as_json()) for team in (0, 1))
    return Question(
        kind="cut_short",
        text=f"This {word} was scored after {count} shot{'s' * (count != 1)}. Was it over?",
        choices=(Choice("It was over"), *added),
    )


def _cause_for_doubt(call: Call) -> str | None:
    """Say why a call may be wrong in a way that no other explanation offers."""
    shot, seen = call.explanation, call.explanation.observation
    if shot.flick and any(gap.end_s > shot.flick.time_s for gap in seen.gaps):
        return "Part was not filmed."
    if not seen.is_at_rest:
        return "Its end was not seen."
    has_struck = any(fate.way.is_struck for fate in shot.fates[1:])
    has_spare_run = any(fate.way is Way.MISREAD and fate.run and fate.run.is_straight for fate in shot.fates)
    return "Something else moved." if has_spare_run and call.turns_on_a_hit and not has_struck else None


def _alternatives(game: RefereeGame, calls: Sequence[Call]) -> list[Question]:
    """Return a question for each thing in which a near runner-up scores differently, with all their answers."""
    best, found = calls[0], dict[str, Question]()
    for call in calls[1:]:
        if call.verdict != best.verdict:
            is_same_side = call.explanation.team == best.explanation.team
            question = game.question(best, call) if is_same_side else _about_side(game, best.explanation.team)
            if any(each.choices == question.choices for each in found.values()):
                continue
            known = found.setdefault(question.kind, question)
            if (known.text, known.disc) == (question.text, question.disc):
                more = (choice for choice in question.choices if choice not in known.choices)
                found[question.kind] = known.but(choices=(*known.choices, *more)[:MOST_CHOICES])
    return list(found.values())[:MOST_ALTERNATIVES]


def _about_side(game: RefereeGame, team: int) -> Question:
    choices = Choice(f"{mention(team)}'s"), game.for_side(1 - team), NO_SUCH_SHOT
    return Question(kind="side", text=f"This shot counts for {mention(team)}. Whose was it?", choices=choices)
