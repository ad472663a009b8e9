"""Copies Dagster's runs, events, checks, backfills and sensor cursors into a PostgreSQL database."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import dagster as dg
from dagster._core.storage.event_log.schema import SqlEventLogStorageMetadata
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage
from dagster._core.storage.runs.schema import RunStorageSqlMetadata
from dagster._core.storage.runs.sql_run_storage import SqlRunStorage
from dagster._core.storage.schedules.schema import ScheduleStorageSqlMetadata
from dagster._core.storage.schedules.sql_schedule_storage import SqlScheduleStorage
from sqlalchemy import Connection, Integer, MetaData, Select, Table, func, select

from roadflow.core.errors import StorageError
from roadflow.store.ledger_copy import insert_all

# They describe a database or a running daemon, and not the project.
_LEFT = frozenset({"secondary_indexes", "instance_info", "daemon_heartbeats"})


def copy_history(instance: dg.DagsterInstance, target: Connection) -> None:
    """Replaces the history that the target has."""
    for metadata, connect in _storages(instance):
        tables = [table for table in metadata.sorted_tables if table.name not in _LEFT]
        for table in reversed(tables):
            target.execute(table.delete())
        with connect() as source:
            for table in tables:
                _copy_table(table, source, target)


def _storages(instance: dg.DagsterInstance) -> Iterator[tuple[MetaData, Callable[[], AbstractContextManager[Any]]]]:
    runs, events, schedules = instance.run_storage, instance.event_log_storage, instance.schedule_storage
    assert isinstance(runs, SqlRunStorage) and isinstance(events, SqlEventLogStorage)
    assert isinstance(schedules, SqlScheduleStorage)
    yield RunStorageSqlMetadata, runs.connect
    yield SqlEventLogStorageMetadata, events.index_connection
    yield ScheduleStorageSqlMetadata, schedules.connect


def _copy_table(table: Table, source: Connection, target: Connection) -> None:
    count = insert_all(target, table, source.execute(_without_orphans(table)))
    if target.scalar(select(func.count()).select_from(table)) != count:
        raise StorageError(f"Dagster's table {table.name} did not arrive whole", fix="run the move again")
    if "id" in table.c and isinstance(table.c.id.type, Integer) and count:
        # Cursors point at these ids, so they are kept, and new rows must come after them.
        target.execute(select(func.setval(func.pg_get_serial_sequence(table.name, "id"), func.max(table.c.id))))


def _without_orphans(table: Table) -> Select[Any]:
    """SQLite keeps the tags of a run that was deleted, and PostgreSQL would refuse them."""
    keys = table.foreign_keys
    return select(table).where(*(key.parent.is_(None) | key.parent.in_(select(key.column)) for key in keys))
