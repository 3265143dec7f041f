"""The one way in which the keys of a user's file are normalised."""

from __future__ import annotations

import re

_BRITISH = {"center": "centre", "color": "colour", "disks": "discs"}


def plain_key(key: str) -> str:
    """In lower case and British spelling, with an underscore between words."""
    key = re.sub(r"[\s-]+", "_", key.strip().lower())
    for american, british in _BRITISH.items():
        key = key.replace(american, british)
    return key
