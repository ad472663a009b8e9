"""`roadflow status`."""

from dataclasses import asdict

import click

from roadflow.api.states import Spending
from roadflow.cli.output import Invocation, json_option, print_json, say, warn
from roadflow.cli.summaries import CHECK_SCRIPT, states_in_words, tell_unchecked


@click.command("status")
@click.argument("target", metavar="EP")
@json_option
@click.pass_obj
def command(invocation: Invocation, target: str, as_json: bool) -> None:
    """Show the state of every still, and why. EP may be narrowed to a scene or a range."""
    status = invocation.film().status(target)
    if as_json:
        print_json(vars(status) | {"spent": _spent(status.spent), "project_spent": _spent(status.project_spent)})
        return
    width = max((len(each.still) for each in status), default=0)
    for each in status:
        state = each.state + (", approved" if each.approved else "")
        found = [f"flagged: {finding.text}" for finding in each.review.open_findings] if each.review else []
        notes = "; ".join(filter(None, [CHECK_SCRIPT * each.check_script, each.reason, *found]))
        say(f"{each.still:<{width}}  {state:<8} {notes}".rstrip())
    spent = f"Spent on {status.episode}: {status.spent}. On the project: {status.project_spent}."
    say(f"Stills: {states_in_words(status) or 'none'}. {spent}")
    tell_unchecked([each.still for each in status if each.check_script])
    if drafts := ["the plan is a draft"] * status.draft_plan + ["the pictures are draft sketches"] * status.sketches:
        say(f"{' and '.join(drafts).capitalize()}.")
    if unplanned := status.unplanned_scenes:
        warn(f"New or changed scenes, not planned yet: {len(unplanned)}. Run `roadflow plan {status.episode}`.")


def _spent(spending: Spending) -> dict[str, object]:
    return asdict(spending) | {"known_usd": round(spending.known_usd, 6), "cost_usd": spending.cost_usd}
