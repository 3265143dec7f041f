"""One shot cut out of a match's video, in a form that any browser plays whatever the phone recorded."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from threading import Lock

from crokicam.errors import CrokicamError
from crokicam.recordings.film import Film, even_size
from crokicam.recordings.footage import FilmedShot
from crokicam.review.pictures import MomentPictures

FOLDER = Path("cache", "clips")
# Enough to see the hand come in.
BEFORE_FLICK_S = 0.8
# Pieces are still by now. The ruling comes later only when a hand hid the board.
LONGEST_SHOT_S = 6.0
LONGEST_SIDE_PX = 960
CLIPS_KEPT = 40

# Encoding takes a core, and a browser asks for one clip several times over.
_encoding = Lock()


def span_of(shot: FilmedShot) -> tuple[float, float]:
    """Return when a shot's clip starts and ends."""
    return max(0.0, shot.flick_s - BEFORE_FLICK_S), min(shot.rest_s, shot.flick_s + LONGEST_SHOT_S)


def clip_of(moment: MomentPictures) -> Path:
    if (video := moment.video) is None:
        raise CrokicamError("no_picture", "There is no video of that shot.")
    shot = video.shot
    start_s, end_s = span_of(shot)
    path = moment.home / FOLDER / f"{moment.state.id}-{video.shot_id}-{shot.flick_s:.3f}.mp4"
    with _encoding:
        if not path.exists():
            with Film(path) as film:
                for frame in video.frames(start_s, end_s):
                    film.add(frame.time_s - start_s, frame.small(even_size(frame.size_px, LONGEST_SIDE_PX)))
            _prune(path.parent)
    return path


def forget_clips(home: Path, match_id: str) -> None:
    for path in (home / FOLDER).glob(f"{match_id}-*.mp4"):
        with suppress(OSError):
            path.unlink()


def _prune(folder: Path) -> None:
    with suppress(OSError):
        for path in sorted(folder.glob("*.mp4"), key=lambda path: path.stat().st_mtime)[:-CLIPS_KEPT]:
            path.unlink()
