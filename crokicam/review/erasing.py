"""Erasing a match, with all that is kept of it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from crokicam.broadcast.studio import FOLDER as PUBLISHED_FOLDER
from crokicam.coach.cache import forget_analysis
from crokicam.errors import CrokicamError
from crokicam.match.events import Play, Sighted
from crokicam.match.picture_names import board_after, close_up_after
from crokicam.recordings.arranging import Arranger
from crokicam.recordings.evenings import note_path
from crokicam.recordings.footage import FOLDER as FOOTAGE_FOLDER
from crokicam.recordings.footage import Footage
from crokicam.recordings.shot_clips import MatchClips
from crokicam.review.clips import forget_clips
from crokicam.review.uploads import delete_video, is_uploaded
from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore, close_up_name


def erase_match(store: MatchStore, id: str) -> None:
    """Delete the match with this whole id, its pictures and the board's own videos of it. A user's recording stays.

    An uploaded video goes with the last of its matches.
    The log goes last, so a match whose erasing was cut short is still listed, and can be erased again.
    """
    home, footage = store.path.parent, Footage.load(store.path.parent, id)
    evening = footage.evening if footage else None
    if evening and note_path(home, evening).exists():
        for other in Arranger(store, evening).forget(id):
            if store.has(other):
                _erase(store, other, is_video_shared=True)
    _erase(store, id, is_video_shared=bool(evening and note_path(home, evening).exists()))


def _erase(store: MatchStore, id: str, is_video_shared: bool) -> None:
    home = store.path.parent
    # An edited export that was imported again names the same pictures as its original.
    shared = {name for other in store.started_with(id) for name in _pictures_of(store, other)}
    footage = Footage.load(home, id)
    try:
        PictureStore(home / "pictures").delete(_pictures_of(store, id) - shared)
        if footage and is_uploaded(footage) and not is_video_shared:
            delete_video(home, footage)
        MatchClips(home, id).delete()
        forget_clips(home, id)
        forget_analysis(home, id)
        for path in (*_files_of(id, home / PUBLISHED_FOLDER), *_files_of(id, home / FOOTAGE_FOLDER)):
            path.unlink()
    except OSError as error:
        raise CrokicamError("unwritable", f"{error.filename} cannot be deleted: {error.strerror}.") from None
    store.erase(id)


def _files_of(id: str, folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.name.startswith(id)]


def _pictures_of(store: MatchStore, id: str) -> set[str]:
    """Return every picture that a match has named, in force or undone. A damaged match gives none."""
    names: set[str | None] = set()
    with suppress(CrokicamError):
        for event in (record.event for record in store.load(id).records):
            names.add(getattr(event, "picture", None))
            places = [each.mm for each in event.questions if each.mm] if isinstance(event, Sighted) else []
            names.update(map(close_up_name, places))
            if isinstance(event, Play) and event.questions:
                names.update([board_after(event), *(close_up_after(event, mm) for mm in places)])
    return set(filter(None, names))
