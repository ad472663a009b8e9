"""`roadflow worker`."""

from importlib import import_module

import click

from roadflow.cli.output import Invocation, warn
from roadflow.core.errors import InputError


@click.command("worker")
@click.option(
    "--processes", type=click.IntRange(min=1), default=4, show_default=True, metavar="N", help="Runs to take at once."
)
@click.pass_obj
def command(invocation: Invocation, processes: int) -> None:
    """Take the runs that a project's UI launches, on this or another machine.

    Start it in an empty folder, with ROADFLOW_DATABASE_URL, ROADFLOW_STORAGE_URL, ROADFLOW_BROKER_URL and the
    provider's key set. All else comes from the project, with each run.
    """
    from roadflow.orchestration.cluster.worker_folder import worker_folder_at

    worker_folder = worker_folder_at(str(invocation.folder.resolve()))
    worker_folder.require_room()
    if ignored := worker_folder.ignored_settings:
        warn(f"This machine's own {', '.join(ignored)} will not be used: runs take the project's.")
    if (last := worker_folder.last_setup) is not None:
        try:
            for module in worker_folder.run_context(last).project.image_model.sdk_modules:
                import_module(module)  # Once, for all of the worker's processes.
        except InputError as error:  # The project may have changed since, so only a run can tell.
            warn(f"Warning: the project's last run could not have run here: {error}")

    from roadflow.orchestration.cluster.celery_worker import serve

    serve(worker_folder, processes, warn)
