from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.crokinole import CASUAL, TOURNAMENT, Disc, Foul, Shot, disc_value, rule_on
from rules.settings import RulesError

HOLE, LEANER = disc_value(0, in_hole=True), disc_value(6, leaner=True)
FIFTEEN, ON_INNER_LINE, TEN, ON_OUTER_LINE, DITCH = map(disc_value, (50, 110, 150, 300, 360))
BOTH = pytest.mark.parametrize("rules", [CASUAL, TOURNAMENT], ids=["casual", "tournament"])


def own(value=TEN, moved=True, **facts):
    return Disc(0, 0, value, moved, **facts)


def theirs(value=TEN, moved=True, **facts):
    return Disc(0, 1, value, moved, **facts)


def ruling(rules, *discs, **facts):
    """The discs are numbered from 1, and the first is the shot disc."""
    return rule_on(Shot(0, 1, tuple(replace(disc, id=id) for id, disc in enumerate(discs, 1)), **facts), rules)


def verdict(*arguments, **facts):
    ruled = ruling(*arguments, **facts)
    return ruled.foul, ruled.out, ruled.twenties


@BOTH
def test_touching_an_opposing_disc_is_a_fair_shot(rules):
    assert verdict(rules, own(), theirs()) == (None, (), ())


@BOTH
def test_missing_every_opposing_disc_puts_the_shot_disc_out(rules):
    assert verdict(rules, own(FIFTEEN), theirs(moved=False)) == (Foul.NO_CONTACT, (1,), ())


@BOTH
def test_a_miss_also_puts_out_the_own_and_partners_discs_that_it_moved(rules):
    assert verdict(rules, own(), own(), own(moved=False), theirs(moved=False)) == (Foul.NO_CONTACT, (1, 2), ())


@BOTH
def test_a_disc_sunk_on_a_miss_is_no_twenty(rules):
    assert verdict(rules, own(HOLE), own(HOLE), theirs(moved=False)) == (Foul.NO_CONTACT, (1, 2), ())


@BOTH
def test_the_opposing_disc_need_not_be_touched_first(rules):
    assert verdict(rules, own(), own(), theirs(), direct_hit=True) == (None, (), ())


def test_a_combination_counts_in_tournament_play_only():
    assert verdict(TOURNAMENT, own(), own(), theirs(), direct_hit=False) == (None, (), ())
    assert verdict(CASUAL, own(), own(), theirs(), direct_hit=False) == (Foul.NO_CONTACT, (1, 2), ())
    assert "did not itself touch" in ruling(CASUAL, own(), own(), theirs(), direct_hit=False).reason


@BOTH
def test_a_twenty_counts_for_its_owner_whoever_sank_it(rules):
    assert verdict(rules, own(), theirs(HOLE)) == (None, (), (2,))
    assert "other side" in ruling(rules, own(), theirs(HOLE)).reason


def test_an_opposing_twenty_stands_even_on_a_foul():
    assert verdict(CASUAL, own(), own(), theirs(HOLE), direct_hit=False) == (Foul.NO_CONTACT, (1, 2), (3,))


@BOTH
def test_a_leaner_stays_in_play(rules):
    assert verdict(rules, own(LEANER)) == (None, (), ())


@pytest.mark.parametrize("value", [HOLE, FIFTEEN, ON_INNER_LINE])
def test_play_to_the_centre_is_met_in_the_hole_inside_the_inner_line_or_on_it(value):
    assert ruling(TOURNAMENT, own(value)).foul is None


def test_play_to_the_centre_is_met_by_a_struck_disc():
    assert verdict(TOURNAMENT, own(TEN), own(FIFTEEN)) == (None, (), ())


def test_short_of_the_centre_puts_out_every_disc_of_the_shot_but_not_those_at_rest():
    assert verdict(TOURNAMENT, own(), own(), own(FIFTEEN, moved=False)) == (Foul.SHORT_OF_CENTRE, (1, 2), ())


