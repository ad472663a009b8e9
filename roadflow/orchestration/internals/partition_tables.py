"""Two changes to partitions for which Dagster has no call."""

import dagster as dg
from dagster._core.storage.event_log.schema import AssetCheckExecutionsTable, DynamicPartitionsTable
from dagster._core.storage.event_log.sql_event_log import SqlEventLogStorage


def set_partition_keys(instance: dg.DagsterInstance, name: str, keys: list[str]) -> None:
    """Dagster lists keys as they were added, and cannot reorder them. In one transaction, no run misses its key."""
    if list(instance.get_dynamic_partitions(name)) == keys:
        return
    table = DynamicPartitionsTable
    with _storage(instance).index_transaction() as connection:
        connection.execute(table.delete().where(table.c.partitions_def_name == name))
        if keys:
            connection.execute(table.insert(), [{"partitions_def_name": name, "partition": key} for key in keys])


def wipe_check_results(instance: dg.DagsterInstance, assets: list[dg.AssetKey], keys: list[str]) -> None:
    """Deleting a run leaves its checks' results."""
    checks = AssetCheckExecutionsTable
    ours = checks.c.asset_key.in_([asset.to_string() for asset in assets])
    with _storage(instance).index_transaction() as connection:
        for key in keys:
            connection.execute(checks.delete().where(ours, checks.c.partition == key))
    instance.wipe_asset_cached_status(assets)


def _storage(instance: dg.DagsterInstance) -> SqlEventLogStorage:
    assert isinstance(instance.event_log_storage, SqlEventLogStorage)
    return instance.event_log_storage
