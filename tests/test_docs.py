"""The README and the docs: their examples run, their links lead somewhere, and their tables of settings are true."""

import doctest
import re
from pathlib import Path

import pytest

from crokicam.games import GAMES, game_named
from crokicam.match.settings import presets_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples_in(page):
    return re.findall(r"^```(?:python|pycon)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples_in(page)], ids=lambda page: page.name)
def test_a_pages_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("CROKICAM_HOME", str(tmp_path))
    names, runner = {}, doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in examples_in(page):
        if example.startswith(">>>"):
            session = doctest.DocTestParser().get_doctest(example, names, page.name, str(page), 0)
            assert not runner.run(session, clear_globs=False).failed
            names = session.globs
        else:
            exec(compile(example, page.name, "exec"), names)


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for path, anchor in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), f"{path}#{anchor}"


@pytest.mark.parametrize(("game", "page"), list(zip(GAMES, ["rules.md", "carrom-rules.md"], strict=True)))
def test_the_table_of_settings_gives_each_presets_values(game, page):
    text, (casual, tournament) = (
        (ROOT / "docs" / page).read_text(encoding="utf-8"),
        presets_of(game_named(game).match).values(),
    )
    for name in casual.keys() - {"preset"}:
        assert f"| `{name}` | {casual[name]} | {tournament[name]} |".lower() in text
