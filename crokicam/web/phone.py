"""Where a phone's video enters the server."""

from __future__ import annotations

from crokicam.sources.cameras.phone import PhoneFeed, PhoneState
from crokicam.sources.cameras.phone_video import Take, chunks_in
from crokicam.web.limits import MB, Limits, RateLimit

# A tiny chunk still costs a frame's work, so each counts as at least this much.
LEAST_CHUNK_BYTES = 4000


class PhoneInlet:
    """Hands a phone's requests to its feed, within the limits."""

    def __init__(self, feed: PhoneFeed, limits: Limits) -> None:
        self._feed = feed
        bytes_per_s, requests_per_s = limits.phone_bytes_per_s, limits.phone_requests_per_s
        self._bytes = RateLimit(bytes_per_s, f"A phone may send {bytes_per_s / MB:g} MB of video a second.")
        self._requests = RateLimit(requests_per_s, f"A phone may make {requests_per_s:g} requests a second.")

    def report(self, phone: str, state: PhoneState, takes_over: bool) -> None:
        self._requests.spend(1)
        self._feed.report(phone, state, takes_over)

    def receive(self, take: Take, body: bytes) -> None:
        self._requests.spend(1)
        chunks = chunks_in(body)
        self._bytes.spend(sum(max(len(chunk.data), LEAST_CHUNK_BYTES) for chunk in chunks))
        self._feed.receive(take, chunks)
