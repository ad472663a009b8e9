"""Writes and reads Dagster's record of a backfill."""

import time
from collections.abc import Iterator, Sequence

import dagster as dg
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus, PartitionBackfill
from dagster._core.remote_origin import RemotePartitionSetOrigin
from dagster._core.remote_representation.external_data import partition_set_snap_name_for_job_name
from dagster._core.storage.tags import BACKFILL_ID_TAG
from dagster._core.utils import make_new_backfill_id

from roadflow.core.errors import InputError


def launch_backfill(instance: dg.DagsterInstance, run: dg.DagsterRun, job: str, keys: Sequence[str], title: str) -> str:
    """The same backfill as the UI's own: the daemon submits it, it can be cancelled, and its runs are one order."""
    if run.remote_job_origin is None:
        raise InputError("a backfill needs Dagster's daemon", "launch this job from the UI, or use `roadflow render`")
    origin = RemotePartitionSetOrigin(
        repository_origin=run.remote_job_origin.repository_origin,
        partition_set_name=partition_set_snap_name_for_job_name(job),
    )
    backfill = PartitionBackfill(
        backfill_id=make_new_backfill_id(),
        status=BulkActionStatus.REQUESTED,
        from_failure=False,
        tags={},
        backfill_timestamp=time.time(),
        partition_set_origin=origin,
        partition_names=list(keys),
        title=title,
    )
    instance.add_backfill(backfill)
    return backfill.backfill_id


def backfilled(instance: dg.DagsterInstance, asset: dg.AssetKey) -> Iterator[str]:
    """The partitions that the backfills under way will reach."""
    from roadflow.definitions import defs

    for backfill in unfinished_backfills(instance):
        if backfill.is_asset_backfill:
            target = backfill.get_asset_backfill_data(defs.resolve_asset_graph()).target_subset
            if subset := target.partitions_subsets_by_asset_key.get(asset):
                yield from subset.get_partition_keys()
        else:
            yield from backfill.partition_names or ()


def unfinished_backfills(instance: dg.DagsterInstance) -> Sequence[PartitionBackfill]:
    return instance.get_backfills(BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED]))


def selected_in_vain(instance: dg.DagsterInstance, run: dg.DagsterRun) -> set[dg.AssetKey]:
    """The assets that were selected for the run's backfill, and of which it will make no partition."""
    from roadflow.definitions import defs

    backfill = instance.get_backfill(run.tags[BACKFILL_ID_TAG]) if BACKFILL_ID_TAG in run.tags else None
    if backfill is None or not backfill.is_asset_backfill:
        return set()
    targets = backfill.get_asset_backfill_data(defs.resolve_asset_graph()).target_subset.partitions_subsets_by_asset_key
    return {asset for asset in backfill.asset_selection or () if not len(targets.get(asset, ()))}
