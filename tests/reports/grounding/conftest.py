import pytest

from tests.loopback.text import TextServer


@pytest.fixture
def root(tmp_path):
    return tmp_path / "film"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "report"


@pytest.fixture
def ground(run, root, out):
    def ground(*options, location="L01", to=out, code=0, env=None):
        place = ("--out", to) if to else ()
        result = run("-C", root, "ground", location, "--episode", "ep01", *place, *options, env=env)
        assert result.exit_code == code, result.output
        return result

    return ground


@pytest.fixture
def server():
    with TextServer() as started:
        yield started
