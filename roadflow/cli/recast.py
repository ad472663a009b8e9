"""`roadflow recast`."""

import click

from roadflow.api.edits import Edited
from roadflow.api.film import Film
from roadflow.cli.edit_options import edit_command


@click.command("recast")
@click.argument("character")
@click.argument("other_age")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@edit_command
def command(film: Film, character: str, other_age: str, targets: tuple[str, ...], author: str | None) -> Edited:
    """Show someone at another age through those shots. OTHER_AGE is a character joined to them by same_person_as."""
    return film.recast(character, other_age, *targets, author=author)
