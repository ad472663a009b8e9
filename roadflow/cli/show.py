"""`roadflow show`."""

from typing import Any

import click

from roadflow.cli.output import Invocation, json_option, print_json, print_table, say
from roadflow.stills.out.documents import show_document
from roadflow.stills.snapshot import one_picture


@click.command("show")
@click.argument("still")
@json_option
@click.pass_obj
def command(invocation: Invocation, still: str, as_json: bool) -> None:
    """Show everything about one still, sheet or plate."""
    document = show_document(*one_picture(invocation.project(), still))
    if as_json:
        print_json(document)
        return
    say(f"{document['still']}: {document['state']}{', approved' if document['approved'] else ''}")
    for label, value in (
        ("Why", document["reason"]),
        ("Picture", document["image"]),
        ("Depicts", ", ".join(document["lineage"])),
    ):
        if value:
            say(f"{label}: {value}")
    _section("References in the plan", ("number", "role", "subject", "label", "required"), document["references"])
    _section("Passed over", ("subject", "reason"), [each for each in document["decisions"] if not each["attached"]])
    _section("Sent, by the receipt", ("number", "role", "subject", "sha256"), document["actual_attached_refs"] or [])
    _section("Rewritten after a refusal", ("refusal", "text"), document["rewrites"])
    _section("Checks", ("name", "passed", "detail"), document["checks"])
    say(f"\nPrompt\n{document['prompt']}")


def _section(title: str, columns: tuple[str, ...], rows: list[dict[str, Any]]) -> None:
    if rows:
        say(f"\n{title}")
        words = {True: "yes", False: "no"}
        print_table(
            columns,
            ([words[row[name]] if isinstance(row[name], bool) else row[name] for name in columns] for row in rows),
        )
