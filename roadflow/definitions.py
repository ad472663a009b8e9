"""The code location: one graph for a single still and a whole episode."""

import dagster as dg

import roadflow.orchestration.own_packages  # noqa: F401
from assets.edges import with_crossing_edges
from assets.episodes import EPISODE_ASSETS
from assets.grounding import location_grounding
from assets.jobs import JOBS
from assets.sensors import SENSORS
from assets.stills import STILL_ASSETS
from checks.canary import canary, canary_job, canary_sensor
from resources.launched import LaunchedRunContext

defs = dg.Definitions(
    assets=with_crossing_edges([*EPISODE_ASSETS, *STILL_ASSETS, location_grounding, canary]),
    jobs=[*JOBS, canary_job],
    sensors=[*SENSORS, canary_sensor],
    resources={"run_context": LaunchedRunContext()},
    # A still's steps share one plan revision in memory, and a process for each would cost forty times the CPU.
    executor=dg.in_process_executor,
)
