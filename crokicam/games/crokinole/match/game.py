"""Crokinole in the match log."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeVar

from crokicam.games.crokinole.match import colours, photos
from crokicam.games.crokinole.match.count import by_team, points_of
from crokicam.games.crokinole.match.events import (
    AddDisc,
    CorrectDisc,
    CorrectShot,
    Disc,
    Position,
    Shot,
    SwapDiscs,
    Totals,
)
from crokicam.games.crokinole.match.notation import CrokinoleMatchNotation
from crokicam.games.crokinole.match.play import play
from crokicam.games.crokinole.match.round import Round
from crokicam.games.crokinole.match.views import CrokinoleMatchView, CrokinolePlayView
from crokicam.match import MatchState
from crokicam.match.events import Event, Play, RoundEvent, Sighted
from crokicam.match.game import Lifted, MatchGame, MatchNotation, PhotoQuery
from crokicam.match.sheet import Sheet
from crokicam.match.values import Choice, Question, RoundSummary, checked
from rules.crokinole import CASUAL, TOURNAMENT, Rules
from rules.series import less

if TYPE_CHECKING:
    from crokicam.games.crokinole.photo import CrokinoleScore  # noqa: F401

# Two sightings this close are of one thing at rest: well over the camera's error, well under a disc's width.
SAME_PLACE_MM = 5.0

SightedT = TypeVar("SightedT", bound=Sighted)


class CrokinoleMatch(MatchGame[Rules, Round, "CrokinoleScore"]):
    name = "crokinole"
    round_word = "round"
    events = (Shot, Position, CorrectShot, CorrectDisc, AddDisc, SwapDiscs, Totals)
    highlights = ("twenty", "takeout")
    match_view, play_view = CrokinoleMatchView, CrokinolePlayView
    presets = MappingProxyType({rules.preset: rules for rules in (CASUAL, TOURNAMENT)})
    photo_queries = tuple(
        PhotoQuery(f"twenties_{team}", f"The 20s that team {team} has lifted out.", lifted_by=team) for team in (0, 1)
    )
    headings = MappingProxyType({"twenties": "20s", "twenties_per_shot": "20s per shot"})
    lifted_option = "twenties"

    play = staticmethod(play)
    claim = staticmethod(colours.claim)
    from_photo = staticmethod(photos.round_from_photo)
    sides_in = staticmethod(photos.sides_in)

    @property
    def notations(self) -> Mapping[str, MatchNotation]:
        return {"cmn": CrokinoleMatchNotation(self)}

    def with_colours_swapped(self, sheet: Sheet, has_names: bool) -> Sheet:
        return colours.swapped(sheet, has_names, self.parse)

    def typed_totals(self, state: MatchState[Rules, Round], points: tuple[int, int], lifted: Lifted | None) -> Event:
        twenties = None if lifted is None else photos.twenties_by_side(lifted, [team.colour for team in state.teams])
        return self.parse({"type": Totals.type, "points": points, "twenties": twenties})

    def photo_options(self, rules: Rules) -> dict[str, float | str]:
        return {"edge_inset_mm": rules.edge_inset_mm}

    def complete(self, event: RoundEvent, played: Round, rules: Rules, next_piece_id: int) -> RoundEvent:
        match event:
            case Shot():
                return _complete_shot(event, played, rules)
            case Position():
                discs = _as_known(event.discs, played)
                event = event.but(discs=discs, gone=_missing(discs, played))
                return _with_close_calls(event, [disc for disc in discs if disc.is_news])
            case Totals():
                event = _over_what_was_seen(event, played)
                if event.discs is not None:
                    discs = tuple(disc.but(found=True) for disc in event.discs)
                    return _with_close_calls(event.but(discs=discs), discs)
            case AddDisc():
                points = event.points
                if points is None and event.mm:
                    points = rules.value_at(math.hypot(*event.mm)).points
                return event.but(id=next_piece_id, points=points)
        return event

    def refusal(self, event: Event, played: Round, rules: Rules) -> str | None:
        if isinstance(event, Shot) and event.before is None and played.awaits_count:
            return "This round has had all its shots. Score its discs before the next begins."
        return None

    def as_correction(self, tap: Play) -> CorrectShot | None:
        """Return the foul or 20s that a tap gives. A plain "Fair" leaves the camera's call standing."""
        if not isinstance(tap, Shot) or not (tap.foul or any(tap.twenties or ())):
            return None
        return CorrectShot(shot=tap.id or 0, foul=tap.foul, twenties=tap.twenties)

    def doubt_about(self, tap: Play, seen: Play) -> Question | None:
        if not (isinstance(tap, Shot) and isinstance(seen, Shot) and seen.ruling and any(tap.twenties or ())):
            return None
        twenties = by_team(disc for disc in seen.discs if disc.id in seen.ruling.twenties)
        if twenties == tap.twenties:
            return None
        as_seen = CorrectShot(shot=seen.id or 0, twenties=twenties, foul=seen.ruling.foul)
        choices = Choice("As it was tapped in"), Choice("As the camera saw it", fix=as_seen.as_json())
        text = f"This shot was tapped in with a 20, and the camera saw {sum(twenties) or 'none'}. Which is right?"
        return Question(kind="tap_differs", text=text, choices=choices)

    def follows_on(self, report: Sighted, seen: Round, entered: Round) -> bool | None:
        """Check for discs that the camera left. A position with new ones is of a later board."""
        listed = report.discs if isinstance(report, Shot | Position) else ()
        known = {disc.id for disc in (*seen.discs, *(removal.disc for removal in seen.to_remove))}
        has_known = any(disc.id in known for disc in listed)
        if isinstance(report, Position):
            return all(disc.id in known for disc in listed) and (has_known or not (entered.complete and seen.discs))
        return True if has_known else None

    def pieces_in(self, event: RoundEvent) -> list[int]:
        if isinstance(event, AddDisc):
            return [event.id or 0]
        return [disc.id for disc in event.discs or ()] if isinstance(event, Shot | Position | Totals) else []

    def events_from_summary(self, data: dict[str, Any]) -> list[RoundEvent]:
        told = checked(RoundSummary, data, "Round")
        events: list[RoundEvent] = []
        for shot in told.shots:
            events.append(checked(Shot, Shot.own_fields(shot), "Shot"))
            if shot.get("damage"):
                events.append(checked(CorrectShot, {"shot": shot.get("id"), "damage": shot["damage"]}, "Shot"))
        totals = {name: data.get(name) for name in ("points", "twenties", "starter")}
        if data.get("points_known") is False:
            totals |= {"points_unknown": True, "winner": data.get("winner")}
        if data.get("twenties_known") is False:
            totals["twenties"] = None
        return [*events, checked(Totals, totals, "Round")] if told.complete else events

    def stats(self, counts: Mapping[str, int]) -> dict[str, float | None]:
        shots, has_hammers = counts["shots"], counts["hammers_known"]
        return {
            "shots": shots,
            "twenties": counts["twenties"],
            "twenties_per_shot": round(counts["twenties_from_own_shots"] / shots, 3) if shots else None,
            "fouls": counts["fouls"],
            "rounds_won": counts["won"],
            "rounds_won_with_hammer": counts["won_with_hammer"] if has_hammers else None,
            "rounds_won_without_hammer": counts["won_without_hammer"] if has_hammers else None,
        }


