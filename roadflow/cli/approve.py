"""`roadflow approve`."""

import click

from roadflow.cli.output import Invocation, say
from roadflow.cli.summaries import tell_effects


@click.command("approve")
@click.argument("target")
@click.option("--take", type=int, metavar="N", help="Approve this take, and not the one on the board.")
@click.option("--undo", is_flag=True, help="Lift the approval.")
@click.pass_obj
def command(invocation: Invocation, target: str, take: int | None, undo: bool) -> None:
    """Hold a still, sheet or plate as it is, or all the stills of a scene. It is then never redrawn unasked."""
    approved = invocation.film().approve(target, take=take, undo=undo)
    takes = [f"take {number} of {still}" for still, number in approved.takes.items()]
    what = takes[0] if len(takes) == 1 else f"{len(takes)} stills"
    say(f"Lifted the approval of {what}." if undo else f"Approved {what}.")
    tell_effects(approved.effects)
