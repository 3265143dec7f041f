"""Whether any command or route grows dear as the store fills: `python -m benchmarks.growth`.

Each is timed on a small store and on one ten times the usual size, in processor time. The routes come from OpenAPI and
the commands from the command line itself. One that has no plan here is reported, and fails the run.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from itertools import count
from pathlib import Path

import typer.main

from benchmarks.club_log import write_log
from benchmarks.growth_in_a_hall import measure_hall
from crokicam.cli import app
from crokicam.recordings.sample import SAMPLE_CLIP
from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore
from crokicam.store.exports import export
from crokicam.web.routes.history import summary_of
from tests.crokicam.web.boards import serving

SMALL_MATCHES = 50
# A club's year is about 500 matches among 12 regulars.
LARGE_MATCHES = 5000
SMALL_YEARS, LARGE_YEARS = 1, 10  # of weekly nights in a hall
MATCHES_A_PLAYER = 42
PICTURES_A_MATCH = 4
REPEATS = 3
SAMPLES = SAMPLE_CLIP.parent
PHOTO = SAMPLES / "rendered-overhead.jpg"

OF_THE_MACHINE = "acts on the computer, its cameras or its network, and not on the store"
NOT_RUN = {
    **dict.fromkeys(("POST /app/quit", "POST /app/shut-down", "PATCH /app", "DELETE /app/sample"), OF_THE_MACHINE),
    **dict.fromkeys(("GET /camera/sources", "GET /camera/sources/picture.jpg", "PUT /camera/source"), OF_THE_MACHINE),
    **dict.fromkeys(("PUT /camera/measures", "PUT /hall", "POST /phone/video", "doctor"), OF_THE_MACHINE),
    **{
        f"{method} /evenings/{{evening_id}}/{action}": "needs a scored video, and reads only its matches"
        for method, action in (("POST", "split"), ("POST", "join"), ("PUT", "rules"), ("POST", "undo"))
    },
    "GET /camera/stream.mjpeg": "never ends",
    "POST /backup/restore": "is matches restore",
    "advise": "reads no store, and has a benchmark of its own",
    "app": "is serve, and opens a browser",
    "demo": "is serve, on an empty store of its own",
    "hall": "has a store of its own, and its routes are timed below",
}
# Changes that need nothing made for them, with their bodies.
BODIES = {
    "POST /games/{game}/rules": {"rules": {}, "changes": {}},
    "POST /match": {},
    "POST /match/rematch": {},
    "POST /match/practice": None,
    "POST /match/replay-round": None,
    "POST /match/events": {"type": "shot"},
    "POST /match/undo": {},
    "PUT /match/paused": {"paused": False},
    "PATCH /settings": {"auto_start": True},
    "PATCH /overlay": {},
    "POST /overlay/replay": None,
    "DELETE /overlay/logo": None,
    "PUT /camera/handles": {"points_px": [[0, 0], [9, 0], [9, 9], [0, 9]]},
    "DELETE /camera/handles": None,
    "POST /camera/retry": None,
    "POST /phone/status": {"phone": "a", "state": "stopped"},
    "POST /links/renew": None,
    "DELETE /hall": None,
    "POST /practice": {"drill": "shoot_out", "player": "Player 2"},
    "DELETE /practice": None,
    "POST /matches/{match_id}/events": {"type": "names", "board": "Two"},
    "DELETE /matches/{match_id}/video": None,
    "PUT /matches/{match_id}/coach": {"during_play": False},
    "POST /matches/{match_id}/coach/{shot}/practice": None,
    "POST /matches/{match_id}/published": {"edit": "whole"},
    "POST /matches/{match_id}/published/cancel": None,
    "DELETE /matches/{match_id}/published/{edit}.mp4": None,
}


class Requests:
    """Makes ready what a route needs, untimed, and gives the request's arguments."""

    def __init__(self, board, home):
        self.board, self._serial = board, count()
        with MatchStore(home) as store:
            ids = store.ids()
        self.last_page = len(ids) - 20
        players = {each["name"]: each["id"] for each in board.api.get("/players").json()["players"]}
        self.usual = {"match_id": ids[-1], "player_id": players["Player 2"], "game": "crokinole", "page": "console"}
        self.usual |= {"index": 0, "round_id": 1, "shot": 1, "edit": "whole", "kind": "chapters", "x_mm": 0, "y_mm": 0}

    def of(self, route, operation):
        """None if there is no plan for it. A change is never sent blindly."""
        method, path = route.split()
        if route != "GET /matches":  # whose first page would fill with these
            self.board.post("/match", players=[["Player 2"], ["Player 3"]], rules={"preset": "tournament"})
            self.board.record("shot")
        # Or this route would pay for reading again the matches that the last one changed.
        while "/players" in route and self.board.api.get("/players").json()["pending"]:
            pass
        plan = self._plans().get(route)
        if not (plan or method == "GET" or route in BODIES):
            return None
        given = plan() if plan else {"json": BODIES.get(route)}
        values = defaultdict(lambda: "none", self.usual | given.pop("values", {}))
        needed = (
            each["name"] for each in operation.get("parameters", ()) if each["in"] == "query" and each["required"]
        )
        params = {name: values[name] for name in needed} | operation.get("params", {})
        return {"method": method, "url": path.format_map(values), "params": params, **given}

    def _plans(self):
        post = self.board.post

        def after(setting_up, **arguments):
            def plan():
                setting_up()
                return dict(arguments)

            return plan

        def drill():
            post("/practice", drill="shoot_out")
            post("/practice/shots", score=1)

        return {
            "POST /match/redo": after(lambda: post("/match/undo")),
            "POST /match/photo": lambda: {"content": PHOTO.read_bytes()},
            "PUT /overlay/logo": lambda: {"content": PHOTO.read_bytes()},
            "POST /matches/{match_id}/bring-back": lambda: {"values": self._match_after("/match/practice")},
            "DELETE /matches/{match_id}": lambda: {"values": self._match_after("/match/rematch")},
            "POST /players": lambda: {"json": {"name": self._name()}},
            "PATCH /players/{player_id}": lambda: {"json": {"name": self._name()}, "values": self._player("Player 4")},
            "POST /players/{player_id}/merge": lambda: {
                "json": {"into": self.usual["player_id"]},
                "values": self._player(self._name()),
            },
            "DELETE /players/{player_id}": lambda: {"values": self._player(self._name())},
            "POST /players/undo": after(
                lambda: self.board.api.delete(f"/players/{self._player('Player 5')['player_id']}")
            ),
            "POST /practice/shots": after(drill, json={"score": 1}),
            "PATCH /practice/shots/{shot}": after(drill, json={"score": 0}),
            "DELETE /practice/shots/{shot}": after(drill),
            "POST /uploads": after(self._upload, json={"name": "a.mp4", "size_bytes": 9}),
            "PUT /uploads/{upload_id}/piece": lambda: {"content": b"a", "values": self._upload()},
            "PUT /uploads/{upload_id}/instructions": lambda: {"json": {}, "values": self._upload()},
            "DELETE /uploads/{upload_id}": lambda: {"values": self._upload()},
        }

    def _name(self):
        return f"Visitor {next(self._serial)}"

    def _player(self, name):
        if name not in self.usual:
            self.usual[name] = self.board.post("/players", name=name)["id"]
        return {"player_id": self.usual[name]}

    def _match_after(self, path):
        id = self.board.state()["match"]["id"]
        self.board.post(path)
        return {"match_id": id}

    def _upload(self):
        for upload in self.board.api.get("/uploads").json()["uploads"]:
            self.board.api.delete(f"/uploads/{upload['id']}")
        return {"upload_id": self.board.post("/uploads", name="a.mp4", size_bytes=9)["id"], "offset": 0}


