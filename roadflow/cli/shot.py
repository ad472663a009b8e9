"""`roadflow shot`."""

import click

from roadflow.api.edits import Edited
from roadflow.api.film import Film
from roadflow.cli.edit_options import edit_command, fields_of


@click.group("shot")
def command() -> None:
    """Change, add, move and remove shots. Type names where the plan has ids."""


@command.command("set")
@click.argument("still")
@click.argument("fields", nargs=-1, required=True, metavar="FIELD=VALUE...")
@edit_command
def set_(film: Film, still: str, fields: tuple[str, ...], author: str | None) -> Edited:
    """Change a shot, as in framing=C.U cast.Mara.position=left. An empty value empties a field."""
    return film.set_shot(still, fields_of(fields), author=author)


@command.command("add")
@click.option("--after", required=True, metavar="STILL", help="The still that it follows.")
@click.argument("fields", nargs=-1, metavar="[FIELD=VALUE...]")
@edit_command
def add(film: Film, after: str, fields: tuple[str, ...], author: str | None) -> Edited:
    """Insert a shot, in the same place and plate unless told. After shot 2 it is 2A."""
    return film.add_shot(after, fields_of(fields), author=author)


@command.command("duplicate")
@click.argument("still")
@edit_command
def duplicate(film: Film, still: str, author: str | None) -> Edited:
    """Insert a copy of a shot right after it."""
    return film.duplicate_shot(still, author=author)


@command.command("move")
@click.argument("still")
@click.option("--before", metavar="STILL", help="The still that it is to precede.")
@click.option("--after", metavar="STILL", help="The still that it is to follow.")
@edit_command
def move(film: Film, still: str, before: str | None, after: str | None, author: str | None) -> Edited:
    """Move a shot. Within its scene it keeps its label."""
    return film.move_shot(still, before=before, after=after, author=author)


@command.command("remove")
@click.argument("still")
@edit_command
def remove(film: Film, still: str, author: str | None) -> Edited:
    """Remove a shot, and mend those that were built on it."""
    return film.remove_shot(still, author=author)


@command.command("renumber")
@click.argument("target")
@edit_command
def renumber(film: Film, target: str, author: str | None) -> Edited:
    """Number each scene's shots from 1 again. Pictures, approvals and comments follow their shots."""
    return film.renumber(target, author=author)
