"""`roadflow checked`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, say
from roadflow.core.counts import listed


@click.command("checked")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@json_option
@click.pass_obj
def command(invocation: Invocation, targets: tuple[str, ...], as_json: bool) -> None:
    """Clear "check against the script" from stills that you have looked at."""
    stills = invocation.film().mark_checked(*targets).stills
    if as_json:
        print_json({"stills": stills})
    else:
        say(f"Checked against the script: {listed(stills)}." if stills else "None of these was waiting for a check.")
