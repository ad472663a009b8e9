"""What a warm worker does with a job."""

import gc
import threading
import traceback
from dataclasses import replace
from functools import cached_property

import dagster as dg

from roadflow.core.errors import GateError, RoadflowError
from roadflow.orchestration.instance import open_instance
from roadflow.orchestration.partitions import sync_partitions
from roadflow.orchestration.run_context import REVISION_TAG, RunContext, order_tag
from roadflow.orchestration.runs import close_abandoned_runs, execute
from roadflow.orchestration.task_queue import Task
from roadflow.orchestration.worker_messages import Job, Prepare, Result, WorkerConfig
from roadflow.plan.ids import split_still_key
from roadflow.project import Project
from roadflow.providers.costs import Order
from roadflow.providers.outcomes import CallError, HaltError
from roadflow.stills.maker import Maker
from roadflow.stills.out.folders import EpisodeFolder


class Worker:
    def __init__(self, config: WorkerConfig, stop: threading.Event) -> None:
        gc.freeze()  # Collections would otherwise walk, and so copy, all the memory that workers share.
        self._order = config.order
        self._project = Project(config.root, config.settings, config.keys)
        self._project.residue = config.residue
        self._run_context = RunContext(self._project, stop)

    @cached_property
    def _instance(self) -> dg.DagsterInstance:
        return open_instance(self._project)

    def perform(self, job: Job) -> Result:
        try:
            if isinstance(job, Prepare):
                return self._prepare()
            return self._run(job) if job.is_still else self._make(job)
        except RoadflowError as error:
            return Result(usable=False, fatal=error)
        except Exception as error:
            fatal = RoadflowError(f"{type(error).__name__}: {self._project.keys.redact(str(error))}", _FIX)
            fatal.add_note(self._project.keys.redact(traceback.format_exc()))
            return Result(usable=False, fatal=fatal)

    def _prepare(self) -> Result:
        sync_partitions(self._project, self._instance)
        close_abandoned_runs(self._instance)
        return Result()

    def _run(self, task: Task) -> Result:
        self._run_context.current, failure = None, None
        tags = order_tag(self._order_for(task)) | {REVISION_TAG: str(task.revision)}
        try:
            execute("render_still", task.name, self._run_context, self._instance, tags)
        except HaltError:
            raise
        except (CallError, GateError) as error:
            failure = f"{error.cause}. Fix: {error.fix}."
        run = self._run_context.current
        assert run is not None
        return Result(
            tuple(run.maker.made), run.resolved.blocking_cause is None, None if run.resolved.failed_gates else failure
        )

    def _make(self, task: Task) -> Result:
        episode, _ = split_still_key(task.name)
        revision = self._run_context.revision(episode, task.revision)
        maker = Maker(self._project, revision, self._run_context.meter(self._order_for(task)))
        resolved = maker.make(maker.resolver.resolve(task.owner))
        if resolved.picture is not None:
            EpisodeFolder(self._project, episode).thumbnail(resolved.picture)
        return Result(
            tuple(maker.made), resolved.blocking_cause is None, str(resolved.failure) if resolved.failure else None
        )

    def _order_for(self, task: Task) -> Order:
        """Each retake is done by its own task alone, so a still that builds on it does not retake it again."""
        return replace(self._order, retakes=self._order.retakes & {task.owner})


_FIX = "check the free space and the database, and run it again; if it stays, report what --debug shows"
