"""`roadflow entity`."""

import click

from roadflow.api.edits import Edited
from roadflow.api.film import Film
from roadflow.cli.edit_options import edit_command, fields_of, yes_option
from roadflow.cli.output import Invocation, json_option, print_json, print_table, say
from roadflow.core.counts import listed


@click.group("entity")
def command() -> None:
    """List and correct people, outfits, props, places and plates, in all episodes. ENTITY is an id or a name."""


@command.command("list")
@yes_option
@json_option
@click.pass_obj
def list_(invocation: Invocation, as_json: bool) -> None:
    """List the entities, with the scenes that use each, and the merges and removals that look likely."""
    entities = invocation.film().entities()
    if as_json:
        print_json({"entities": entities})
        return
    rows: list[tuple[object, ...]] = []
    for each in entities:
        aliases = ", ".join(alias for alias in each.aliases if alias != each.name)
        rows.append((each.id, each.kind, each.name, aliases, each.stills, listed(each.scenes, most=4)))
        rows += [(plate["id"], "plate", f"  {plate['description'][:40]}", "", "", "") for plate in each.plates]
    print_table(("Id", "Kind", "Name", "Also called", "Stills", "Scenes"), rows)
    if suggestions := [suggestion for each in entities for suggestion in each.suggestions]:
        say("\nSuggested. Answer with `roadflow entity accept KEY` or `roadflow entity dismiss KEY`.")
        for one in suggestions:
            what = f"Merge {one.name} into {one.into_name}" if one.into else f"Remove {one.name}"
            say(f"  {one.key}  {what}? {one.because['en']}")


@command.command("accept")
@click.argument("key")
@edit_command
def accept(film: Film, key: str, author: str | None) -> Edited:
    """Make a merge or removal that `entity list` suggests."""
    return film.accept_suggestion(key, author=author)


@command.command("dismiss")
@click.argument("key")
@yes_option
@json_option
@click.pass_obj
def dismiss(invocation: Invocation, key: str, as_json: bool) -> None:
    """Turn down a suggestion for good."""
    suggestion = invocation.film().dismiss_suggestion(key)
    if as_json:
        print_json({"dismissed": suggestion})
    else:
        say(f"Dismissed {key}. {suggestion.name} stays.")


@command.command("add")
@click.argument("kind")
@click.argument("name")
@click.argument("fields", nargs=-1, metavar="[FIELD=VALUE...]")
@edit_command
def add(film: Film, kind: str, name: str, fields: tuple[str, ...], author: str | None) -> Edited:
    """Add a character, outfit, prop or location. With the KIND plate, NAME is the plate's location."""
    if kind == "plate":
        return film.add_plate(name, fields_of(fields), author=author)
    return film.add_entity(kind, name, fields_of(fields), author=author)


@command.command("set")
@click.argument("entity")
@click.argument("fields", nargs=-1, required=True, metavar="FIELD=VALUE...")
@edit_command
def set_(film: Film, entity: str, fields: tuple[str, ...], author: str | None) -> Edited:
    """Rename or describe an entity, or change a plate."""
    return film.set_entity(entity, fields_of(fields), author=author)


@command.command("merge")
@click.argument("keep")
@click.argument("others", nargs=-1, required=True, metavar="OTHER...")
@edit_command
def merge(film: Film, keep: str, others: tuple[str, ...], author: str | None) -> Edited:
    """Make several entities one. No director or later episode parts them again."""
    return film.merge_entities(keep, *others, author=author)


@command.command("remove")
@click.argument("entity")
@edit_command
def remove(film: Film, entity: str, author: str | None) -> Edited:
    """Take an entity out of every shot. No director or later episode brings it back."""
    return film.remove_entity(entity, author=author)
