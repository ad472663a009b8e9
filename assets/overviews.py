"""The two assets that show a whole episode. Both are free, and nothing depends on them."""

import dagster as dg

from assets.metadata import Result
from assets.partitions import EPISODES, unmapped
from assets.stills import image
from resources.run_context import explained
from roadflow.orchestration.catch_up import catch_up
from roadflow.orchestration.episode_page import episode_page
from roadflow.orchestration.run_context import RunContext
from roadflow.stills.snapshot import EpisodeSnapshot


@dg.asset(partitions_def=EPISODES, group_name="monitoring", deps=[unmapped(image)])
def episode_status(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """Start here. Every blocked, failed and stale still of an episode with its cause and fix, and the calls and cost
    still due. It keeps itself up to date, with no run. Free."""
    with explained():
        catch_up(run_context.project, context.instance, [context.partition_key])
        version, metadata = episode_page(EpisodeSnapshot.of(run_context.project, context.partition_key))
    return dg.MaterializeResult(data_version=dg.DataVersion(version), metadata=metadata)


@dg.asset(partitions_def=EPISODES, group_name="monitoring", deps=[unmapped(image)])
def board(context: dg.AssetExecutionContext, run_context: dg.ResourceParam[RunContext]) -> Result:
    """The episode's storyboard, `out/EP/index.html`. Commands write it themselves, and a sensor runs this after runs
    from the UI. Free."""
    from roadflow.reports.board.refresh import refresh_board

    with explained():
        page = refresh_board(run_context.project, context.partition_key, asked=True)
    return dg.MaterializeResult(metadata={"page": dg.MetadataValue.path(str(page))})
