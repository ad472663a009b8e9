"""`roadflow demo`."""

import shutil
from pathlib import Path

import click

from roadflow.api import demo
from roadflow.api.render_request import RenderRequest
from roadflow.cli.output import Invocation, say
from roadflow.cli.render import render
from roadflow.core.errors import InputError
from roadflow.core.files import write_text
from roadflow.core.settings import ImageSettings, Keys, TextSettings
from roadflow.planning.episode_direction import Directions
from roadflow.planning.plan_import import import_plan
from roadflow.planning.script_drafts import add_script
from roadflow.project import Project

EPISODE = "ep01"
_MARK = "demo"


@click.command("demo")
@click.argument("folder", required=False, type=click.Path(path_type=Path), metavar="[DIR]")
@click.option("--language", type=click.Choice(["en", "ko"]), default="en", show_default=True, help="Of the screenplay.")
@click.pass_obj
def command(invocation: Invocation, folder: Path | None, language: str) -> None:
    """Make a project from the bundled example in DIR (default: demo), and sketch its board. It needs no key."""
    folder = invocation.folder / (folder or "demo")
    if not _is_demo(folder, language):
        _make(folder, language)
    say(f"Sketching the example in {folder}. These are free drafts, not a model's pictures.")
    code = render(RenderRequest(_keyless(Project.open(folder)), [EPISODE]), None, yes=True, as_json=False)
    click.get_current_context().exit(code)


def _is_demo(folder: Path, language: str) -> bool:
    """A finished demo is rendered again as its user has left it. No other folder that holds files is touched."""
    mark = folder / ".roadflow" / _MARK
    if mark.is_file() and mark.read_text(encoding="utf-8") == language:
        return _keyless(Project.open(folder)).ledger.episodes.plan(EPISODE) is not None
    if folder.is_dir() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty", fix="name a new folder: roadflow demo DIR")
    return False


def _make(folder: Path, language: str) -> None:
    from roadflow.orchestration.episode import run_episode

    project = _keyless(Project.create(folder))
    write_text(project.state / _MARK, language)
    for source in (Path(demo.__file__).parent / language).iterdir():
        shutil.copyfile(source, folder / source.name)
    add_script(project, EPISODE, next(folder.glob("script.*")), planning_doc=folder / "planning.md")
    import_plan(project, EPISODE, folder / "plan.yaml")
    run_episode(project, EPISODE, Directions(scenes=()), project.new_order())


def _keyless(project: Project) -> Project:
    """Whatever the environment sets, the demo spends nothing and stays out of any shared database."""
    free = {
        "text": TextSettings(),
        "image": ImageSettings(),
        "database_url": None,
        "storage_url": None,
        "broker_url": None,
    }
    return Project(project.root, project.settings.model_copy(update=free), Keys({}))
