from types import SimpleNamespace

import typer
from typer.testing import CliRunner

from crokicam.cli import game_flags
from crokicam.games.flag import PhotoFlag


def test_two_games_that_word_one_flag_differently_share_it(monkeypatch):
    games = {
        name: SimpleNamespace(photo_flags=(PhotoFlag("--rules", "rules", "NAME", f"The rules of {name}."),))
        for name in ("first", "second")
    }
    monkeypatch.setattr(game_flags, "GAMES", tuple(games))
    monkeypatch.setattr(game_flags, "game_named", games.get)
    app, given = typer.Typer(), []

    @app.command()
    @game_flags.with_photo_flags()
    def score(options: dict) -> None:
        given.append(options)

    assert CliRunner().invoke(app, ["--rules", "casual"]).exit_code == 0
    assert given == [{"rules": "casual"}]
    assert "First, second" in CliRunner().invoke(app, ["--help"]).output
