"""Play that was entered by hand while the camera was behind, and how the camera's late reports join it.

A round's entries are kept in the order of play. The taps, totals and photos after the camera's last report are those
that it has not reached. A late shot takes the place and the id of the first such tap by the same side.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from crokicam.match.events import Play, RoundTotals
from crokicam.match.ledger import Ledger
from crokicam.match.rounds import Round
from crokicam.match.scoring import MatchScorer, Scored
from crokicam.match.sheet import Entry, Sheet


@dataclass(frozen=True)
class Lag:
    """A round that a late camera has not caught up with."""

    unreported: tuple[Entry, ...]  # in the order of play
    entered: Round  # as the match has it
    seen: Round  # without the unreported entries
    ledger: Ledger  # the match as far as the camera has got
    is_after_gap: bool  # it missed the taps before these, so it does not know the board

    @property
    def taps(self) -> list[tuple[int, Play]]:
        """Each unreported shot, with the number of its record."""
        return [(each.seq, each.event) for each in self.unreported if isinstance(each.event, Play)]

    @property
    def ending(self) -> int | None:
        """The number of the record that ended the round by hand, if one did."""
        return next((each.seq for each in self.unreported if not isinstance(each.event, Play)), None)


def lag_of(
    scorer: MatchScorer, ledger: Ledger, scored: Scored, open_round: int, filmed_before: int | None
) -> Lag | None:
    """Find the earliest round in which the camera is behind.

    That may be the open round, the last if the camera was watching it, or any that was still being entered after the
    camera's present picture was filmed. `filmed_before` is the number of the first record made since then.
    """
    first = open_round
    while filmed_before and _is_entered_since(ledger.sheets.get(first - 1), filmed_before):
        first -= 1
    last = ledger.sheets.get(open_round - 1)
    if last and (last.is_watched or any(each.seq <= ledger.caught_up for each in last.entries)):
        first = min(first, open_round - 1)
    lags = (lag_in(scorer, ledger, scored, round_id) for round_id in range(first, open_round + 1))
    return next(filter(None, lags), None)


def _is_entered_since(sheet: Sheet | None, seq: int) -> bool:
    return sheet is not None and any(each.is_by_hand and each.seq >= seq for each in sheet.entries)


def lag_in(scorer: MatchScorer, ledger: Ledger, scored: Scored, round_id: int) -> Lag | None:
    """Return what the camera has yet to report of a round, or None if it has nothing to add."""
    if ledger.is_solo or ledger.ended or round_id not in ledger.sheets:
        return None
    whole = ledger.sheets[round_id]
    unreported = whole.unreported(after=ledger.caught_up)
    if not any(isinstance(each.event, Play | RoundTotals) for each in unreported):
        return None
    at = next(at for at, each in enumerate(scored) if each.source.id == round_id)
    sheet = whole.without(unreported)
    source = scored[at].source._replace(sheet=sheet, is_closed=False)
    seen = scorer.scored(source, scored[at - 1] if at else None).round
    if seen.complete:
        return None
    sheets = {id: each for id, each in ledger.sheets.items() if id < round_id} | {round_id: sheet}
    is_after_gap = bool(sheet.unreported(after=0))
    return Lag(tuple(unreported), scored[at].round, seen, replace(ledger, sheets=sheets), is_after_gap)
