"""What one match hands on to the next."""

from __future__ import annotations

from crokicam.match import events
from crokicam.match.match import Match


def rematch(last: Match, swap: bool = False) -> Match:
    """Start a match with the same players, colours and rules. With `swap`, the other side starts."""
    state = last.state
    players = [team.players for team in state.teams][:: -1 if swap else 1]
    match = Match.start(last.game, last.header.rules, players, state.board, play_on=last.header.play_on)
    match.add(colours_of(last, swap))
    return match


def colours_of(match: Match, swap: bool = False) -> events.Colours:
    """Return the event that gives another match these sides' colours, and any doubt about whose is which."""
    ledger = match.ledger
    first, second = ledger.colours[:: -1 if swap else 1]
    return events.Colours(colours=(first, second), guessed=ledger.open_guess is not None)
