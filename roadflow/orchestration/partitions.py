"""Keeps Dagster's partition keys equal to the project's plans."""

from enum import StrEnum

import dagster as dg

from roadflow.orchestration.internals.partition_tables import set_partition_keys, wipe_check_results
from roadflow.plan.ids import still_key
from roadflow.plan.vocabulary import EntityKind
from roadflow.project import Project
from roadflow.rules.gates.names import Step

PARTITION_TAG = "dagster/partition"


class PartitionSet(StrEnum):
    EPISODES = "episodes"
    STILLS = "stills"
    LOCATIONS = "locations"


def sync_partitions(project: Project, instance: dg.DagsterInstance) -> None:
    """Stills list in story order, and those that a plan has dropped leave. No picture is touched."""
    with project.ledger.leases.hold("partitions"):
        episodes = project.ledger.episodes.ids()
        plans = {each: revision.plan for each in episodes if (revision := project.ledger.episodes.plan(each))}
        uids = {still_key(each, shot.label): shot.uid for each, plan in plans.items() for shot in plan.shots}
        locations = [
            still_key(each, entity.id)
            for each, plan in plans.items()
            for entity in plan.entities
            if entity.kind is EntityKind.LOCATION
        ]
        passed = [
            key for key, showing in project.ledger.shown.all().items() if uids.get(key, showing.uid) != showing.uid
        ]
        if not instance.get_dynamic_partitions(PartitionSet.EPISODES.value):
            project.ledger.shown.forget(project.ledger.shown.all())  # A new instance shows nothing yet.
        elif passed:
            _wipe_history(instance, passed)
            project.ledger.shown.forget(passed)
        for name, keys in zip(PartitionSet, (episodes, list(uids), locations), strict=True):
            set_partition_keys(instance, name.value, keys)


def _wipe_history(instance: dg.DagsterInstance, keys: list[str]) -> None:
    """A key that has passed to another shot must not show the first one's picture and checks."""
    for key in keys:
        for run in instance.get_runs(dg.RunsFilter(tags={PARTITION_TAG: key})):
            if run.is_finished:
                instance.delete_run(run.run_id)
    wipe_check_results(instance, [dg.AssetKey(step.value) for step in Step], keys)