def _over_what_was_seen(totals: Totals, played: Round) -> Totals:
    """Note in typed totals what the shots and discs gave then, so that later corrections can move them."""
    totals = totals.but(
        seen_points=None,
        recounted=(False, False),
        pencilled=None,
        seen_twenties=totals.twenties and played.seen_twenties,
    )
    if totals.points is None or totals.discs is not None:
        return totals
    twenties = totals.twenties or played.twenties
    counted = points_of(played.discs, twenties)
    pencilled = less(totals.points, counted)
    recounted = pencilled[0] != 0, pencilled[1] != 0
    # Totals that are nearer to the discs with their owners exchanged were typed by name, to put that right.
    exchanged = points_of([disc.but(team=1 - disc.team) for disc in played.discs], twenties)
    is_by_name = math.dist(totals.points, exchanged) < math.dist(totals.points, counted)
    is_by_colour = totals.colours_in_doubt and bool(played.discs or played.other_discs) and not is_by_name
    return totals.but(
        seen_points=played.seen_points,
        recounted=recounted,
        pencilled=pencilled if is_by_colour else None,
        settles_calls=any(recounted),
    )


def _complete_shot(shot: Shot, played: Round, rules: Rules) -> Shot:
    shooter = {"moved": True, "team": shot.team}
    discs = _as_known([disc.but(**shooter) if disc.id == shot.shooter else disc for disc in shot.discs], played)
    listed = {disc.id for disc in discs}
    unlisted = (_at_rest(disc) for disc in played.discs if disc.id not in listed and shot.before is None)
    by_hand = shot.shooter is None and shot.time_s is None and shot.points is None
    shot = shot.but(discs=(*discs, *unlisted), by_hand=by_hand)
    ruling = shot.ruled(rules)
    in_doubt = [disc for disc in discs if disc.is_news and not (disc.id in ruling.out and disc.points)]
    return _with_close_calls(shot.but(ruling=ruling), in_doubt)


