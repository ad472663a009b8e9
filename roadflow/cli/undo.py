"""`roadflow undo`."""

import click

from roadflow.api.edits import Edited
from roadflow.api.film import Film
from roadflow.cli.edit_options import edit_command


@click.command("undo")
@click.argument("episode")
@click.option("--redo", is_flag=True, help="Take back the last undo.")
@edit_command
def command(film: Film, episode: str, redo: bool, author: str | None) -> Edited:
    """Take back the last change to a plan, at no cost in pictures. Run it again to go further back."""
    return film.redo(episode, author=author) if redo else film.undo(episode, author=author)
