"""Past matches."""

from __future__ import annotations

from functools import lru_cache
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from crokicam.broadcast.studio import Studio
from crokicam.errors import CrokicamError
from crokicam.live.state import EitherMatchView, ServerState
from crokicam.match.overlay import LONGEST_DELAY_S
from crokicam.match.views import MatchView, TeamView, View
from crokicam.review.erasing import erase_match
from crokicam.store import MatchStore
from crokicam.store.exports import FORMATS, export
from crokicam.store.log import Unreadable
from crokicam.store.pictures import PictureStore
from crokicam.store.stamps import Stamp
from crokicam.web.routes.answers import Jpeg, download
from crokicam.web.routes.bodies import MatchId
from crokicam.web.sharing.page import page_of
from crokicam.web.site import NEEDS_VIEW, ThisSite
from rules.series import Pair

router = APIRouter(prefix="/matches", tags=["past matches"])

REMEMBERED_SUMMARIES = 500


class MatchSummary(View):
    id: str
    game: str
    started: str
    board: str
    teams: tuple[TeamView, ...]
    names: tuple[str, str]
    status: str
    ended: str | None = None
    score: Pair | None = None
    games_won: Pair | None = None
    winner: int | None = None
    open_questions: int = 0
    picture: int | None = Field(default=None, description="The index of the last round that has a picture.")
    error: str | None = None


@router.get("")
def recent_matches(
    site: ThisSite,
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    set_aside: Annotated[bool, Query(description="Also those called practice, which can be brought back.")] = False,
    q: Annotated[str, Query(max_length=200, description="Words to find in the names, board and game.")] = "",
) -> list[MatchSummary]:
    """Summaries, newest first. One that cannot be read has the status `damaged`, and an `error`."""
    pictures, players_stamp = PictureStore(site.table.home / "pictures"), site.store.players.stamp()
    summaries = []
    for stamp in site.store.page(set_aside, q, offset, limit):
        summary, names = summary_of(site.store, stamp, players_stamp)
        if summary:
            picture = next((index for index in reversed(range(len(names))) if pictures.has(names[index])), None)
            summaries.append(summary.model_copy(update={"picture": picture}))
    return summaries


@lru_cache(maxsize=REMEMBERED_SUMMARIES)
def summary_of(store: MatchStore, stamp: Stamp, _players_stamp: str) -> tuple[MatchSummary | None, list[str | None]]:
    """Return a match's summary, and the name of each round's picture.

    The match is replayed again only when a stamp changes.
    """
    state = store.read(stamp.number)
    if state is None or isinstance(state, Unreadable):
        return _damaged(state) if state else None, []
    worked_out = {"game": state.game.name, "open_questions": len(state.questions), "picture": None, "error": None}
    copied = {name: getattr(state, name) for name in MatchSummary.model_fields.keys() - worked_out.keys()}
    return MatchSummary.model_validate(copied | worked_out), [played.picture for played in state.rounds]


def _damaged(match: Unreadable) -> MatchSummary:
    header = match.header
    sides = header.players if header else ((), ())
    first, second = (" & ".join(players) or f"Side {letter}" for players, letter in zip(sides, "AB", strict=True))
    return MatchSummary(
        id=match.id,
        game=header.game if header else "",
        started=match.started,
        board=header.board if header else "",
        teams=tuple(TeamView(players=players, colour=None, rgb=None) for players in sides),
        names=(first, second),
        status="damaged",
        error=f"Match {match.id} cannot be read. It is damaged, or was saved by a newer crokicam.",
    )


@router.get("/{match_id}", response_model=EitherMatchView)
def stored_match(site: ThisSite, match_id: MatchId) -> MatchView:
    """One match, in the shape of `crokicam matches show --json`."""
    return site.store.load(match_id).state.match_view()


@router.delete("/{match_id}", response_model=ServerState)
def erase(site: ThisSite, request: Request, match_id: MatchId) -> Response:
    """Erase a match for good, with its pictures and videos. It takes the whole id."""
    if not site.store.has(match_id):
        raise CrokicamError("no_match", "There is no match with that whole id. It may have been erased already.")
    studio: Studio = request.app.state.studio
    if studio.job and studio.job.match == match_id:
        studio.cancel()
    with site.table.session.erasing(match_id):
        erase_match(site.store, match_id)
    if any(past.state.match.id == match_id for past in site.recent.since(LONGEST_DELAY_S)):
        site.recent.start_again(site.table.snapshot)
    return site.state()


@router.get("/{match_id}/export", response_class=Response)
def export_match(site: ThisSite, match_id: MatchId, format: Literal["json", "csv", "cmn"] = "json") -> Response:
    """A file to keep: JSON with every event, CSV, or the game's own notation."""
    match = site.store.load(match_id)
    suffix, media_type = FORMATS[format]
    return download(export(match, format), f"crokicam-{match.state.id[:8]}{suffix}", media_type)


@router.get("/{match_id}/page.html", response_class=Response, dependencies=[NEEDS_VIEW])
def shared_page(site: ThisSite, match_id: MatchId) -> Response:
    """The match as one page of under 10 MB, with its best clips. It needs no server, and holds no link or token."""
    match = site.store.load(match_id)
    return download(page_of(site.table.home, match), f"crokicam-{match.state.id[:8]}.html", "text/html")


@router.get("/{match_id}/rounds/{index}/picture.jpg", response_class=Jpeg, dependencies=[NEEDS_VIEW])
def round_picture(site: ThisSite, match_id: MatchId, index: Annotated[int, Path(ge=0)]) -> Jpeg:
    """A round's final position. The first round is 0."""
    return Jpeg(site.table.round_picture(site.store.load(match_id).state.id, index))
