"""The words of the referee's questions about crokinole, and the correction that each answer makes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from crokicam.games.crokinole.match.events import AddDisc, CorrectDisc, Disc, Ruling, Shot
from crokicam.games.crokinole.match.round import Round
from crokicam.match.names import mention
from crokicam.match.values import Choice, Question
from crokicam.referee.comparison import Difference
from crokicam.referee.game import Call
from crokicam.referee.parameters import BELIEFS
from rules.crokinole import Foul
from rules.crokinole.value import RING_POINTS, TWENTY
from rules.series import pair


def about_difference(best: Call, other: Call) -> Question:
    """Ask about the first thing in which two calls differ, from which the rest follows."""
    (shot, ruling), (rival, rival_ruling) = _shot_of(best), _shot_of(other)
    if ruling.damage != rival_ruling.damage:
        return _about_damage(ruling.damage, shot if ruling.damage else rival)
    rivals = {disc.id: disc for disc in rival.discs}
    for disc in shot.discs:
        other_disc = rivals.get(disc.id, disc)
        if TWENTY in (values := {_worth(disc), _worth(other_disc)}) and len(values) > 1:
            return about_value("twenty", "It was close to the hole.", disc)
        if len(values) > 1 and disc.left_surface != other_disc.left_surface and disc.mm == other_disc.mm:
            return about_value("damage", "It may have bounced back on.", disc)
        if len(values) > 1:
            return about_value("lost_piece", "It was hard to follow.", disc)
    touched = next((disc for disc in shot.discs if disc.moved != rivals.get(disc.id, disc).moved), None)
    if touched and ruling.foul and rival_ruling.foul:
        return about_value("contact", "If the foul touched it, it is out.", touched, is_out=touched.moved)
    text = f"Recorded as {'a foul' if ruling.foul else 'fair'}, but it was hard to see. Which was it?"
    about, id = touched or shot.discs[0], touched.id if touched else None
    return Question(kind="contact", text=text, choices=outcomes(best), disc=id, mm=about.mm)


def outcomes(call: Call) -> tuple[Choice, ...]:
    """Return an answer for each way that a shot can turn out, with the recorded one first."""
    shot, ruling = _shot_of(call)
    team, fix = shot.team or 0, {"type": "correct_shot"}
    has_twenty = any(disc.points == TWENTY and disc.team == team and disc.id in ruling.twenties for disc in shot.discs)
    is_sunk = any(disc.points == TWENTY and disc.team == team for disc in shot.discs)
    foul = Foul.NO_CONTACT if shot.facts().had_target else Foul.SHORT_OF_CENTRE
    fixes = {
        "A fair shot": fix | {"foul": "none"} | ({"twenties": [0, 0]} if is_sunk else {}),
        "A foul": fix | {"foul": foul.value},
        "A 20": fix | {"foul": "none"} | ({} if is_sunk else {"twenties": list(pair(team, 1))}),
    }
    recorded = "A foul" if ruling.foul else "A 20" if has_twenty else "A fair shot"
    return Choice(recorded), *(Choice(label, fix=fix) for label, fix in fixes.items() if label != recorded)


def about_value(kind: str, cause: str, disc: Disc, is_out: bool = False) -> Question:
    """Ask what a disc is worth, with every value as an answer."""
    recorded = 0 if is_out else _worth(disc)
    others = (points for points in (TWENTY, *RING_POINTS, 0) if points != recorded)
    choices = (Choice(_label(each), fix=CorrectDisc(disc=disc.id, points=each).as_json()) for each in others)
    text = f"This disc counts as {_label(recorded).lower()}. {cause} What is it worth?"
    return Question(kind=kind, text=text, choices=(Choice(_label(recorded)), *choices), disc=disc.id, mm=disc.mm)


def about_position(
    difference: Difference, new: Sequence[Disc], shown: Round, queried: frozenset[int]
) -> Iterator[Question]:
    """Ask wherever the board and the log differ, by more than the players' leaving a disc that was ruled off."""
    known = {disc.id: disc for disc in shown.discs}
    for disc in (known[each.id] for each in difference.missing if each.id in known):
        back = Choice("It still counts", fix=AddDisc(team=disc.team, points=disc.points).as_json())
        text = f"{mention(disc.team)}'s {disc.points} has gone from the board, so it is out. Is that right?"
        yield Question(kind="board_differs", text=text, choices=(Choice("It is out"), back), mm=disc.mm)
    for disc, (piece, _) in zip(new, difference.extra, strict=True):
        if shown.is_begun:
            yield _whose("board_differs", "This disc turned up, and now counts", disc)
        elif piece.logit < BELIEFS.sure_logit:
            yield _whose("unsure_disc", "This looks like a disc, and counts", disc)
    for each in difference.unseen:
        if each.is_beyond_doubt and each.id in known and each.id not in queried:
            yield _whose("board_differs", "The camera cannot see this disc. It counts", known[each.id])
    # Paint that a player has dismissed is left alone. What was seen to slide is a disc.
    slid = {trail.piece for shot in shown.shots for trail in shot.trails}
    dismissed = {disc.id: disc for disc in shown.dismissed if disc.id in slid}
    for each, (_, kind) in (both for both in difference.same if both[0].id not in queried):
        if each.id in dismissed:
            yield _about_dismissed(dismissed[each.id])
        elif each.id in known and kind != each.kind:
            yield _whose("board_differs", "This disc looks the other colour, but counts", known[each.id])


def _about_damage(is_recorded: bool, damaging: Shot) -> Question:
    disc = next(disc for disc in damaging.discs if disc.caused_damage)
    labels = ("Yes, it hit one", "No, it did not")[:: 1 if is_recorded else -1]
    choices = Choice(labels[0]), Choice(labels[1], fix={"type": "correct_shot", "damage": not is_recorded})
    text = f"Did a disc bounce back on and hit another? Recorded as {'yes' if is_recorded else 'no'}."
    return Question(kind="damage", text=text, choices=choices, mm=disc.mm)


def _whose(kind: str, opening: str, disc: Disc) -> Question:
    """Ask whose a disc is, if it is one."""
    choices = (
        Choice(f"{mention(disc.team)}'s"),
        Choice("It does not count", fix=CorrectDisc(disc=disc.id, remove=True).as_json()),
        Choice(f"{mention(1 - disc.team)}'s", fix=CorrectDisc(disc=disc.id, team=1 - disc.team).as_json()),
    )
    text = f"{opening} for {mention(disc.team)}. Whose is it?"
    return Question(kind=kind, text=text, choices=choices, disc=disc.id, mm=disc.mm)


def _about_dismissed(disc: Disc) -> Question:
    added = [
        Choice(f"{mention(team)}'s", fix=AddDisc(team=team, points=disc.points, mm=disc.mm).as_json())
        for team in (0, 1)
    ]
    text = "This disc does not count, but is still on the board. Whose is it?"
    choices = Choice("It does not count"), *added
    return Question(kind="board_differs", text=text, choices=choices, disc=disc.id, mm=disc.mm)


def _shot_of(call: Call) -> tuple[Shot, Ruling]:
    assert isinstance(call.event, Shot) and call.event.ruling
    return call.event, call.event.ruling


def _worth(disc: Disc) -> int:
    return 0 if disc.left_surface else disc.points


def _label(points: int) -> str:
    return str(points or "Out")
