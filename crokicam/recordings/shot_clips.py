"""Live play's footage: a clip of each shot, in the data folder's `shots/MATCH_ID/SHOT_ID.clip`.

A file is one line of JSON, a `ClipHeader`, and then the packets in the order of decoding. Each packet is its time in
seconds, 1 for a key frame, its length, and one encoded frame. Packets that were copied from a camera show the whole
room, so a clip is only ever read through `ShotClip.frames`, which crops it.
"""

from __future__ import annotations

import shutil
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from crokicam.errors import CrokicamError
from crokicam.files import drafting
from crokicam.match.rounds import Played
from crokicam.recordings.footage import FilmedShot
from crokicam.sources.cropping import Box, cropped
from crokicam.sources.frame import Frame
from crokicam.sources.packets import Codec, Coding, Packet, decoded
from crokicam.sources.recording import ROUNDING_S

FOLDER = "shots"
VERSION = 1
SUFFIX = ".clip"
PACKET_HEADER = struct.Struct(">dBI")
# A flick is worked out from the path after it, and may lie this long before the first frame that shows anything.
LATE_START_S = 0.3


class ClipHeader(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    codec: Codec
    extradata: bytes
    crop_px: Box | None  # the part of the decoded picture to show, or None if it was cropped before encoding
    start_s: float  # packets from before this are there only to decode the later ones
    shot: FilmedShot  # with the camera of the cropped picture


@dataclass(frozen=True)
class ShotClip:
    header: ClipHeader
    packets: tuple[Packet, ...]

    @property
    def size_bytes(self) -> int:
        return sum(len(packet.data) for packet in self.packets)

    def frames(self) -> Iterator[Frame]:
        """Decode the clip, cropped to the board and timed by the camera's clock."""
        return self._frames_of(self.packets)

    def _frames_of(self, packets: tuple[Packet, ...]) -> Iterator[Frame]:
        box = self.header.crop_px
        for frame in decoded(packets):
            fits = not box or (box.left + box.width <= frame.size_px[0] and box.top + box.height <= frame.size_px[1])
            if fits and frame.time_s >= self.header.start_s - ROUNDING_S:
                yield cropped(frame, box) if box else frame

    def frame_at(self, time_s: float) -> Frame:
        """Return the first frame from this time on, or else the last."""
        keys = (at for at, packet in enumerate(self.packets) if packet.is_key and packet.time_s <= time_s)
        frame = None
        for frame in self._frames_of(self.packets[max(keys, default=0) :]):
            if frame.time_s >= time_s - ROUNDING_S:
                break
        if frame is None:
            raise _damaged()
        return frame


class MatchClips:
    """The clips of one match. A clip that is damaged, or from a newer release, counts as missing."""

    def __init__(self, home: Path, match_id: str) -> None:
        self._folder = home / FOLDER / match_id

    def __bool__(self) -> bool:
        return bool(self._files())

    @property
    def size_bytes(self) -> int:
        with suppress(OSError):  # they are being deleted
            return sum(path.stat().st_size for path in self._files())
        return 0

    def header_of(self, shot: Played) -> ClipHeader | None:
        """Return the header of the shot's clip. A clip of another time shows a shot that had the same id."""
        with suppress(OSError, ValueError), self._path(shot.id).open("rb") as file:
            header = ClipHeader.model_validate_json(file.readline())
            if shot.time_s is not None and header.start_s - LATE_START_S <= shot.time_s <= header.shot.rest_s:
                return header
        return None

    def read(self, shot_id: int) -> ShotClip:
        try:
            with self._path(shot_id).open("rb") as file:
                header, packets = ClipHeader.model_validate_json(file.readline()), []
                coding = Coding(header.codec, header.extradata)
                while packet_header := file.read(PACKET_HEADER.size):
                    time_s, is_key, length = PACKET_HEADER.unpack(packet_header)
                    packets.append(Packet(coding, time_s, bool(is_key), file.read(length)))
        except (OSError, ValueError, struct.error):
            raise _damaged() from None
        return ShotClip(header, tuple(packets))

    def write(self, shot_id: int, clip: ShotClip) -> None:
        with drafting(self._path(shot_id)) as draft, draft.open("wb") as file:
            file.write(clip.header.model_dump_json().encode() + b"\n")
            for packet in clip.packets:
                file.write(PACKET_HEADER.pack(packet.time_s, packet.is_key, len(packet.data)))
                file.write(packet.data)

    def delete(self) -> None:
        try:
            shutil.rmtree(self._folder)
        except FileNotFoundError:
            return
        except OSError as error:
            raise CrokicamError("unwritable", f"{error.filename} cannot be deleted: {error.strerror}.") from None

    def _files(self) -> list[Path]:
        return list(self._folder.glob(f"*{SUFFIX}"))

    def _path(self, shot_id: int) -> Path:
        return self._folder / f"{shot_id}{SUFFIX}"


def _damaged() -> CrokicamError:
    return CrokicamError("no_picture", "The footage of that shot is damaged, or has been deleted.")
