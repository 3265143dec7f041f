import pytest

from crokicam.live import Setup, Table
from crokicam.live.restarts import Restarts
from crokicam.referee import Referee
from crokicam.store import MatchStore
from tests.crokicam.evening.simulated import night, owners, times_in
from tests.simulation.evenings import RULES, Evening
from tests.simulation.table import NO_NOISE

NAMES = (("Player 1",), ("Player 2",))


def served(evening, home, names=None):
    """Shows a table the observations as its analysis thread does. Returns the stored matches, oldest first."""
    with Table(Setup(home=home, game=evening.game.name, rules=RULES[evening.game.name])) as table:
        if names:
            table.new_match(players=names)
        session, restarts, match = table.session, Restarts(table.session), None
        for seen in evening.table.observations:
            if session.watched is not match:
                match, referee = session.watched, Referee(evening.game.referee)
            for event in referee.rule_on(seen, lambda match=match: match.camera_state):
                session.observe(match, event)
            session.start_if_due()
            restarts.see([seen])
    with MatchStore(home) as store:
        return list(store.listing(set_aside=True))[::-1]


def names_in(state):
    return tuple(team.players for team in state.teams)


@pytest.mark.parametrize(("game", "seed"), [("crokinole", 1), ("crokinole", 4), ("carrom", 1)])
def test_a_club_night_that_is_served_live_is_cut_into_its_matches(game, seed, tmp_path):
    evening = night(game, seed)
    states = [state for state in served(evening, tmp_path, NAMES) if state.status != "practice"]
    assert [set(owners(state, evening)) for state in states] == [{0}, {1}, {2}, {3}]
    assert [state.status for state in states] == ["finished", "finished", "abandoned", "finished"]
    assert [names_in(state) for state in states] == [NAMES, *[((), ())] * 3]


@pytest.mark.parametrize("has_other_discs", [True, False])
def test_a_second_pairs_shots_are_not_left_with_a_pair_who_walked_away(has_other_discs, tmp_path):
    evening = Evening("crokinole", 2, NO_NOISE)
    evening.match(rounds=1)
    if has_other_discs:
        with evening.other_discs():
            evening.match()
    else:
        evening.rest(120)
        evening.warm_up_alone()
        evening.match()
    first, second = served(evening, tmp_path, NAMES)
    assert (names_in(first), first.status, owners(first, evening)) == (NAMES, "abandoned", [0] * 16)
    assert (names_in(second), second.status, owners(second, evening)) == (((), ()), "finished", [1] * 32)


def test_a_warm_up_after_pressing_start_is_set_aside_and_can_be_brought_back(tmp_path):
    evening = Evening("crokinole", 1, NO_NOISE)
    evening.warm_up_alone()
    evening.match()
    warm_up, match = served(evening, tmp_path, NAMES)
    assert (warm_up.can_bring_back, names_in(match), len(times_in(match))) == (True, NAMES, 32)
