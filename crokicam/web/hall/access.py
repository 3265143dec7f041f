"""Who may do what in a hall. Anyone may watch, the organiser may change anything, and a table its own game."""

from __future__ import annotations

import hmac
import re

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.joining import JOIN_PATH
from crokicam.web.access import Access, Role, is_same_secret
from crokicam.web.links import API
from crokicam.web.tokens import TOKEN_BYTES

_TABLE_PATH = re.compile(rf"{API}/tables/([0-9]{{1,3}})/")


class HallAccess(Access):
    def table_token(self, board: int) -> str | None:
        """Derive a table's token from the organiser's, which it does not reveal."""
        if (tokens := self.tokens) is None:
            return None
        return hmac.digest(tokens.control.encode(), b"table %d" % board, "sha256")[:TOKEN_BYTES].hex()

    def may_score(self, board: int, token: str) -> bool:
        return self.role_of(token) is Role.CONTROL or is_same_secret(token, self.table_token(board) or "")

    def lets_change(self, path: str, token: str) -> bool:
        if path == JOIN_PATH:  # its code is its proof
            return True
        if table := _TABLE_PATH.match(path):
            if not self.may_score(int(table[1]), token):
                raise CrokicamError("token_needed", f"To score board {table[1]}, scan the QR code that is on it.")
            return True
        if self.role_of(token) is not Role.CONTROL:
            raise CrokicamError("token_needed", "This needs the organiser's link. Ask the organiser for it.")
        return True
