"""`roadflow use`."""

from pathlib import Path

import click

from roadflow.cli.effects import telling_effects
from roadflow.cli.output import Invocation, say, warn
from roadflow.stills.choices import use_picture
from roadflow.stills.snapshot import one_picture


@click.command("use")
@click.argument("still")
@click.argument("picture", type=click.Path(path_type=Path))
@click.pass_obj
def command(invocation: Invocation, still: str, picture: Path) -> None:
    """Use your own picture for a still, a look, a prop or a plate. It stays through edits to the plan."""
    snapshot, resolved = one_picture(invocation.project(), still)
    with telling_effects(snapshot.project, snapshot.episode if resolved.spec.shot else None) as before:
        take, restored = use_picture(snapshot, resolved, picture)
        say(
            f"Put back take {take.number} of {resolved.name}."
            if restored
            else f"{picture.name} is take {take.number} of {resolved.name}."
        )
    if resolved.spec.shot is None and all(resolved.owner != each.owner for each in before[snapshot.episode].subjects):
        warn(f"No still of {snapshot.episode} is built on {resolved.spec.subject} yet.")
