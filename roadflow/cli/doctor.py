import click

from roadflow.cli.output import Invocation, json_option, print_json, say

_INDENT = " " * 22


@click.command("doctor")
@click.option("--live", is_flag=True, help="Also make one small text call and one picture, which are paid for.")
@json_option
@click.pass_obj
def command(invocation: Invocation, live: bool, as_json: bool) -> None:
    """Check the settings, keys, prices, prompts and storage."""
    from roadflow.api.doctor import Status, examine

    checks, exit_code = [], 0
    for name, verdict in examine(invocation.folder, live=live):
        exit_code = exit_code or verdict.exit_code
        outcome = {"name": name, "status": verdict.status, "passed": verdict.status is not Status.FAILED}
        checks.append(outcome | {"detail": verdict.detail, "fix": verdict.fix or None} | verdict.facts)
        if not as_json:
            text = f"{verdict.detail}\nFix: {verdict.fix}" if verdict.fix else verdict.detail
            say(f"{verdict.status:<9}{name:<13}" + text.replace("\n", f"\n{_INDENT}"))
    if as_json:
        print_json({"ok": not exit_code, "checks": checks})
    raise click.exceptions.Exit(exit_code)
