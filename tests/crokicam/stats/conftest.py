import pytest

from crokicam.stats.statistics import Statistics
from crokicam.store import MatchStore


@pytest.fixture
def store(tmp_path):
    with MatchStore(tmp_path) as opened:
        yield opened


@pytest.fixture
def statistics(store):
    return Statistics(store)
