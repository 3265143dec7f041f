"""`crokicam demo`."""

from __future__ import annotations

from pathlib import Path

from crokicam.cli.flags import AsJson
from crokicam.cli.serving import DEFAULT_PORT, LOCALHOST, Host, Port, print_links


def demo(host: Host = LOCALHOST, port: Port = DEFAULT_PORT, as_json: AsJson = False) -> None:
    """Try everything on a bundled recording, with no camera. Nothing is kept."""
    from tempfile import TemporaryDirectory

    from crokicam.live import Setup
    from crokicam.recordings.sample import SAMPLE_CLIP
    from crokicam.web.access import Access, is_loopback
    from crokicam.web.addresses import Addresses
    from crokicam.web.launch import launch
    from crokicam.web.station import StartOptions
    from crokicam.web.tokens import TokenFile

    with TemporaryDirectory(prefix="crokicam-demo-") as folder:
        home = Path(folder)
        access = Access(None if is_loopback(host) else TokenFile(home))
        setup = Setup(source=str(SAMPLE_CLIP), rules={"preset": "tournament"}, board_name="Demo", loop=True, home=home)
        start = StartOptions(setup=setup, addresses=Addresses(host, port), access=access, is_demo=True)
        launch(start, lambda station: print_links(station.network.addresses, access, as_json))
