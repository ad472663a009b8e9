import pytest

from tests.film import FilmFixture, small_plan


@pytest.fixture
def film(tmp_path, gemini):
    """Its first two stills are rendered and pinned. The second builds on the first."""
    film = FilmFixture(tmp_path / "film", gemini, small_plan())
    film.make("S1_Shot2")
    film.run("canary", "pin", "ep01.S1")
    return film
