"""`crokicam serve`."""

from __future__ import annotations

from typing import Annotated

import typer

from crokicam.cli.flags import GAME, AsJson, BoardSize, CalibrationFile, CameraHeight, as_usage
from crokicam.cli.rule_flags import HomeFlag, HouseRules, PlayersFlag, RulesFlag, given_settings
from crokicam.cli.serving import DEFAULT_PORT, LOCALHOST, NETWORK, Host, Port, print_links


def serve(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            envvar="CROKICAM_SOURCE",
            help="pi, usb, /dev/video0, rtsp://..., http://... or a video file. With none, you score by hand.",
        ),
    ] = None,
    game: Annotated[str | None, GAME] = None,
    rules: RulesFlag = None,
    players: PlayersFlag = None,
    house: HouseRules = None,
    board: Annotated[str | None, typer.Option(metavar="NAME", help="The board's name. It is remembered.")] = None,
    calibration: CalibrationFile = None,
    camera_height: CameraHeight = None,
    board_size: BoardSize = None,
    home: HomeFlag = None,
    host: Host = LOCALHOST,
    port: Port = DEFAULT_PORT,
    host_names: Annotated[
        list[str] | None,
        typer.Option("--allow-host", metavar="NAME", help="Another name to answer to.", rich_help_panel=NETWORK),
    ] = None,
    only_links: Annotated[
        bool, typer.Option("--links", help="Print the links and QR code, and exit.", rich_help_panel=NETWORK)
    ] = False,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="Replace the links given out so far.", rich_help_panel=NETWORK)
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Referee live, with a console for phones, a table display and a broadcast overlay."""
    from crokicam.home import data_folder
    from crokicam.web.access import Access, is_loopback
    from crokicam.web.tokens import forget_tokens, stored_tokens

    folder = data_folder(home)
    if new_links:
        forget_tokens(folder)
    # Another name means a proxy in front, which brings the network to localhost.
    tokens = None if is_loopback(host) and not host_names else stored_tokens(folder)
    if only_links:
        print_links(host, port, tokens, as_json)
        return

    from crokicam.live import Setup
    from crokicam.live.settings import remembered_game
    from crokicam.photo.boards import hints_for
    from crokicam.web.launch import launch

    with as_usage():
        hints = hints_for(camera_height_mm=camera_height, board_size_mm=board_size)
    setup = Setup(
        source=source or None,
        game=game,
        rules=given_settings(game or remembered_game(folder), rules, players, house),
        calibration=calibration,
        hints=hints,
        board_name=board,
        home=folder,
    )
    access = Access(tokens, tuple(host_names or ()))
    launch(setup, host, port, access, announce=lambda port: print_links(host, port, tokens, as_json))
