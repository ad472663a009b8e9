"""The sensors that keep the UI true to the project. Neither can spend anything."""

import time
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

import dagster as dg
from pydantic import BaseModel

from assets.episodes import shot_list
from assets.jobs import render_still
from resources.run_context import explained
from roadflow.core.hashing import digest
from roadflow.orchestration.backfills import awaited, pulled_stills
from roadflow.orchestration.partitions import PartitionSet, sync_partitions
from roadflow.orchestration.run_context import REVISION_TAG, RunContext, order_tag
from roadflow.project import Project
from roadflow.stills.inventory import FullInventory
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.resolved import ResolvedPicture
from roadflow.stills.snapshot import EpisodeSnapshot
from roadflow.store.marks import episode_marks, plans_mark

INTERVAL_S = 5
# Dagster gives a tick a minute. What does not fit in this waits for the next.
_TICK_BUDGET_S = 15
# A long backfill changes something between any two ticks. Resting holds the sensor to a fifth of one core.
_REST_PER_CPU_S = 4


class _Seen(BaseModel):
    """The cursor: each episode's mark when it was last dealt with."""

    boards: dict[str, str] = {}
    stills: dict[str, str] = {}
    rest_until: float = 0


@dg.sensor(minimum_interval_seconds=INTERVAL_S, default_status=dg.DefaultSensorStatus.RUNNING)
def partitions_follow_plans(
    context: dg.SensorEvaluationContext, run_context: dg.ResourceParam[RunContext]
) -> dg.SensorResult:
    """Keeps the partition keys equal to the plans, in story order, whoever changed them. No picture is touched."""
    with _ticking(run_context) as project:
        plans = plans_mark(project.ledger.database)
        if context.cursor == _keys_mark(context.instance, plans):
            return dg.SensorResult(skip_reason="No plan has changed.", cursor=context.cursor)
        sync_partitions(project, context.instance)
        events = list(_plans_without_a_run(project, context.instance))
    return dg.SensorResult(asset_events=events, cursor=_keys_mark(context.instance, plans))


@dg.sensor(job=render_still, minimum_interval_seconds=INTERVAL_S, default_status=dg.DefaultSensorStatus.RUNNING)
def show_pulled_stills(
    context: dg.SensorEvaluationContext, run_context: dg.ResourceParam[RunContext]
) -> dg.SensorResult:
    """Gives each still that was pulled by another a run of its own, so that its partition shows its picture and checks.
    Those runs have a cost cap of zero. It also rewrites the board of each episode that has changed."""
    seen, requests = _Seen.model_validate_json(context.cursor or "{}"), []
    deadline, cpu_s = time.time() + _TICK_BUDGET_S, time.thread_time()
    with _ticking(run_context) as project:
        marks = episode_marks(project.ledger.database) if time.time() >= seen.rest_until else {}
        changed = [episode for episode, mark in marks.items() if seen.stills.get(episode) != mark]
        inventory = FullInventory(project.ledger, project.pictures) if changed else None
        # An episode that only waits for a busy still goes after those that have news.
        for episode in sorted(changed, key=lambda episode: seen.boards.get(episode) == marks[episode]):
            snapshot, mark = EpisodeSnapshot.of(project, episode, inventory), marks[episode]
            if seen.boards.get(episode) != mark and _rewrite_board(snapshot, deadline):
                seen.boards[episode] = mark
            pulled = {resolved.name: resolved for resolved in pulled_stills(snapshot, context.instance)}
            later = _not_yet(context.instance, pulled)
            requests += [_free_run(snapshot, resolved) for key, resolved in pulled.items() if key not in later]
            if not later and seen.boards.get(episode) == mark:  # A run that is called off leaves no mark.
                seen.stills[episode] = mark
            seen.rest_until = time.time() + _REST_PER_CPU_S * (time.thread_time() - cpu_s)
            if time.time() > deadline:
                break
    skip_reason = None if requests else "No pulled still needs a run."
    return dg.SensorResult(requests, skip_reason, cursor=seen.model_dump_json())


def _plans_without_a_run(project: Project, instance: dg.DagsterInstance) -> Iterator[dg.AssetMaterialization]:
    """An imported plan exists all the same. Unreported, the UI would warn that its stills have no shot list."""
    for episode in sorted(set(project.ledger.episodes.ids()) - instance.get_materialized_partitions(shot_list.key)):
        if (revision := project.ledger.episodes.plan(episode)) is not None and revision.plan.shots:
            facts = {"revision": revision.number, "stills": len(revision.plan.shots)}
            yield dg.AssetMaterialization(shot_list.key, "The plan was not made by a run here.", facts, episode)


def _rewrite_board(snapshot: EpisodeSnapshot, deadline: float) -> bool:
    """Says whether it did. After `out/` was deleted, a long episode's thumbnails take several ticks."""
    from roadflow.reports.board.page import write_board

    folder = EpisodeFolder(snapshot.project, snapshot.episode)
    for resolved in snapshot.stills:
        if resolved.shown is not None and not folder.take_path(resolved, resolved.shown).exists():
            folder.publish(resolved)
            if folder.thumbnail(resolved.shown.picture) and time.time() > deadline:
                return False
    write_board(snapshot)
    return True


def _not_yet(instance: dg.DagsterInstance, keys: Collection[str]) -> set[str]:
    """Those that are on their way already, or that the other sensor has yet to register."""
    return awaited(instance, keys) | set(keys).difference(instance.get_dynamic_partitions(PartitionSet.STILLS.value))


def _free_run(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> dg.RunRequest:
    """The revision is pinned, so it finds what the sensor saw. Should a take change all the same, the cap stops it."""
    revision = snapshot.revision.number
    tags = order_tag(snapshot.project.new_order(max_cost_usd=0)) | {
        REVISION_TAG: str(revision),
        "dagster/priority": "-1",
        "dagster/max_retries": "0",  # A retry would be a new order, without the cap.
    }
    run_key = f"{resolved.name} {digest([resolved.owner, revision, resolved.version])[:12]}"
    return dg.RunRequest(run_key, partition_key=resolved.name, tags=tags)


def _keys_mark(instance: dg.DagsterInstance, plans: str) -> str:
    """With the keys in it, one that was added or deleted by hand is put right too."""
    return digest([plans, *(list(instance.get_dynamic_partitions(each.value)) for each in PartitionSet)])[:16]


@contextmanager
def _ticking(run_context: RunContext) -> Iterator[Project]:
    """The code server lives for days, so each tick closes the connections that it opened."""
    with explained(), closing(run_context.project.ledger.database):
        yield run_context.project


SENSORS = (partitions_follow_plans, show_pulled_stills)
