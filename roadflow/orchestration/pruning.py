"""Deletes the history that later runs have superseded. Only the setting `prune_history` asks for it."""

import dagster as dg

from roadflow.orchestration.internals.backfill_records import unfinished_backfills
from roadflow.orchestration.internals.names import BACKFILL_ID_TAG, FINISHED_STATUSES
from roadflow.orchestration.internals.partition_tables import delete_superseded
from roadflow.orchestration.partitions import PARTITION_TAG


def prune_history(instance: dg.DagsterInstance) -> None:
    """Each partition keeps its latest run, and its latest success, which holds the picture."""
    counting = {each.backfill_id for each in unfinished_backfills(instance)}  # They would submit a lost run again.
    seen, succeeded, superseded = set[object](), set[object](), []
    for run in instance.get_runs(dg.RunsFilter(statuses=FINISHED_STATUSES)):  # The newest comes first.
        work = run.tags.get(PARTITION_TAG), _made_by(run)
        if work in (succeeded if run.is_success else seen) and run.tags.get(BACKFILL_ID_TAG) not in counting:
            superseded.append(run.run_id)
        seen.add(work)
        if run.is_success:
            succeeded.add(work)
    for run_id in superseded:
        instance.delete_run(run_id)
    delete_superseded(instance, superseded)


def _made_by(run: dg.DagsterRun) -> object:
    """A click on the six still assets does the same work as the job `render_still`."""
    from roadflow.orchestration.runs import job_assets  # It imports the definitions, which import this module.

    return frozenset(run.asset_selection or ()) or job_assets(run.job_name) or run.job_name
