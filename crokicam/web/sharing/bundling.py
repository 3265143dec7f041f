"""The console's own modules and styles, made to travel inside one page."""

from __future__ import annotations

import base64
import posixpath
import re
from collections.abc import Iterable, Mapping

from crokicam.web.routes.pages import STATIC, module_source

# The relative address in `from "./a.js"` or `import("./a.js")`.
_IMPORTED = re.compile(r'(\bfrom ?|\bimport\()"(\.\.?/[\w./-]+\.js)"')
_FONT = re.compile(r'url\("\.\./(fonts/[\w-]+\.woff2)"\)')


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def modules_from(entry: str, stand_ins: Mapping[str, str]) -> dict[str, str]:
    """Return an import map's entries for a module and all that it imports, by their paths under `static`.

    A module in a data URL has no folder, so each relative import is rewritten to its path. `stand_ins` replaces some
    modules with others.
    """
    modules: dict[str, str] = {}
    wanted = [entry]
    while wanted:
        if (name := wanted.pop()) not in modules:
            source, imported = _with_whole_paths(stand_ins.get(name, name))
            modules[name] = data_url(source.encode(), "text/javascript;charset=utf-8")
            wanted += imported
    return modules


def styles_of(names: Iterable[str]) -> str:
    """Return these style sheets as one, with their fonts inside it."""
    styles = "\n".join((STATIC / name).read_text("utf-8") for name in names)
    return _FONT.sub(lambda font: f'url("{data_url((STATIC / font[1]).read_bytes(), "font/woff2")}")', styles)


def _with_whole_paths(name: str) -> tuple[str, list[str]]:
    """Return a module's source with whole paths in its imports, and those paths."""
    imported = []

    def rewritten(found: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2])))
        return f'{found[1]}"{imported[-1]}"'

    return _IMPORTED.sub(rewritten, module_source(name)), imported
