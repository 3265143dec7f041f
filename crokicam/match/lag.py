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
from crokicam.match.sheet import Entry


@dataclass(frozen=True)
class Lag:
    unreported: tuple[Entry, ...]  # in the order of play
    entered: Round  # as the match has it
    seen: Round  # without the unreported entries
    ledger: Ledger  # the match as far as the camera has got

    @property
    def taps(self) -> list[tuple[int, Play]]:
        """Each unreported shot, with the number of its record."""
        return [(each.seq, each.event) for each in self.unreported if isinstance(each.event, Play)]

    @property
    def ending(self) -> int | None:
        """The number of the record that ended the round by hand, if one did."""
        return next((each.seq for each in self.unreported if not isinstance(each.event, Play)), None)


def lag_of(scorer: MatchScorer, ledger: Ledger, scored: Scored, open_round: int) -> Lag | None:
    """Finds the round in which the camera is behind: the last one, if it was watching that, or else the open one."""
    if ledger.is_solo or ledger.ended:
        return None
    for at in (at for at in range(len(scored)) if scored[at].source.id >= open_round - 1):
        source, entered = scored[at].source, scored[at].round
        unreported = source.sheet.unreported(after=ledger.caught_up)
        is_play = any(isinstance(each.event, Play | RoundTotals) for each in unreported)
        if not is_play or (entered.complete and not source.sheet.is_watched):
            continue
        sheet = source.sheet.without(unreported)
        seen = scorer.scored(source._replace(sheet=sheet, is_closed=False), scored[at - 1] if at else None).round
        if not seen.complete:
            earlier = {id: each for id, each in ledger.sheets.items() if id < source.id}
            return Lag(tuple(unreported), entered, seen, replace(ledger, sheets=earlier | {source.id: sheet}))
    return None
