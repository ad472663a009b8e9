"""What nearly every test would pay for again, paid once in a process or not at all. `conftest.py` turns them on.

None of them changes what a test can see. A command that runs as a process makes its own databases, as for a user.
"""

import gc
import os
import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import certifi
from sqlalchemy import URL, Engine, event

from roadflow.store import ledger
from roadflow.store.database import Database
from roadflow.store.upgrade import upgrade

_THRESHOLDS = (50_000, 20, 20)
_END_OF_CERTIFICATE = "-----END CERTIFICATE-----\n"


def collect_garbage_rarely():
    """Dagster and the SDKs are a million objects that stay alive, and each full collection looks through them all."""
    gc.freeze()
    gc.set_threshold(*_THRESHOLDS)


def trust_one_authority(patch, folder):
    """Every HTTP client loads the whole list of authorities, three times over in Google's, and no test uses TLS."""
    first, _, _ = Path(certifi.where()).read_text(encoding="utf-8").partition(_END_OF_CERTIFICATE)
    (folder / "authority.pem").write_text(first + _END_OF_CERTIFICATE, encoding="utf-8")
    patch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))


def start_processes_quickly(patch, folder):
    """A third of the time that importing Dagster takes is garbage collection, and roadflow is compiled only once."""
    (folder / "sitecustomize.py").write_text(f"import gc\ngc.set_threshold{_THRESHOLDS}\n", encoding="utf-8")
    patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)


def never_wait_for_the_disk(patch):
    """Only a power cut tells the difference."""
    patch.setattr(os, "fsync", lambda descriptor: None)

    @event.listens_for(Engine, "connect")
    def configure(connection, record):
        if isinstance(connection, sqlite3.Connection):
            connection.execute("PRAGMA synchronous=OFF")


def copy_new_ledgers(patch):
    """A new SQLite ledger starts as a copy of one that Alembic made. The tests of migrations make their own."""

    def upgrade_a_copy(database):
        if database.is_sqlite:
            _place(Path(database.url.database), _empty_ledger())
        upgrade(database)

    patch.setattr(ledger, "upgrade", upgrade_a_copy)


def copy_empty_history(project):
    """Dagster's SQLite databases, which take it a third of a second to make."""
    if project.ledger.database.is_sqlite:
        folder = project.state / "dagster" / "history"
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in _empty_history().items():
            _place(folder / name, content)


@cache
def _empty_ledger():
    with TemporaryDirectory() as folder:
        path = Path(folder, "ledger.db")
        with closing(Database(URL.create("sqlite", database=str(path)))) as database:
            upgrade(database)
        return path.read_bytes()


@cache
def _empty_history():
    from roadflow.orchestration.internals.sqlite import create_databases

    with TemporaryDirectory() as folder:
        create_databases(folder)
        return {path.name: path.read_bytes() for path in Path(folder).glob("*.db")}


def _place(path, content):
    """Whole, and never over a file that another thread has made meanwhile."""
    if path.parent.is_dir() and not path.exists():
        with TemporaryDirectory(dir=path.parent) as folder, suppress(FileExistsError):
            Path(folder, path.name).write_bytes(content)
            os.link(Path(folder, path.name), path)
