import csv
import io
import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crokicam.errors import CrokicamError
from crokicam.games import CARROM, GAMES, game_named
from crokicam.match import Match
from crokicam.match.settings import rules_for
from crokicam.store import MatchStore
from crokicam.store.exports import export
from crokicam.store.imports import read_matches
from crokicam.store.rules_file import read_settings
from crokicam.text import decode_text, read_text
from tests.crokicam.match.playing import random_match, shoot, totals, tournament
from tests.crokicam.store.importing import VERSION_1, imported, notation

RANDOM = st.randoms(use_true_random=True)


class TestText:
    @pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
    @pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
    def test_any_usual_encoding_and_line_end_reads_the_same(self, encoding, line_end):
        assert decode_text(f"a = 'é'{line_end}b".encode(encoding), "a") == "a = 'é'\nb"

    def test_valid_utf_8_is_read_as_that_however_its_names_look(self):
        text = "Team,Player 1,Player 2\nReds,馆凳跟绷馆凳跟,Bob Roy\nBlues,Zoë Ng,Cy Orr\nGreens,Di Fox,Ed Ward\n"
        assert decode_text(text.encode(), "a") == text

    @pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", bytes(range(256)) + b"\x81"])
    def test_what_is_not_text_is_refused(self, data):
        with pytest.raises(CrokicamError, match="not a text file"):
            decode_text(data, "a")

    def test_a_missing_or_oversized_file_or_a_folder_is_named(self, tmp_path):
        (tmp_path / "big").write_text("x" * 2049)
        for name, message in [("none", "no such list"), ("big", "limit is 2 kB"), ("", "could not be read")]:
            with pytest.raises(CrokicamError, match=message):
                read_text(tmp_path / name, 2048, "list")


class TestOwnJson:
    @pytest.mark.parametrize("game", GAMES)
    @settings(max_examples=15)
    @given(random=RANDOM)
    def test_an_import_of_the_export_loses_nothing(self, game, random):
        match = random_match(game, random)
        again = imported(export(match, "json"))
        assert (again.state, again.records) == (match.state, match.records)

    def test_json_without_events_keeps_its_shots_and_score(self):
        crokinole, carrom = totals(tournament(), (5, 40)), Match.start(CARROM.match)
        shoot(crokinole, 20), shoot(crokinole, 10), shoot(crokinole, 15)
        for pocketed in (["black"], ["striker"]):
            carrom.add({"type": "stroke", "time_s": 1, "pocketed": pocketed})
        for match in (crokinole, carrom):
            told = match.state.as_json()
            again = imported(told).state.as_json()
            for shot in (shot for each in (told, again) for played in each["rounds"] for shot in played["shots"]):
                for unknown in "reason", "open", "takeouts":  # without the pieces
                    shot.pop(unknown, None)
            for played in (*told["rounds"], *again["rounds"]):
                played.pop("discs_known", None)
            assert (again["id"], again["score"], again["rounds"]) == (told["id"], told["score"], told["rounds"])

    @pytest.mark.parametrize("game", GAMES)
    @settings(max_examples=15)
    @given(random=RANDOM)
    def test_json_without_events_keeps_the_result_however_it_was_corrected(self, game, random):
        state = random_match(game, random).state
        again = imported(state.as_json()).state
        assert (again.status, again.score, again.winner) == (state.status, state.score, state.winner)

    def test_a_file_may_hold_a_list_of_matches_or_one_on_each_line(self):
        one = json.dumps(notation())
        assert [len(read_matches(text, "a")) for text in (f"[{one}, {one}]", f"{one}\n\n{one}\n")] == [2, 2]

    def test_a_fault_on_a_later_line_is_given_its_line(self):
        with pytest.raises(CrokicamError, match="line 3, column 2"):
            read_matches(f"{json.dumps(notation())}\n\n{{,}}\n", "a")

    def test_a_document_of_too_many_values_is_refused_before_it_is_parsed(self, monkeypatch):
        monkeypatch.delattr(json, "loads")
        with pytest.raises(CrokicamError, match="more than 2,000,000 values"):
            read_matches("[" + "{}," * 1_000_000 + "{}]", "a")

    def test_a_start_in_local_time_and_a_name_with_separate_accents_read_as_the_usual_forms(self):
        told = Match.start(CARROM.match).state.as_json() | {
            "started": "2026-03-01 19:30:00+05:30",
            "board": "Cafe\u0301",
        }
        assert (imported(told).state.started, imported(told).state.board) == ("2026-03-01T14:00:00Z", "Caf\u00e9")

    def test_a_name_edited_in_an_export_is_taken_up(self):
        data = json.loads(export(tournament(), "json"))
        data["teams"][1]["players"] = ["Player 2"]
        assert imported(data).state.name_of(1) == "Player 2"

    def test_a_missing_event_is_named(self):
        data = json.loads(export(totals(tournament(), (5, 0), (0, 5)), "json"))
        del data["events"][0]
        with pytest.raises(CrokicamError, match="Event 1 is missing"):
            imported(data)

    @pytest.mark.parametrize(
        ("text", "message"),
        [
            (" ", "no match in this file"),
            ('{"cmn": "1.0",', "cut off.*line 1"),
            ("[" * 100_000, "nested too deeply"),
            ('{"a": 1}', "not a match"),
            ('{"version": 2, "game": "carrom"}', "Upgrade"),
            ('{"cmn": "2.0"}', "version '2.0'"),
            ('[{"cmn": "1.0"}, 5]', "match 1.*match: Field required"),
        ],
        ids=lambda value: value[:20],
    )
    def test_a_bad_file_is_refused_with_its_name_and_the_cause(self, text, message):
        with pytest.raises(CrokicamError, match=f"a.json.*{message}"):
            imported(text)


