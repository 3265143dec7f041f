"""The checks that every request passes before it reaches a route."""

from __future__ import annotations

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crokicam.errors import CrokicamError
from crokicam.web.access import Access, Role, is_same_origin
from crokicam.web.limits import JSON_BYTES, KB, MB, PHOTO_BYTES
from crokicam.web.refusals import refusal

READING_METHODS = ("GET", "HEAD")
POLICY_VIOLATION = 1008  # a WebSocket close code
HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # a link's token stays here
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),  # an upgrade shows at the next reload
]


class Guard:
    """Checks Host, Origin and size, finds the caller's role, and lets only the control token change anything.

    Changes are told by their method, so a new route is guarded without asking for it.
    """

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *HEADERS]
            await send(message)

        try:
            self._admit(HTTPConnection(scope))
            if _is_change(scope):
                receive = _replaying(await _limited_body(Request(scope, receive)), receive)
        except ClientDisconnect:
            pass
        except CrokicamError as error:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": POLICY_VIOLATION})
            else:
                await refusal(error)(scope, receive, send_with_headers)
        else:
            await self.app(scope, receive, send_with_headers)

    def _admit(self, caller: HTTPConnection) -> None:
        host = caller.headers.get("host", "")
        if not self.access.knows_host(host):
            raise CrokicamError(
                "unknown_host", "This board does not answer to that name. Use its address, or add --allow-host NAME."
            )
        if not is_same_origin(caller.headers.get("origin"), host):
            raise CrokicamError("foreign_origin", "Pages from other sites may not use this board.")
        scheme, _, bearer = caller.headers.get("authorization", "").partition(" ")
        # Pictures and WebSockets cannot send a header, so they carry the token in their address.
        token = bearer.strip() if scheme.lower() == "bearer" else caller.query_params.get("token", "")
        caller.state.role = self.access.role_of(token)
        if _is_change(caller.scope):
            require(caller, Role.CONTROL)


def _is_change(scope: Scope) -> bool:
    return scope["type"] == "http" and scope["method"] not in READING_METHODS


async def _limited_body(request: Request) -> bytes:
    is_photo = request.scope["path"].endswith("/photo")
    limit = PHOTO_BYTES if is_photo else JSON_BYTES
    too_large = CrokicamError(
        "too_large",
        f"A photo may be up to {limit // MB} MB." if is_photo else f"A request may be up to {limit // KB} KB.",
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive_again() -> Message:
        return unread.pop() if unread else await receive()

    return receive_again


def role_of(caller: HTTPConnection) -> Role:
    return Role(caller.state.role)


def require(caller: HTTPConnection, needed: Role) -> None:
    if role_of(caller) >= needed:
        return
    if role_of(caller) is Role.VIEW:
        raise CrokicamError("read_only", "This link can only watch. Scan the console's QR code to make changes.")
    raise CrokicamError("token_needed", "This needs the board's link. Scan its QR code, or open the link it printed.")
