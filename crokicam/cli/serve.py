"""`crokicam serve`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from crokicam.cli.flags import GAME, AsJson, BoardSize, CalibrationFile, CameraHeight, as_usage
from crokicam.cli.rule_flags import HomeFlag, HouseRules, PlayersFlag, RulesFlag, given_settings
from crokicam.cli.serving import (
    DEFAULT_PORT,
    EVERY_ADDRESS,
    HOST,
    LOCALHOST,
    NETWORK,
    Certificate,
    HostNames,
    HttpsPort,
    Key,
    Port,
    print_links,
)
from crokicam.errors import CrokicamError


def serve(
    source: Annotated[
        str | None,
        typer.Argument(
            metavar="SOURCE",
            envvar="CROKICAM_SOURCE",
            help="phone, pi, usb, /dev/video0, rtsp://..., http://..., a video or none. By default, the app's choice.",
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
    host: Annotated[str | None, HOST] = None,
    port: Port = DEFAULT_PORT,
    https_port: HttpsPort = None,
    certificate: Certificate = None,
    key: Key = None,
    host_names: HostNames = None,
    hall_code: Annotated[
        str | None,
        typer.Option(
            "--hall", metavar="CODE", help="Join a hall by its code. It is remembered.", rich_help_panel=NETWORK
        ),
    ] = None,
    mqtt: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="CROKICAM_MQTT",
            help="Publish the score and events for Home Assistant: mqtt://USER:PASSWORD@HOST.",
            rich_help_panel=NETWORK,
        ),
    ] = None,
    only_links: Annotated[
        bool, typer.Option("--links", help="Print the links and QR code, and exit.", rich_help_panel=NETWORK)
    ] = False,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="Replace the links given out so far, at once.", rich_help_panel=NETWORK)
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Referee live, with a console for phones, a table display and a broadcast overlay."""
    from crokicam.home import data_folder
    from crokicam.sources.cameras import is_phone
    from crokicam.web.access import Access, is_loopback
    from crokicam.web.addresses import HTTPS_PORT_STEP, Addresses
    from crokicam.web.tokens import TokenFile, forget_tokens

    if key and not certificate:
        raise typer.BadParameter("It goes with --certificate.", param_hint="--key")
    folder, has_phone = data_folder(home), is_phone(source)
    if host is None:
        host = EVERY_ADDRESS if has_phone else LOCALHOST
    if https_port is None and (has_phone or certificate):
        https_port = port and port + HTTPS_PORT_STEP
    addresses = Addresses(host, port, https_port, certificate, key)
    if new_links:
        forget_tokens(folder)
    # Another name means a proxy in front, which brings the network to localhost.
    access = Access(None if is_loopback(host) and not host_names else TokenFile(folder), tuple(host_names or ()))
    if only_links or (new_links and _is_serving(folder)):
        print_links(addresses, access, as_json, has_phone)
        return

    from crokicam.hall.mqtt.connection import BrokerAddress
    from crokicam.live import Setup
    from crokicam.live.settings import remembered_game
    from crokicam.photo.boards import hints_for
    from crokicam.web.launch import launch
    from crokicam.web.station import StartOptions

    with as_usage():
        hints = hints_for(camera_height, board_size)
        broker = BrokerAddress.from_url(mqtt) if mqtt else None
    setup = Setup(
        source=source or None,
        game=game,
        rules=given_settings(game or remembered_game(folder), rules, players, house),
        calibration=calibration,
        hints=hints,
        board_name=board,
        home=folder,
    )
    start = StartOptions(setup=setup, addresses=addresses, access=access, hall_code=hall_code, home_assistant=broker)
    launch(start, lambda station: print_links(station.network.addresses, access, as_json, station.source == "phone"))


def _is_serving(folder: Path) -> bool:
    from crokicam.live.lock import sole_table

    try:
        with sole_table(folder):
            return False
    except CrokicamError as error:
        return error.kind == "already_serving"
