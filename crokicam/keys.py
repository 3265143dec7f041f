"""The one way in which the keys of a user's file are normalised."""

from __future__ import annotations

import re
from functools import lru_cache

_BRITISH = {"center": "centre", "color": "colour", "disks": "discs"}


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    """In lower case and British spelling, with an underscore between words."""
    key = re.sub(r"[\s-]+", "_", key.strip().lower())
    for american, british in _BRITISH.items():
        key = key.replace(american, british)
    return key
