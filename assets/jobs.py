"""The jobs that commands and people launch. They run the same assets as the UI's buttons do."""

import dagster as dg

from assets.episodes import EPISODE_ASSETS
from assets.partitions import EPISODES
from assets.stills import STILL_ASSETS
from resources.run_context import explained
from roadflow.core.errors import InputError
from roadflow.orchestration.backfills import awaited, unshown_stills
from roadflow.orchestration.internals.backfill_records import launch_backfill
from roadflow.orchestration.run_context import RunContext, order_tag
from roadflow.orchestration.task_queue import in_launch_order
from roadflow.stills.snapshot import EpisodeSnapshot

plan_episode = dg.define_asset_job(
    "plan_episode", selection=list(EPISODE_ASSETS), description="Plans an episode's new and changed scenes."
)
render_still = dg.define_asset_job(
    "render_still", selection=list(STILL_ASSETS), description="Makes one still, and first whatever it needs."
)


@dg.op(out=dg.Out(dg.Nothing))
def plan_if_needed(context: dg.OpExecutionContext, run_context: dg.ResourceParam[RunContext]) -> None:
    """Runs `plan_episode`, as a run of its own. It pays only for scenes that are new or changed."""
    from roadflow.orchestration.runs import execute  # It imports the definitions, which import this module.

    with explained():
        if not context.has_partition_key:
            raise InputError("no episode was chosen", fix="pick one in the launchpad's Partition box")
        tags = order_tag(run_context.project.new_order())
        execute(plan_episode.name, context.partition_key, run_context, context.instance, tags)


@dg.op(ins={"planned": dg.In(dg.Nothing)}, out=dg.Out(dg.Nothing))
def launch_stills(context: dg.OpExecutionContext, run_context: dg.ResourceParam[RunContext]) -> None:
    """Launches a backfill of this episode's stills, less those that are up to date or already on their way."""
    episode, instance = context.partition_key, context.instance
    with explained():
        snapshot = EpisodeSnapshot.of(run_context.project, episode)
        due = in_launch_order(unshown_stills(snapshot, instance), {episode: snapshot.revision.number})
        busy = awaited(instance, due)
        keys = [key for key in due if key not in busy]
        backfill = launch_backfill(instance, context.run, render_still.name, keys, episode) if keys else None
    context.log.info(f"{len(keys)} of the {len(snapshot.stills)} stills of {episode} are launched.")
    link = dg.MetadataValue.md(f"[{backfill}](/runs/b/{backfill})") if backfill else "none is needed"
    context.add_output_metadata({"backfill": link, "stills": len(keys), "already_on_their_way": len(busy)})


@dg.job(partitions_def=EPISODES)
def render_episode() -> None:
    """Plans an episode if it needs it, and launches a backfill of just its stills. Choose the episode as partition."""
    launch_stills(plan_if_needed())


JOBS = (plan_episode, render_still, render_episode)
