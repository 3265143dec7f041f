"""A hall's log at version 1, with what the release that stored it showed of each event."""

import json

import pytest

from crokicam.hall.hall import Hall
from tests.crokicam.hall.evening import STORED, Evening, restore_version_1, summary

SHOWN = json.loads((STORED / "version-1.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("id", SHOWN, ids=lambda id: SHOWN[id]["name"])
def test_an_event_of_version_1_opens_with_the_draws_and_results_that_it_had(tmp_path, id):
    with Hall(restore_version_1(tmp_path / "hall")) as hall:
        hall.reopen(id)
        assert summary(Evening(hall).view) == SHOWN[id]


def test_an_event_that_was_in_play_at_version_1_is_played_to_its_end(tmp_path):
    with Hall(restore_version_1(tmp_path / "hall")) as hall:
        evening = Evening(hall)
        assert (evening.games[0].score, evening.view.undo.label) == ((2, 0), "bringing back Di")
        evening.play_out()
        assert sum(evening.table().values()) == 6 * 8
