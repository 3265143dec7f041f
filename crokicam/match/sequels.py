"""Matches that follow from another: a rematch, and the match that a warm-up turns into."""

from __future__ import annotations

from crokicam.errors import CrokicamError
from crokicam.match import events
from crokicam.match.match import Match

# What the new match works out afresh.
_FILLED_IN = ("round", "game", "ruling", "before", "ahead_of")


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


def match_from(practice: Match, shot: int) -> Match:
    """Start a match from this shot of a warm-up. Names keep their colours; with none, the shooter becomes team 0."""
    with practice.lock:
        state = practice.state
        first, played = state.shot(shot), state.round_of(shot)
        if first is None or played is None:
            raise CrokicamError("conflict", f"There is no shot {shot} in this match.")
        sheet = practice.ledger.sheets[played.id]
        start = sheet.seq_of(shot) or 0
        swap = bool(first.team) and not any(team.players for team in state.teams)
        match = rematch(practice, swap)
    for entry in sheet.entries:
        # An answer's correction is an entry of its own, and one about an earlier shot is refused as a conflict.
        if entry.seq >= start and not isinstance(event := entry.event, events.Answer):
            fresh = {name: None for name in _FILLED_IN if hasattr(event, name)}
            try:
                match.add((event.swapped(match.game.parse) if swap else event).but(**fresh))
            except CrokicamError as error:
                if error.kind != "conflict":
                    raise
    return match
