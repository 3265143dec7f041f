"""What docs/architecture.md says of the source that import-linter cannot check."""

import re
from pathlib import Path

import pytest

from crokicam.games import GAMES

ROOT = Path(__file__).parent.parent
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8")
    for package in ("crokicam", "vision", "calibration", "rules")
    for path in (ROOT / package).rglob("*")
    if path.suffix in (".py", ".js", ".css", ".html") and "vendor" not in path.parts
}
PAGES = "crokicam/web/static/js/games"
REGISTRIES = {"crokicam/games/__init__.py", f"{PAGES}/views.js", f"{PAGES}/controls.js"}


def files_with(pattern):
    return {name for name, text in SOURCES.items() if re.search(pattern, text)}


def outside_the_games(names):
    return {name for name in names if set(GAMES).isdisjoint(name.split("/"))}


def test_only_the_registries_and_the_python_api_name_a_game_or_its_pieces():
    naming = files_with("(?i)" + "|".join([*GAMES, "striker", "queen", "has_ditch"]))
    assert outside_the_games(naming) - REGISTRIES == {"crokicam/__init__.py", "crokicam/api/photos.py"}


def test_the_layers_that_see_rule_and_store_use_no_games_words():
    """A hall's cards and the drills' JSON do have such keys, which users' files and programs hold."""
    layers = ("sources", "physics", "referee", "photo", "watch", "evening", "figures", "store", "live", "review")
    folders = ("vision/", "calibration/", *(f"crokicam/{layer}/" for layer in layers))
    using = outside_the_games(files_with(r"(?i)\b20s\b|twenties|hammer|\bcoins?(\b|_)"))
    assert not {name for name in using if name.startswith(folders)}


def test_a_hall_and_the_statistics_let_each_game_name_its_tally():
    folders = ("hall", "stats", "match", "practice", "web/hall", "web/static/js/hall", "web/static/js/console/players")
    saying = outside_the_games(files_with(r"\b20s\b"))
    assert not {name for name in saying if name.startswith(tuple(f"crokicam/{folder}/" for folder in folders))}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(("registry", "module"), [("views.js", "view.js"), ("controls.js", "controls.js")])
def test_the_pages_list_every_game(game, registry, module):
    assert f'import * as {game} from "./{game}/{module}";' in SOURCES[f"{PAGES}/{registry}"]


def test_there_is_one_app_factory():
    assert files_with(r"\b(FastAPI|Starlette)\(") == {"crokicam/web/app.py"}


def test_sqlite_is_opened_only_for_databases_and_the_folders_lock():
    opening = files_with(r"sqlite3\.(connect|Connection)\(|from sqlite3 import")
    assert opening == {"crokicam/store/database.py", "crokicam/live/lock.py"}
