"""The film project, as assets and sensors get it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from roadflow.core.errors import RoadflowError
from roadflow.orchestration.cluster.setups import SETUP_TAG
from roadflow.orchestration.cluster.worker_folder import WORKER_FOLDER_VARIABLE, worker_folder_at
from roadflow.orchestration.run_context import REVISION_TAG, RunContext, tagged_order
from roadflow.project import Project
from roadflow.providers.costs import Order
from roadflow.stills.steps import StillRun

PROJECT_VARIABLE = "ROADFLOW_PROJECT"
BACKFILL_TAG = "dagster/backfill"


class RunContextResource(dg.ConfigurableResource[RunContext]):
    """Opens the project named by ROADFLOW_PROJECT, or else the current folder.

    The folder is not run config, because a run may be launched on one machine and executed on another. There,
    `roadflow worker` builds the project from the setup that the run was launched with.
    """

    def create_resource(self, context: dg.InitResourceContext) -> RunContext:
        with explained():
            if (folder := os.environ.get(WORKER_FOLDER_VARIABLE)) and context.run is not None:
                return worker_folder_at(folder).run_context(context.run.tags[SETUP_TAG])
            return RunContext(Project.open(Path(os.environ.get(PROJECT_VARIABLE, "."))))


def order_of(context: dg.AssetExecutionContext, run_context: RunContext) -> Order:
    """All the runs of a backfill are one order, so that a halt stops them all and a failed call is not sent again."""
    tags = context.run.tags
    if context.run.parent_run_id is None and (order := tagged_order(tags)):
        return order
    if context.run.parent_run_id is None and BACKFILL_TAG in tags:
        backfill = context.instance.get_backfill(tags[BACKFILL_TAG])
        if backfill is not None:
            return Order(backfill.backfill_id, backfill.backfill_timestamp)
    record = context.instance.get_run_record_by_id(context.run.run_id)
    return Order(
        context.run.run_id, record.create_timestamp.timestamp() if record else run_context.project.ledger.now()
    )


@contextmanager
def still_run(context: dg.AssetExecutionContext, run_context: RunContext) -> Iterator[StillRun]:
    """The one `StillRun` that all the steps of this run share."""
    with explained():
        if run_context.current is None or run_context.current.run_id != context.run.run_id:
            pinned = context.run.tags.get(REVISION_TAG) if context.run.parent_run_id is None else None
            run_context.begin(
                context.run.run_id, context.partition_key, order_of(context, run_context), int(pinned or 0) or None
            )
        assert run_context.current is not None
        yield run_context.current


@contextmanager
def explained() -> Iterator[None]:
    """Shows an error's cause and fix at the top of the step's failure."""
    try:
        yield
    except RoadflowError as error:
        metadata = {"code": error.code, "cause": error.cause, "fix": error.fix}
        raise dg.Failure(str(error), metadata=metadata, allow_retries=False) from error
