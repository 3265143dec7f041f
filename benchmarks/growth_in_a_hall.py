"""The hall's half of `benchmarks.growth`: each of its routes, after one year of weekly nights and after ten."""

import shutil
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

from benchmarks.seasons import processor_time_s, write_hall
from tests.crokicam.hall.evening import POOL, plan
from tests.crokicam.hall.halls import hall_command

PLAYERS = 24
REPEATS = 3
NOT_RUN = {"POST /join": "needs a camera board, and reads only the list of boards"}
CARD = {"kind": "card", "points": [6, 2]}
NAME_LIST = b"Name\nAnn\nBo\n"


class Requests:
    """Makes ready what a route needs, untimed, and gives the request's arguments."""

    def __init__(self, hall):
        self.hall, self._serial = hall, count()
        self._wait_for_statistics()
        self._ids = {
            "players": hall.api.get("/players").json()["players"][0]["id"],
            "tournaments": hall.api.get("/tournaments").json()[-1]["id"],
            "seasons": "all",
        }

    def of(self, route):
        """None if there is no plan for it. A change is never sent blindly."""
        method, path = route.split()
        planned = self._plans().get(route)
        if not (planned or method == "GET"):
            return None
        self.hall.post("/tournaments", **plan(16, 8, POOL))
        given = planned() if planned else {}
        self._wait_for_statistics()
        id = given.pop("id", self._ids.get(path.split("/")[1]))
        url = path.format(id=id, player_id=id, board=1, number=1, entrant=1, name="games.csv")
        return {"method": method, "url": url, **given}

    def _plans(self):
        def fixture():
            return self.hall.games()[0]["id"]

        def season():
            return self.hall.post("/seasons", name=self._name())["id"]

        def player():
            return self.hall.post("/players", name=self._name())["id"]

        def after_a_delete():
            self.hall.api.delete(f"/players/{player()}")
            return {}

        return {
            "POST /tournaments": lambda: {"json": plan(16, 8, POOL)},
            "POST /tournaments/{id}/reopen": dict,
            "POST /changes": lambda: {"json": {"type": "rule", "fixture": fixture(), "result": CARD}},
            "POST /names": lambda: {"content": NAME_LIST},
            "POST /names/preview": lambda: {"content": NAME_LIST},
            "DELETE /cameras/{board}": dict,
            "PUT /tables/{board}/result": lambda: {"json": {"fixture": fixture(), "phone": "a", "result": CARD}},
            "PUT /tables/{board}/rounds/{number}": lambda: {
                "json": {"fixture": fixture(), "score": {"awarded": [2, 0]}}
            },
            "POST /seasons": lambda: {"json": {"name": self._name()}},
            "PUT /seasons/{id}": lambda: {"id": season(), "json": {"name": self._name()}},
            "DELETE /seasons/{id}": lambda: {"id": season()},
            "POST /players": lambda: {"json": {"name": self._name()}},
            "POST /players/undo": after_a_delete,
            "PATCH /players/{player_id}": lambda: {"json": {"name": self._name()}},
            "POST /players/{player_id}/merge": lambda: {"id": player(), "json": {"into": self._ids["players"]}},
            "DELETE /players/{player_id}": lambda: {"id": player()},
        }

    def _name(self):
        return f"Visitor {next(self._serial)}"

    def _wait_for_statistics(self):
        """Or a route would pay for rating the nights that the last one changed."""
        while self.hall.api.get("/players").json()["pending"]:
            time.sleep(0.1)


def time_route(hall, requests, route):
    """Returns the median of the server's processor time in ms, or None, and a remark."""
    if route in NOT_RUN:
        return None, NOT_RUN[route]
    times_ms = []
    for _ in range(REPEATS):
        if (request := requests.of(route)) is None:
            return None, "NO PLAN"
        began_s = processor_time_s(hall.process)
        answer = hall.api.request(**request)
        times_ms.append(1000 * (processor_time_s(hall.process) - began_s))
    return statistics.median(times_ms), "" if answer.is_success else f"timed to its refusal, {answer.status_code}"


def measure_hall(stores, years, wanted):
    """Returns each route's time and remark, by its label."""
    filled = stores / f"hall-{years}"
    if not filled.exists():
        write_hall(filled, years, PLAYERS)
    with tempfile.TemporaryDirectory() as folder, hall_command(shutil.copytree(filled, Path(folder, "home"))) as hall:
        requests, paths = Requests(hall), hall.api.get("/openapi.json").json()["paths"]
        routes = [f"{method.upper()} {path.removeprefix('/api/v1')}" for path in paths for method in paths[path]]
        # Reads come first, before the changes have added empty seasons and visitors.
        routes.sort(key=lambda route: not route.startswith("GET"))
        return {f"hall {route}": time_route(hall, requests, route) for route in routes if wanted in f"hall {route}"}
