import pytest

from tests.released.projects import folder_at


@pytest.fixture
def folder(tmp_path):
    with folder_at(tmp_path / "film") as empty:
        yield empty


@pytest.fixture
def stored(folder):
    return folder.unpack()
