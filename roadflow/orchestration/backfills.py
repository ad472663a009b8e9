"""Which stills need a run, as the sensor and the episode's job ask it."""

from collections.abc import Collection

import dagster as dg

from roadflow.orchestration.internals.backfill_records import backfilled
from roadflow.orchestration.internals.names import NOT_FINISHED_STATUSES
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
    busy = set(backfilled(instance, _IMAGE)).intersection(keys)
    if rest := [key for key in keys if key not in busy]:
        runs = instance.get_runs(dg.RunsFilter(statuses=NOT_FINISHED_STATUSES, tags={PARTITION_TAG: rest}))
        busy.update(run.tags[PARTITION_TAG] for run in runs)
    return busy
