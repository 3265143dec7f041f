import pytest

from crokicam.hall.hall import Hall
from tests.crokicam.hall.evening import Evening


@pytest.fixture
def evening(tmp_path):
    with Hall(tmp_path / "hall") as hall:
        yield Evening(hall)