def time_routes(home, wanted):
    """Yields each route's label, its median in ms or None, and a remark. The client's time is included."""
    with serving(home) as board:
        requests = Requests(board, home)
        paths = board.api.get("/openapi.json").json()["paths"]
        routes = [
            (f"{method.upper()} {path.removeprefix('/api/v1')}", "", operation)
            for path, operations in paths.items()
            for method, operation in operations.items()
        ]
        routes += [
            ("GET /matches", ", the last page", {"params": {"offset": requests.last_page, "set_aside": True}}),
            ("GET /matches", ", again", {"is_remembered": True}),
            ("GET /matches", ", searching", {"params": {"q": "player"}}),
        ]
        # The list comes first, before the changes have added matches to the first page.
        for route, case, operation in sorted(routes, key=lambda each: each[0] != "GET /matches"):
            if wanted not in route:
                continue
            times_ms, remark = [], NOT_RUN.get(route, "")
            for _ in range(0 if remark else REPEATS):
                request = requests.of(route, operation)
                if request is None:
                    remark = "NO PLAN"
                    break
                if operation.get("is_remembered"):
                    board.api.request(**request)
                else:
                    summary_of.cache_clear()
                began_s = time.process_time()
                answer = board.api.request(**request)
                times_ms.append(1000 * (time.process_time() - began_s))
                remark = "" if answer.is_success else f"timed to its refusal, {answer.status_code}"
            yield route + case, statistics.median(times_ms) if times_ms else None, remark


