"""Writing an annotated video."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from pathlib import Path

import av

from calibration.arrays import Image
from crokicam.errors import CrokicamError
from crokicam.files import move_into_place, scratch_in
from crokicam.sources.frame import Frame

FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska"}
LONGEST_SIDE_PX = 1920
TICK_S = Fraction(1, 1000)
# A ruling that comes with the end of the recording stays on screen for this long.
LAST_WORD_S = 2.0


def even_size(size_px: tuple[int, int], longest_side_px: int) -> tuple[int, int]:
    """Return a size shrunk to fit, and even in both directions as H.264 needs."""
    scale = min(1.0, longest_side_px / max(size_px))
    width, height = (2 * max(1, round(side * scale / 2)) for side in size_px)
    return width, height


class Film:
    """Writes H.264 with the frames' own times.

    The file takes its name on leaving the `with` block, unless that fails.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._held = path, ExitStack()
        if path.suffix.lower() not in FORMATS:
            raise CrokicamError("bad_option", f"The annotated video's name must end in {', '.join(FORMATS)}.")
        with self._writing():
            if path.exists() and not path.is_file():
                raise OSError("it is not a file")
            self._draft = self._held.enter_context(scratch_in(path.parent))
            self._file = self._draft.open("wb")
        self._container = av.open(self._file, "w", format=FORMATS[path.suffix.lower()])
        self._stream = self._container.add_stream("libx264", 30, options={"preset": "veryfast", "crf": "21", "bf": "0"})
        self._stream.codec_context.time_base = TICK_S
        self._last_tick = -1
        self._last_word: Image | None = None

    def size_for(self, frame: Frame) -> tuple[int, int]:
        return even_size(frame.size_px, LONGEST_SIDE_PX)

    def add(self, time_s: float, image: Image) -> None:
        """Encode a picture.

        One that is no later than the last follows it, as when a ruling comes with the end of a recording.
        """
        tick = max(round(time_s / TICK_S), self._last_tick + 1)
        self._last_word = image if tick > round(time_s / TICK_S) else None
        if self._last_tick < 0:
            self._stream.codec_context.height, self._stream.codec_context.width = image.shape[:2]
        picture = av.VideoFrame.from_ndarray(image, format="bgr24")
        picture.pts = self._last_tick = tick
        picture.time_base = TICK_S
        with self._writing():
            self._container.mux(self._stream.encode(picture))

    def __enter__(self) -> Film:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        is_wanted = error is None and self._last_tick >= 0
        try:
            with self._writing():
                with self._file, self._container:
                    if is_wanted and self._last_word is not None:
                        self.add(float(self._last_tick * TICK_S) + LAST_WORD_S, self._last_word)
                    self._container.mux(self._stream.encode() if is_wanted else [])
                if is_wanted:
                    move_into_place(self._draft, self._path)
        finally:
            self._held.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (OSError, av.FFmpegError) as error:
            raise CrokicamError("unwritable", f"{self._path} cannot be written: {error.strerror or error}.") from error
