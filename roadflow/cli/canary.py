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
    from roadflow.reports.canary.report import run_canary
    from roadflow.reports.canary.webhook import WebhookError, notify

    project = ctx.obj.project()
    report = run_canary(project, receipts=not plan_only)
    if as_json:
        print_json(report.document)
    else:
        say("\n".join(map(str, [*report.findings, report])))
    try:
        notify(project, report)
    except WebhookError as error:
        warn(f"Error: {error}")
    ctx.exit(1 if report.findings else 0)


@command.command("pin")
@click.argument("stills", nargs=-1, required=True, metavar="STILL...")
@click.pass_obj
def pin(invocation: Invocation, stills: tuple[str, ...]) -> None:
    """Pin the references that the plan gives these stills now. A scene or an episode pins all of its stills."""
    from roadflow.reports.canary.pin_drift import pin_drift
    from roadflow.reports.canary.pins import PINS_FILE, Pin, change_pins
    from roadflow.reports.canary.targets import named_stills

    project = invocation.project()
    pins = list(map(Pin.of, named_stills(project, stills)))
    change_pins(project, add=pins)
    for each in pins:
        say(f"Pinned {each.still}: {', '.join(map(str, each.references)) or 'no reference'}")
    for drift in pin_drift(project, pins, receipts=True):
        warn(f"The canary will report {drift}")
    say(f"The pins are in {PINS_FILE}, which you can commit.")


@command.command("unpin")
@click.argument("stills", nargs=-1, required=True, metavar="STILL...")
@click.pass_obj
def unpin(invocation: Invocation, stills: tuple[str, ...]) -> None:
    """Take these stills out of the canary."""
    from roadflow.reports.canary.pins import change_pins
    from roadflow.reports.canary.targets import named_pins

    project = invocation.project()
    pins = named_pins(project, stills)
    change_pins(project, remove=pins)
    say(f"Unpinned {counted(len(pins), 'still')}.")
