"""The SQLite event log, as the UI follows it while a run goes on."""

from functools import cached_property
from typing import Any

from dagster._core.storage.event_log.polling_event_watcher import SqlPollingEventWatcher

from roadflow.orchestration.internals.sqlite import SqliteEventLog


class LiveEventLog(SqliteEventLog):
    """Dagster watches the database's file, which stays as it is while open connections write to the journal."""

    @cached_property
    def _poller(self) -> SqlPollingEventWatcher:
        return SqlPollingEventWatcher(self)

    def watch(self, run_id: str, cursor: str | None, callback: Any) -> None:
        self._poller.watch_run(run_id, cursor, callback)

    def end_watch(self, run_id: str, handler: Any) -> None:
        self._poller.unwatch_run(run_id, handler)

    def dispose(self) -> None:
        self._poller.close()
        super().dispose()