def test_a_rules_file_with_a_vast_dotted_key_is_refused_before_it_is_parsed(tmp_path):
    (tmp_path / "rules.toml").write_text(f"# {'long ' * 100}\n{'a.' * 30_000}a=1")
    with pytest.raises(CrokicamError, match=r"Line 2 is too long\. The limit is 300"):
        read_settings(CARROM.match, tmp_path / "rules.toml")


class TestCsv:
    def rows(self, match):
        return list(csv.DictReader(io.StringIO(export(match, "csv").encode().decode("utf-8-sig"))))

    def test_it_has_a_row_for_each_round(self):
        rows = self.rows(imported(notation()))
        assert [(row["round"], row["points_b"], row["awarded_b"]) for row in rows[:2]] == [
            ("1", "80", "2"),
            ("2", "40", "1"),
        ]
        assert (len(rows), rows[0]["side_b"], rows[0]["twenties_b"]) == (4, "选手", "1")

    @pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@a", "\t=1", '=a,"b"'])
    def test_a_name_that_looks_like_a_formula_stays_text(self, name):
        (row,) = self.rows(totals(Match.start(CARROM.match, players=[[name], []], board=name), (5, 0)))
        assert row["side_a"] == row["board"] == f"'{name.strip()}"


class TestNotation:
    def test_an_export_has_the_notations_keys_and_no_hammer(self):
        match = totals(tournament(players=4), (70, 80))
        shoot(match, 20)
        match.add({"type": "end_match", "reason": "conceded", "team": 0})
        told = json.loads(export(match, "cmn"))
        assert (told["cmn"], told["id"], told["source"]["app"]) == ("1.0", match.state.id, "crokicam")
        assert told["match"] == {
            "date": match.state.started,
            "format": "doubles",
            "teams": [{"players": [{"name": f"Side {side} {seat}"} for seat in (1, 2)]} for side in "AB"],
            "gameFormat": {"type": "fixed", "count": 4},
            "winner": 1,
            "games": [{"winner": 1, "scores": [70, 80]}],
        }

    def test_an_import_keeps_the_team_order_and_is_scored_as_tournament(self):
        state = imported(notation(gameFormat={"type": "fixed", "count": 4}, winner=1)).state
        assert (state.name_of(0), state.score, state.status, state.winner) == ("Équipe 1", (3, 5), "finished", 1)
        assert (state.rules.preset, state.ended, state.warnings) == ("tournament", None, ())

    def test_first_to_is_a_race_and_comes_out_as_it_went_in(self):
        form = {"type": "first_to", "target": 9}
        match = imported(notation(gameFormat=form))
        assert match.state.status == "playing"
        totals(match, (0, 5), (0, 5))
        assert json.loads(export(match, "cmn"))["match"]["gameFormat"] == form

    def test_with_no_format_the_game_is_as_long_as_its_rounds(self):
        assert imported(notation((40, 20), (40, 20))).state.winner == 0

    @pytest.mark.parametrize("rounds", [[(40, 20), (20, 40), (40, 20)], [(40, 20), (40, 20), (20, 40)]])
    def test_rounds_beyond_a_fixed_count_are_kept(self, rounds):
        assert imported(notation(*rounds, gameFormat={"type": "fixed", "count": 2})).state.score == (4, 2)

    def test_a_round_may_be_just_its_winner(self):
        assert imported(notation(games=[{"winner": 1}, {"winner": None}])).state.score == (1, 3)

    def test_a_stated_winner_stands_with_a_warning_if_the_rounds_disagree(self):
        state = imported(notation(winner=0)).state
        assert (state.winner, state.score, state.warnings[0].kind) == (0, (3, 5), "winner")

    def test_a_file_with_no_id_gets_the_same_one_each_time(self):
        ids = [imported(notation(*rounds) | {"id": None}).state.id for rounds in ([], [], [(20, 20)])]
        assert ids[0] == ids[1] != ids[2]

    def test_letter_case_quoted_numbers_and_a_local_time_make_no_difference(self):
        loose = notation(("70", "80"), (40.0, 40), Date="2026-03-01T15:00:00.000+01:00", format="Singles")
        loose["ID"] = loose.pop("id").upper()
        assert imported(loose).state == imported(notation((70, 80), (40, 40))).state

    def test_carrom_has_no_such_notation(self):
        with pytest.raises(CrokicamError, match="json or csv"):
            export(Match.start(CARROM.match), "cmn")


