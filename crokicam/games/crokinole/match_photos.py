"""A photo of a finished crokinole round, as match events."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from crokicam.errors import CrokicamError
from crokicam.games.crokinole.match_events import Disc, Totals
from crokicam.match.events import Colours, Event, Warn
from crokicam.match.game import Lifted
from crokicam.match.values import Colour, checked
from rules.crokinole.value import TWENTY

if TYPE_CHECKING:
    from crokicam.games.crokinole.match_round import Round
    from crokicam.games.crokinole.photo import CrokinoleScore
    from crokicam.match import MatchState
    from rules.crokinole import Rules

# In `appearance` units. One set of discs differs by up to about this between two photos, as the light changes.
SAME_COLOUR = 25.0
# A pairing of colours with sides is in doubt unless the other pairing is this many times worse.
CLEARLY_BETTER = 1.5


def sides_in(scores: Sequence[CrokinoleScore]) -> list[Event]:
    """The colours of the first photo that shows both, so that photos of one colour have something to go by."""
    both = next((score for score in scores if all(team.rgb for team in score.teams)), None)
    if both is None:
        return []
    first, second = (Colour(name=team.colour or "", rgb=team.rgb) for team in both.teams)
    return [Colours(colours=(first, second))]


def round_from_photo(
    state: MatchState[Rules, Round], score: CrokinoleScore, twenties: Lifted = (0, 0), picture: str | None = None
) -> list[Event]:
    """`twenties` are those lifted out: by the match's sides, or by the names of their colours."""
    is_swapped, is_sure = _pairing(state, score)
    teams = score.teams[::-1] if is_swapped else score.teams
    colours = [
        Colour(name=team.colour or "", rgb=team.rgb) if team.rgb and side.rgb is None else None
        for team, side in zip(teams, state.teams, strict=True)
    ]
    names = [side.colour or team.colour for team, side in zip(teams, state.teams, strict=True)]
    discs = [
        Disc(
            id=state.next_piece_id + number,
            team=disc.team ^ is_swapped,
            **{
                name: getattr(disc, name) for name in ("points", "mm", "touching", "margin_mm", "other_points", "close")
            },
        )
        for number, disc in enumerate(score.discs)
    ]
    lifted = _by_colour(twenties, names) if isinstance(twenties, Mapping) else twenties
    totals = checked(Totals, {"twenties": lifted, "discs": discs, "picture": picture}, "The photo's round")
    doubts = [(warning.kind, warning.message) for warning in score.warnings]
    if not is_sure:
        doubts.append(("colours", "Its colours are not clearly those of the two sides. Check whose points are whose."))
    for team, count in enumerate(totals.twenties or ()):
        if count + sum(disc.team == team and 0 < disc.points <= TWENTY for disc in discs) > state.rules.shots_each:
            side = names[team] or state.name_of(team)
            doubts.append(("impossible", f"More {side} discs score than the {state.rules.shots_each} that are shot."))
    warnings = [Warn(kind=kind, message=f"Round {state.play.id}: {message}") for kind, message in doubts]
    return [Colours(colours=(colours[0], colours[1])), totals, *warnings]


def _pairing(state: MatchState[Rules, Round], score: CrokinoleScore) -> tuple[bool, bool]:
    """Whether the photo's first team is the match's second, and whether that is plain to see."""
    from vision.colour import appearance

    def gaps(is_swapped: bool) -> list[float]:
        """A colour that is paired with a side not yet seen costs as much as a colour that only just matches."""
        sides = state.teams[::-1] if is_swapped else state.teams
        return [
            math.dist(*appearance([team.rgb[::-1], side.rgb[::-1]])) if side.rgb else SAME_COLOUR
            for team, side in zip(score.teams, sides, strict=True)
            if team.rgb
        ]

    if not any(side.rgb for side in state.teams) or not score.discs:
        return False, True
    straight, swapped = gaps(False), gaps(True)
    better, worse = sorted((straight, swapped), key=sum)
    is_sure = sum(worse) > CLEARLY_BETTER * sum(better) and max(better, default=0) <= 2 * SAME_COLOUR
    return sum(swapped) < sum(straight), is_sure


def _by_colour(twenties: Mapping[str, int], colours: list[str | None]) -> list[int]:
    names = [colour and colour.casefold() for colour in colours]
    lifted = [0, 0]
    for colour, count in twenties.items():
        name = colour.strip().casefold()
        if name not in names and names.count(None) != 1:
            seen = " and ".join(filter(None, names)) or "none"
            raise CrokicamError("unknown_colour", f"There are no {colour} discs to add 20s to. Colours seen: {seen}.")
        lifted[names.index(name if name in names else None)] += count
    return lifted
