"""Match files to import."""

import json
from pathlib import Path

from crokicam.store.imports import read_matches

VERSION_1 = Path(__file__).parent / "version_1"


def imported(data):
    (match,) = read_matches(data if isinstance(data, str) else json.dumps(data), "a.json")
    return match


def notation(*rounds, **more):
    teams = [{"players": [{"name": name}]} for name in ("Équipe 1", "选手")]
    games = [{"scores": scores, "twenties": [0, 1]} for scores in rounds or [(70, 80), (40, 40), (55, 35), (45, 60)]]
    match = {"date": "2026-03-01T14:00:00Z", "format": "singles", "teams": teams, "games": games} | more
    return {"cmn": "1.0", "id": "3f2b8c1e-0000-4000-8000-123456789abc", "match": match}
