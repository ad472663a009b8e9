"""`roadflow style`."""

import click

from roadflow.api.edits import Edited
from roadflow.api.film import Film
from roadflow.cli.edit_options import edit_command
from roadflow.cli.output import Invocation, json_option, print_json, say


@click.group("style")
def command() -> None:
    """See or set the look of the whole film."""


@command.command("list")
@json_option
@click.pass_obj
def list_styles(invocation: Invocation, as_json: bool) -> None:
    """Show each episode's style, and those that can be chosen by name."""
    styles = invocation.film().styles()
    if as_json:
        print_json(styles)
        return
    for each in styles.in_use:
        say(f"{each.episode} has: {each.style}" + (f" Its picture of the look is {each.image}." if each.image else ""))
    for name, words in styles.named.items():
        say(f"{name:<12} {words}")


@command.command("set")
@click.argument("name", required=False)
@click.option("--text", metavar="WORDS", help="Your own style, or words to follow the named one, such as the period.")
@click.option("--image", metavar="FILE", help='A picture of the look, for first sheets and plates. "" removes it.')
@edit_command
def set_style(film: Film, name: str | None, text: str | None, image: str | None, author: str | None) -> Edited:
    """Set the style of every episode. NAME is one that `style list` shows, such as pencil or marker."""
    if name is None and text is None and image is None:
        raise click.UsageError("Give a NAME, --text or --image. `roadflow style list` shows the names.")
    return film.set_style(name, text=text, image=image, author=author)
