"""`roadflow takes`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, print_table, say
from roadflow.stills.out.documents import take_entries
from roadflow.stills.snapshot import one_picture


@click.command("takes")
@click.argument("still")
@json_option
@click.pass_obj
def command(invocation: Invocation, still: str, as_json: bool) -> None:
    """List the takes of a still, sheet or plate."""
    snapshot, resolved = one_picture(invocation.project(), still)
    takes = take_entries(snapshot, resolved)
    if as_json:
        print_json({"still": resolved.name, "takes": takes})
    elif not takes:
        say(f"{resolved.name} has no take yet.")
    else:
        rows = (
            (
                take["take"],
                "approved" if take["approved"] else "chosen" if take["chosen"] else "",
                take["model"] or "your own picture",
                "" if take["own"] else f"variation {take['variation']}" if take["variation"] else "main",
                "yes" if take["current"] else "no",
                take["image"] or "lost",
            )
            for take in takes
        )
        print_table(("take", "", "made by", "prompt", "fits the plan", "picture"), rows)
