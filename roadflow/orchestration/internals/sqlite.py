"""Dagster's SQLite storage with its connections kept open. Opening one for each event doubles a run's cost."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.runs import SqliteRunStorage
from dagster._core.storage.schedules import SqliteScheduleStorage
from dagster._serdes import ConfigurableClassData
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect

from roadflow.core.files import write_bytes

BUSY_TIMEOUT_S = 60
_CREATORS: Mapping[str, Callable[[str], object]] = {
    "event_log": ConsolidatedSqliteEventLogStorage,
    "runs": SqliteRunStorage.from_local,
    "schedules": SqliteScheduleStorage.from_local,
}


def create_databases(folder: str) -> None:
    for name in _CREATORS:
        _opened(folder, name)


def _opened(folder: str, name: str) -> str:
    """The URL of one of Dagster's databases, which is made if it is missing.

    It is made elsewhere and put in place whole: Dagster cannot mend half a database, and it would read a `?` or a `%`
    in the project's path as part of a URL.
    """
    path = Path(folder, f"{name}.db")
    if not path.exists():
        with TemporaryDirectory() as scratch:
            _CREATORS[name](scratch)
            write_bytes(path, Path(scratch, path.name).read_bytes())
    return URL.create("sqlite", database=str(path)).render_as_string()


def _kept_engine(url: str) -> Engine:
    engine = create_engine(url, connect_args={"timeout": BUSY_TIMEOUT_S}, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, record: object) -> None:
        # A power cut may then lose the last events. Nothing that was paid for is kept here.
        connection.execute("PRAGMA synchronous=NORMAL")

    return engine


class SqliteEventLog(ConsolidatedSqliteEventLogStorage):
    def __init__(self, base_dir: str, inst_data: ConfigurableClassData | None = None) -> None:
        url = _opened(base_dir, "event_log")
        super().__init__(base_dir, inst_data)
        self._conn_string = url

    @cached_property
    def _engine(self) -> Engine:
        return _kept_engine(self._conn_string)

    @cached_property
    def _tables(self) -> frozenset[str]:
        return frozenset(inspect(self._engine).get_table_names())

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            yield connection

    def has_table(self, table_name: str) -> bool:
        return table_name in self._tables or inspect(self._engine).has_table(table_name)

    def dispose(self) -> None:
        super().dispose()  # type: ignore[no-untyped-call]
        self._engine.dispose()


class SqliteSchedules(SqliteScheduleStorage):
    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Mapping[str, Any]) -> Self:
        return cls(_opened(config_value["base_dir"], "schedules"), inst_data)


class SqliteRuns(SqliteRunStorage):
    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData | None, config_value: Mapping[str, Any]) -> Self:
        return cls(_opened(config_value["base_dir"], "runs"), inst_data)

    @cached_property
    def _engine(self) -> Engine:
        return _kept_engine(self._conn_string)

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        with self._engine.begin() as connection:
            yield connection

    def dispose(self) -> None:
        self._engine.dispose()