class TestVersionOne:
    """Files of the first release, which every later one must open. Never regenerate them."""

    @pytest.mark.parametrize("game", GAMES)
    def test_an_export_imports_as_the_match_that_it_tells(self, game):
        text = (VERSION_1 / f"{game}.json").read_text(encoding="utf-8")
        told, state = json.loads(text), imported(text).state.as_json()
        assert [state[key] for key in ("score", "status", "teams")] == [
            told[key] for key in ("score", "status", "teams")
        ]
        assert [each["points"] for each in state["rounds"]] == [each["points"] for each in told["rounds"]]

    def test_the_log_opens_and_takes_more_events(self, tmp_path):
        with closing(sqlite3.connect(tmp_path / "matches.db")) as connection:
            connection.executescript((VERSION_1 / "matches.sql").read_text(encoding="utf-8"))
        with MatchStore(tmp_path) as store:
            assert [(state.game.name, state.score) for state in store.recent()] == [
                ("carrom", (0, 8)),
                ("crokinole", (2, 2)),
            ]
            assert totals(store.last_live(), (3, 0)).state.score == (3, 8)

    def test_the_rules_file_opens(self):
        crokinole, carrom = (
            rules_for(game_named(game).match, read_settings(game_named(game).match, VERSION_1 / "rules.toml"))
            for game in GAMES
        )
        assert (crokinole.shots_each, crokinole.target, crokinole.combinations) == (10, 9, True)
        assert (carrom.preset, carrom.queen_bonus, carrom.best_of) == ("tournament", 5, 1)
