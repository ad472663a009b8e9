"""Lets one process at a time make a thing, while the others wait for it."""

import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, select

from roadflow.core.errors import StorageError
from roadflow.store.database import Database, Now, upsert
from roadflow.store.heartbeat import beating, is_alive
from roadflow.store.schema import leases

POLL_S = 0.1


class Leases:
    def __init__(self, database: Database) -> None:
        self._database = database

    @contextmanager
    def hold(self, key: str, pause: Callable[[float], None] = time.sleep) -> Iterator[None]:
        """Wait while another holder's heart beats. Once inside, look again for what that holder may have made."""
        holder = uuid.uuid4().hex
        while not self._database.write(lambda connection: _take(connection, key, holder)):
            while self._database.read(lambda connection: _holder(connection, key)):
                pause(POLL_S)
        mine = (leases.c.key == key) & (leases.c.holder == holder)
        try:
            with beating(self._database, leases, mine):
                yield
        finally:
            with suppress(StorageError):  # It then runs out by itself.
                self._database.write(lambda connection: connection.execute(leases.delete().where(mine)))

    def is_held(self, key: str) -> bool:
        return self._database.read(lambda connection: _holder(connection, key)) is not None


def _holder(connection: Connection, key: str) -> str | None:
    holder: str | None = connection.scalar(select(leases.c.holder).where(leases.c.key == key, is_alive(leases)))
    return holder


def _take(connection: Connection, key: str, holder: str) -> bool:
    if _holder(connection, key) not in (None, holder):
        return False
    upsert(connection, leases, key=key, holder=holder, heartbeat_at=Now())
    return True
