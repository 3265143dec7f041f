from crokicam.games import CROKINOLE
from crokicam.games.coach import Exercise, Goal
from crokicam.games.crokinole.practice import TARGETS
from crokicam.store import MatchStore
from tests.crokicam.practice.filmed import counted, open_shot, put, takeout
from tests.crokicam.watch.refereeing import FPS, TO_THE_FIFTEEN, TO_THE_HOLE, scene, table_with
from tests.scenes.play import film, save_video


def saved(table, folder):
    return save_video(folder / "practice.mp4", film(table, scene()), FPS)


def test_open_20s_are_counted_from_a_recording_with_one_colour_and_a_stray_disc(tmp_path):
    table = table_with()
    truth = [open_shot(table, TO_THE_HOLE), open_shot(table, TO_THE_FIFTEEN, towards_mm=(170, 0), clears=False)]
    truth += [open_shot(table, TO_THE_HOLE) for _ in range(2)]
    scores, (result,), state = counted(saved(table, tmp_path), "shoot_out", tmp_path)
    assert scores == truth == [1, 0, 1, 1]
    assert (result.score, result.best_streak, state.match.status, state.events) == (3, 2, "practice", ())
    with MatchStore(tmp_path) as store:
        assert store.recent() == []


def test_takeouts_are_counted_from_a_recording_once_the_camera_has_seen_each_target(tmp_path):
    table = table_with()
    truth = [takeout(table, 0, 1800, wide_mm=(8, 0)), takeout(table, 1, 750, off_mm=(10, -10))]
    takeout(table, 0, 1800, wide_mm=(8, 0))  # the wrong mark
    scores, _, state = counted(saved(table, tmp_path), "takeouts", tmp_path)
    assert scores == truth == [1, 0]
    assert "did not count" in state.practice.message


def test_tries_at_a_position_are_counted_from_a_recording_once_all_of_it_is_set_up(tmp_path):
    table, own_mm = table_with(), (-150, -60)
    put(table, own_mm, team=0)
    made = takeout(table, 0, 1800, wide_mm=(8, 0))
    takeout(table, 0, 1800, wide_mm=(8, 0))  # without the player's own disc
    lying = ((False, TARGETS[0][0]), (True, own_mm))
    drill = CROKINOLE.coach.drill(Exercise("Take it out", Goal(takes_out=1), lying, ((0, -305), TARGETS[0][0])))
    scores, _, state = counted(saved(table, tmp_path), drill, tmp_path)
    assert scores == [made] == [1]
    assert "did not count" in state.practice.message
