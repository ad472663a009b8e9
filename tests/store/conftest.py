"""Every test here that takes a ledger runs on both databases."""

import pytest
from sqlalchemy import URL

from roadflow.store import heartbeat
from roadflow.store.database import Now, UpSince, normalised_url
from roadflow.store.ledger import Ledger
from tests.servers import moto, postgres, postgres_url, s3_url  # noqa: F401


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def url(request, tmp_path):
    if request.param == "sqlite":
        return URL.create("sqlite", database=str(tmp_path / "ledger.db"))
    return normalised_url(request.getfixturevalue("postgres_url"))


@pytest.fixture
def connect(url):
    """Opens the same ledger again, with connections of its own, as another process would."""
    opened = []

    def connect():
        opened.append(Ledger(url))
        return opened[-1]

    yield connect
    for ledger in opened:
        ledger.database.close()


@pytest.fixture
def ledger(connect):
    return connect()


@pytest.fixture
def stop_hearts(ledger, monkeypatch):
    """Makes the rows of a table as they are when their processes have been dead for an hour."""
    monkeypatch.setattr(heartbeat, "BEATS_PER_LEASE", heartbeat.DEAD_AFTER_S / 3600)
    # As on a server that was not just started.
    monkeypatch.setattr(heartbeat, "UpSince", lambda: UpSince() - 3600)
    return lambda table: ledger.database.write(
        lambda connection: connection.execute(table.update().values(heartbeat_at=Now() - 3600))
    )
