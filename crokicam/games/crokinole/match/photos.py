"""A photo of a finished crokinole round, as match events."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from crokicam.errors import CrokicamError
from crokicam.games.crokinole.match.events import AddDisc, CorrectDisc, Disc, SwapDiscs, Totals
from crokicam.match.events import Colours, Event, Warn
from crokicam.match.game import Lifted
from crokicam.match.values import Choice, Colour, Question, checked
from rules.crokinole.value import TWENTY

if TYPE_CHECKING:
    from crokicam.games.crokinole.match.round import Round
    from crokicam.games.crokinole.photo import CrokinoleScore
    from crokicam.match import MatchState
    from crokicam.photo.results import PhotoWarning
    from rules.crokinole import Rules

# In `appearance` units. One set of discs differs by up to about this between two photos, as the light changes.
SAME_COLOUR = 25.0
# A pairing of colours with sides is in doubt unless the other pairing is this many times worse.
CLEARLY_BETTER = 1.5
# A warning of up to this radius has room for one disc, and a disc this near its middle is the one that it means.
ONE_PLACE_MM, SAME_DISC_MM = 35.0, 12.0
# A place this near the centre is the hole.
IN_HOLE_MM = 5.0
# The camera and a photo put one disc at distances from the centre that differ by less than this.
SAME_DISTANCE_MM = 8.0
_DISC_FACTS = ("points", "mm", "touching", "margin_mm", "other_points", "close")


def sides_in(scores: Sequence[CrokinoleScore]) -> list[Event]:
    """Take the sides' colours from the first photo that shows both, to place the photos that show only one."""
    both = next((score for score in scores if all(team.rgb for team in score.teams)), None)
    if both is None:
        return []
    first, second = (Colour(name=team.colour or "", rgb=team.rgb) for team in both.teams)
    return [Colours(colours=(first, second))]


def round_from_photo(
    state: MatchState[Rules, Round], score: CrokinoleScore, lifted: Lifted | None = None, picture: str | None = None
) -> list[Event]:
    """Return the events that record a photo of a finished round.

    `lifted` are the 20s that were lifted out, by side or by colour. With None, those already counted stand.
    """
    is_swapped, is_sure = _pairing(state, score)
    teams = score.teams[::-1] if is_swapped else score.teams
    colours = [
        Colour(name=team.colour or "", rgb=team.rgb) if team.rgb and side.rgb is None else None
        for team, side in zip(teams, state.teams, strict=True)
    ]
    names = [side.colour or team.colour for team, side in zip(teams, state.teams, strict=True)]
    discs = [
        Disc(id=id, team=disc.team ^ is_swapped, **{name: getattr(disc, name) for name in _DISC_FACTS})
        for id, disc in enumerate(score.discs, state.next_piece_id)
    ]
    played = state.shown if _shows_what_the_camera_saw(discs, state.shown) else state.play
    # A doubt about a place the size of a disc can be asked, with its picture. A wider one is a warning.
    asked = [(warning, _question(warning, score, discs, names)) for warning in score.warnings]
    questions = [question for _, question in asked if question]
    if not is_sure:
        text = "This photo's colours are not clearly those of the two sides. Has each side got its own discs?"
        choices = Choice("Yes"), Choice("No, swap them", fix=SwapDiscs().as_json())
        questions.append(Question(kind="photo_colours", text=text, choices=choices))
    twenties = None if lifted is None else twenties_by_side(lifted, names)
    fields = {"round": played.id, "twenties": twenties, "discs": discs, "picture": picture, "questions": questions}
    totals = checked(Totals, fields, "The photo's round")
    doubts = [(warning.kind, warning.sentence) for warning, question in asked if not question]
    for team, count in enumerate(totals.twenties or played.twenties):
        if count + sum(disc.team == team and 0 < disc.points <= TWENTY for disc in discs) > state.rules.shots_each:
            side = names[team] or state.name_of(team)
            doubts.append(("impossible", f"More {side} discs score than the {state.rules.shots_each} that are shot."))
    warnings = [
        Warn(kind=kind, message=f"{state.label_of(played)}: {message}") for kind, message in dict.fromkeys(doubts)
    ]
    # The colours come second, as the lifted 20s were given before the sides had any.
    return [totals, Colours(colours=(colours[0], colours[1]), guessed=True), *warnings]


def _shows_what_the_camera_saw(discs: Sequence[Disc], played: Round) -> bool:
    """Check whether a photo is of the position in which the camera saw a round end, from whichever side."""
    if not played.complete or all(shot.time_s is None for shot in played.shots):
        return False
    shown, seen = (
        sorted((disc.team, math.hypot(*disc.mm)) for disc in each if disc.mm and 0 < disc.points < TWENTY)
        for each in (discs, played.discs)
    )
    return len(shown) == len(seen) > 0 and all(
        one[0] == other[0] and abs(one[1] - other[1]) < SAME_DISTANCE_MM for one, other in zip(shown, seen, strict=True)
    )


def _question(
    warning: PhotoWarning, score: CrokinoleScore, discs: Sequence[Disc], colours: Sequence[str | None]
) -> Question | None:
    """Turn a warning about one disc's place into a question. None if it is about a wider area."""
    if warning.px is None or warning.radius_px is None:
        return None
    camera = score.calibration.camera
    x, y = map(float, camera.to_mm(warning.px))
    if warning.radius_px / float(camera.px_per_mm((x, y))) > ONE_PLACE_MM:
        return None
    kinds = [(colour or "the other colour").capitalize() for colour in colours]
    disc = min(discs, key=lambda disc: math.dist(disc.mm or (0, 0), (x, y)), default=None)
    if disc and disc.mm and math.dist(disc.mm, (x, y)) < SAME_DISC_MM:
        choices = [
            *(Choice(kind, fix=CorrectDisc(disc=disc.id, team=team).as_json()) for team, kind in enumerate(kinds)),
            Choice("No disc", fix=CorrectDisc(disc=disc.id, remove=True).as_json()),
        ]
        text = f"{warning.message} What is there?"
        return Question(
            kind=warning.kind, text=text, choices=tuple(choices), applied=disc.team, disc=disc.id, mm=disc.mm
        )
    points = TWENTY if math.hypot(x, y) < IN_HOLE_MM else None
    choices = [
        *(
            Choice(f"{kind}: {points}" if points else kind, fix=AddDisc(team=team, points=points, mm=(x, y)).as_json())
            for team, kind in enumerate(kinds)
        ),
        Choice("No disc"),
    ]
    return Question(
        kind=warning.kind, text=f"{warning.message} What is there?", choices=tuple(choices), applied=2, mm=(x, y)
    )


def _pairing(state: MatchState[Rules, Round], score: CrokinoleScore) -> tuple[bool, bool]:
    """Whether the photo's first team is the match's second, and whether that is plain to see."""
    from vision.colour import appearance

    def gaps(is_swapped: bool) -> list[float]:
        """Return each colour's distance from its side's.

        A side not yet seen counts as a colour that only just matches.
        """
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


def twenties_by_side(twenties: Lifted, colours: Sequence[str | None]) -> Sequence[int]:
    if not isinstance(twenties, Mapping):
        return twenties
    names = [colour and colour.casefold() for colour in colours]
    lifted = [0, 0]
    for colour, count in twenties.items():
        name = colour.strip().casefold()
        if name not in names and names.count(None) != 1:
            seen = " and ".join(filter(None, names)) or "none"
            raise CrokicamError("unknown_colour", f"There are no {colour} discs to add 20s to. Colours seen: {seen}.")
        lifted[names.index(name if name in names else None)] += count
    return lifted
