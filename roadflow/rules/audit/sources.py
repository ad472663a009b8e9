"""Which files are audited."""

import os
from collections.abc import Iterator
from pathlib import Path

PACKAGES = ("roadflow", "assets", "resources", "checks")
# The packages ship side by side. Looking them up by name could find a film project's own `assets` folder.
INSTALL_ROOT = Path(__file__).resolve().parents[3]

_NEVER_SOURCE = frozenset({".git", ".hg", ".tox", ".nox", ".venv", "__pycache__", "node_modules", "site-packages"})


def installed_sources() -> list[Path]:
    return [path for package in PACKAGES for path in files_under(INSTALL_ROOT / package, (".py",))]


def files_under(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """In a stable order. A folder that cannot be listed is given too, so that it is reported as unreadable."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if entry.name not in _NEVER_SOURCE and not _is_environment(folder / entry.name):
                yield from files_under(folder / entry.name, suffixes)
        # macOS leaves a binary `._x.py` beside each file on a foreign disk, and Emacs a `.#x.py` lock.
        elif entry.name.lower().endswith(suffixes) and not entry.name.startswith(("._", ".#")):
            yield folder / entry.name


def _is_environment(folder: Path) -> bool:
    try:
        return (folder / "pyvenv.cfg").is_file() or (folder / "conda-meta").is_dir()
    except PermissionError:
        return False
