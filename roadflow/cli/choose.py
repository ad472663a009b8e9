"""`roadflow choose`."""

import click

from roadflow.cli.output import Invocation, say
from roadflow.cli.summaries import tell_effects


@click.command("choose")
@click.argument("still")
@click.argument("take", type=int)
@click.pass_obj
def command(invocation: Invocation, still: str, take: int) -> None:
    """Choose the take of a still, sheet or plate that the board shows and later stills build on."""
    chosen = invocation.film().choose(still, take)
    lifted = " The approval of the other take is lifted." if chosen.lifted_approval else ""
    say(f"Chose take {chosen.take} of {chosen.still}.{lifted}")
    tell_effects(chosen.effects)