def _as_known(discs: Sequence[Disc], played: Round) -> tuple[Disc, ...]:
    """Give the discs what the log knows better: their colours, and the values of those that have not moved."""
    in_play = {disc.id: disc for disc in played.discs}
    known = []
    for disc in discs:
        if (logged := in_play.get(disc.id)) is None:
            if disc.moved or not any(_is_same(disc, dismissed) for dismissed in played.dismissed):
                known.append(disc.but(found=True))
        else:
            known.append(disc.but(team=logged.team, found=False) if disc.moved else _at_rest(logged))
    return tuple(known)


def _at_rest(disc: Disc) -> Disc:
    return disc.but(moved=False, found=False, left_surface=False, caused_damage=False)


def _is_same(one: Disc, other: Disc) -> bool:
    return one.id == other.id or bool(one.mm and other.mm and math.dist(one.mm, other.mm) < SAME_PLACE_MM)


def _missing(listed: Sequence[Disc], played: Round) -> tuple[int, ...]:
    """Return the ids of the discs in play that a position no longer lists.

    A disc that was added with no place goes only if the camera has found a new one of its colour and value.
    """
    ids = {disc.id for disc in listed}
    new = {(disc.team, disc.points) for disc in listed if disc.found}
    return tuple(d.id for d in played.discs if d.id not in ids and (d.mm or (d.team, d.points) in new))


def _with_close_calls(event: SightedT, discs: Sequence[Disc]) -> SightedT:
    asked = {question.disc for question in event.questions if question.margin_mm is not None}
    close = [d for d in discs if d.close and d.other_points is not None and d.id not in asked and not d.left_surface]
    return event.but(questions=(*event.questions, *map(_close_call, close)))


def _close_call(disc: Disc) -> Question:
    values = (disc.points, disc.other_points or 0)
    return Question(
        kind="close_line",
        text=f"Is this disc clear of the line? Clear, it is worth {max(values)}; touching, {min(values) or 'nothing'}.",
        choices=tuple(
            Choice(
                f"Clear: {points}" if points == max(values) else f"Touching: {points or 'out'}",
                fix=CorrectDisc(disc=disc.id, points=points).as_json(),
            )
            for points in values
        ),
        disc=disc.id,
        mm=disc.mm,
        margin_mm=disc.margin_mm or 0,
    )


GAME = CrokinoleMatch()
