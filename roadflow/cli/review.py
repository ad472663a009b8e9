"""`roadflow review`."""

from collections import Counter
from functools import partial

import click

from roadflow.api.reviews import Reviewed
from roadflow.cli.output import Invocation, can_ask, json_option, print_json, say, warn
from roadflow.cli.summaries import tell_review
from roadflow.core.counts import counted, dollars


@click.command("review")
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option("--dry-run", is_flag=True, help="Show the price and the findings so far, and send nothing.")
@click.option("--max-cost", type=float, metavar="USD", help="Spend no more than this.")
@click.option("--yes", is_flag=True, help="Do not ask before spending.")
@json_option
@click.pass_obj
def command(
    invocation: Invocation, targets: tuple[str, ...], dry_run: bool, max_cost: float | None, yes: bool, as_json: bool
) -> None:
    """Have a vision model look for faults in stills, and in their sheets and plates. It redraws nothing."""
    review = partial(invocation.film().review, *targets, max_cost_usd=max_cost)
    reviewed = review(dry_run=dry_run, ask=True)
    if dry_run and not as_json:
        say(f"{_price_in_words(reviewed)} Nothing was sent.")
    while reviewed.question:
        warn(_price_in_words(reviewed))
        if can_ask() and not yes and not click.confirm("Go on?", default=True, err=True):
            break
        reviewed = review(agreed=reviewed.question)
    if as_json:
        spent = {"text_calls": reviewed.spent.text_calls, "cost_usd": reviewed.spent.cost_usd}
        shown = {name: getattr(reviewed, name) for name in ("model", "price", "pictures", "failures")}
        print_json(shown | {"spent": spent, "error": reviewed.error and str(reviewed.error)})
    else:
        _report(reviewed)
    if reviewed.error:
        raise reviewed.error
    if reviewed.failures:
        raise click.exceptions.Exit(1)


def _price_in_words(reviewed: Reviewed) -> str:
    price = reviewed.price
    cost = "an unknown cost" if price.cost_usd is None else f"about {dollars(price.cost_usd)}"
    cap = f" A cap must be {dollars(price.cap_usd)} or more." if price.cap_usd else ""
    return f"The review takes {counted(price.text_calls, 'call')} to {reviewed.model}, at {cost}.{cap}"


def _report(reviewed: Reviewed) -> None:
    reviews = {each.still: each.review for each in reviewed.pictures if each.review}
    flagged = {still: review for still, review in reviews.items() if review.flagged}
    for still, review in flagged.items():
        say(f"{still}, take {review.take}")
        tell_review(review.open_findings)
    for failure in reviewed.failures:
        warn(failure)
    skipped = Counter(each.skipped for each in reviewed.pictures if each.skipped)
    whole, due = sum(each.complete for each in reviews.values()), len(reviewed.pictures) - skipped.total()
    say(f"Reviewed {whole} of {counted(due, 'picture')}. Flagged: {len(flagged)}. Spent: {reviewed.spent}.")
    for reason, count in skipped.items():
        say(f"Left out {counted(count, 'picture')}: {reason}.")
    if flagged:
        say("Mend one with `roadflow touch-up` or `roadflow render --retake`, or `roadflow dismiss STILL FINDING`.")
