import pytest

from roadflow.project import Project
from tests.loopback.text import TextServer


@pytest.fixture
def server():
    with TextServer(lambda call: {"verdict": call.material}) as server:
        yield server


@pytest.fixture
def project_on(server, tmp_path, monkeypatch):
    """A project whose text model is the loopback server."""

    def make(route="google", settings="", **variables):
        for name, value in (server.environment(route) | variables).items():
            monkeypatch.setenv(name, value)
        (tmp_path / "roadflow.toml").write_text(settings, encoding="utf-8")
        return Project.open(tmp_path)

    return make
