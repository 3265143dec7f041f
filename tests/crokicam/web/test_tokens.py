import shutil
import sys
from pathlib import Path

import pytest

from crokicam.errors import CrokicamError
from crokicam.web.tokens import Tokens, forget_tokens, stored_tokens


def test_tokens_outlive_a_restart_until_they_are_replaced(tmp_path):
    first = stored_tokens(tmp_path / "new folder")
    assert first.control != first.view
    assert stored_tokens(tmp_path / "new folder") == first
    forget_tokens(tmp_path / "new folder")
    assert stored_tokens(tmp_path / "new folder").control != first.control


def test_a_version_1_file_opens(tmp_path):
    shutil.copy(Path(__file__).parent / "version-1" / "access.json", tmp_path)
    assert stored_tokens(tmp_path) == Tokens("kept-control-token", "kept-view-token")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_other_users_cannot_read_the_tokens(tmp_path):
    stored_tokens(tmp_path)
    assert [path.stat().st_mode & 0o777 for path in tmp_path.iterdir()] == [0o600]


@pytest.mark.parametrize(
    "text", ["", "[]", '{"version": 2, "control": "a", "view": "b"}', '{"version": 1, "control": "", "view": "b"}']
)
def test_a_file_that_cannot_be_used_is_left_alone_and_lets_nobody_in(tmp_path, text):
    (tmp_path / "access.json").write_text(text)
    with pytest.raises(CrokicamError, match="--new-links"):
        stored_tokens(tmp_path)
    assert (tmp_path / "access.json").read_text() == text
