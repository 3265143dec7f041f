"""The matches that were found in one recording."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from crokicam.errors import CrokicamError
from crokicam.match import Match, MatchState
from crokicam.match.views import TeamView, View
from crokicam.recordings.arranging import Arranger
from crokicam.recordings.carrying import as_played
from crokicam.recordings.evenings import Evening, Suggestion
from crokicam.store.pictures import PictureStore
from crokicam.web.routes.answers import Jpeg
from crokicam.web.routes.bodies import Body
from crokicam.web.site import NEEDS_CONTROL, Site, ThisSite
from rules.series import Pair

router = APIRouter(prefix="/evenings/{evening_id}", tags=["recordings"], dependencies=[NEEDS_CONTROL])

_arranging = threading.Lock()


class FilmedRound(BaseModel):
    id: int
    label: str
    start_s: float
    end_s: float
    shots: int


class FoundMatch(View):
    """A match or a warm-up in a recording. One that is practice still shows the score that it would have."""

    id: str
    game: str
    teams: tuple[TeamView, ...]
    names: tuple[str, str]
    status: str
    score: Pair
    games_won: Pair
    winner: int | None
    open_questions: int
    is_practice: bool
    rounds: list[FilmedRound]


class EveningView(BaseModel):
    id: str
    name: str = Field(description="The video's.")
    game: str
    rules: dict[str, Any]
    suggestion: Suggestion | None
    undo: str | None = Field(description="What an undo would take back.")
    warnings: list[str] = Field(description="What was wrong with the video, such as its being cut off.")
    matches: list[FoundMatch]


class Join(Body):
    match: str = Field(max_length=100)


class Split(Join):
    round: int = Field(description="The id of the round that begins the second match.")


class OtherRules(Body):
    rules: dict[str, bool | int | float | str]


@router.get("")
def evening(site: ThisSite, evening_id: str) -> EveningView:
    """Its matches and warm-ups, in the order of play."""
    found = Evening.load(site.table.home, evening_id)
    matches = [_card_of(site.store.load(part.match)) for part in found.now.parts if site.store.has(part.match)]
    return EveningView(
        id=found.id,
        name=found.footage.name.encode(errors="replace").decode(),
        game=found.game,
        rules=found.now.rules,
        suggestion=found.now.suggestion,
        undo=found.changes[-1].what if found.changes else None,
        warnings=[warning.message for warning in found.warnings],
        matches=matches,
    )


@router.get("/matches/{match_id}/picture.jpg", response_class=Jpeg)
def picture(site: ThisSite, evening_id: str, match_id: str) -> Jpeg:
    """How the first round of a match or a warm-up ended."""
    part = Evening.load(site.table.home, evening_id).part(match_id)
    names = (played.picture for played in as_played(site.store.load(part.match)).state.rounds)
    return Jpeg(PictureStore(site.table.home / "pictures").get(next(names, None)))


@router.post("/split")
def split(site: ThisSite, evening_id: str, body: Split) -> EveningView:
    """Make two matches of one. The first keeps the names."""
    with _arranger(site, evening_id) as arranger:
        arranger.split(body.match, body.round)
    return evening(site, evening_id)


@router.post("/join")
def join(site: ThisSite, evening_id: str, body: Join) -> EveningView:
    """Make one match of this and the one before it."""
    with _arranger(site, evening_id) as arranger:
        arranger.join(body.match)
    return evening(site, evening_id)


@router.put("/rules")
def change_rules(site: ThisSite, evening_id: str, body: OtherRules) -> EveningView:
    """Score all its matches again under other rules. The video is not watched again."""
    with _arranger(site, evening_id) as arranger:
        arranger.score_under(body.rules)
    return evening(site, evening_id)


@router.post("/undo")
def undo(site: ThisSite, evening_id: str) -> EveningView:
    """Take back the last split, join or change of rules."""
    with _arranger(site, evening_id) as arranger:
        arranger.undo()
    return evening(site, evening_id)


@contextmanager
def _arranger(site: Site, evening_id: str) -> Iterator[Arranger]:
    with _arranging:
        arranger = Arranger(site.store, evening_id)
        if any(part.match == site.table.session.match.state.id for part in arranger.evening.now.parts):
            raise CrokicamError("conflict", "One of this video's matches is on the board. Start another there first.")
        yield arranger


def _card_of(match: Match) -> FoundMatch:
    state = as_played(match).state
    own = {
        "game": state.game.name,
        "open_questions": len(state.questions),
        "is_practice": match.state.can_bring_back,
        "rounds": _filmed_rounds(state),
    }
    copied = {name: getattr(state, name) for name in FoundMatch.model_fields.keys() - own}
    return FoundMatch.model_validate(copied | own)


def _filmed_rounds(state: MatchState) -> list[FilmedRound]:
    return [
        FilmedRound(id=played.id, label=state.label_of(played), start_s=times[0], end_s=times[-1], shots=len(times))
        for played in state.rounds
        if (times := [shot.time_s for shot in played.shots if shot.time_s is not None])
    ]
