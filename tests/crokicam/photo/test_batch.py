from functools import partial

from crokicam.api.photos import scorer_for
from crokicam.photo import batch
from crokicam.photo.batch import PhotoJob, score_all
from crokicam.photo.scorer import Scorer
from tests.scenes import example
from tests.scenes.film import save_jpeg


def test_photos_shared_among_processes_come_back_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "usable_cores", lambda: 2)
    monkeypatch.setattr(batch, "_run", None)  # the workers have their own, so nothing may fall back to this process
    all_discs = str(save_jpeg(tmp_path / "all.jpg", example.photo()))
    fewer = str(save_jpeg(tmp_path / "fewer.jpg", example.photo(example.DISCS[1:])))
    jobs = [PhotoJob(name) for name in (all_discs, "absent.jpg", fewer, fewer) * 2]
    outcomes = score_all(jobs, partial(scorer_for, "crokinole", calibration=example.scene().calibration()))
    results = [outcome.score.teams[0].points if outcome.score else outcome.error.kind for outcome in outcomes]
    assert results == [30, "not_found", 15, 15] * 2


def test_a_fault_on_one_photo_does_not_stop_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(Scorer, "score_photo", lambda *_: 1 / 0)
    jobs = [PhotoJob(str(save_jpeg(tmp_path / "a.jpg", example.photo()))), PhotoJob("absent.jpg")]
    assert [outcome.error.kind for outcome in score_all(jobs, partial(scorer_for, "crokinole"))] == [
        "internal",
        "not_found",
    ]
