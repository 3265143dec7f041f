"""Files are on the disk before the answer, and outputs replace only outputs."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from typer.testing import CliRunner

from crokicam.cli import app
from crokicam.errors import CrokicamError
from crokicam.files import clear_drafts, drafting, guarding_outputs, protect, write_whole
from crokicam.home import PICTURE_RESERVE
from crokicam.store import MatchStore, pictures
from crokicam.store.backup import MANIFEST, back_up
from crokicam.store.restoring import restore
from tests.crokicam.match.playing import tournament
from tests.crokicam.store.power_cut import Disk

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="needs folder locks and links")

KILLED_WRITER = """
import os, sys
from pathlib import Path
from crokicam.files import drafting, guarding_outputs, scratch_in
home, output = map(Path, sys.argv[1:])
with guarding_outputs([output], home), drafting(output) as video, scratch_in(home / "hall") as staged:
    video.write_bytes(b"half")
    staged.mkdir()
    (staged / "hall.db").write_bytes(b"half")
    os._exit(0)
"""


@pytest.fixture
def output(tmp_path):
    def write(name, data, **options):
        with guarding_outputs([None, tmp_path / name], tmp_path / "home", **options):
            write_whole(tmp_path / name, data)
        return (tmp_path / name).read_bytes()

    return write


def test_a_file_in_a_new_folder_outlasts_a_power_cut(tmp_path, monkeypatch):
    disk = Disk(tmp_path / "disk", monkeypatch)
    (disk.folder / "unsynced").write_bytes(b"lost")
    write_whole(disk.folder / "a/b/settings.json", b"new")
    after = disk.after_power_cut(tmp_path / "after")
    assert ((after / "a/b/settings.json").read_bytes(), (after / "unsynced").read_bytes()) == (b"new", b"")


def test_a_power_cut_or_a_failure_part_way_leaves_the_old_file(tmp_path, monkeypatch):
    disk = Disk(tmp_path / "disk", monkeypatch)
    write_whole(disk.folder / "a", b"old")
    with pytest.raises(CrokicamError, match="No space"), drafting(disk.folder / "a") as draft:
        draft.write_bytes(b"ne")
        assert (disk.after_power_cut(tmp_path / "after") / "a").read_bytes() == b"old"
        raise OSError(28, "No space left on device")
    assert [path.read_bytes() for path in disk.folder.iterdir()] == [b"old"]


def test_a_backup_and_a_restore_outlast_a_power_cut(tmp_path, monkeypatch):
    disk = Disk(tmp_path / "disk", monkeypatch)
    with MatchStore(tmp_path / "home") as store:
        id = store.keep(tournament()).state.id
    write_whole(tmp_path / "home/pictures/a.jpg", b"jpeg")
    back_up(tmp_path / "home", disk.folder / "saved.zip")
    saved = disk.after_power_cut(tmp_path / "first") / "saved.zip"
    assert MANIFEST in zipfile.ZipFile(saved).namelist()
    restore(saved, disk.folder / "new")
    restored = disk.after_power_cut(tmp_path / "second") / "new"
    with MatchStore(restored) as store:
        assert (store.has(id), (restored / "pictures/a.jpg").read_bytes()) == (True, b"jpeg")


@not_on_windows
def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    write_whole(tmp_path / "link", b"new")
    assert ((tmp_path / "link").is_symlink(), (tmp_path / "real").read_bytes()) == (True, b"new")


@not_on_windows
def test_a_killed_programs_drafts_go_at_the_next_start_and_a_running_ones_stay(tmp_path):
    home = tmp_path / "home"
    subprocess.run([sys.executable, "-c", KILLED_WRITER, home, tmp_path / "films/final.mp4"], check=True)
    (tmp_path / "films/.crokicam-notes.txt").write_text("mine")
    assert len(list(tmp_path.rglob(".crokicam-*.part"))) == 2
    with drafting(home / "settings.json") as draft:
        draft.write_bytes(b"new")
        clear_drafts(home)
        assert set(tmp_path.rglob(".crokicam-*")) == {draft, tmp_path / "films/.crokicam-notes.txt"}


def test_an_output_replaces_an_earlier_output_or_an_empty_file(output, tmp_path):
    (tmp_path / "a.mp4").touch()
    assert (output("a.mp4", b"first"), output("a.mp4", b"second")) == (b"first", b"second")
    with guarding_outputs([tmp_path / os.devnull], tmp_path / "home"):
        write_whole(tmp_path / os.devnull, b"nothing")


@pytest.mark.parametrize("history", ["somebody else's", "edited since", "now a match's recording", "of another match"])
def test_an_output_replaces_no_other_file_without_force(output, tmp_path, history):
    path = tmp_path / "a.mp4"
    if history != "somebody else's":
        output("a.mp4", b"kept", subject="another" if history == "of another match" else "")
    if history == "now a match's recording":
        protect(path, tmp_path / "home")
    elif history != "of another match":
        path.write_bytes(b"mine")
    before = path.read_bytes()
    with pytest.raises(CrokicamError, match=r"a\.mp4.*--force"):
        output("a.mp4", b"new")
    assert (path.read_bytes(), output("a.mp4", b"new", force=True)) == (before, b"new")


def test_a_forced_command_that_fails_does_not_make_the_file_an_output(output, tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"mine")
    with pytest.raises(KeyboardInterrupt), guarding_outputs([tmp_path / "a.mp4"], tmp_path / "home", force=True):
        raise KeyboardInterrupt
    with pytest.raises(CrokicamError, match="exists"):
        output("a.mp4", b"new")


def test_an_export_can_be_repeated_but_does_not_replace_another_matchs(tmp_path):
    def export(match, *flags):
        words = ["matches", "export", match.state.id, "-o", tmp_path / "a.json", "--home", tmp_path / "home", *flags]
        return CliRunner().invoke(app, list(map(str, words))).exit_code

    with MatchStore(tmp_path / "home") as store:
        first, second = store.keep(tournament()), store.keep(tournament())
    assert [export(first), export(first), export(second), export(second, "--force")] == [0, 0, 1, 0]


def test_pictures_are_never_pruned_and_a_filling_disk_is_announced_before_one_is_refused(tmp_path, monkeypatch):
    def leave(free_bytes):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=free_bytes))

    album, usage = pictures.PictureStore(tmp_path), shutil.disk_usage(tmp_path)
    with (tmp_path / "old.jpg").open("wb") as sparse:
        sparse.truncate(600_000_000 if sys.platform == "linux" else 1)
    leave(PICTURE_RESERVE.warning_bytes)
    album.keep("first", b"jpeg")
    assert album.warning() is None
    leave(PICTURE_RESERVE.stop_bytes)
    album.keep("second", b"jpeg")
    assert "100 MB left" in album.warning()
    leave(PICTURE_RESERVE.stop_bytes - 1)
    with pytest.raises(CrokicamError, match="saved for the scores"):
        album.keep("third", b"jpeg")
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["first", "old", "second"]
