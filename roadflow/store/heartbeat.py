"""Keeps a lease or a call alive for as long as its process is."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import ColumnElement, Table

from roadflow.core.errors import InputError, StorageError
from roadflow.store.database import Database, Now, UpSince

DEAD_AFTER_S = 15.0
LEASE_VARIABLE = "ROADFLOW_TEST_LEASE_S"
BEATS_PER_LEASE = 7.5


def dead_after_s() -> float:
    """How long a silent process counts as alive. Tests shorten it in the environment, which their children inherit.

    It is no setting: a machine with a shorter time than the others would take over their calls and pay for them again.
    """
    try:
        if (seconds := float(os.environ.get(LEASE_VARIABLE) or DEAD_AFTER_S)) > 0:
            return seconds
    except ValueError:
        pass
    raise InputError(f"{LEASE_VARIABLE} is not a positive number of seconds", fix="unset it")


def is_alive(table: Table) -> ColumnElement[bool]:
    """No heart can beat while the server is down, so after a restart each gets its full time again."""
    limit = Now() - dead_after_s()
    return (table.c.heartbeat_at > limit) | (UpSince() > limit)


@contextmanager
def beating(database: Database, table: Table, row: ColumnElement[bool]) -> Iterator[None]:
    done, beat_s = threading.Event(), dead_after_s() / BEATS_PER_LEASE

    def beat() -> None:
        while not done.wait(beat_s):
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
