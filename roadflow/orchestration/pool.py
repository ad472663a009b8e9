"""Warm worker processes. Threads will not do: Dagster's in-process runs deadlock across them.

The standard library's pools end every worker when one dies, which would throw away calls that are being paid for.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic, TypeVar

from roadflow.core.errors import RoadflowError

Job = TypeVar("Job")
Result = TypeVar("Result")
Start = Callable[[threading.Event], Callable[[Job], Result]]
"""Runs once in each worker. It is given the event that says "send nothing more", and returns what does a job."""


@dataclass(eq=False)
class _Worker:
    process: BaseProcess
    jobs: Connection
    control: Connection


class Pool(Generic[Job, Result]):
    def __init__(self, size: int, start: Start[Job, Result], preload: Sequence[str]) -> None:
        self._size = size
        self._start = start
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Job] = {}
        # A fork server imports once and shares the memory. It is not safe on macOS, and Windows has none.
        self._context = (
            multiprocessing.get_context("forkserver")
            if sys.platform == "linux"
            else multiprocessing.get_context("spawn")
        )
        self._context.set_forkserver_preload(list(preload))

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self._size

    @property
    def busy(self) -> int:
        return len(self._busy)

    def submit(self, job: Job) -> None:
        while self._idle and not self._idle[-1].process.is_alive():
            self._idle.pop()
        worker = self._idle.pop() if self._idle else self._spawn()
        self._busy[worker] = job
        with suppress(OSError):  # `finished` reports a worker that has died.
            worker.jobs.send(job)

    def finished(self, timeout_s: float) -> list[tuple[Job, Result | None]]:
        """The jobs that have ended. The result is `None` if the worker died."""
        ready = wait([worker.jobs for worker in self._busy], timeout_s)
        return [self._collect(worker) for worker in list(self._busy) if worker.jobs in ready]

    def stop_sending(self) -> None:
        for worker in (*self._idle, *self._busy):
            with suppress(OSError):
                worker.control.send_bytes(b"stop")

    def close(self) -> None:
        workers = [*self._idle, *self._busy]
        for worker in workers:
            worker.control.close()
        for worker in workers:
            worker.process.join(timeout=2)
            worker.process.kill()
            worker.jobs.close()

    def _collect(self, worker: _Worker) -> tuple[Job, Result | None]:
        job = self._busy.pop(worker)
        try:
            result: Result = worker.jobs.recv()
        except (EOFError, OSError):
            return job, None
        self._idle.append(worker)
        return job, result

    def _spawn(self) -> _Worker:
        jobs, their_jobs = self._context.Pipe()
        their_control, control = self._context.Pipe(duplex=False)
        arguments = (self._start, dict(os.environ), their_jobs, their_control)
        process = self._context.Process(target=_serve, args=arguments, daemon=True)
        try:
            with _sheltered():
                process.start()
        except (EOFError, OSError) as error:
            raise RoadflowError(
                f"a worker process could not start: {error}", "free some memory, and try again"
            ) from error
        their_jobs.close()
        their_control.close()
        return _Worker(process, jobs, control)


@contextmanager
def _sheltered() -> Iterator[None]:
    """A process started in here never sees Ctrl-C, and never imports from the current folder.

    Only the command decides how to stop. Dagster installs a handler of its own, so the signal is blocked, not ignored.
    """
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Starting it later would unblock the signal.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(start: Start[Job, Result], environment: dict[str, str], jobs: Connection, control: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.clear()
    os.environ.update(environment)
    os.dup2(2, 1)  # Standard output belongs to the command, which may be printing JSON.
    stop = threading.Event()
    threading.Thread(target=_watch, args=(control, stop), daemon=True).start()
    perform = start(stop)
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            jobs.send(perform(jobs.recv()))


def _watch(control: Connection, stop: threading.Event) -> None:
    """The pipe closes when the command ends, however it ends, and no worker outlives it."""
    with suppress(EOFError, OSError):
        while control.recv_bytes():
            stop.set()
    os._exit(0)
