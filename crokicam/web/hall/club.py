"""Seasons, earlier events and players. Only the organiser may read them."""

from __future__ import annotations

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from crokicam.hall.club_site import site_archive
from crokicam.hall.seasons import Season, SeasonList, SeasonTable, StoredSeason
from crokicam.hall.viewing import Viewer
from crokicam.hall.views import TournamentView
from crokicam.stats.nights import EventLine
from crokicam.web.hall.site import ThisHall
from crokicam.web.hall.watching import FileName, exported
from crokicam.web.routes import players
from crokicam.web.routes.answers import download
from crokicam.web.site import NEEDS_CONTROL

router = APIRouter(tags=["club"], dependencies=[NEEDS_CONTROL])

Id = Annotated[str, Path(max_length=100)]


@router.get("/tournaments")
def past_events(site: ThisHall) -> list[EventLine]:
    """The events that are not on the screens, the latest first."""
    shown = site.hall.tournament
    return [each for each in site.club.events() if not (shown and each.id == shown.id)]


@router.get("/tournaments/{id}", response_model=TournamentView)
def past_event(site: ThisHall, id: Id) -> Response:
    """Any event, as `/tournament` gives the one on the screens."""
    return Response(Viewer(site.hall.event(id)).text, media_type="application/json")


@router.get("/tournaments/{id}/exports/{name}", response_class=Response)
def export_past_event(site: ThisHall, id: Id, name: FileName) -> Response:
    return exported(Viewer(site.hall.event(id)), name)


@router.get("/seasons")
def seasons(site: ThisHall) -> SeasonList:
    return site.club.seasons()


@router.post("/seasons")
def add_season(site: ThisHall, season: Season) -> StoredSeason:
    return site.club.save_season(season)


@router.get("/seasons/{id}")
def season_table(site: ThisHall, id: Id) -> SeasonTable:
    return site.club.table(id)


@router.put("/seasons/{id}")
def change_season(site: ThisHall, id: Id, season: Season) -> StoredSeason:
    return site.club.save_season(season, id)


@router.delete("/seasons/{id}", status_code=204, response_model=None)
def delete_season(site: ThisHall, id: Id) -> None:
    """Delete a season. Its events are kept."""
    site.hall.log.season(id)
    site.hall.log.save_season(id, None)


@router.get("/site.zip", response_class=Response)
def club_site(site: ThisHall, season: Annotated[str | None, Query(max_length=100)] = None) -> Response:
    """Static pages for each season, night and player, or for those of one season."""
    return download(site_archive(site.hall, site.club.statistics, season), "club-site.zip", "application/zip")


router.include_router(players.router)
