"""Executes one real Dagster run in this process."""

import os
import socket
from collections.abc import Mapping
from functools import cache

import dagster as dg
import psutil

from roadflow.core.errors import RoadflowError
from roadflow.definitions import defs
from roadflow.orchestration.instance import QUIET
from roadflow.orchestration.internals.names import DagsterAssetCheckFailedError
from roadflow.orchestration.run_context import RunContext

PROCESS_TAG = ".dagster/roadflow_process"


@cache
def job_named(name: str) -> dg.JobDefinition:
    return defs.resolve_job_def(name)


def execute(
    name: str, key: str, run_context: RunContext, instance: dg.DagsterInstance, tags: Mapping[str, str]
) -> None:
    """Raises the error that failed the run. A failed check is not one: it is the run's result."""
    try:
        job_named(name).execute_in_process(
            run_config=QUIET,
            instance=instance,
            partition_key=key,
            resources={"run_context": run_context},
            tags={**tags, PROCESS_TAG: f"{os.getpid()}@{socket.gethostname()}"},
        )
    except dg.Failure as failure:
        if isinstance(failure.__cause__, RoadflowError):
            raise failure.__cause__ from failure.__cause__.__cause__
        raise
    except dg.DagsterExecutionInterruptedError as interrupt:
        raise KeyboardInterrupt from interrupt
    except DagsterAssetCheckFailedError:
        pass


def close_abandoned_runs(instance: dg.DagsterInstance) -> None:
    """A killed command leaves its runs started for ever, and they would fill the UI's queue."""
    unfinished = [dg.DagsterRunStatus.NOT_STARTED, dg.DagsterRunStatus.STARTING, dg.DagsterRunStatus.STARTED]
    for run in instance.get_runs(dg.RunsFilter(statuses=unfinished)):
        pid, _, host = run.tags.get(PROCESS_TAG, "").partition("@")
        if host == socket.gethostname() and not _is_running(int(pid)):
            instance.report_run_failed(run, "The process that ran this was killed. Render the still again.")


def _is_running(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
