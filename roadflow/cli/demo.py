"""`roadflow demo`."""

import shlex
import sys
from pathlib import Path

import click

from roadflow.api.demo_film import EPISODE, DemoFilm
from roadflow.cli.output import Invocation, say
from roadflow.cli.progress import RenderWatcher
from roadflow.cli.render import finish_render


@click.command("demo")
@click.argument("folder", required=False, type=click.Path(path_type=Path), metavar="[DIR]")
@click.option("--language", type=click.Choice(["en", "ko"]), default="en", show_default=True, help="Of the screenplay.")
@click.pass_obj
def command(invocation: Invocation, folder: Path | None, language: str) -> None:
    """Make a project from the bundled example in DIR (default: demo), and sketch its board. It needs no key."""
    folder = invocation.folder / (folder or "demo")
    film = DemoFilm.at(folder, language)
    say(f"Sketching the example in {folder}. These are free drafts, not a model's pictures.")
    with RenderWatcher() as watcher:
        result = film.render(EPISODE, on_event=watcher, stop=watcher.stop)
    say(f"To direct it in the app: {shlex.join([sys.argv[0], '-C', str(folder), 'open'])}")
    finish_render(film, result, as_json=False)
