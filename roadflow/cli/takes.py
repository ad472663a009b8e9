"""`roadflow takes`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, print_table, say


@click.command("takes")
@click.argument("still")
@json_option
@click.pass_obj
def command(invocation: Invocation, still: str, as_json: bool) -> None:
    """List the takes of a still, sheet or plate."""
    found = invocation.film().takes(still)
    if as_json:
        print_json(found)
    elif not found.takes:
        say(f"{found.still} has no take yet.")
    else:
        rows = (
            (
                take.take,
                "approved" if take.approved else "chosen" if take.chosen else "",
                take.model or "your own picture",
                take.made_from,
                "yes" if take.current else "no",
                take.image or "lost",
            )
            for take in found.takes
        )
        print_table(("take", "", "made by", "prompt", "fits the plan", "picture"), rows)
