"""`roadflow show`."""

from collections.abc import Sequence

import click

from roadflow.cli.output import Invocation, json_option, print_json, print_table, say
from roadflow.cli.summaries import tell_review, tell_unchecked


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
    names = shown.names
    depicts = ", ".join(names[id_] for id_ in shown.lineage)
    for label, value in (("Why", shown.reason), ("Picture", shown.image), ("Depicts", depicts)):
        if value:
            say(f"{label}: {value}")
    if touch_up := shown.touch_up:
        where = f" (region {' '.join(f'{edge:g}' for edge in touch_up.region)})" if touch_up.region else ""
        say(f"Touch-up of take {touch_up.parent}: {touch_up.text}{where}")
    for warning in shown.warnings:
        say(f"Warning: {warning}")
    if review := shown.review:
        outcome = "flagged" if review.flagged else "nothing to mend" if review.complete else "unfinished"
        say(f"Review of take {review.take} by {review.model}: {outcome}")
        tell_review(review.findings)
    tell_unchecked([shown.still] * shown.check_script)
    planned = [(each.number, each.role, names[each.subject], _yes(each.required)) for each in shown.references]
    passed_over = [(names[each.subject], each.explanation.text) for each in shown.decisions if not each.attached]
    sent = [(each.number, each.role, names[each.subject], each.sha256) for each in shown.actual_attached_refs or []]
    for title, last, rows in (
        ("References in the plan", "required", planned),
        ("Sent, by the receipt", "sha256", sent),
    ):
        worded = [(number, f"{names[role]} [{role}]", *rest) for number, role, *rest in rows]
        _section(title, ("number", "role", "subject", last), worded)
    _section("Passed over", ("subject", "reason"), passed_over)
    _section("Rewritten after a refusal", ("refusal", "text"), [(each.refusal, each.text) for each in shown.rewrites])
    _section(
        "Checks", ("name", "passed", "detail"), [(each.name, _yes(each.passed), each.detail) for each in shown.checks]
    )
    say(f"\nPrompt\n{shown.prompt}")
    if shown.touch_up:
        say(f"\nSent for the touch-up\n{shown.sent_prompt}")


def _section(title: str, columns: tuple[str, ...], rows: Sequence[Sequence[object]]) -> None:
    if rows:
        say(f"\n{title}")
        print_table(columns, rows)


def _yes(value: bool) -> str:
    return "yes" if value else "no"
