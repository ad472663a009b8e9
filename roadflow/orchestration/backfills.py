"""Which stills need a run, as the sensor and the episode's job ask it, and the backfill that launches them."""

import time
from collections.abc import Collection, Iterator, Sequence

import dagster as dg
from dagster._core.execution.backfill import BulkActionsFilter, BulkActionStatus, PartitionBackfill
from dagster._core.remote_origin import RemotePartitionSetOrigin
from dagster._core.remote_representation.external_data import partition_set_snap_name_for_job_name
from dagster._core.storage.dagster_run import NOT_FINISHED_STATUSES
from dagster._core.utils import make_new_backfill_id

from roadflow.core.errors import InputError
from roadflow.orchestration.partitions import PARTITION_TAG
from roadflow.rules.gates.names import Step
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot

_IMAGE = dg.AssetKey(Step.IMAGE.value)


def unshown_stills(snapshot: EpisodeSnapshot, instance: dg.DagsterInstance) -> list[ResolvedPicture]:
    """The stills that are not current, or whose partition does not show the picture that they have.

    The ledger's record is of whichever instance ran the still last, so this one is asked too.
    """
    shown, materialised = snapshot.project.ledger.shown.all(), instance.get_materialized_partitions(_IMAGE)
    return [
        resolved
        for shot, resolved in zip(snapshot.plan.shots, snapshot.stills, strict=True)
        if resolved.state is not State.CURRENT
        or resolved.name not in materialised
        or shown.get(resolved.name) != (shot.uid, resolved.version)
    ]


def pulled_stills(snapshot: EpisodeSnapshot, instance: dg.DagsterInstance) -> list[ResolvedPicture]:
    """The finished stills that others build on, and that have not had a run of their own since."""
    built_on = {need.owner for resolved in snapshot.stills for need in resolved.needs}
    return [
        resolved
        for resolved in unshown_stills(snapshot, instance)
        if resolved.state is State.CURRENT and resolved.owner in built_on
    ]


def awaited(instance: dg.DagsterInstance, keys: Collection[str]) -> set[str]:
    """Those of the keys that have a run queued or under way, or that a backfill under way will reach."""
    if not keys:
        return set()
    busy = set(_backfilled(instance)).intersection(keys)
    if rest := [key for key in keys if key not in busy]:
        runs = instance.get_runs(dg.RunsFilter(statuses=NOT_FINISHED_STATUSES, tags={PARTITION_TAG: rest}))
        busy.update(run.tags[PARTITION_TAG] for run in runs)
    return busy


def in_launch_order(snapshot: EpisodeSnapshot, resolved_pictures: Sequence[ResolvedPicture]) -> list[str]:
    """Story order, but those that build on a due still come later, so that none holds a place in the queue to wait."""
    depth: dict[str, int] = {}
    for resolved in snapshot.stills:
        depth[resolved.owner] = max(
            (depth[need.owner] + 1 for need in resolved.needs if need.owner in depth), default=0
        )
    return [resolved.name for resolved in sorted(resolved_pictures, key=lambda resolved: depth[resolved.owner])]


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


def _backfilled(instance: dg.DagsterInstance) -> Iterator[str]:
    from roadflow.definitions import defs

    for backfill in instance.get_backfills(BulkActionsFilter(statuses=[BulkActionStatus.REQUESTED])):
        if backfill.is_asset_backfill:
            target = backfill.get_asset_backfill_data(defs.resolve_asset_graph()).target_subset
            if subset := target.partitions_subsets_by_asset_key.get(_IMAGE):
                yield from subset.get_partition_keys()
        else:
            yield from backfill.partition_names or ()
