"""The checks that every request passes before it reaches a route."""

from __future__ import annotations

from collections.abc import Collection

from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from crokicam.errors import CrokicamError
from crokicam.web.access import Access, Role, is_loopback, is_same_origin
from crokicam.web.limits import JSON_BYTES, KB, MB, PHONE_VIDEO_BYTES, PHOTO_BYTES, VIDEO_PIECE_BYTES
from crokicam.web.links import API
from crokicam.web.refusals import refusal

READING_METHODS = ("GET", "HEAD")
PHONE_VIDEO_PATH = f"{API}/phone/video"
# The only changes that the camera's token may make.
FILMING_PATHS = (PHONE_VIDEO_PATH, f"{API}/phone/status")
# Its body is too large to hold in memory. The route writes it to the disk, within a limit of its own.
RESTORE_PATH = f"{API}/backup/restore"
FOREIGN_PAGE = "Pages from other sites may not use this board."
POLICY_VIOLATION = 1008  # a WebSocket close code
HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),  # a link's token stays here
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-cache"),  # an upgrade shows at the next reload
]


class Guard:
    """Checks Host, Origin and size, finds the caller's role, and lets only the control token change anything.

    Changes are told by their method, and only `public_paths` can be read with no token, so a new route is guarded
    without asking for it. Without `public_paths`, each route says for itself who may read it.
    """

    def __init__(self, app: ASGIApp, access: Access, public_paths: Collection[str] | None = None) -> None:
        self.app = app
        self._public_paths = public_paths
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
            if _is_change(scope) and _own_path(scope) != RESTORE_PATH:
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
            raise CrokicamError("foreign_origin", FOREIGN_PAGE)
        scheme, _, bearer = caller.headers.get("authorization", "").partition(" ")
        # Pictures and WebSockets cannot send a header, so they carry the token in their address.
        token = bearer.strip() if scheme.lower() == "bearer" else caller.query_params.get("token", "")
        token = self.access.token_of(token, is_this_computer(caller))
        caller.state.access, caller.state.token = self.access, token
        path = _own_path(caller.scope)
        is_filming = path in FILMING_PATHS and self.access.is_camera(token)
        if _is_change(caller.scope) and not is_filming and not self.access.lets_change(path, token):
            require(caller, Role.CONTROL)
        is_private = self._public_paths is not None and path.startswith(API) and path not in self._public_paths
        if is_private and not _is_change(caller.scope):
            require(caller, Role.VIEW)
            # Such a page could not read the answer, but it could switch a camera on, or have a backup made.
            if _is_embedded_elsewhere(caller):
                raise CrokicamError("foreign_origin", FOREIGN_PAGE)


def is_this_computer(caller: HTTPConnection) -> bool:
    """Whether the caller's address and the name that it used are both loopback.

    A proxy on this computer also connects from it, but passes on its caller's address or the name that they used.
    """
    return caller.client is not None and is_loopback(caller.client.host) and is_loopback(caller.url.hostname or "")


def _is_embedded_elsewhere(caller: HTTPConnection) -> bool:
    """Whether this fetches a picture for another site's page. Such a request has no Origin."""
    return caller.headers.get("sec-fetch-site") == "cross-site" and caller.headers.get("sec-fetch-mode") == "no-cors"


def _own_path(scope: Scope) -> str:
    """Return the path without the prefix under which its part is served."""
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


def _is_change(scope: Scope) -> bool:
    return scope["type"] == "http" and scope["method"] not in READING_METHODS


def _size_limit(path: str) -> tuple[int, str]:
    """Return the most bytes that a request to this path may hold, and what to say of one that holds more."""
    if path.endswith(("/photo", "/overlay/logo")):
        return PHOTO_BYTES, f"A photo may be up to {PHOTO_BYTES // MB} MB."
    if path == PHONE_VIDEO_PATH:
        return PHONE_VIDEO_BYTES, f"A phone may send up to {PHONE_VIDEO_BYTES // MB} MB of video at a time."
    if path.startswith(f"{API}/uploads/") and path.endswith("/piece"):
        return VIDEO_PIECE_BYTES, f"A piece of a video may be up to {VIDEO_PIECE_BYTES // MB} MB."
    return JSON_BYTES, f"A request may be up to {JSON_BYTES // KB} KB."


async def _limited_body(request: Request) -> bytes:
    limit, refused = _size_limit(_own_path(request.scope))
    too_large = CrokicamError("too_large", refused)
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
    """Look up the caller's role afresh, as the links may be replaced while a stream is open."""
    access: Access = caller.state.access
    return access.role_of(caller.state.token)


def require(caller: HTTPConnection, needed: Role) -> None:
    if role_of(caller) >= needed:
        return
    if role_of(caller) is Role.VIEW:
        raise CrokicamError("read_only", "This link can only watch. Scan the console's QR code to make changes.")
    if caller.state.token and not caller.state.access.is_camera(caller.state.token):
        raise CrokicamError("token_needed", "This link is an old one, or another board's. Scan this board's QR code.")
    raise CrokicamError("token_needed", "This needs the board's link. Scan its QR code.")
