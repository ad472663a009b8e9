import pytest

from tests.browser import browser, tab  # noqa: F401
from tests.loopback.gemini_images import GeminiImages


@pytest.fixture(scope="module")
def images():
    with GeminiImages(repeatable=False) as server:
        yield server
