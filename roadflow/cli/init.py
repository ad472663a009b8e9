"""`roadflow init`."""

import click

from roadflow.api.film import Film
from roadflow.cli.output import Invocation, say
from roadflow.core.settings import SETTINGS_FILE


@click.command("init")
@click.pass_obj
def command(invocation: Invocation) -> None:
    """Make the folder a film project."""
    existed = (invocation.folder / SETTINGS_FILE).exists()
    film = Film.create(invocation.folder)
    if existed:
        say(f"{film.root} is a project already. Its settings are as they were.")
    else:
        say(f"Made {film.root / SETTINGS_FILE}. Next: roadflow add SCRIPT --episode ep01")
