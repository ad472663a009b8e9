"""What Dagster has no call for: ordering a partition set, and wiping one partition's history."""

from collections.abc import Sequence

import dagster as dg
from dagster._core.instance.utils import RUNLESS_RUN_ID
from dagster._core.storage.event_log.schema import (
    AssetCheckExecutionsTable,
    AssetEventTagsTable,
    DynamicPartitionsTable,
    SqlEventLogStorageTable,
)
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage
from sqlalchemy import ColumnElement, Connection, func, select

_EVENTS, _CHECKS = SqlEventLogStorageTable, AssetCheckExecutionsTable
_IS_RUNLESS = _EVENTS.c.run_id == RUNLESS_RUN_ID


def set_partition_keys(instance: dg.DagsterInstance, name: str, keys: list[str]) -> None:
    """Dagster lists keys as they were added. Reordering is one transaction, so that no run misses its key."""
    present, wanted = list(instance.get_dynamic_partitions(name)), set(keys)
    kept = [key for key in present if key in wanted]
    if kept == keys[: len(kept)]:
        for key in set(present) - wanted:
            instance.delete_dynamic_partition(name, key)
        if added := keys[len(kept) :]:
            instance.add_dynamic_partitions(name, added)
        return
    table = DynamicPartitionsTable
    with event_storage(instance).index_transaction() as connection:
        connection.execute(table.delete().where(table.c.partitions_def_name == name))
        connection.execute(table.insert(), [{"partitions_def_name": name, "partition": key} for key in keys])


def wipe_partitions(instance: dg.DagsterInstance, assets: list[dg.AssetKey], keys: Sequence[str]) -> None:
    """What deleting their runs leaves: checks' results, and events that had no run.

    `wipe_asset_partitions` is the public call for this, and Dagster's own storages do not implement it.
    """
    names = [asset.to_string() for asset in assets]
    with event_storage(instance).index_transaction() as connection:
        connection.execute(_CHECKS.delete().where(_CHECKS.c.asset_key.in_(names), _CHECKS.c.partition.in_(keys)))
        _delete_events(connection, _IS_RUNLESS & _EVENTS.c.asset_key.in_(names) & _EVENTS.c.partition.in_(keys))
    instance.wipe_asset_cached_status(assets)


def delete_superseded(instance: dg.DagsterInstance, deleted_runs: Sequence[str]) -> None:
    """The check results of runs that were deleted, and the events without a run that a later one has replaced."""
    is_picture = _EVENTS.c.dagster_event_type == dg.DagsterEventType.ASSET_MATERIALIZATION.value
    is_verdict = _EVENTS.c.dagster_event_type == dg.DagsterEventType.ASSET_CHECK_EVALUATION.value
    latest = select(func.max(_EVENTS.c.id)).where(is_picture).group_by(_EVENTS.c.asset_key, _EVENTS.c.partition)
    judged = select(func.max(_CHECKS.c.id)).group_by(_CHECKS.c.asset_key, _CHECKS.c.check_name, _CHECKS.c.partition)
    cited = select(_CHECKS.c.evaluation_event_storage_id).where(_CHECKS.c.evaluation_event_storage_id.is_not(None))
    with event_storage(instance).index_transaction() as connection:
        for run_id in deleted_runs:
            connection.execute(_CHECKS.delete().where(_CHECKS.c.run_id == run_id))
        connection.execute(_CHECKS.delete().where(_CHECKS.c.run_id == RUNLESS_RUN_ID, _CHECKS.c.id.not_in(judged)))
        _delete_events(connection, _IS_RUNLESS & is_picture & _EVENTS.c.id.not_in(latest.correlate(None)))
        _delete_events(connection, _IS_RUNLESS & is_verdict & _EVENTS.c.id.not_in(cited))


def event_storage(instance: dg.DagsterInstance) -> SqlEventLogStorage:
    assert isinstance(instance.event_log_storage, SqlEventLogStorage)
    return instance.event_log_storage


def _delete_events(connection: Connection, condition: ColumnElement[bool]) -> None:
    tags = AssetEventTagsTable
    connection.execute(tags.delete().where(tags.c.event_id.in_(select(_EVENTS.c.id).where(condition))))
    connection.execute(_EVENTS.delete().where(condition))
