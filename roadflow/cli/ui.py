"""`roadflow ui`."""

import click

from roadflow.api.servers import serve_ui
from roadflow.cli.output import Invocation, say, warn


@click.command("ui")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=3000, show_default=True, metavar="N", help="0 takes any free one."
)
@click.pass_obj
def command(invocation: Invocation, port: int) -> None:
    """Run Dagster's web UI and daemon for this project, on 127.0.0.1, until Ctrl-C."""
    serve_ui(invocation.folder, port, lambda address: say(f"The UI is at {address} (Ctrl-C stops it)"), warn)
