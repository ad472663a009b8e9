"""`roadflow canary`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, say, warn
from roadflow.core.counts import counted


@click.group("canary", invoke_without_command=True)
@click.option("--plan-only", is_flag=True, help="Leave receipts out: for a checkout that has the plan and no pictures.")
@json_option
@click.pass_context
def command(ctx: click.Context, plan_only: bool, as_json: bool) -> None:
    """Check the reference rules, and the pinned stills, for drift. It calls no model."""
    if ctx.invoked_subcommand is not None:
        return
    run = ctx.obj.film().canary(plan_only=plan_only)
    if as_json:
        print_json(run.report.document)
    else:
        say("\n".join(map(str, [*run.findings, run.report])))
    if run.webhook_error:
        warn(f"Error: {run.webhook_error}")
    ctx.exit(1 if run.findings else 0)


@command.command("pin")
@click.argument("stills", nargs=-1, required=True, metavar="STILL...")
@click.pass_obj
def pin(invocation: Invocation, stills: tuple[str, ...]) -> None:
    """Pin the references that the plan gives these stills now. A scene or an episode pins all of its stills."""
    pinned = invocation.film().pin(*stills)
    for still, references in pinned.references.items():
        say(f"Pinned {still}: {', '.join(references) or 'no reference'}")
    for drift in pinned.findings:
        warn(f"The canary will report {drift}")
    say(f"The pins are in {pinned.file}, which you can commit.")


@command.command("unpin")
@click.argument("stills", nargs=-1, required=True, metavar="STILL...")
@click.pass_obj
def unpin(invocation: Invocation, stills: tuple[str, ...]) -> None:
    """Take these stills out of the canary."""
    say(f"Unpinned {counted(len(invocation.film().unpin(*stills)), 'still')}.")
