import pytest

from roadflow.core.errors import StorageError
from roadflow.core.files import write_bytes


def test_a_file_that_cannot_be_put_in_place_is_named_and_leaves_no_part_behind(tmp_path):
    (tmp_path / "board.pdf").mkdir()
    with pytest.raises(StorageError, match=r"board\.pdf cannot be written"):
        write_bytes(tmp_path / "board.pdf", b"new", durable=True)
    assert [path.name for path in tmp_path.iterdir()] == ["board.pdf"]
