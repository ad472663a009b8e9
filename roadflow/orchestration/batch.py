"""Feeds a schedule to the pool until it is done, an error ends it, or a person interrupts."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

from roadflow.core.errors import RoadflowError
from roadflow.orchestration.pool import Pool
from roadflow.orchestration.task_queue import Task, TaskQueue
from roadflow.orchestration.worker_messages import Job, Prepare, Result, WorkerConfig
from roadflow.project import Project
from roadflow.providers.costs import Order
from roadflow.store.meter import StoppedError

# One worker beyond the provider's slots describes and records while the others draw.
SPARE_WORKERS = 1
_POLL_S = 0.2
_DIED = "its worker process died, perhaps for lack of memory. Fix: render it again."


@dataclass
class Batch:
    runs: int = 0
    made: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """By name."""
    error: RoadflowError | None = None
    interrupted: bool = False


def run_batch(
    project: Project,
    order: Order,
    tasks: Sequence[Task],
    on_progress: Callable[[int], None],
    on_interrupt: Callable[[int], None],
) -> Batch:
    """The first Ctrl-C lets the calls in flight finish, as they are paid for. The second does not wait."""
    batch = Batch()
    if not tasks:
        return batch
    config = WorkerConfig(project.root, project.settings, project.keys, project.residue, order)
    preload = ("roadflow.orchestration.warm", *project.image_model.sdk_modules)
    with closing(Pool(_pool_size(project), config, preload)) as pool, _first_interrupt() as interrupt:
        feeder = _Feeder(pool, TaskQueue(tasks), batch, prepare=any(task.is_still for task in tasks))
        while feeder.feed():
            if interrupt.is_set() and not batch.interrupted:
                batch.interrupted = True
                pool.stop_sending()
                on_interrupt(pool.busy)
            for job, result in pool.finished(_POLL_S):
                feeder.receive(job, result)
                on_progress(feeder.done)
    return batch


class _Feeder:
    def __init__(self, pool: Pool[Job, Result], schedule: TaskQueue, batch: Batch, *, prepare: bool) -> None:
        self._pool = pool
        self._schedule = schedule
        self._batch = batch
        self._prepared = not prepare
        self._finished = 0
        if prepare:
            pool.submit(Prepare())

    @property
    def done(self) -> int:
        return self._finished + self._schedule.passed_over

    def feed(self) -> bool:
        """Start what can start, and say whether anything is under way."""
        ending = self._batch.error is not None or self._batch.interrupted
        while not ending and self._pool.has_room and (task := self._schedule.next(stills=self._prepared)):
            self._pool.submit(task)
            self._batch.runs += task.is_still
        return self._pool.busy > 0

    def receive(self, job: Job, result: Result | None) -> None:
        if result is None:
            fatal = RoadflowError("a worker process died while starting", "run it again") if job == Prepare() else None
            result = Result(failure=_DIED, fatal=fatal)
        if result.fatal is not None and not isinstance(result.fatal, StoppedError):
            self._batch.error = self._batch.error or result.fatal
            self._pool.stop_sending()
        if isinstance(job, Prepare):
            self._prepared = True
            return
        self._finished += 1
        self._batch.made += result.made
        if result.failure:
            self._batch.failures[job.name] = result.failure
        self._schedule.finish(job, usable=result.usable)


def _pool_size(project: Project) -> int:
    slots = project.settings.image.concurrency
    return min(slots, os.cpu_count() or 1) if project.image_model.is_sketch else slots + SPARE_WORKERS


@contextmanager
def _first_interrupt() -> Iterator[threading.Event]:
    interrupt = threading.Event()
    if threading.current_thread() is not threading.main_thread():
        yield interrupt
        return

    def note(number: int, frame: object) -> None:
        interrupt.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    before = signal.signal(signal.SIGINT, note)
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, before)
