"""Which stills are on their way already."""

from collections.abc import Collection

import dagster as dg

from roadflow.orchestration.internals.backfill_records import backfilled
from roadflow.orchestration.internals.names import NOT_FINISHED_STATUSES
from roadflow.orchestration.partitions import PARTITION_TAG
from roadflow.rules.gates.names import Step

_IMAGE = dg.AssetKey(Step.IMAGE.value)


def awaited(instance: dg.DagsterInstance, keys: Collection[str]) -> set[str]:
    """Those of the keys that have a run queued or under way, or that a backfill under way will reach."""
    if not keys:
        return set()
    busy = set(backfilled(instance, _IMAGE)).intersection(keys)
    if rest := [key for key in keys if key not in busy]:
        runs = instance.get_runs(dg.RunsFilter(statuses=NOT_FINISHED_STATUSES, tags={PARTITION_TAG: rest}))
        busy.update(run.tags[PARTITION_TAG] for run in runs)
    return busy
