"""Every migration of stored match data. They run in memory, so what is stored stays as it was written.

| Records | Added |
| --- | --- |
| Version 2 | Each event's game, and what had been seen when a round's totals were typed |
| Version 3 | Kept results, late reports that join taps, extra rounds, titles, and the settings in `_ADDED_SETTINGS` |

These functions know the keys of the old formats. A game that is added later has no old data, and needs nothing here.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from crokicam.match.events import RoundEvent, RoundTotals
from crokicam.match.game import MatchGame
from crokicam.match.header import Header
from crokicam.match.ledger import Ledger
from crokicam.match.records import Record, in_force
from crokicam.match.rounds import Round
from crokicam.match.scoring import MatchScorer
from crokicam.match.settings import rules_for

# Each setting that is newer than the first release, with the value that rules as the releases before it did.
_ADDED_SETTINGS = {
    "break_tries": 0,
    "improper_costs_more": False,
    "endings_on_what_fell": False,
    "extra_points": False,
    "most_for_a_board": 0,
    "change_ends": False,
}


def settings_as_played(game: MatchGame, stored: Mapping[str, Any]) -> dict[str, Any]:
    """Complete the settings of a match that was stored before some of them existed."""
    missing = rules_for(game).settings().keys() - stored.keys()
    if not missing <= _ADDED_SETTINGS.keys():  # no release wrote this, so its preset supplies the rest
        return dict(stored)
    return {**stored, **{name: _ADDED_SETTINGS[name] for name in missing}}


def needs_upgrade(records: Sequence[Record]) -> bool:
    """Whether a version 1 log has been added to since."""
    return bool(records) and records[0].version == 1 < records[-1].version


def upgraded(records: Sequence[Record], header: Header, scorer: MatchScorer) -> list[Record]:
    """Fill in what version 1 records left open, from the match as the last of them left it."""
    old = list(takewhile(lambda record: record.version == 1, records))
    rounds = {each.round.id: each.round for each in scorer.score(Ledger.of(header, old, scorer.game))}
    result = list(records)
    for record in in_force(old):
        event = record.event
        if isinstance(event, RoundEvent) and (played := rounds.get(event.round or 0)):
            if isinstance(event, RoundTotals):
                event = _totals_over_what_was_seen(event, played, scorer)
            result[record.seq - 1] = replace(record, event=event.but(game=played.game))
    return result


def _totals_over_what_was_seen(totals: RoundTotals, played: Round, scorer: MatchScorer) -> RoundEvent:
    """Note what the shots gave when version 1 totals were typed, so that later corrections count on from them."""
    stored = totals.as_json()
    if "discs" in stored or "photo" in stored:
        return totals
    filled = scorer.game.complete(totals, played, scorer.rules, 0).as_json()
    filled.pop("settles_calls", None)
    if "twenties" in stored:
        # Version 1 already added later shots to this typed count, so they must not be added again as corrections.
        counts = zip(filled["seen_twenties"], played.tallies()["twenties"] or (0, 0), stored["twenties"], strict=True)
        filled["seen_twenties"] = [max(seen - max(now - typed, 0), 0) for seen, now, typed in counts]
    return scorer.game.parse_fix(filled, may_ask=True)
