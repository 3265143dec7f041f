"""How a board asks the hall that its code names to let it join."""

from __future__ import annotations

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.codes import JoinCode
from crokicam.hall.mqtt.messages import Membership

JOIN_PATH = "/api/v1/join"
ANSWER_WITHIN_S = 10
ANSWER_LIMIT_BYTES = 100_000  # room for a certificate authority
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def ask_to_join(text: str) -> Membership:
    code = JoinCode.read(text)
    try:
        with closing(HTTPConnection(code.host, code.port, timeout=ANSWER_WITHIN_S)) as hall:
            hall.request("POST", JOIN_PATH, json.dumps({"secret": code.secret}), {"Content-Type": "application/json"})
            response = hall.getresponse()
            answer = json.loads(response.read(ANSWER_LIMIT_BYTES))
        if response.status != 200:
            raise CrokicamError("bad_code", f"{answer['error']['message']:.300}")
        membership = Membership.model_validate(answer)
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        message = f"No hall answers at {code.host}. Check that it is running, and that both are on the same network."
        raise CrokicamError("no_hall", message) from None
    if membership.broker.host not in THIS_MACHINE:
        return membership
    return membership.model_copy(update={"broker": membership.broker.but(host=code.host)})
