"""Build the download that needs no Python, for this kind of computer, into dist/.

uv run --group bundle deploy/bundle.py
"""

import platform
import shutil
import sys
import tempfile
from pathlib import Path

import PyInstaller.__main__

ROOT = Path(__file__).parents[1]
DIST = ROOT / "dist"
PACKAGES = ("crokicam", "vision", "calibration", "rules")
DATA = {
    "crokicam/web/static": "crokicam/web/static",
    "sample_images/round.mp4": "crokicam/recordings",
    "LICENSE": ".",
}
# Installed beside crokicam for its tests, and imported by libraries only where they are present.
LEFT_OUT = ("hypothesis", "mypy", "playwright", "pymunk", "pytest", "tkinter")


def build(work: Path) -> None:
    """Make the folder dist/crokicam, which holds the program and all that it needs."""
    arguments = [str(ROOT / "deploy" / "launcher.py"), "--name=crokicam", "--noconfirm", "--log-level=WARN"]
    arguments += [f"--paths={ROOT}", f"--distpath={DIST}", f"--workpath={work}", f"--specpath={work}"]
    # The source is taken too: Numba reads it, and keeps its cache by the file's date.
    arguments += [f"--collect-all={package}" for package in PACKAGES]
    arguments += [f"--add-data={ROOT / source}:{folder}" for source, folder in DATA.items()]
    arguments += [f"--exclude-module={module}" for module in LEFT_OUT]
    arguments += ["--copy-metadata=crokicam", "--copy-metadata=openskill"]
    PyInstaller.__main__.run(arguments)


def pack() -> str:
    """Pack the folder as one file. Only a tar file keeps a Mac's or Linux's links and the right to run."""
    name = f"crokicam-{platform.system()}-{platform.machine()}".lower().replace("darwin", "macos")
    return shutil.make_archive(str(DIST / name), "zip" if sys.platform == "win32" else "gztar", DIST, "crokicam")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        build(Path(folder))
    print(f"Built {pack()}")
