"""Addresses, passwords, and servers that come and go."""

import threading
import time

import pytest

from roadflow.core.errors import InputError, StorageError
from roadflow.store import database
from roadflow.store.database import Now, normalised_url, without_password
from roadflow.store.ledger import Ledger
from roadflow.store.schema import leases
from tests.servers import SECRET


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_every_spelling_gets_the_installed_driver_and_is_shown_without_passwords(scheme):
    url = normalised_url(f"{scheme}://crew:hush@db.example:6432/film?password=hush&sslmode=require")
    assert url.drivername == "postgresql+psycopg2"
    assert without_password(url) == "postgresql://crew@db.example:6432/film?sslmode=require"


@pytest.mark.parametrize(
    "url",
    ["hush", "mysql://a:hush@db/film", "sqlite://", "postgresql://a:b@hush@db/film", "postgresql://a:b@hush/c@db/film"],
)
def test_a_bad_url_is_refused_without_being_quoted(url):
    with pytest.raises(InputError) as refused:
        normalised_url(url)
    assert "hush" not in str(refused.value)


def test_a_damaged_file_is_explained(tmp_path):
    (tmp_path / "ledger.db").write_bytes(b"not a database" * 100)
    with pytest.raises(StorageError, match="the file is whole"):
        Ledger(normalised_url(f"sqlite:///{tmp_path / 'ledger.db'}"))


@pytest.mark.slow
@pytest.mark.parametrize("url", ["postgres"], indirect=True)
class TestOnPostgres:
    def test_a_wrong_password_is_explained_at_once(self, url):
        started = time.monotonic()
        with pytest.raises(StorageError, match=r"(?s)authentication failed.*PGPASSWORD") as refused:
            Ledger(url.set(password=f"{SECRET}-wrong"))
        assert SECRET not in str(refused.value) and time.monotonic() - started < database.RECONNECT_S / 2

    def test_a_write_that_is_cut_off_is_run_again_whole(self, ledger, postgres, url):
        tries = []

        def write(connection):
            tries.append(connection.execute(leases.insert().values(key="key", holder="me", heartbeat_at=Now())))
            if len(tries) == 1:
                pid = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
                postgres.execute(f"SELECT pg_terminate_backend({pid}, 30000)")

        ledger.database.write(write)
        assert len(tries) == 2 and ledger.leases.is_held("key")

    def test_a_server_that_stays_away_is_an_error_and_leases_outlive_it(self, ledger, postgres, monkeypatch):
        dead = leases.insert().values(key="key", holder="me", heartbeat_at=Now() - 3600)
        ledger.database.write(lambda connection: connection.execute(dead))
        monkeypatch.setattr(database, "RECONNECT_S", 0.5)
        with postgres.down(), pytest.raises(StorageError, match="check the server"):
            ledger.now()
        assert ledger.leases.is_held("key")

    def test_a_writer_that_freezes_in_its_turn_does_not_stop_the_others(self, connect, monkeypatch):
        other = connect()
        monkeypatch.setattr(database, "ABANDONED_TRANSACTION_S", 2)
        frozen, has_turn, thawed = connect(), threading.Event(), threading.Event()
        writer = threading.Thread(target=frozen.database.write, args=[lambda _: (has_turn.set(), thawed.wait(60))])
        writer.start()
        try:
            assert has_turn.wait(60)
            assert other.answers.keep_text("request", "answer") == "answer" and writer.is_alive()
        finally:
            thawed.set()
            writer.join(60)
