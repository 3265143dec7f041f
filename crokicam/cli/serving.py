"""What the commands that start a server share: their flags, and printing the links."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.output import print_json

if TYPE_CHECKING:
    from crokicam.web.access import Access
    from crokicam.web.addresses import Addresses

LOCALHOST = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"
DEFAULT_PORT = 8620
NETWORK = "Network"

HOST = typer.Option("--host", metavar="HOST", help="Use 0.0.0.0 to let phones and TVs in.", rich_help_panel=NETWORK)
Host = Annotated[str, HOST]
Port = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.", rich_help_panel=NETWORK)
]
HostNames = Annotated[
    list[str] | None,
    typer.Option("--allow-host", metavar="NAME", help="Another name to answer to.", rich_help_panel=NETWORK),
]
HttpsPort = Annotated[
    int | None,
    typer.Option(
        "--https-port",
        metavar="N",
        min=0,
        max=65535,
        help="Serve HTTPS too. A phone as the camera needs it, and gets --port plus 100.",
        rich_help_panel=NETWORK,
    ),
]
Certificate = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Your own PEM certificate, for HTTPS with no warning.", rich_help_panel=NETWORK),
]
Key = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The certificate's key, if it is apart.", rich_help_panel=NETWORK)
]


def print_links(addresses: Addresses, access: Access, as_json: bool = False, is_phone: bool = False) -> None:
    """Print each page's link, and a QR code of the console's. With `is_phone` the code is the camera page's."""
    from crokicam.web.links import PageLinks, camera_link, origins

    tokens, secure_origin = access.tokens, addresses.secure_origin(access)
    links, *by_address = (PageLinks.at(origin, tokens) for origin in origins(addresses.host, addresses.port))
    extra = {"console_https": PageLinks.at(secure_origin, tokens).console} if secure_origin else {}
    if is_phone and secure_origin:
        extra["camera"] = camera_link(addresses.camera_origin(access), tokens)
        extra["camera_https"] = camera_link(secure_origin, tokens)
    if as_json:
        print_json(asdict(links) | extra)
        return
    if is_phone:
        if tokens:
            print_qr_code(extra["camera"])
            print("Scan the code with the phone that will film. It must be on the same Wi-Fi as this computer.")
            print("Open the console's link here or on another phone. Whoever has it can change the score.\n")
        print(f"Camera         {extra['camera']}")
    elif tokens:
        print_qr_code(links.console)
        print("Scan the code with a phone, or open the console's link. Whoever has it can change the score.\n")
    print(f"Console        {links.console}")
    for other in by_address:
        print(f"            or {other.console}")
    if secure_origin and not is_phone:
        print(f"            or {extra['console_https']}")
    print(f"Table display  {links.table}\nOverlay        {links.overlay}")
    if not tokens:
        print("\nOnly this computer can open these. Let phones and TVs in under Menu, or add --host 0.0.0.0.")
    sys.stdout.flush()


def print_qr_code(link: str) -> None:
    import segno

    # Half blocks make the code a quarter the size, where the terminal's encoding has them.
    segno.make_qr(link).terminal(compact=sys.stdout.encoding.lower().startswith("utf"))
