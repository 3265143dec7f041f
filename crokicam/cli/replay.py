"""`crokicam replay`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.flags import (
    AsJson,
    BoardSize,
    CalibrationFile,
    CameraHeight,
    End,
    Game,
    Points,
    Start,
    as_usage,
    four_points,
)
from crokicam.cli.output import Force, ProgressBar, complain, print_json, printable
from crokicam.cli.rule_flags import HomeFlag, HouseRules, NamesFlag, PlayersFlag, RulesFlag, chosen_names, chosen_rules
from crokicam.cli.score_card import print_score_card, shot_line
from crokicam.games import DEFAULT_GAME, game_named
from crokicam.heap import loading, reuse_large_blocks

if TYPE_CHECKING:
    from crokicam.evening.finder import Stretch
    from crokicam.match import MatchState
    from crokicam.match.events import Event
    from crokicam.recordings.film import Film
    from crokicam.recordings.keeper import Keeper
    from crokicam.recordings.playback import Playback
    from crokicam.recordings.telling import Told

INTERRUPTED = 130


def replay(
    recording: Annotated[
        list[Path],
        typer.Argument(metavar="VIDEO", help="A video, its chapter files in order, or a folder of its frames."),
    ],
    game: Game = DEFAULT_GAME,
    rules: RulesFlag = None,
    players: PlayersFlag = None,
    house: HouseRules = None,
    sides: NamesFlag = None,
    start: Start = None,
    end: End = None,
    as_json: AsJson = False,
    save: Annotated[bool, typer.Option("--save", help="Keep each match, to review it in the console.")] = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="FILE.mp4", help="Write a video with the lines, values and score drawn in.")
    ] = None,
    fps: Annotated[float, typer.Option(metavar="N", help="For a folder: how many frames were taken a second.")] = 30,
    calibration: CalibrationFile = None,
    points: Points = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    force: Force = False,
    home: HomeFlag = None,
) -> None:
    """Find the matches in a recording, and referee each shot by shot."""
    reuse_large_blocks()
    with loading():
        import cv2

        from crokicam.files import guarding_outputs
        from crokicam.home import data_folder
        from crokicam.match import Match
        from crokicam.photo.boards import hints_for
        from crokicam.photo.files import is_among
        from crokicam.recordings.film import Film
        from crokicam.recordings.playback import Playback

    cv2.setNumThreads(1)  # the pictures are small, and its threads would spin against the decoder
    chosen = chosen_rules(game, rules, players, house)
    match = Match.start(game_named(game).match, chosen, chosen_names(sides), play_on=True)
    if annotate and is_among(annotate, recording):
        raise typer.BadParameter("that is the recording itself. Give another name.", param_hint="--annotate")
    with ExitStack() as stack:
        if annotate:
            stack.enter_context(guarding_outputs([annotate], data_folder(home), force, subject=recording[0].name))
        with as_usage():
            hints = hints_for(camera_height, board_size, four_points(points))
            playback = Playback(recording, match, calibration, hints, fps, start or 0.0, end)
            film = stack.enter_context(Film(annotate)) if annotate else None
        keeper = None
        if save:
            from crokicam.recordings.keeper import Keeper

            keeper = stack.enter_context(closing(Keeper(playback, home)))
        is_whole = _watch(playback, film, keeper, as_json)
        for warning in playback.last_warnings():
            complain(f"Warning: {warning.message}")
        if keeper:
            kept = [f"Saved as match {id[:8]}." for id in keeper.keep()]
            complain("\n".join(kept) or "No shot was seen, so nothing was saved.")
    if annotate and annotate.exists():
        complain(f"Saved {annotate}")
    raise typer.Exit(0 if is_whole else INTERRUPTED)


def _watch(playback: Playback, film: Film | None, keeper: Keeper | None, as_json: bool) -> bool:
    """Print each match as it is found. Return False if the user stopped it; what was scored until then stands."""
    from crokicam.recordings.telling import Teller

    teller, shown = Teller(playback.finder), None
    playback.needs_every_frame = film is not None

    bar = ProgressBar("Watching")

    def tell(every: Iterable[Told]) -> None:
        if not as_json and (lines := [line for told in every for line in _account(told.record.event, told.state)]):
            with bar.aside():
                print(*lines, sep="\n", flush=True)

    def take(found: list[Stretch]) -> None:
        for stretch in found:
            if keeper:
                keeper.add(stretch)
            tell(teller.rest_of(stretch))
            with bar.aside():
                _report(playback, stretch, as_json)

    try:
        for step in playback.steps():
            take(step.found)
            tell(teller.news())
            frame, state = step.frame, playback.finder.latest.state
            if film and frame and shown != (frame.time_s, state):
                picture = playback.watcher.draw(frame.small(film.size_for(frame)), state)
                film.add(frame.time_s - playback.start_s, picture)
                shown = frame.time_s, state
            if step.share_done is not None:
                bar.show(step.share_done)
    except KeyboardInterrupt:
        take(playback.stop())
        return False
    finally:
        bar.close()
    return True


def _account(event: Event, state: MatchState) -> Iterator[str]:
    """Yield the lines that tell of one event as it is ruled."""
    from crokicam.match.events import Play, Sighted, Undo
    from crokicam.match.rounds import Flag

    shots = state.shown.shots
    if isinstance(event, Play) and event.id is not None:
        if len(shots) == 1:
            yield f"{state.game.round_word.capitalize()} {state.shown.id}"
        yield shot_line(state, event.id)
    elif isinstance(event, Undo):
        yield "     The last ruling is withdrawn, on what was seen next."
    elif isinstance(event, Sighted) and shots and Flag.OVERRULED in shots[-1].flags:
        yield shot_line(state, shots[-1].id)


def _report(playback: Playback, stretch: Stretch, as_json: bool) -> None:
    """Print a finished match, or say that a warm-up was left out."""
    from crokicam.sources.recording import clock

    state = stretch.match.state
    if stretch.is_warm_up:
        if times_s := [shot.time_s or 0 for shot in state.all_shots()]:
            shots = "1 shot" if len(times_s) == 1 else f"{len(times_s)} shots"
            complain(f"Warm-up, not counted: {shots} from {clock(times_s[0])} to {clock(times_s[-1])}.")
        return
    if as_json:
        print_json(playback.json_of(state))
    elif playback.stills:
        for still in playback.stills:
            rows = still.score.rows() if still.score else []
            told = ", ".join(f"{row.name} {row.points} ({row.detail})" for row in rows) or still.message
            print(printable(f"Picture {still.number}: {told}"))
    else:
        print()
        print_score_card(state)
        sys.stdout.flush()
        return
    for warning in state.warnings:
        complain(f"Warning: {warning.message}")
