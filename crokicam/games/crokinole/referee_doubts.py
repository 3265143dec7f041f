"""What the camera could not be sure of in a shot, put as questions. The likelier answer is already in the shot."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from crokicam.games.crokinole.match_events import Disc, Shot
from crokicam.games.crokinole.referee_shot import Fate, Outcome
from crokicam.games.crokinole.referee_stock import SAME_PLACE_MM
from crokicam.match.values import Choice, Question
from crokicam.watch.game import Action
from crokicam.watch.look import Look
from rules.crokinole import Foul, Rules
from rules.crokinole.value import RING_POINTS, TWENTY
from vision.crokinole.discs import Place
from vision.crokinole.hole import HOLE_RADIUS_MM
from vision.motion.contacts import clearance_mm

# A disc that passes this near another may have brushed it without moving it enough to see.
BRUSH_MM, BRUSH_IF_SHAKEN_MM = 1.5, 5.0
# A track that ends within this of the centre is not a leaner's.
PLAINLY_SUNK_MM = 4.5


def doubts_about(
    shot: Shot, action: Action, outcome: Outcome, entries: Mapping[Fate, Disc], rules: Rules
) -> Iterator[Question]:
    ruling = shot.ruled(rules)
    if action.has_gaps:
        yield _foul_question("unseen", "Part of this shot was not seen. Was it fair?", ruling.foul)
    elif ruling.foul == Foul.NO_CONTACT and (brushed := _brushed(shot, action, outcome, entries, rules)):
        text = "It passed very close to an opposing disc, which did not move. Was it fair?"
        yield _foul_question("contact", text, ruling.foul).but(disc=brushed.id, mm=brushed.mm)
    elif not rules.combinations and shot.facts().touched_opponent and _is_tangled(shot, outcome):
        yield _foul_question("contact", "Did the shot disc itself touch an opposing disc? Was it fair?", ruling.foul)
    for index, fate in enumerate(outcome.fates):
        if fate in entries and entries[fate].id not in ruling.out:
            yield from _about_its_place(action, fate, entries[fate])
        touches = [met for met in outcome.contacts if index in met.pair and met.time_s > (fate.back_s or np.inf)]
        if touches and not any(met.is_seen for met in touches):
            choices = Choice("It did"), Choice("It did not", fix={"type": "correct_shot", "damage": False})
            yield Question(kind="damage", text="A disc bounced back on. Did it hit another?", choices=choices)


def missed_shot() -> Question:
    choices = Choice("It was"), Choice("There was no such shot", fix={"type": "remove_shot"})
    return Question(kind="missed_shot", text="A disc came on to the board unseen. Was it shot?", choices=choices)


def unsure_discs(look: Look, new: Iterable[Disc]) -> Iterator[Question]:
    """For discs that come into the log on the reader's word alone."""
    doubtful = [doubt.mm for doubt in look.sighting.doubts if doubt.kind == "unsure_disc" and doubt.mm]
    for disc in new:
        if disc.mm and any(math.dist(disc.mm, mm) < SAME_PLACE_MM for mm in doubtful):
            choices = (
                Choice("It is"),
                Choice("It is not", fix={"type": "correct_disc", "disc": disc.id, "remove": True}),
            )
            yield Question(kind="unsure_disc", text="Is this a disc?", choices=choices, disc=disc.id, mm=disc.mm)


def _foul_question(kind: str, text: str, foul: Foul | None) -> Question:
    fair = Choice("Fair", fix={"type": "correct_shot", "foul": "none"} if foul else None)
    unfair = Choice("A foul", fix=None if foul else {"type": "correct_shot", "foul": Foul.NO_CONTACT.value})
    return Question(kind=kind, text=text, choices=(fair, unfair), applied=int(foul is not None))


def _brushed(shot: Shot, action: Action, outcome: Outcome, entries: Mapping[Fate, Disc], rules: Rules) -> Disc | None:
    near_mm = BRUSH_IF_SHAKEN_MM if action.is_shaken else BRUSH_MM
    own = [fate for fate, disc in entries.items() if disc.team == shot.team and fate.moved]
    for disc in shot.discs:
        if disc.team != shot.team and disc.mm and not disc.moved:
            for fate in own if rules.combinations else outcome.fates[:1]:
                if clearance_mm(action.play.overhead.field, fate.track, np.array(disc.mm)) < near_mm:
                    return disc
    return None


def _is_tangled(shot: Shot, outcome: Outcome) -> bool:
    """Another own disc ran too, and what touched what was not seen."""
    others = [disc for disc in shot.discs if disc.team == shot.team and disc.moved and disc.id != shot.shooter]
    return bool(others) and not all(contact.is_seen for contact in outcome.contacts)


def _about_its_place(action: Action, fate: Fate, disc: Disc) -> Iterator[Question]:
    if fate.end or not fate.moved:
        return
    if fate.place == Place.HOLE and not fate.track.is_seen:
        kind, text = "twenty", "A disc ran to the hole, but was not seen lying in it. What is it worth?"
    elif PLAINLY_SUNK_MM < math.hypot(*fate.mm) < HOLE_RADIUS_MM:
        kind, text = "twenty", "Does the disc at the hole lie flat in it, or lean? What is it worth?"
    elif fate.track.is_covered or action.after.hides(fate.mm):
        kind, text = "hidden", "A hand hid this disc as it came to rest. What is it worth?"
    else:
        return
    values = [points for points in (TWENTY, *RING_POINTS, 0) if abs(points - disc.points) <= 5 or not points]
    fixes = [{"type": "correct_disc", "disc": disc.id, "points": points} for points in values]
    choices = [Choice(str(fix["points"] or "Out"), fix=None if fix["points"] == disc.points else fix) for fix in fixes]
    yield Question(
        kind=kind, text=text, choices=tuple(choices), applied=values.index(disc.points), disc=disc.id, mm=disc.mm
    )
