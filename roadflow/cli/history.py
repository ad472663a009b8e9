"""`roadflow history`."""

import click

from roadflow.cli.edit_options import yes_option
from roadflow.cli.output import Invocation, json_option, print_json, print_table


@click.command("history")
@click.argument("episode")
@yes_option
@json_option
@click.pass_obj
def command(invocation: Invocation, episode: str, as_json: bool) -> None:
    """List the changes to a plan, newest first, with who made each and when."""
    entries = invocation.film().history(episode)
    if as_json:
        print_json({"history": entries})
        return
    rows = (
        (each.revision, f"{each.at.astimezone():%Y-%m-%d %H:%M}", each.author, each.summary + " (undone)" * each.undone)
        for each in entries
    )
    print_table(("Revision", "When", "Who", "What"), rows)
