"""`roadflow render`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

import click

from roadflow.api.film import Film
from roadflow.api.render_outcome import Rendered, RenderQuote
from roadflow.cli.output import Invocation, can_ask, json_option, print_json, say, warn
from roadflow.cli.progress import RenderWatcher, price_in_words
from roadflow.cli.summaries import states_in_words
from roadflow.core.counts import counted, dollars, listed
from roadflow.core.errors import InputError


@click.command("render")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option("--dry-run", is_flag=True, help="Say what would be made and what it would cost. Makes no call.")
@click.option("--max-cost", type=float, metavar="USD", help="Stop before this command could spend more.")
@click.option("--retake", is_flag=True, help="Make a new take of just what is named.")
@click.option(
    "--takes", type=int, default=1, metavar="N", help="With --retake: make N new takes of each, to choose from."
)
@click.option("--sheets", is_flag=True, help="Make only the targets' sheets and plates, to review them first.")
@click.option("--pack", metavar="NAME", help="With --dry-run: what moving to another prompt pack would take.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
@json_option
@click.pass_obj
def command(
    invocation: Invocation,
    targets: tuple[str, ...],
    dry_run: bool,
    max_cost: float | None,
    retake: bool,
    takes: int,
    sheets: bool,
    pack: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Make the stills that are not current, planning first if needed.

    A TARGET is an episode (ep01), a scene (ep01.S8), a range (ep01.S8..S12), a still (ep01.S8_Shot4), or a sheet or
    plate (C01O02, P03, L09B01).
    """
    film = invocation.film()
    if dry_run:
        quote = film.quote(*targets, retake=retake, takes=takes, sheets=sheets, max_cost_usd=max_cost, pack=pack)
        finish_quote(quote, max_cost, as_json)
    if pack is not None:
        raise InputError("--pack is only for a dry run", fix="add --dry-run, or set prompts.pack in roadflow.toml")
    render = partial(film.render, *targets, retake=retake, takes=takes, sheets=sheets, max_cost_usd=max_cost)
    render_with_consent(film, render, yes=yes, as_json=as_json)


def render_with_consent(film: Film, render: Callable[..., Rendered], *, yes: bool, as_json: bool) -> NoReturn:
    agreed = None
    while True:
        with RenderWatcher() as watcher:
            result = render(ask=can_ask() and not yes, agreed=agreed, on_event=watcher, stop=watcher.stop)
        if (agreed := result.question) is None or not click.confirm("Go on?", err=True):
            finish_render(film, result, as_json=as_json)


def finish_quote(quote: RenderQuote, max_cost: float | None, as_json: bool) -> NoReturn:
    if as_json:
        print_json(quote)
    else:
        _print_stills(quote)
        for warning in quote.warnings:
            say(f"{warning.still}  warning: {warning.problem}")
        for notice in quote.notices:
            say(notice)
        if quote.resumes:
            say("This is the rest of a retake that was left unfinished.")
        say(f"Would make {price_in_words(quote)}. Nothing was sent.")
    if max_cost is not None and (quote.cost_usd or 0) > max_cost:
        warn(f"That is more than --max-cost {dollars(max_cost)}, so the render would stop early.")
    elif max_cost is not None and (quote.cap_usd or 0) > max_cost:
        warn(f"With --max-cost {dollars(max_cost)} the render may stop early, and keeps what it has bought.")
    click.get_current_context().exit(1 if quote.wrong else 0)


def finish_render(film: Film, result: Rendered, *, as_json: bool) -> NoReturn:
    if result.question:
        warn("Nothing was drawn.")
    if as_json:
        print_json(_document(film, result))
    elif not result.question:
        _print_result(result)
    if result.stopped:
        raise KeyboardInterrupt
    context = click.get_current_context()
    if result.error is None:
        context.exit(0 if result.ok or result.question else 1)
    if context.find_root().params["debug"]:
        raise result.error
    warn(f"Error: {result.error}")
    context.exit(1 if isinstance(result.error, InputError) else result.error.exit_code)


def _document(film: Film, result: Rendered) -> dict[str, object]:
    fields = (
        "image_calls",
        "text_calls",
        "cost_usd",
        "runs",
        "stills",
        "sheets",
        "pulled_failures",
        "retakes_left",
        "notices",
    )
    return {name: getattr(result, name) for name in fields} | {
        "error": result.error.problem if result.error else None,
        "boards": [path.relative_to(film.root).as_posix() for path in result.boards],
    }


def _print_result(result: Rendered) -> None:
    for name, failure in result.pulled_failures.items():
        say(f"{name}  failed: {failure}")
    _print_stills(result)
    what = ("draft sketch", "draft sketches") if result.sketches else ("picture", "pictures")
    say(f"Made {counted(len(result.made), *what)}, sheets and plates included. Spent: {result.spent}.")
    if result.retakes_left:
        say(f"Left to retake: {listed(result.retakes_left, most=20)}. The same command goes on with just these.")
    for path in result.boards:
        say(f"Board: {path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path}")


def _print_stills(result: Rendered | RenderQuote) -> None:
    for each in result.wrong:
        say(f"{each.still}  {each.state}: {each.reason}")
    for entries, *nouns in ((result.sheets, "sheet or plate", "sheets and plates"), (result.stills, "still", "stills")):
        if entries:
            say(f"{counted(len(entries), *nouns)}: {states_in_words(entries)}.")
