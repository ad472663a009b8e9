"""Keeps a lease or a call alive for as long as its process is."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import ColumnElement, Table

from roadflow.core.errors import StorageError
from roadflow.store.database import Database, Now, UpSince

BEAT_S = 2.0
DEAD_AFTER_S = 15.0


def is_alive(table: Table) -> ColumnElement[bool]:
    """No heart can beat while the server is down, so after a restart each gets its full time again."""
    return (table.c.heartbeat_at > Now() - DEAD_AFTER_S) | (UpSince() > Now() - DEAD_AFTER_S)


@contextmanager
def beating(database: Database, table: Table, row: ColumnElement[bool]) -> Iterator[None]:
    done = threading.Event()

    def beat() -> None:
        while not done.wait(BEAT_S):
            # A missed beat at worst loses the lease, and the holder meets the same fault at its next write.
            with suppress(StorageError):
                database.touch(
                    lambda connection: connection.execute(table.update().where(row).values(heartbeat_at=Now()))
                )

    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        done.set()
