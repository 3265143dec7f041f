"""What an event is called where a player takes it back, and the words of questions."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from crokicam.match.events import Event, Play, RoundEvent, RoundTotals
from crokicam.match.ledger import Ledger
from crokicam.match.names import with_names
from crokicam.match.sheet import Asked
from crokicam.match.values import Choice, Question

if TYPE_CHECKING:
    from crokicam.match.state import MatchState


def phrase_for(event: Event, state: MatchState) -> str:
    """Return a noun phrase for an event, such as "round 2, 35-10"."""
    if isinstance(event, Play):
        return f"{state.name_of(event.team or 0)}\N{RIGHT SINGLE QUOTATION MARK}s {event.type}"
    played = state.round(event.round or 0) if isinstance(event, RoundEvent) else None
    label = state.label_of(played).lower() if played else f"a {state.game.round_word}"
    if isinstance(event, RoundTotals):
        points = "{}\N{EN DASH}{}".format(*event.points) if event.points else None
        return f"{label}, {points}" if points else f"the score of {label}"
    return event.WHAT.format(round=label)


def worded(asked: Asked, names: tuple[str, str]) -> Asked:
    """Return a question with each side that it mentions called by its present name."""
    if names not in asked.memo:
        question = asked.question
        choices = tuple(choice.but(label=with_names(choice.label, names)) for choice in question.choices)
        asked.memo[names] = replace(
            asked, question=question.but(text=with_names(question.text, names), choices=choices)
        )
    named: Asked = asked.memo[names]
    return named


def colour_question(ledger: Ledger, round_id: int) -> tuple[Asked, ...]:
    """Return the question of who has which colour, while it is open."""
    guess = ledger.open_guess
    if guess is None:
        return ()
    colours = [colour.name if colour else "" for colour in ledger.colours]
    if guess.claim:
        text, labels = guess.claim.text, [colour.capitalize() or "The other colour" for colour in colours]
    else:
        text, labels = (
            f"Who is {colours[guess.side]}?",
            [" & ".join(side) or "The other side" for side in ledger.players],
        )
    question = Question(kind="colours", text=text, choices=tuple(map(Choice, labels)), applied=guess.side)
    return (Asked(guess.question, question, round_id, None, None),)
