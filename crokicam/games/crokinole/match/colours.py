"""Who has which colour: when it must be asked, and what follows the answer."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from crokicam.games.crokinole.match.count import by_team
from crokicam.games.crokinole.match.events import AddDisc, CorrectDisc, Position, Shot, Totals
from crokicam.games.crokinole.match.round import Round
from crokicam.match import MatchState
from crokicam.match.events import Claim, Event, RoundEvent
from crokicam.match.sheet import Sheet
from rules.crokinole import Rules
from rules.crokinole.value import TWENTY
from rules.series import leader, less


def claim(state: MatchState[Rules, Round]) -> Claim | None:
    """Ask about the first 20s or totals that were entered by hand and that favour one side."""
    for played in state.rounds:
        if any(shot.time_s is not None for shot in played.shots):
            continue
        lifted = less(played.twenties, by_team(disc for disc in played.other_discs if disc.points == TWENTY))
        where = "" if played is state.shown else f" in {state.label_of(played).lower()}"
        if (team := leader(lifted)) is not None:
            twenties = "is the lifted 20" if lifted[team] == 1 else f"are the {lifted[team]} lifted 20s"
            return Claim(team=team, text=f"Whose {twenties}{where}?")
        if not played.discs_known and (team := leader(played.points)) is not None:
            return Claim(team=team, text=f"Who scored {played.points[team]}{where}?")
    return None


def swapped(sheet: Sheet, has_names: bool, parse: Callable[[Mapping[str, Any]], Event]) -> Sheet:
    """Give what was seen of a round, and what was entered by its colour, to the other side."""
    is_watched = any(shot.shooter is not None for shot in sheet.events(Shot)) or bool(sheet.events(Position))
    has_discs = is_watched or sheet.latest(Totals, "discs") is not None

    def swap(event: RoundEvent) -> RoundEvent:
        other = event.swapped(parse)
        if event.colours_in_doubt and not has_names:  # the screens called the sides by their colours
            return other
        if not has_discs:
            return event
        if isinstance(event, Totals) and isinstance(other, Totals):
            return other if is_watched and event.pencilled else _totals_swapped(event, other)
        is_added_to_the_board = isinstance(event, AddDisc) and (event.mm is not None or event.colours_in_doubt)
        return other if is_watched or is_added_to_the_board or isinstance(event, CorrectDisc) else event

    return sheet.mapped(swap)


def _totals_swapped(totals: Totals, other: Totals) -> Totals:
    """Swap a photo's discs, and leave lifted 20s with the names. `other` is `totals` with everything swapped."""
    if totals.points and totals.pencilled and other.pencilled:
        # They were typed over discs whose owners were in doubt, so what they added belongs to the colour.
        changes = zip(totals.points, totals.pencilled, other.pencilled, strict=True)
        points = tuple(typed - old + new for typed, old, new in changes)
        return totals.but(points=points, pencilled=other.pencilled, recounted=other.recounted)
    # A recount stays with the names. Totals that only confirmed the discs follow them.
    moved = ["discs", "questions", *(["seen_points", "seen_twenties"] if any(totals.recounted) else [])]
    return totals.but(**{name: getattr(other, name) for name in moved})