def command_lines(home, scratch):
    """The words that follow each command's name, in an order in which they can be run."""
    with MatchStore(home) as store:
        first, last = store.ids()[-2:]
        (scratch / "match.json").write_text(export(store.load(last), "json").replace(last, str(uuid.uuid4())))
    (scratch / "cards.csv").write_text("player,opponent,points,opponent_points\nAnn,Bo,6,2\n")

    def replayed():
        with MatchStore(home) as store:
            return [store.ids()[0], "--chapters", scratch / "chapters.txt"]

    return {
        "score": [PHOTO],
        "calibrate": [PHOTO, "--output", scratch / "profile.json"],
        "game": [PHOTO, "--save"],
        "replay": [SAMPLE_CLIP, "--end", "12", "--save"],
        "publish": replayed,
        "serve": ["--host", "127.0.0.1", "--port", "0", "--json"],
        "standings": [scratch / "cards.csv"],
        "rules": [],
        "stats": [],
        "matches list": [],
        "matches show": [last],
        "matches export": [last],
        "matches import": [scratch / "match.json"],
        "matches erase": [first, "--yes"],
        "matches backup": [scratch / "backup.zip"],
        "matches restore": [scratch / "backup.zip", "--yes"],
    }


def commands_in(group, words=()):
    for name, command in group.commands.items():
        yield from commands_in(command, (*words, name)) if hasattr(command, "commands") else [" ".join((*words, name))]


def time_commands(home, scratch, wanted):
    """Yields as `time_routes` does, from one run of each. A server is stopped once it has printed its links."""
    lines, names = command_lines(home, scratch), list(commands_in(typer.main.get_command(app)))
    for name in filter(lambda name: wanted in name, dict.fromkeys([*lines, *names])):
        if name not in lines:
            yield name, None, NOT_RUN.get(name, "NO PLAN")
            continue
        words = lines[name]() if callable(lines[name]) else lines[name]
        line = [sys.executable, "-m", "crokicam", *name.split(), *map(str, words)]
        environment, began_s = os.environ | {"CROKICAM_HOME": str(home)}, children_s()
        with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            if name == "serve":
                json.loads(process.stdout.readline())
                process.terminate()
            process.communicate()
        failed = process.returncode and name != "serve"
        yield name, 1000 * (children_s() - began_s), f"timed to its refusal, {process.returncode}" if failed else ""


def children_s():
    return os.times().children_user + os.times().children_system


def fill(home, matches):
    """Write a store. Player 1 is in every match. The pictures are empty files."""
    write_log(home, matches, [f"Player {number}" for number in range(1, 2 + max(12, matches // MATCHES_A_PLAYER))])
    (home / "pictures").mkdir()
    for _ in range(matches * PICTURES_A_MATCH):
        (home / "pictures" / f"{uuid.uuid4().hex}.jpg").touch()


def measure(stores, matches, wanted):
    filled = stores / str(matches)
    if not filled.exists():
        fill(filled, matches)
    began_s = time.process_time()
    with MatchStore(filled) as store:
        Statistics(store).players()
    print(
        f"Bringing the statistics of {matches:,} matches up to date: {time.process_time() - began_s:.1f} s", flush=True
    )
    with tempfile.TemporaryDirectory() as folder:
        home = Path(shutil.copytree(filled, Path(folder, "home")))
        rows = [*time_routes(home, wanted), *time_commands(home, Path(folder), wanted)]
    return {label: rest for label, *rest in rows}


def print_ratios(headings, small, large):
    ratios = {label: large[label][0] / ms for label, (ms, _) in small.items() if ms}
    print("\n| Command or route | {}, ms | {}, ms | Ratio | |".format(*headings))
    print("| --- | --- | --- | --- | --- |")
    for label in sorted(small, key=lambda label: -ratios.get(label, 0)):
        times = f"{small[label][0]:.1f} | {large[label][0]:.1f} | {ratios[label]:.1f}" if label in ratios else " | |"
        print(f"| `{label}` | {times} | {large[label][1]} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="*", default=[SMALL_MATCHES, LARGE_MATCHES], help="two, or none")
    parser.add_argument("--years", type=int, nargs="*", default=[SMALL_YEARS, LARGE_YEARS], help="two, or none")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the filled stores for the next run")
    parser.add_argument("--only", default="", help="part of the name of the routes or commands to time")
    asked, remarks = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as stores:
        for unit, sizes, measuring in ("matches", asked.matches, measure), ("years", asked.years, measure_hall):
            if sizes:
                small, large = (measuring(asked.keep or Path(stores), size, asked.only) for size in sizes)
                print_ratios([f"{size:,} {unit}" for size in sizes], small, large)
                remarks += [remark for _, remark in small.values()]
    sys.exit("NO PLAN" in remarks)


if __name__ == "__main__":
    main()