def test_casual_play_has_no_play_to_the_centre():
    assert verdict(CASUAL, own(TEN)) == (None, (), ())


@BOTH
def test_a_called_foul_puts_the_shot_out(rules):
    assert verdict(rules, own(HOLE), theirs(), foul_called=True) == (Foul.OTHER, (1,), ())


@BOTH
def test_a_disc_at_rest_on_the_outer_line_or_in_the_ditch_is_out(rules):
    assert verdict(rules, own(ON_OUTER_LINE), theirs(DITCH)) == (None, (1, 2), ())


@BOTH
def test_a_disc_that_bounces_back_on_is_out(rules):
    assert verdict(rules, own(), theirs(FIFTEEN, left_surface=True)) == (None, (2,), ())


def test_a_disc_that_bounces_back_to_the_centre_has_not_reached_it():
    assert ruling(TOURNAMENT, own(FIFTEEN, left_surface=True)).foul is Foul.SHORT_OF_CENTRE


@BOTH
def test_a_disc_that_only_spins_over_the_outer_line_and_back_stays(rules):
    assert verdict(rules, own(disc_value(280), left_surface=False), theirs()) == (None, (), ())


@BOTH
def test_damage_puts_out_the_returning_disc_and_any_other_that_left(rules):
    discs = own(caused_damage=True), theirs(left_surface=True), theirs(FIFTEEN)
    assert verdict(rules, *discs) == (None, (1, 2), ())
    assert ruling(rules, *discs).damage


@BOTH
def test_a_twenty_made_by_damage_counts_except_for_the_returning_disc(rules):
    assert verdict(rules, own(caused_damage=True), own(HOLE)) == (None, (1,), (2,))
    assert verdict(rules, own(HOLE, caused_damage=True), own()) == (None, (1,), ())


@BOTH
def test_damage_waives_a_foul_unless_the_house_says_otherwise(rules):
    discs = own(caused_damage=True), own(), theirs(moved=False)
    assert verdict(rules, *discs) == (None, (1,), ())
    assert verdict(rules.changed(damage_waives_fouls=False), *discs) == (Foul.NO_CONTACT, (1, 2), ())


@pytest.mark.parametrize("discs", [(), (Disc(1, 1, TEN),), (Disc(1, 0, TEN), Disc(1, 1, TEN))])
def test_impossible_facts_are_refused(discs):
    with pytest.raises(RulesError):
        Shot(0, 1, discs)


@st.composite
def shots(draw):
    values = st.sampled_from([HOLE, LEANER, FIFTEEN, ON_INNER_LINE, TEN, ON_OUTER_LINE, DITCH])
    rare = st.sampled_from([False, False, False, True])
    facts = draw(st.lists(st.tuples(st.integers(0, 1), values, st.booleans(), rare, rare), min_size=1, max_size=6))
    discs = tuple(Disc(id, *each) for id, each in enumerate(facts))
    return Shot(discs[0].team, 0, discs, draw(st.booleans()), draw(rare))


@given(shots(), st.sampled_from([CASUAL, TOURNAMENT]))
def test_every_disc_ends_out_sunk_or_scoring_on_the_board(shot, rules):
    ruled = rule_on(shot, rules)
    staying = [disc for disc in shot.discs if disc.id not in ruled.out + ruled.twenties]
    assert len(staying) + len(ruled.out) + len(ruled.twenties) == len(shot.discs)
    assert all(disc.value.points in (5, 10, 15) and not disc.left_surface for disc in staying)
    assert ruled.reason.endswith(".")


@given(shots(), st.sampled_from([CASUAL, TOURNAMENT]))
def test_a_ruling_is_the_same_for_either_colour(shot, rules):
    swapped = replace(shot, team=1 - shot.team, discs=tuple(replace(d, team=1 - d.team) for d in shot.discs))
    assert rule_on(swapped, rules) == rule_on(shot, rules)
