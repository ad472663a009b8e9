"""What the app says of errors, and the addresses that it takes and shows."""

import re
from pathlib import Path

import pytest

import roadflow
from roadflow import Film
from roadflow.api.boards import page_words
from roadflow.core.errors import InputError


def test_every_case_of_an_error_has_words_and_all_words_have_a_case():
    source = "".join(path.read_text("utf-8") for path in Path(roadflow.__file__).parent.rglob("*.py"))
    raised = {case for given in re.findall(r'\bcase=(".*)', source) for case in re.findall(r'"(\w+)"', given)}
    for words in page_words().values():
        assert {key.removeprefix("case.") for key in words if key.startswith("case.")} == raised


@pytest.mark.parametrize("address", ["http://me:secret@127.0.0.1:9/v1", "http://127.0.0.1:9/v1?key=secret"])
def test_a_key_in_an_address_is_neither_saved_nor_shown(tmp_path, monkeypatch, address):
    film = Film.create(tmp_path)
    with pytest.raises(InputError, match="may hold a key"):
        film.configure({"text.base_url": address})
    assert "secret" not in (tmp_path / "roadflow.toml").read_text("utf-8")
    monkeypatch.setenv("ROADFLOW_TEXT__BASE_URL", address)
    assert Film.open(tmp_path).configuration().text_base_url == "http://127.0.0.1:9/v1"
