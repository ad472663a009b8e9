"""`roadflow dress`."""

import click

from roadflow.api.edits import Edited
from roadflow.api.film import Film
from roadflow.cli.edit_options import edit_command


@click.command("dress")
@click.argument("character")
@click.argument("outfit")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@edit_command
def command(film: Film, character: str, outfit: str, targets: tuple[str, ...], author: str | None) -> Edited:
    """Put someone in an outfit through those shots. An empty OUTFIT, "", takes theirs away."""
    return film.dress(character, outfit, *targets, author=author)
