"""`roadflow comments`."""

from pathlib import Path

import click

from roadflow.api.comments import Comment, CommentsImported
from roadflow.cli.output import Invocation, json_option, print_json, print_table, say
from roadflow.core.counts import counted


@click.command("comments")
@click.argument("target", required=False)
@click.option("--all", "with_resolved", is_flag=True, help="List the resolved ones too.")
@click.option("--import", "file", type=click.Path(path_type=Path), help="Read notes that were saved from the board.")
@json_option
@click.pass_obj
def command(invocation: Invocation, target: str | None, with_resolved: bool, file: Path | None, as_json: bool) -> None:
    """List the open comments on an episode, a scene or a still, or read those that someone sent back."""
    if file is not None:
        (print_json if as_json else _tell_imported)(invocation.film().import_comments(file))
        return
    if target is None:
        raise click.UsageError("name a TARGET, or a file with --import")
    comments = [each for each in invocation.film().comments(target) if with_resolved or not each.resolved]
    if as_json:
        print_json({"comments": comments})
    elif comments:
        _list(comments)
    else:
        say(f"{target} has no {'' if with_resolved else 'open '}comments.")


def _tell_imported(imported: CommentsImported) -> None:
    known = f" {imported.known} had been imported before." if imported.known else ""
    say(f"Added {counted(len(imported.added), 'comment')} to {imported.episode}.{known}")
    if imported.added:
        _list(imported.added)


def _list(comments: list[Comment]) -> None:
    rows = (
        (
            each.id,
            each.still or "(a removed shot)",
            each.take,
            each.author,
            f"{each.written_at.astimezone():%Y-%m-%d %H:%M}",
            f"{each.text} (resolved)" if each.resolved else each.text,
        )
        for each in comments
    )
    print_table(("Id", "Still", "Take", "By", "When", "Comment"), rows)
