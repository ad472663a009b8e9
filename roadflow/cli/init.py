"""`roadflow init`."""

import click

from roadflow.cli.output import Invocation, say
from roadflow.core.settings import SETTINGS_FILE
from roadflow.project import Project


@click.command("init")
@click.pass_obj
def command(invocation: Invocation) -> None:
    """Make the folder a film project."""
    existed = (invocation.folder / SETTINGS_FILE).exists()
    project = Project.create(invocation.folder)
    if existed:
        say(f"{project.root} is a project already. Its settings are as they were.")
    else:
        say(f"Made {project.root / SETTINGS_FILE}. Next: roadflow add SCRIPT --episode ep01")
