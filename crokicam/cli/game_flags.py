"""Adds the flags that the games declare to a command."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from crokicam.games import GAMES, game_named
from crokicam.games.flag import PhotoFlag

Command = Callable[..., None]


def with_photo_flags(per_round: bool = False) -> Callable[[Command], Command]:
    """Replace a command's `options` parameter with every game's photo flags, and pass those given in it, by option.

    With `per_round` only the flags that tell of one round are added. Each may be repeated, and gives a list.
    """
    games_of: dict[PhotoFlag, list[str]] = {}
    for game in GAMES:
        for flag in game_named(game).photo_flags:
            if flag.is_per_round or not per_round:
                games_of.setdefault(flag, []).append(game)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            options: dict[str, object] = {}
            for flag in games_of:
                if (given := arguments.pop(flag.option)) not in (None, []):
                    options[flag.option] = (
                        [_parsed(flag, text) for text in given] if per_round else _parsed(flag, given)
                    )
            command(**arguments, options=options)

        own = [each for each in inspect.signature(command, eval_str=True).parameters.values() if each.name != "options"]
        parameters = [*own, *(_parameter(flag, games, per_round) for flag, games in games_of.items())]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _parameter(flag: PhotoFlag, games: list[str], per_round: bool) -> inspect.Parameter:
    help = f"{flag.help} Give it once for each photo." if per_round else flag.help
    option = typer.Option(flag.name, metavar=flag.metavar, help=help, rich_help_panel=", ".join(games).capitalize())
    annotation = Annotated[list[str] | None, option] if per_round else Annotated[str | None, option]
    return inspect.Parameter(flag.option, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _parsed(flag: PhotoFlag, text: str) -> object:
    try:
        return flag.parse(text)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=flag.name) from error
