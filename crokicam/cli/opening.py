"""`crokicam app`, which is also what `crokicam` alone does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.rule_flags import HomeFlag
from crokicam.cli.serving import DEFAULT_PORT, LOCALHOST
from crokicam.errors import CrokicamError

if TYPE_CHECKING:
    from threading import Thread

    from crokicam.web.station import Station

# A browser that was not running yet may keep its starter waiting until it is closed.
BROWSER_PATIENCE_S = 10.0


def open_app(
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="If it is busy, a free one is taken.")
    ] = DEFAULT_PORT,
    home: HomeFlag = None,
) -> None:
    """Open crokicam in the browser. The camera, phones and all else are chosen there."""
    from crokicam.home import data_folder
    from crokicam.live import Setup
    from crokicam.web.access import Access
    from crokicam.web.addresses import Addresses
    from crokicam.web.launch import launch
    from crokicam.web.running import find_running
    from crokicam.web.station import StartOptions

    folder = data_folder(home)
    start = StartOptions(setup=Setup(home=folder), addresses=Addresses(LOCALHOST, port), access=Access(), is_app=True)
    try:
        launch(start, _announce)
    except CrokicamError as error:
        running = find_running(folder) if error.kind == "already_serving" else None
        if running is None:
            raise
        link = running.console_link(folder)
        print(f"crokicam is already open at {link}", flush=True)
        _open_browser(link).join(BROWSER_PATIENCE_S)


def _announce(station: Station) -> None:
    link = f"{station.network.addresses.own_origin()}/"
    print(f"crokicam is open at {link}\nTo stop it, choose Quit in its menu, or press Ctrl-C here.", flush=True)
    _open_browser(link)


def _open_browser(link: str) -> Thread:
    import webbrowser
    from threading import Thread

    opening = Thread(target=webbrowser.open, args=(link,), name="browser", daemon=True)
    opening.start()
    return opening
