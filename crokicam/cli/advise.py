"""`crokicam advise`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from crokicam.cli.flags import AsJson
from crokicam.cli.output import print_json


def advise(
    position: Annotated[Path, typer.Argument(metavar="POSITION.json", help="The discs, the 20s and the shots left.")],
    as_json: AsJson = False,
) -> None:
    """Find the shot with the best chance of the round, by simulation."""
    from crokicam import coach

    advice = coach.advise(position)
    if as_json:
        print_json({"win": round(advice.win, 3), "shot": asdict(advice.shot)})
        return
    shot, (x, y) = advice.shot, advice.shot.start_mm
    print(f"{advice.words}.")
    print(f"Start at {x:.0f}, {y:.0f} mm, head {shot.heading_degrees:.1f} degrees, at {shot.speed_mm_s:.0f} mm/s.")
    print(f"Chance of the round: {advice.win:.0%} (simulated, with a tie as a half).")
