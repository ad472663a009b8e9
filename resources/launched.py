"""The context of a run that Dagster launches: from a click, a backfill or a sensor."""

import os
import threading
import time
from collections.abc import Mapping
from pathlib import Path

import dagster as dg

from resources.run_context import RunContextResource, explained
from roadflow.core.errors import InputError
from roadflow.orchestration.internals.names import ASSET_PARTITION_RANGE_END_TAG, ASSET_PARTITION_RANGE_START_TAG
from roadflow.orchestration.run_context import RunContext

STOP_FILE_VARIABLE = "ROADFLOW_UI_STOP_FILE"
_POLL_S = 0.2


class StopFile:
    """`roadflow ui` makes this file when it is told to stop, and its runs then send nothing more."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._here = threading.Event()

    def wait(self, timeout: float | None = None) -> bool:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while not (self._path.exists() or self._here.is_set()):
            if (left_s := deadline - time.monotonic()) <= 0:
                return False
            self._here.wait(min(left_s, _POLL_S))
        return True

    def set(self) -> None:
        self._here.set()


class LaunchedRunContext(RunContextResource):
    """Opens the project named by ROADFLOW_PROJECT, or else the current folder."""

    def create_resource(self, context: dg.InitResourceContext) -> RunContext:
        with explained():
            _require_one_partition(context.run.tags if context.run else {})
        run_context, stop_file = super().create_resource(context), os.environ.get(STOP_FILE_VARIABLE)
        return RunContext(run_context.project, StopFile(Path(stop_file))) if stop_file else run_context


def _require_one_partition(tags: Mapping[str, str]) -> None:
    first, last = tags.get(ASSET_PARTITION_RANGE_START_TAG), tags.get(ASSET_PARTITION_RANGE_END_TAG)
    if first != last:
        raise InputError(
            f"one run cannot make the range from {first} to {last}: one still is one run",
            fix="launch a backfill, which gives each partition a run of its own",
        )
