"""What `serve` and `demo` share: their flags, and telling people where to go."""

from __future__ import annotations

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from crokicam.cli.output import print_json

if TYPE_CHECKING:
    from crokicam.web.tokens import Tokens

LOCALHOST = "127.0.0.1"
DEFAULT_PORT = 8620
NETWORK = "Network"

Host = Annotated[
    str,
    typer.Option("--host", metavar="HOST", help="Use 0.0.0.0 to let phones and TVs in.", rich_help_panel=NETWORK),
]
Port = Annotated[
    int, typer.Option("--port", metavar="N", min=0, max=65535, help="0 takes any free port.", rich_help_panel=NETWORK)
]


def print_links(host: str, port: int, tokens: Tokens | None, as_json: bool = False) -> None:
    from crokicam.web.links import Links, origins

    links, *by_address = (Links.at(origin, tokens) for origin in origins(host, port))
    if as_json:
        print_json(asdict(links))
        return
    if tokens:
        _print_qr_code(links.console)
        print("Scan the code with a phone, or open the console's link. Whoever has it can change the score.\n")
    print(f"Console        {links.console}")
    for other in by_address:
        print(f"            or {other.console}")
    print(f"Table display  {links.table}\nOverlay        {links.overlay}")
    if not tokens:
        print("\nOnly this computer can open these. For phones and TVs, add --host 0.0.0.0.")
    sys.stdout.flush()


def _print_qr_code(link: str) -> None:
    import segno

    # Half blocks make the code a quarter the size, where the terminal's encoding has them.
    segno.make_qr(link).terminal(compact=sys.stdout.encoding.lower().startswith("utf"))
