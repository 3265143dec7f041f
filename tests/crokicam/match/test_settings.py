import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE, GAMES, game_named
from crokicam.match.settings import describe, presets_of, rules_for, settings_of
from crokicam.store.rules_file import read_settings

CLEAN = {"preset": "tournament", "target": 9, "play_to_centre": False, "edge_inset_mm": 1.2}


def read(text, game="crokinole", encoding="utf-8"):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "house.toml")).write_bytes(text.encode(encoding))
        return read_settings(game_named(game).match, path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        'preset = "tournament"\ntarget = 9 # a race\nplay_to_centre = false\nedge_inset_mm = 1.2\n',
        'PRESET = "Tournament "\r\nTarget = "9"\r\nplay-to-center = "No"\r\nedge_inset_mm = "1,2"',
        "Version = '1'\npreset = 'tournament'\ntarget = 5\n[Crokinole]\ntarget = 9.0\n"
        "'Play to centre' = 0\nedge_inset_mm = 1.2",
        "Version = '1'\npreset = tournament # plain\n  target = 9.0\nPlay to centre = False\nedge_inset_mm = 1,2",
        "preset = \u201ctournament\u201d\ntarget = 5\n[Crokinole]\ntarget\u00a0= 9\n"
        "play_to_centre = no\nedge_inset_mm = 1.2",
    ],
    ids=["clean", "quoted", "under a heading", "bare", "word processor"],
)
def test_a_rules_file_as_people_save_it_reads_as_a_clean_one(text, encoding):
    assert read(text, encoding=encoding) == CLEAN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("targit = 50", "targit.*Did you mean target"),
        ("target = '1,000'", "target must be a whole number from 0 to 10000, not '1,000'"),
        ("target = '1.000.5'", "target must be"),
        ("combinations = 'maybe'", "combinations must be true or false"),
        ("preset = 'club'", "preset must be casual or tournament"),
        ("preset = ['casual']", "preset must be"),
        ("target = 5\nTarget = 6", "target is given twice"),
        ("\ntarget: 50", "not TOML.*line 2"),
        ("target = 5\ntarget = 6\n", "not TOML.*line 2"),
        ("target = 1,000", "target must be a whole number from 0 to 10000, not '1,000'"),
        ("target =", "target must be"),
        ("\n", "empty"),
        ("version = 2", "version is 2"),
        ("game = 'carrom'", "for carrom, not crokinole"),
        ("version = 1\n[carrom]\ntarget = 5", "for carrom, not crokinole"),
        ("crokinole = 1", "must be a heading"),
    ],
)
def test_a_bad_rules_file_is_refused_with_its_name_and_the_cause(text, message):
    with pytest.raises(CrokicamError, match=f"house.toml.*{message}"):
        read(text)


@pytest.mark.parametrize("game", GAMES)
def test_every_setting_is_described_and_a_preset_survives_as_a_table(game):
    for name, preset in presets_of(game_named(game).match).items():
        assert rules_for(game_named(game).match, preset) == rules_for(game_named(game).match, name)
        assert [each["key"] for each in describe(game_named(game).match) if each["label"]] == list(preset)


@pytest.mark.parametrize("game", GAMES)
def test_one_preset_can_be_turned_into_the_other_a_setting_at_a_time(game):
    mixed = rules_for(game_named(game).match, presets_of(game_named(game).match)["tournament"] | {"preset": "casual"})
    assert settings_of(mixed) | {"preset": "tournament"} == presets_of(game_named(game).match)["tournament"]


def test_settings_are_laid_over_remembered_rules_unless_they_name_a_preset():
    remembered = rules_for(CROKINOLE.match, {"preset": "tournament", "discs_singles": 10})
    race = rules_for(CROKINOLE.match, {"target": "9"}, over=remembered)
    assert (race.discs_singles, race.target, race.rounds) == (10, 9, 0)
    assert rules_for(CROKINOLE.match, "tournament", over=remembered).discs_singles == 8


KEYS = st.sampled_from([*presets_of(CROKINOLE.match)["casual"], "version", "game", "crokinole", "[crokinole]\ntarget"])
VALUES = st.sampled_from(["1", "nan", "inf", "1e999", "9" * 5000, "[]", "{}", "{a = 1}", "2026-03-01", "true"])


@given(st.lists(st.tuples(KEYS, VALUES | st.text(max_size=5)).map(" = ".join) | st.text(max_size=10), max_size=3))
def test_any_text_gives_rules_or_a_plain_refusal(lines):
    with suppress(CrokicamError):
        rules = rules_for(CROKINOLE.match, read("\n".join(lines)))
        assert rules.shots_each > 0
