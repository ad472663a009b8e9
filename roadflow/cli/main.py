"""The entry point: finds the command, and turns errors into one message and an exit code."""

import gc
import io
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from roadflow.cli.output import Invocation, print_json
from roadflow.core.errors import RoadflowError

# In the order of a day's work. The command `x` is `command` in the module `roadflow.cli.x`.
COMMANDS = (
    "demo",
    "open",
    "init",
    "parse",
    "add",
    "plan",
    "shot",
    "entity",
    "dress",
    "recast",
    "style",
    "history",
    "undo",
    "render",
    "touch-up",
    "status",
    "show",
    "review",
    "dismiss",
    "takes",
    "choose",
    "approve",
    "use",
    "checked",
    "comment",
    "comments",
    "resolve",
    "export",
    "ground",
    "ui",
    "canary",
    "audit",
    "doctor",
    "move",
    "worker",
)
INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"roadflow.cli.{cmd_name.replace('-', '_')}").command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["roadflow.json"] = "--json" in args
        # People add --debug to the end of the command that has just failed.
        return super().parse_args(ctx, sorted(args, key=lambda argument: argument != "--debug"))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo("Stopped. What was finished is kept.", err=True)
            ctx.exit(INTERRUPTED)
        except Exception as error:
            if ctx.params["debug"]:
                raise
            ctx.exit(_report(_explained(error), as_json=ctx.meta["roadflow.json"]))


def _explained(error: Exception) -> RoadflowError:
    if isinstance(error, RoadflowError):
        return error
    if isinstance(error, OSError):
        return RoadflowError(str(error), fix="check the path, its permissions and the free space, then run it again")
    return RoadflowError(f"unexpected {type(error).__name__}: {error}", fix="run it again with --debug, and report it")


def _report(error: RoadflowError, *, as_json: bool) -> int:
    click.echo(f"Error: {error}", err=True)
    if as_json:
        print_json({"error": error.problem})
    return error.exit_code


@click.group(cls=_Commands, name="roadflow", context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folder", type=click.Path(path_type=Path), default=".", metavar="DIR", help="The film project.")
@click.option("--debug", is_flag=True, help="Show the traceback of an error.")
@click.version_option(package_name="roadflow")
@click.pass_context
def cli(ctx: click.Context, folder: Path, debug: bool) -> None:
    """Turn a screenplay into storyboard stills in which people, clothes, props and rooms stay the same."""
    ctx.obj = Invocation(folder)


def main() -> None:
    # A Windows pipe defaults to a code page that may have no Hangul.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # A season is millions of small objects that all stay alive, and Python's default would keep looking through them.
    gc.set_threshold(50_000, 20, 20)
    cli()
