"""`roadflow comment`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, say


@click.command("comment")
@click.argument("still")
@click.argument("text")
@click.option("--author", metavar="NAME", help="Who says it. The default is this computer's user.")
@click.option("--take", type=int, metavar="N", help="The take that it is about, if not the one on the board.")
@click.option("--yes", is_flag=True, expose_value=False, help="Accepted as by the editing commands. Nothing is asked.")
@json_option
@click.pass_obj
def command(invocation: Invocation, still: str, text: str, author: str | None, take: int | None, as_json: bool) -> None:
    """Comment on a still. It stays with the shot through every change, and no model reads it."""
    comment = invocation.film().comment(still, text, author=author, take=take)
    if as_json:
        print_json(comment)
    else:
        say(f"Added comment {comment.id} to {comment.still}. No still went stale.")
