import tempfile

import pytest

from roadflow.core.errors import StorageError
from tests.film import FilmFixture, plan_of, shot


@pytest.mark.parametrize("blocked", [["pictures"], ["pictures", "rescued"]], ids=["in the project", "elsewhere"])
def test_a_picture_that_could_not_be_stored_is_not_bought_again(tmp_path, gemini, monkeypatch, blocked):
    film, spare = FilmFixture(tmp_path / "film", gemini, plan_of(shot(1, 1))), tmp_path / "spare"
    spare.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(spare))
    state = film.project.state

    def block_and_answer(call):
        (state / "pictures").rename(state / "away")
        for name in blocked:
            (state / name).touch()
        return gemini.answer(call)

    gemini.script(block_and_answer)
    with pytest.raises(StorageError):
        film.make()
    assert bool(list(spare.iterdir())) == ("rescued" in blocked)
    for name in blocked:
        (state / name).unlink()
    (state / "away").rename(state / "pictures")

    assert film.make() == ["S1_Shot1"] and len(gemini.calls) == 1
    assert film.json("show", "ep01.S1_Shot1")["prompt"] == gemini.calls[0].prompt
    assert not list(spare.iterdir()) and not (state / "rescued").exists()
