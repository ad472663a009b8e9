"""`roadflow use`."""

from pathlib import Path

import click

from roadflow.cli.output import Invocation, say, warn
from roadflow.cli.summaries import tell_effects


@click.command("use")
@click.argument("still")
@click.argument("picture", type=click.Path(path_type=Path))
@click.pass_obj
def command(invocation: Invocation, still: str, picture: Path) -> None:
    """Use your own picture for a still, a look, a prop or a plate. It stays through edits to the plan."""
    used = invocation.film().use(still, picture)
    take = f"take {used.take} of {used.still}"
    say(f"Put back {take}." if used.restored else f"{picture.name} is {take}.")
    tell_effects(used.effects)
    if used.unused:
        episode, _, subject = used.still.partition(".")
        warn(f"No still of {episode} is built on {subject} yet.")
