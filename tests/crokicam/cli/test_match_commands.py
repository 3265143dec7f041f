import json
import subprocess
import sys
from pathlib import Path

import pytest

from crokicam.cli import main
from crokicam.games import CROKINOLE, GAMES
from crokicam.match import Match
from crokicam.store import MatchStore
from tests.crokicam.match.playing import shoot, totals
from tests.scenes import example
from tests.scenes.film import save_jpeg

ROOT = Path(__file__).parents[3]


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, checks its exit code, and gives its output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CROKICAM_HOME", "home")
    monkeypatch.setenv("COLUMNS", "160")

    def command(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["crokicam", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert stop.value.code == code, printed.err
        return printed

    return command


@pytest.fixture
def stored(command):
    match = totals(Match.start(CROKINOLE.match, players=[["[bold]選手\x1b[2J"], ["=B"]]), (35, 40))
    shoot(match, at_mm=86.2)
    with MatchStore() as store:
        return store.keep(match).state


def test_an_empty_list_says_how_to_fill_it(command):
    assert "No matches yet" in command("matches", "list").err


def test_names_are_listed_and_shown_as_text(command, stored):
    for printed in (command("matches"), command("matches", "show", stored.id[:8], "--shots")):
        assert "[bold]選手" in printed.out and "\x1b" not in printed.out


def test_the_score_card_has_rounds_shots_and_open_questions(command, stored):
    card = " ".join(command("matches", "show", stored.id, "--shots").out.split())
    assert "1 35-40 0-0 0-5 0-5 2 0-15 0-0 0-0 0-5 unfinished" in card
    assert "0:04.0 =B 0-15 A fair shot." in card
    assert "Unfinished: 0-5. ? Round 2, shot 1, =B: Is this disc clear" in card


def test_an_export_imports_elsewhere_once(command, stored):
    command("matches", "export", stored.id, "--output", "match.json")
    for _ in range(2):
        printed = command("matches", "import", "match.json", "--json", "--home", "elsewhere")
        assert json.loads(printed.out) == stored.as_json()
    assert len(command("matches", "list", "--json", "--home", "elsewhere").out.splitlines()) == 1


def test_an_export_never_overwrites_a_file(command, stored):
    Path("taken").write_text("mine")
    assert "exists already" in command("matches", "export", stored.id, "-o", "taken", code=1).err
    assert Path("taken").read_text() == "mine"


def test_one_bad_file_does_not_stop_the_others(command, stored):
    Path("a.json").write_text(command("matches", "export", stored.id, "--format", "JSON").out, encoding="utf-16")
    printed = command("matches", "import", "none.json", "a.json", "--home", "elsewhere", code=1)
    assert "none.json" in printed.err and printed.out.startswith(f"Imported: {stored.id}")


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("matches show abc", 1, "no match 'abc'"),
        ("matches export abc --format pdf", 2, "json, csv, cmn"),
        ("rules --rules club", 2, "casual, tournament or a TOML file"),
        ("rules --rules club.toml", 1, "no such rules file"),
        ("rules --set targit=5", 2, "Did you mean target"),
        ("rules --set target", 2, "KEY=VALUE"),
        ("rules --players 3", 2, "2 for singles"),
        ("game 5-0 --side A&B&C", 2, "one or two players"),
        ("game 5-0 5-0 --twenties 1,0", 2, "each of the 2 rounds"),
        ("game 5-0 --queen-covered-by white", 2, "queen"),
    ],
)
def test_a_mistake_is_named(command, arguments, code, message):
    assert message in " ".join(command(*arguments.split(), code=code).err.split())


@pytest.mark.parametrize("game", GAMES)
def test_the_printed_rules_are_a_rules_file_and_flags_overrule_it(command, game):
    printed = command("rules", "--game", game, "--rules", "Tournament", "--set", "target=11").out
    Path("house.toml").write_text(printed)
    assert command("rules", "--game", game, "--rules", "house.toml").out == printed
    changed = command("rules", "--game", game, "--rules", "house.toml", "--set", "Target=5", "--players", "4").out
    assert "\ntarget = 5\n" in changed and "\nplayers = 4\n" in changed


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ("0-0", "Unfinished: 0-0."),
        ("10-70 0-45 --side A --side B", "B won: 105-0."),
        ("5-0 0-5 --rules tournament --set rounds=2", "Drawn: 2-2."),
        ("100-0 0-5 --set best_of=3", "Unfinished: 0-5, and 1-0 in games."),
        ("12-0 0-12 0-12 --game carrom --rules tournament --set target=12", "Side B won: 2-1 in games."),
    ],
)
def test_the_result_in_words(command, arguments, result):
    assert command("game", *arguments.split()).out.splitlines()[-1] == result


def test_a_game_from_photos_is_scored_and_saved(command):
    save_jpeg("1.jpg", example.photo())
    save_jpeg("2.jpg", example.photo(tuple(disc for disc in example.DISCS if disc.team == 1)))
    flags = "--twenties red=1 --twenties 0,2 --twenties 0,0 --json --save"
    told = json.loads(command("game", "1.jpg", "2.jpg", "70-5", *flags.split()).out)
    assert [played["points"] for played in told["rounds"]] == [[50, 15], [0, 55], [70, 5]]
    assert (told["names"], told["score"], told["winner"]) == (["Red", "Black"], [100, 55], 0)
    assert json.loads(command("matches", "show", told["id"], "--json").out) == told


def test_a_game_with_a_bad_photo_is_shown_but_not_saved(command):
    printed = command("game", "5-0", "none.jpg", "--save", code=1)
    assert "Round 2: none.jpg" in printed.err and "5-0" in printed.out and not Path("home").exists()


def test_matches_and_rules_load_no_opencv():
    modules = (
        "crokicam.cli, crokicam.store.imports, crokicam.games.crokinole.match.game, crokicam.games.carrom.match.game"
    )
    code = f"import sys, {modules}; crokicam.carrom; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_the_twenties_of_a_round_given_as_totals_are_kept(command):
    (played,) = json.loads(command("game", "85-60", "--twenties", "3,2", "--json").out)["rounds"]
    assert (played["points"], played["twenties"]) == ([85, 60], [3, 2])


def test_an_impossible_carrom_board_is_pointed_out(command):
    assert "1 to 14 points, not 40" in command("game", "40-0", "--game", "carrom").out


def test_a_card_gives_each_games_total_and_no_score_that_has_the_winner_behind(command):
    match = totals(Match.start(CROKINOLE.match, {"best_of": 3}), (100, 0), (5, 0))
    match.add({"type": "end_match", "reason": "conceded", "team": 0})
    with MatchStore() as store:
        card = " ".join(command("matches", "show", store.keep(match).state.id).out.split())
    assert "1 Total 100-0 Won by Side A 2 1 5-0" in card
    assert card.endswith("Side B won, as the other side conceded.")
