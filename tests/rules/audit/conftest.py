import pytest

from roadflow.rules.audit import sources
from tests.rules.audit.trees import write


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A small tree that the audit takes for roadflow's own, so that violations can be planted in it."""
    root = tmp_path.resolve() / "installed"
    write(root, {f"{package}/__init__.py": "" for package in sources.PACKAGES})
    monkeypatch.setattr(sources, "INSTALL_ROOT", root)
    return root
