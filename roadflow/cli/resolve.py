"""`roadflow resolve`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, say


@click.command("resolve")
@click.argument("comment_id", type=int, metavar="ID")
@click.option("--undo", is_flag=True, help="Open it again.")
@json_option
@click.pass_obj
def command(invocation: Invocation, comment_id: int, undo: bool, as_json: bool) -> None:
    """Mark a comment as settled. `roadflow comments EP` lists the ids."""
    comment = invocation.film().resolve_comment(comment_id, undo=undo)
    if as_json:
        print_json(comment)
    else:
        say(f"{'Reopened' if undo else 'Resolved'} comment {comment.id}: {comment.text}")
