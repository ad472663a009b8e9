"""`roadflow choose`."""

import click

from roadflow.cli.effects import telling_effects
from roadflow.cli.output import Invocation, say
from roadflow.stills.choices import choose
from roadflow.stills.snapshot import one_picture


@click.command("choose")
@click.argument("still")
@click.argument("take", type=int)
@click.pass_obj
def command(invocation: Invocation, still: str, take: int) -> None:
    """Choose the take of a still, sheet or plate that the board shows and later stills build on."""
    snapshot, resolved = one_picture(invocation.project(), still)
    with telling_effects(snapshot.project, snapshot.episode if resolved.spec.shot else None):
        chosen = choose(snapshot, resolved, take)
        lifted = " The approval of the other take is lifted." if resolved.is_approved and not chosen.approved else ""
        say(f"Chose take {chosen.number} of {resolved.name}.{lifted}")
