"""`roadflow show`."""

from collections.abc import Sequence

import click

from roadflow.cli.output import Invocation, json_option, print_json, print_table, say


@click.command("show")
@click.argument("still")
@json_option
@click.pass_obj
def command(invocation: Invocation, still: str, as_json: bool) -> None:
    """Show everything about one still, sheet or plate."""
    shown = invocation.film().show(still)
    if as_json:
        print_json(shown)
        return
    say(f"{shown.still}: {shown.state}{', approved' if shown.approved else ''}")
    for label, value in (("Why", shown.reason), ("Picture", shown.image), ("Depicts", ", ".join(shown.lineage))):
        if value:
            say(f"{label}: {value}")
    _section("References in the plan", ("number", "role", "subject", "label", "required"), shown.references)
    _section("Passed over", ("subject", "reason"), [each for each in shown.decisions if not each.attached])
    _section("Sent, by the receipt", ("number", "role", "subject", "sha256"), shown.actual_attached_refs or [])
    _section("Rewritten after a refusal", ("refusal", "text"), shown.rewrites)
    _section("Checks", ("name", "passed", "detail"), shown.checks)
    say(f"\nPrompt\n{shown.prompt}")


def _section(title: str, columns: tuple[str, ...], rows: Sequence[object]) -> None:
    if rows:
        say(f"\n{title}")
        print_table(columns, ([_cell(getattr(row, name)) for name in columns] for row in rows))


def _cell(value: object) -> object:
    return ("yes" if value else "no") if isinstance(value, bool) else value
