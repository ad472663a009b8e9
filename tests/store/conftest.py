"""Every test here that takes a ledger runs on both databases."""

from functools import partial

import pytest
from sqlalchemy import URL

from roadflow.store import heartbeat
from roadflow.store.database import Database, normalised_url
from roadflow.store.ledger import Ledger
from tests.clock import move_ledger_clock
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
def stopped_hearts(monkeypatch):
    """No heart beats, as if each holder had died at once, and a waiter needs a tenth of a second to see it."""
    monkeypatch.setenv(heartbeat.LEASE_VARIABLE, "0.1")
    monkeypatch.setattr("roadflow.store.leases.POLL_S", 0.01)
    monkeypatch.setattr(Database, "touch", lambda self, work: None)


@pytest.fixture
def move_clock(ledger):
    return partial(move_ledger_clock, ledger)
