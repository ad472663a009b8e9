"""Reads and writes the results of partitioned checks without a run, many at a time.

`report_runless_asset_event` cannot do it: a second result for one partition breaks a unique index, as all such results
have the same empty run id. And at several milliseconds each, a long episode's would take minutes.
"""

import logging
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC
from typing import Any

import dagster as dg
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluationTargetMaterializationData
from dagster._core.instance.utils import RUNLESS_JOB_NAME, RUNLESS_RUN_ID
from dagster._core.storage.asset_check_execution_record import AssetCheckExecutionRecordStatus as Status
from dagster._core.storage.event_log.schema import AssetCheckExecutionsTable, SqlEventLogStorageTable
from sqlalchemy import bindparam, case, func, select
from sqlalchemy.exc import IntegrityError

from roadflow.orchestration.internals.partition_tables import event_storage

_EVENTS, _CHECKS = SqlEventLogStorageTable, AssetCheckExecutionsTable
_ONE_PARTITION = [_CHECKS.c[name] == bindparam(f"its_{name}") for name in ("asset_key", "check_name", "partition")]
# A transaction keeps every other writer waiting.
_BATCH = 500

Target = AssetCheckEvaluationTargetMaterializationData


@dataclass(frozen=True, slots=True)
class ShownResult:
    run_id: str
    passed: bool | None
    """`None` if its run has not come to it, or never did."""
    description: str | None
    """Of a failure."""
    target_id: int | None


def latest_results(
    instance: dg.DagsterInstance, keys: Collection[str]
) -> dict[tuple[dg.AssetCheckKey, str], ShownResult]:
    by = _CHECKS.c.asset_key, _CHECKS.c.check_name, _CHECKS.c.partition
    latest = select(func.max(_CHECKS.c.id)).where(_CHECKS.c.partition.in_(keys)).group_by(*by).correlate(None)
    failure = case((_CHECKS.c.execution_status == Status.FAILED.value, _CHECKS.c.evaluation_event))
    columns = _CHECKS.c.run_id, _CHECKS.c.execution_status, failure, _CHECKS.c.materialization_event_storage_id
    with event_storage(instance).index_connection() as connection:
        rows = connection.execute(select(*by, *columns).where(_CHECKS.c.id.in_(latest))).all()
    checks = {
        (asset, name): dg.AssetCheckKey(dg.AssetKey.from_db_string(asset), name)  # type: ignore[arg-type]
        for asset, name in {row[:2] for row in rows}
    }
    return {
        (checks[asset, name], partition): ShownResult(
            run_id, None if status == Status.PLANNED.value else not event, event and _description(event), target_id
        )
        for asset, name, partition, run_id, status, event, target_id in rows
    }


def latest_materialisations(
    instance: dg.DagsterInstance, asset: dg.AssetKey, keys: Collection[str]
) -> dict[str, Target]:
    """A result shows only while it names its partition's latest materialisation."""
    ids = instance.get_latest_storage_id_by_partition(asset, dg.DagsterEventType.ASSET_MATERIALIZATION, set(keys))
    columns = _EVENTS.c.partition, _EVENTS.c.id, _EVENTS.c.run_id, _EVENTS.c.timestamp
    with event_storage(instance).index_connection() as connection:
        rows = connection.execute(select(*columns).where(_EVENTS.c.id.in_(ids.values()))).all()
    return {
        key: Target(storage_id=id_, run_id=run_id, timestamp=at.replace(tzinfo=UTC).timestamp())
        for key, id_, run_id, at in rows
    }


def report_results(instance: dg.DagsterInstance, evaluations: Sequence[dg.AssetCheckEvaluation]) -> None:
    storage = event_storage(instance)
    for start in range(0, len(evaluations), _BATCH):
        batch = evaluations[start : start + _BATCH]
        events = [storage._event_to_row(_entry(each)) for each in batch]
        # It is broken only by another process that has just reported the same partition.
        with suppress(IntegrityError), storage.index_transaction() as connection:
            earlier = _CHECKS.delete().where(*_ONE_PARTITION, _CHECKS.c.run_id == RUNLESS_RUN_ID)
            connection.execute(earlier, [_place(each.asset_check_key, each.partition) for each in batch])
            ids = connection.scalars(_EVENTS.insert().returning(_EVENTS.c.id), events).all()
            connection.execute(_CHECKS.insert(), list(map(_check_row, batch, events, sorted(ids))))


def withdraw_results(instance: dg.DagsterInstance, places: Sequence[tuple[dg.AssetCheckKey, str]]) -> None:
    """Dagster shows a check that a failed run never came to as failed, and has no result that says "not judged"."""
    if places:
        with event_storage(instance).index_transaction() as connection:
            connection.execute(_CHECKS.delete().where(*_ONE_PARTITION), [_place(*each) for each in places])


def _place(check: dg.AssetCheckKey, partition: str | None) -> dict[str, str | None]:
    return {"its_asset_key": check.asset_key.to_string(), "its_check_name": check.name, "its_partition": partition}


def _entry(evaluation: dg.AssetCheckEvaluation) -> dg.EventLogEntry:
    kind = dg.DagsterEventType.ASSET_CHECK_EVALUATION
    event = dg.DagsterEvent(kind.value, RUNLESS_JOB_NAME, event_specific_data=evaluation)
    return dg.EventLogEntry(None, logging.INFO, "", RUNLESS_RUN_ID, time.time(), None, RUNLESS_JOB_NAME, event)  # type: ignore[no-untyped-call]


def _check_row(evaluation: dg.AssetCheckEvaluation, event: dict[str, Any], event_id: int) -> dict[str, Any]:
    target = evaluation.target_materialization_data
    return {
        "asset_key": evaluation.asset_key.to_string(),
        "check_name": evaluation.check_name,
        "partition": evaluation.partition,
        "run_id": RUNLESS_RUN_ID,
        "execution_status": (Status.SUCCEEDED if evaluation.passed else Status.FAILED).value,
        "evaluation_event": event["event"],
        "evaluation_event_timestamp": event["timestamp"],
        "evaluation_event_storage_id": event_id,
        "materialization_event_storage_id": target.storage_id if target else None,
    }


def _description(stored: str) -> str | None:
    evaluation = dg.deserialize_value(stored, dg.EventLogEntry).get_dagster_event().event_specific_data
    assert isinstance(evaluation, dg.AssetCheckEvaluation)
    return evaluation.description
