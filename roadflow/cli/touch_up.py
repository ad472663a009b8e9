"""`roadflow touch-up`."""

from functools import partial

import click

from roadflow.cli.output import Invocation, json_option
from roadflow.cli.render import finish_quote, render_with_consent


@click.command("touch-up")
@click.argument("still")
@click.argument("text")
@click.option(
    "--region",
    nargs=4,
    type=float,
    metavar="LEFT TOP RIGHT BOTTOM",
    help="Where the change lies, in fractions of the frame: 0.5 0 1 0.5 is the top right quarter.",
)
@click.option("--dry-run", is_flag=True, help="Say what it would cost. Makes no call.")
@click.option("--max-cost", type=float, metavar="USD", help="Stop before this command could spend more.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
@json_option
@click.pass_obj
def command(
    invocation: Invocation,
    still: str,
    text: str,
    region: tuple[float, ...] | None,
    dry_run: bool,
    max_cost: float | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Change one thing in the chosen take of a still, sheet or plate.

    TEXT says what to change, as in "shut the window". The result is a new take, and becomes the chosen one.
    """
    film = invocation.film()
    if dry_run:
        finish_quote(film.quote_touch_up(still, text, region=region, max_cost_usd=max_cost), max_cost, as_json)
    touch_up = partial(film.touch_up, still, text, region=region, max_cost_usd=max_cost)
    render_with_consent(film, touch_up, yes=yes, as_json=as_json)
