"""Lets a match from a version 1 log be corrected as a new one is, starting from the result that it had."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from crokicam.match.events import RoundEvent
from crokicam.match.header import Header
from crokicam.match.ledger import Ledger
from crokicam.match.records import Record, in_force
from crokicam.match.scoring import MatchScorer


def upgraded(records: Sequence[Record], header: Header, scorer: MatchScorer) -> list[Record]:
    """The records, with what version 1 left open filled in from how its last record left the match.

    This is done in memory each time, so the stored records stay as they were written.
    """
    old = list(takewhile(lambda record: record.version == 1, records))
    rounds = {each.round.id: each.round for each in scorer.score(Ledger.of(header, old, scorer.game))}
    result = list(records)
    for record in in_force(old):
        event = record.event
        if isinstance(event, RoundEvent) and (played := rounds.get(event.round or 0)):
            event = scorer.game.upgraded(event.but(game=played.game), played, scorer.rules)
            result[record.seq - 1] = replace(record, event=event)
    return result
