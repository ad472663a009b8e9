"""`roadflow dismiss`."""

import click

from roadflow.cli.output import Invocation, say
from roadflow.core.counts import counted


@click.command("dismiss")
@click.argument("still")
@click.argument("finding")
@click.option("--undo", is_flag=True, help="Bring the finding back.")
@click.pass_obj
def command(invocation: Invocation, still: str, finding: str, undo: bool) -> None:
    """Say that a review's finding is no fault. FINDING is its key, such as side.C01."""
    review = invocation.film().dismiss_finding(still, finding, undo=undo)
    left = counted(len(review.open_findings), "open finding")
    say(f"{'Brought back' if undo else 'Dismissed'} {finding}. Take {review.take} of {still} has {left}.")
