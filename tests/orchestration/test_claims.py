import socket

import pytest

from roadflow.core.errors import InputError
from roadflow.orchestration.ui import claims
from tests.film import FilmFixture


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in FilmFixture(tmp_path).run("ui", "--port", port, code=2).stderr


def test_a_ui_on_another_machine_is_found_by_its_lease(tmp_path, monkeypatch):
    monkeypatch.setattr(claims, "dead_after_s", lambda: -1)
    project = FilmFixture(tmp_path).project
    with claims._across_machines(project), pytest.raises(InputError, match="another UI"):
        claims._across_machines(project).__enter__()
