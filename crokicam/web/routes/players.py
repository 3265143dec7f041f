"""The list of players and their pages. A board and a hall serve the same routes."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query
from pydantic import Field

from crokicam.match.values import Name
from crokicam.stats.views import PlayerList, PlayerPage
from crokicam.store.roster import Player
from crokicam.web.hall.site import HallSite
from crokicam.web.routes.bodies import Body
from crokicam.web.site import Site, site_of

router = APIRouter(tags=["players"])

EitherSite = Annotated[Site | HallSite, Depends(site_of)]
PlayerId = Annotated[str, Path(max_length=100)]
GameName = Annotated[str | None, Query(max_length=100, description="The one that they played last, if left out.")]


class NameBody(Body):
    name: Name


class Merge(Body):
    into: Name = Field(description="The id of the player who stays.")


class UndoChangeBody(Body):
    change: int | None = Field(default=None, ge=1, description="As in the list's `undo`. The last, if left out.")


@router.get("/players")
def players(site: EitherSite) -> PlayerList:
    """Everyone who has been added, or is named in a match."""
    return site.statistics.players()


@router.post("/players")
def add_player(site: EitherSite, body: NameBody) -> Player:
    """Gives the player of that name if there is one already."""
    return site.statistics.add(body.name)


@router.post("/players/undo")
def undo_change(site: EitherSite, body: UndoChangeBody | None = None) -> Player:
    """Take back the last rename, merge or delete. Answers with the player as they were."""
    with site.changing_players():
        return site.statistics.undo(body.change if body else None)


@router.get("/players/{player_id}")
def player_page(site: EitherSite, player_id: PlayerId, game: GameName = None) -> PlayerPage:
    return site.statistics.profile(player_id, game, hiding=site.hidden_match())


@router.patch("/players/{player_id}")
def rename_player(site: EitherSite, player_id: PlayerId, body: NameBody) -> Player:
    """The name changes in all of their matches. The id stays."""
    with site.changing_players():
        return site.statistics.rename(player_id, body.name)


@router.post("/players/{player_id}/merge")
def merge_player(site: EitherSite, player_id: PlayerId, body: Merge) -> Player:
    """Their matches and practice become the other player's."""
    with site.changing_players():
        return site.statistics.merge(player_id, body.into)


@router.delete("/players/{player_id}")
def delete_player(site: EitherSite, player_id: PlayerId) -> Player:
    """Their matches stay, without their name."""
    with site.changing_players():
        return site.statistics.delete(player_id)
