"""A simulated power cut, which keeps only what `os.fsync` was told to put on the disk."""

import os
import sys

import pytest


class Disk:
    """Watches a new folder. A file's bytes last once it is synced, and its name once its folder is."""

    def __init__(self, folder, monkeypatch):
        if sys.platform == "win32":
            pytest.skip("Windows cannot sync a folder")
        folder.mkdir()
        self.folder = folder
        self._synced = {folder.stat().st_ino: {}}  # by inode: a file's bytes, or a folder's inodes by name
        self._folders = {folder.stat().st_ino}
        monkeypatch.setattr(os, "fsync", self._sync)

    def after_power_cut(self, copy, inode=None):
        """Writes what would be left of the folder to `copy`."""
        inode = inode or self.folder.stat().st_ino
        if inode not in self._folders:
            copy.write_bytes(self._synced.get(inode, b""))
            return copy
        copy.mkdir()
        for name, child in self._synced.get(inode, {}).items():
            self.after_power_cut(copy / name, child)
        return copy

    def _sync(self, descriptor):
        inode = os.fstat(descriptor).st_ino
        for path in self.folder, *self.folder.rglob("*"):
            if path.stat().st_ino != inode:
                continue
            if path.is_dir():
                self._synced[inode] = {child.name: child.stat().st_ino for child in path.iterdir()}
                self._folders |= {child.stat().st_ino for child in path.iterdir() if child.is_dir()}
            else:
                self._synced[inode] = path.read_bytes()
                self._folders.discard(inode)
