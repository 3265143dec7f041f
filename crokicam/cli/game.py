"""`crokicam game`: a whole game from one photo of each round."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from crokicam.cli.flags import AsJson, BoardSize, CalibrationFile, CameraHeight, Game, as_usage
from crokicam.cli.output import complain, print_json
from crokicam.cli.rule_flags import HomeFlag, HouseRules, PlayersFlag, RulesFlag, chosen_names, chosen_rules
from crokicam.cli.score import lifted_twenties
from crokicam.cli.score_card import print_score_card
from crokicam.errors import CrokicamError
from crokicam.games import DEFAULT_GAME, game_named

if TYPE_CHECKING:
    from crokicam.match import Match
    from crokicam.match.game import Lifted
    from crokicam.photo.results import PhotoScore

    # What was given for a round: its photo's score, its totals, or why neither could be had.
    Given = PhotoScore | tuple[int, int] | CrokicamError


_TOTALS = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")


def game(
    photos: Annotated[
        list[str],
        typer.Argument(metavar="IMAGE|FOLDER...", help="A photo of each round's end, in order, or totals like 35-40."),
    ],
    game: Game = DEFAULT_GAME,
    rules: RulesFlag = None,
    players: PlayersFlag = None,
    house: HouseRules = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--side", metavar="NAME", help="A side's name, or 'NAME & NAME'. Give the lighter colour first."),
    ] = None,
    twenties: Annotated[
        list[str] | None,
        typer.Option(
            metavar="red=2,black=1",
            help="Once for each round: its lifted 20s, by colour, or as 2,1 with the lighter colour first.",
            rich_help_panel="Crokinole",
        ),
    ] = None,
    queens: Annotated[
        list[str] | None,
        typer.Option(
            "--queen-covered-by", metavar="white|black", help="Once for each board.", rich_help_panel="Carrom"
        ),
    ] = None,
    save: Annotated[bool, typer.Option("--save", help="Store the game as a match.")] = False,
    as_json: AsJson = False,
    calibration: CalibrationFile = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    home: HomeFlag = None,
) -> None:
    """Score a game from a photo of each round."""
    from crokicam.match import Match
    from crokicam.photo.scorer import Scorer
    from crokicam.store import MatchStore

    chosen = game_named(game)
    match = Match.start(chosen.match, chosen_rules(game, rules, players, house), chosen_names(names), play_on=True)
    sources = _sources(photos)
    lifted = [lifted_twenties(text) for text in _per_round(twenties, sources, "--twenties")]
    options: dict[str, Any] = match.game.photo_options(match.state.rules)
    rounds: list[Given] = []
    for source, queen in zip(sources, _per_round(queens, sources, "--queen-covered-by"), strict=True):
        with as_usage():
            scorer = Scorer(chosen.photo, calibration, camera_height, board_size, queen=queen, **options)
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


def _per_round(values: list[str] | None, rounds: Sequence[object], flag: str) -> list[str | None]:
    if values and len(values) != len(rounds):
        raise typer.BadParameter(f"give it once for each of the {len(rounds)} rounds, or not at all.", param_hint=flag)
    return [*values] if values else [None] * len(rounds)


def _play(match: Match, rounds: list[Given], lifted: Sequence[Lifted | None]) -> int:
    """Add the rounds to the match, and return how many had to be left out."""
    from crokicam.match.events import Warn
    from crokicam.photo.results import PhotoScore

    game, failures = match.game, 0
    for event in game.sides_in([given for given in rounds if isinstance(given, PhotoScore)]):
        match.add(event)
    for number, (given, twenties) in enumerate(zip(rounds, lifted, strict=True), 1):
        try:
            if isinstance(given, CrokicamError):
                raise given
            if isinstance(given, tuple):
                totals = game.parse({"type": "totals", "points": given, **_typed_twenties(twenties, match)})
                doubt = game.refusal(totals, match.state.play, match.state.rules)
                match.add(totals)
                if doubt:
                    match.add(Warn(kind="impossible", message=f"{game.round_word.capitalize()} {number}: {doubt}"))
            else:
                for event in game.from_photo(match.state, given, twenties or (0, 0), None):
                    match.add(event)
        except CrokicamError as error:
            failures += 1
            complain(f"{game.round_word.capitalize()} {number}: {error.message}")
            match.add(Warn(kind=error.kind, message=f"Photo {number} is left out of the score."))
    return failures


def _typed_twenties(twenties: Lifted | None, match: Match) -> dict[str, Sequence[int]]:
    """The 20s of a round that was given as its totals."""
    from crokicam.games.crokinole.match.photos import twenties_by_side

    if twenties is None or (not isinstance(twenties, Mapping) and not any(twenties) and match.game.name == "carrom"):
        return {}
    if match.game.name == "carrom":
        raise CrokicamError("bad_option", "Carrom has no 20s.")
    return {"twenties": twenties_by_side(twenties, [team.colour for team in match.state.teams])}
