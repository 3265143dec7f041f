"""`crokicam hall`."""

from __future__ import annotations

import sys
from contextlib import ExitStack
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.flags import AsJson, as_usage
from crokicam.cli.output import complain, print_json
from crokicam.cli.rule_flags import HomeFlag
from crokicam.cli.serving import EVERY_ADDRESS, LOCALHOST, NETWORK, HostNames, Port, print_qr_code

if TYPE_CHECKING:
    from crokicam.web.hall.site import HallSite

HOST_HELP = "Usually 0.0.0.0, which lets phones and TVs in. For --demo it is this computer alone."
MQTT_HELP = "Reach camera boards through this broker, and start none: mqtt://USER:PASSWORD@HOST:PORT."
HALL_PORT = 8630


def hall(
    demo: Annotated[bool, typer.Option("--demo", help="Show a made-up evening in progress. Nothing is kept.")] = False,
    home: HomeFlag = None,
    host: Annotated[str | None, typer.Option("--host", metavar="HOST", help=HOST_HELP, rich_help_panel=NETWORK)] = None,
    port: Port = HALL_PORT,
    host_names: HostNames = None,
    mqtt: Annotated[
        str | None, typer.Option(metavar="URL", envvar="CROKICAM_MQTT", help=MQTT_HELP, rich_help_panel=NETWORK)
    ] = None,
    mqtt_port: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=65535,
            help="For the hall's own broker. Usually --port plus 1.",
            rich_help_panel=NETWORK,
        ),
    ] = None,
    new_links: Annotated[
        bool,
        typer.Option(
            "--new-links", help="Replace the organiser's link and the tables' codes.", rich_help_panel=NETWORK
        ),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run a club night or tournament: draws, results from phones and cameras, and a big screen."""
    from tempfile import TemporaryDirectory

    from crokicam.hall.log import FOLDER
    from crokicam.hall.mqtt.cameras import OwnBroker
    from crokicam.hall.mqtt.connection import BrokerAddress
    from crokicam.home import data_folder
    from crokicam.live.lock import sole_table
    from crokicam.web.access import is_loopback
    from crokicam.web.addresses import Addresses
    from crokicam.web.hall.access import HallAccess
    from crokicam.web.launch import launch_hall
    from crokicam.web.tokens import TokenFile, forget_tokens

    host = host or (LOCALHOST if demo else EVERY_ADDRESS)
    own_broker = None if demo else OwnBroker(host, (port and port + 1) if mqtt_port is None else mqtt_port)
    with as_usage():
        broker = BrokerAddress.from_url(mqtt) if mqtt else own_broker
    with ExitStack() as opened:
        scratch = opened.enter_context(TemporaryDirectory(prefix="crokicam-demo-")) if demo else None
        folder = (Path(scratch) if scratch else data_folder(home)) / FOLDER
        if new_links:
            with sole_table(folder):  # a hall that is running keeps its links
                forget_tokens(folder)
        is_private = is_loopback(host) and not host_names
        access = HallAccess(None if is_private else TokenFile(folder), tuple(host_names or ()))
        announce = partial(_print_links, as_json=as_json)
        launch_hall(folder, Addresses(host, port), access, broker, announce, is_demo=demo)


def _print_links(site: HallSite, as_json: bool) -> None:
    from crokicam.web.hall.links import HallLinks, name_for_phones
    from crokicam.web.links import origin_at

    links = HallLinks.at(origin_at(name_for_phones(site.host), site.port), site.access)
    if as_json:
        print_json(asdict(links))
    else:
        if site.access.tokens:
            print_qr_code(links.organiser)
            print(
                "Open the organiser's link here, or scan the code with a phone. Whoever has it can change any result.\n"
            )
        print(f"Organiser   {links.organiser}\nBig screen  {links.screen}\nPlayers     {links.players}")
        if not site.access.tokens:
            print("\nOnly this computer can open these. For phones and TVs, add --host 0.0.0.0.")
        sys.stdout.flush()
    if site.cameras.notice:
        complain(site.cameras.notice)
