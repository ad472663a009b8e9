"""`roadflow worker`."""

import click

from roadflow.api.servers import serve_worker
from roadflow.cli.output import Invocation, warn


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
    serve_worker(invocation.folder, processes, warn)
