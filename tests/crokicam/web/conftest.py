import pytest

from tests.crokicam.web.boards import TOKENS, serving


@pytest.fixture(scope="module")
def networked(tmp_path_factory):
    """A board that asks for tokens, as it does on a network. Its own client has the console's."""
    with serving(tmp_path_factory.mktemp("home"), TOKENS, host_names=("Scores.example",)) as board:
        yield board


@pytest.fixture
def board(networked):
    """With a fresh casual match between sides with no names."""
    networked.api.patch("/settings", json={"hide_table": False, "hide_overlay": False, "board_name": ""})
    networked.post("/match", game="crokinole", players=[[], []], rules={"preset": "casual"})
    return networked
