"""The words of the referee's questions about crokinole, and the correction that each answer makes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crokicam.games.crokinole.match.events import AddDisc, CorrectDisc, Disc, Ruling, Shot
from crokicam.games.crokinole.match.round import Round
from crokicam.match import MatchState
from crokicam.match.values import Choice, Question
from crokicam.referee.comparison import Difference
from crokicam.referee.game import Alternative, Call
from crokicam.referee.parameters import COSTS
from rules.crokinole import Foul
from rules.crokinole.value import RING_POINTS, TWENTY


def alternative(best: Call, other: Call) -> Alternative:
    """The first thing in which two calls differ, from which the rest follows."""
    (shot, ruling), (rival, rival_ruling) = _shot_of(best), _shot_of(other)
    if shot.team != rival.team:
        choice = Choice("It was the other side's", fix={"type": "correct_shot", "team": rival.team})
        return Alternative("side", "Was this shot given to the right side?", "It was", choice)
    if ruling.damage != rival_ruling.damage:
        labels = ("It did", "It did not")[:: 1 if ruling.damage else -1]
        choice = Choice(labels[1], fix={"type": "correct_shot", "damage": rival_ruling.damage})
        return Alternative("damage", "Did a disc bounce back on and hit another?", labels[0], choice)
    worth = {disc.id: _worth(disc) for disc in rival.discs}
    if disc := next((each for each in shot.discs if worth.get(each.id, _worth(each)) != _worth(each)), None):
        values = _worth(disc), worth[disc.id]
        kind, text = "lost_piece", "It was not clear where this disc ended. What is it worth?"
        if TWENTY in values:
            kind, text = "twenty", "A disc may have dropped into the hole. What is it worth?"
        elif disc.left_surface != next(each.left_surface for each in rival.discs if each.id == disc.id) and disc.mm:
            kind, text = "damage", "This disc may have left the surface, which puts it out. What is it worth?"
        choice = Choice(_label(values[1]), fix=CorrectDisc(disc=disc.id, points=values[1]).as_json())
        return Alternative(kind, text, _label(values[0]), choice, disc.id, disc.mm)
    moved = {disc.id for disc in rival.discs if disc.moved}
    disc = next((each for each in shot.discs if each.moved != (each.id in moved)), None)
    place = (disc.id, disc.mm) if disc else (None, None)
    if disc and ruling.foul and rival_ruling.foul:
        points = disc.points * disc.moved
        choice = Choice(
            "It was not" if disc.moved else "It was", fix=CorrectDisc(disc=disc.id, points=points).as_json()
        )
        text = "Was this disc touched in the foul? If so it is out."
        return Alternative("contact", text, "It was" if disc.moved else "It was not", choice, *place)
    text = "It was not clear what the shot touched. Was it fair?"
    return Alternative("contact", text, "A foul" if ruling.foul else "Fair", other_verdict(best), *place)


def other_verdict(call: Call) -> Choice:
    if _shot_of(call)[1].foul:
        return Choice("Fair", fix={"type": "correct_shot", "foul": "none"})
    return Choice("A foul", fix={"type": "correct_shot", "foul": Foul.NO_CONTACT.value})


def about_hidden(disc: Disc) -> Question:
    values = sorted((TWENTY, *RING_POINTS, 0), key=lambda points: points != disc.points)
    fixes = (None if points == disc.points else CorrectDisc(disc=disc.id, points=points).as_json() for points in values)
    choices = tuple(Choice(_label(points), fix=fix) for points, fix in zip(values, fixes, strict=True))
    text = "This disc was not seen coming to rest. What is it worth?"
    return Question(kind="hidden", text=text, choices=choices, disc=disc.id, mm=disc.mm)


def about_position(
    difference: Difference, new: Sequence[Disc], shown: Round, state: MatchState, queried: frozenset[int]
) -> Iterator[Question]:
    """Where the board and the log differ, by more than the players' leaving a disc that was ruled off."""
    known = {disc.id: disc for disc in shown.discs}
    for disc in (known[each.id] for each in difference.missing if each.id in known):
        back = Choice("It still counts", fix=AddDisc(team=disc.team, points=disc.points).as_json())
        text = f"{state.name_of(disc.team)}'s {disc.points} is no longer on the board. Is it out?"
        yield Question(kind="board_differs", text=text, choices=(Choice("It is out"), back), mm=disc.mm)
    for disc, (piece, _) in zip(new, difference.extra, strict=True):
        if shown.is_begun or piece.logit < COSTS.ask_within:
            kind, text = "board_differs", "This disc is on the board, and was not in the score. Does it count?"
            kind, text = (kind, text) if shown.is_begun else ("unsure_disc", "Is this a disc?")
            yield _about_disc(kind, text, disc, CorrectDisc(disc=disc.id, remove=True))
    for each in difference.unseen:
        if each.is_beyond_doubt and each.id in known and each.id not in queried:
            text = "This disc is in the score, but the camera does not see it. Does it count?"
            yield _about_disc("board_differs", text, known[each.id], CorrectDisc(disc=each.id, remove=True))
    # Paint that a player has dismissed is left alone. What was seen to slide is a disc.
    slid = {trail.piece for shot in shown.shots for trail in shot.trails}
    dismissed = {disc.id: disc for disc in shown.dismissed if disc.id in slid and disc.id not in queried}
    for disc in (dismissed[each.id] for each, _ in difference.same if each.id in dismissed):
        added = AddDisc(team=disc.team, points=disc.points, mm=disc.mm)
        choices = Choice("Yes", fix=added.as_json()), Choice("No")
        text = "This disc was taken out of the score, but is still there. Does it count?"
        yield Question(kind="board_differs", text=text, choices=choices, applied=1, disc=disc.id, mm=disc.mm)
    for each, (_, kind) in difference.same:
        if each.id in known and each.id not in queried and kind != each.kind:
            disc = known[each.id]
            text = f"This disc looks like the other side's. Is it {state.name_of(disc.team)}'s?"
            yield _about_disc("board_differs", text, disc, CorrectDisc(disc=disc.id, team=1 - disc.team))


def _about_disc(kind: str, text: str, disc: Disc, otherwise: CorrectDisc) -> Question:
    choices = Choice("Yes"), Choice("No", fix=otherwise.as_json())
    return Question(kind=kind, text=text, choices=choices, disc=disc.id, mm=disc.mm)


def _shot_of(call: Call) -> tuple[Shot, Ruling]:
    assert isinstance(call.event, Shot) and call.event.ruling
    return call.event, call.event.ruling


def _worth(disc: Disc) -> int:
    return 0 if disc.left_surface else disc.points


def _label(points: int) -> str:
    return str(points or "Out")
