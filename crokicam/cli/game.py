"""`crokicam game`: a whole game from one photo of each round."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crokicam.cli.flags import AsJson, BoardSize, CalibrationFile, CameraHeight, Game, as_usage
from crokicam.cli.game_flags import with_photo_flags
from crokicam.cli.output import complain, print_json
from crokicam.cli.rule_flags import HomeFlag, HouseRules, PlayersFlag, RulesFlag, chosen_names, chosen_rules
from crokicam.cli.score_card import print_score_card
from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, GAMES, game_named

if TYPE_CHECKING:
    from crokicam.match import Match
    from crokicam.match.game import Lifted
    from crokicam.photo.results import PhotoScore

    # What was given for a round: its photo's score, its totals, or why neither could be had.
    Given = PhotoScore | tuple[int, int] | CrokicamError


_TOTALS = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")


@with_photo_flags(per_round=True)
def game(
    photos: Annotated[
        list[str],
        typer.Argument(metavar="IMAGE|FOLDER", help="A photo of each round's end, in order, or totals like 35-40."),
    ],
    game: Game = DEFAULT_GAME,
    rules: RulesFlag = None,
    players: PlayersFlag = None,
    house: HouseRules = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--side", metavar="NAME", help="A side's name, or 'NAME & NAME'. Give the lighter colour first."),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Store the game as a match.")] = False,
    as_json: AsJson = False,
    calibration: CalibrationFile = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    home: HomeFlag = None,
    *,
    options: dict[str, list[Any]],
) -> None:
    """Score a game from a photo of each round."""
    from crokicam.match import Match
    from crokicam.photo.scorer import Scorer
    from crokicam.store import MatchStore

    chosen = game_named(game)
    match = Match.start(chosen.match, chosen_rules(game, rules, players, house), chosen_names(names), play_on=True)
    sources = _sources(photos)
    _check_once_for_each(options, len(sources))
    lifted: Sequence[Lifted | None] = [None] * len(sources)
    for name in GAMES:
        lifted = options.pop(game_named(name).match.lifted_option or "", lifted)
    rounds: list[Given] = []
    for at, source in enumerate(sources):
        own: dict[str, Any] = {name: values[at] for name, values in options.items()}
        own |= match.game.photo_options(match.state.rules)
        with as_usage():
            scorer = Scorer(chosen.photo, calibration, camera_height, board_size, **own)
        try:
            rounds.append(scorer.score(source) if isinstance(source, str) else source)
        except CrokicamError as error:
            rounds.append(error)
    failures = _play(match, rounds, lifted)
    if as_json:
        print_json(match.state.as_json())
    else:
        print_score_card(match.state)
    if failures:
        unsaved = " Nothing was saved." if save else ""
        raise CrokicamError("bad_round", f"{failures} of {len(rounds)} rounds could not be scored.{unsaved} {_WAY_OUT}")
    if save:
        with MatchStore(home) as store:
            complain(f"Saved as match {store.keep(match).state.id}.")


_WAY_OUT = "In place of a photo you can give the round's totals, such as 35-40."


def _sources(names: list[str]) -> list[str | tuple[int, int]]:
    from crokicam.sources.folders import photos_in, reading

    sources: list[str | tuple[int, int]] = []
    for name in names:
        with reading(Path(name)):
            is_folder, is_file = Path(name).is_dir(), Path(name).is_file()
        if is_folder:
            sources += map(str, photos_in(name))
        elif not is_file and (totals := _TOTALS.fullmatch(name)):
            sources.append((int(totals[1]), int(totals[2])))
        else:
            sources.append(name)
    return sources


def _check_once_for_each(options: dict[str, list[Any]], rounds: int) -> None:
    for flag in (flag for name in GAMES for flag in game_named(name).photo_flags):
        if flag.option in options and len(options[flag.option]) != rounds:
            raise typer.BadParameter(
                f"give it once for each of the {rounds} rounds, or not at all.", param_hint=flag.name
            )


def _play(match: Match, rounds: list[Given], lifted: Sequence[Lifted | None]) -> int:
    """Add the rounds to the match, and return how many had to be left out."""
    from crokicam.match.events import Warn
    from crokicam.photo.results import PhotoScore

    game, failures = match.game, 0
    for event in game.sides_in([given for given in rounds if isinstance(given, PhotoScore)]):
        match.add(event)
    for number, (given, taken_out) in enumerate(zip(rounds, lifted, strict=True), 1):
        try:
            if isinstance(given, CrokicamError):
                raise given
            if isinstance(given, tuple):
                totals = game.typed_totals(match.state, given, taken_out)
                doubt = game.refusal(totals, match.state.play, match.state.rules)
                match.add(totals)
                if doubt:
                    match.add(Warn(kind="impossible", message=f"{game.round_word.capitalize()} {number}: {doubt}"))
            else:
                for event in game.from_photo(match.state, given, taken_out or (0, 0), None):
                    match.add(event)
        except CrokicamError as error:
            failures += 1
            complain(f"{game.round_word.capitalize()} {number}: {error.message}")
            match.add(Warn(kind=error.kind, message=f"Photo {number} is left out of the score."))
    return failures
