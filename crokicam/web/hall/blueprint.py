"""The hall's routes and pages."""

from __future__ import annotations

from crokicam.web.blueprint import Blueprint
from crokicam.web.hall import organising, pages, tables, watching

HALL = Blueprint(
    title="crokicam hall",
    access_rule=(
        "Anyone may read the draw and the results. Changes need the organiser's token, or a table's for its own game."
    ),
    api=(watching.router, tables.router, organising.router),
    pages=pages.router,
)
