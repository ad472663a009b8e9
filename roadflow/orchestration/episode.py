"""Plans an episode through Dagster, in this process."""

from roadflow.orchestration.instance import open_instance
from roadflow.orchestration.partitions import sync_partitions
from roadflow.orchestration.run_context import DIRECTIONS_TAG, RunContext, order_tag
from roadflow.orchestration.runs import execute
from roadflow.planning.episode_direction import Directions
from roadflow.project import Project
from roadflow.providers.costs import Order


def register(project: Project) -> None:
    with open_instance(project) as instance:
        sync_partitions(project, instance)


def run_episode(project: Project, episode: str, directions: Directions, order: Order) -> None:
    with open_instance(project) as instance:
        sync_partitions(project, instance)
        tags = order_tag(order) | {DIRECTIONS_TAG: directions.model_dump_json()}
        execute("plan_episode", episode, RunContext(project), instance, tags)
