"""One board through an evening: its camera, its referee and its match. Nothing here knows of the web."""

from crokicam.live.setup import Setup
from crokicam.live.snapshots import Snapshot
from crokicam.live.table import Table

__all__ = ["Setup", "Snapshot", "Table"]
