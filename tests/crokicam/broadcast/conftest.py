import pytest

from tests.crokicam.broadcast.filmed import record


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    return record(tmp_path_factory.mktemp("filmed") / "match.mp4")
