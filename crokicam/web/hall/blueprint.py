"""The hall's routes and pages."""

from __future__ import annotations

from crokicam.web.blueprint import Blueprint
from crokicam.web.hall import club, organising, pages, tables, watching

HALL = Blueprint(
    title="crokicam hall",
    access_rule=(
        "Anyone may read the draw and the results on the screens. Changes need the organiser's token, or a table's for"
        " its own game. Earlier events, seasons and players are the organiser's alone."
    ),
    api=(watching.router, tables.router, organising.router, club.router),
    pages=pages.router,
)
