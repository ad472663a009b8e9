"""`roadflow render`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from roadflow.api import render_outcome as outcome
from roadflow.api.render_request import RenderEstimate, RenderRequest, RenderScope, estimate, require_holdable_caps
from roadflow.cli.output import Invocation, can_ask, json_option, print_json, require_amount, say, warn
from roadflow.core.counts import counted
from roadflow.core.errors import CostCapError, InputError, RoadflowError
from roadflow.orchestration.batch import Batch, run_batch
from roadflow.orchestration.task_queue import Task, tasks_for
from roadflow.planning.episode_direction import director_for
from roadflow.planning.revisions.unplaced_work import unplaced_report
from roadflow.project import Project
from roadflow.providers.costs import Order, dollars
from roadflow.providers.outcomes import CallError, HaltError
from roadflow.reports.board.page import write_board
from roadflow.stills.out.documents import states_in_words
from roadflow.stills.out.summaries import write_summary


@click.command("render")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option("--dry-run", is_flag=True, help="Say what would be made and what it would cost. Makes no call.")
@click.option("--max-cost", type=float, metavar="USD", help="Stop before this command could spend more.")
@click.option("--retake", is_flag=True, help="Make a new take of just what is named.")
@click.option("--sheets", is_flag=True, help="Make only the targets' sheets and plates, to review them first.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before spending.")
@json_option
@click.pass_obj
def command(
    invocation: Invocation,
    targets: tuple[str, ...],
    dry_run: bool,
    max_cost: float | None,
    retake: bool,
    sheets: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Make the stills that are not current, planning first if needed.

    A TARGET is an episode (ep01), a scene (ep01.S8), a range (ep01.S8..S12), a still (ep01.S8_Shot4), or a sheet or
    plate (C01O02, P03, L09B01).
    """
    require_amount(max_cost)
    request = RenderRequest(invocation.project(), targets, retake=retake, sheets=sheets)
    run = _dry_run(request, max_cost, as_json) if dry_run else render(request, max_cost, yes=yes, as_json=as_json)
    click.get_current_context().exit(run)


def _dry_run(request: RenderRequest, max_cost: float | None, as_json: bool) -> int:
    scope = request.foreseen(since=request.project.ledger.now())
    estimated = estimate(request.project, scope, request.forecasts.values())
    require_holdable_caps(request.project, max_cost, estimated)
    document = outcome.dry_run_document(scope, estimated)
    if as_json:
        print_json(document)
    else:
        _print_stills(document)
        for warning in document["warnings"]:
            say(f"{warning['still']}  continuity: {warning['problem']}")
        say(f"Would make {_calls(estimated)}. Nothing was sent.")
    if max_cost is not None and (estimated.cost_usd or 0) > max_cost:
        warn(f"That is more than --max-cost {dollars(max_cost)}, so the render would stop early.")
    return 1 if outcome.wrong_entries(document) else 0


def render(request: RenderRequest, max_cost: float | None, *, yes: bool, as_json: bool) -> int:
    """Returns the exit code."""
    project = request.project
    order = project.new_order(max_cost)
    scope = request.foreseen(order.started_at)
    estimated = estimate(project, scope, request.forecasts.values())
    if not _agreed(request, scope, estimated, max_cost, yes=yes):
        return _declined(project, scope, order, as_json=as_json)
    unplanned = None
    if any(each.scenes for each in request.forecasts.values()):
        unplanned = _plan(request, order)
        scope = request.stored(order.started_at)
        if isinstance(unplanned, HaltError | CostCapError):
            return _report(project, scope, Batch(error=unplanned), order, as_json=as_json)
        if not estimated.is_exact and not _agreed(request, scope, estimate(project, scope), max_cost, yes=yes):
            return _declined(project, scope, order, as_json=as_json)
    revisions = {episode: snapshot.revision.number for episode, snapshot in scope.snapshots.items()}
    tasks = tasks_for(scope.resolved_pictures, revisions, project.ledger.shown.all())
    batch = _run(project, replace(order, retakes=scope.retakes), tasks)
    batch.error = batch.error or unplanned
    return _report(project, request.outcome(scope) if tasks else scope, batch, order, as_json=as_json)


def _agreed(
    request: RenderRequest, scope: RenderScope, estimated: RenderEstimate, max_cost: float | None, *, yes: bool
) -> bool:
    """Everything that can refuse the command does so here, before anything is changed."""
    project = request.project
    require_holdable_caps(project, max_cost, estimated)
    if estimated.image_calls:
        project.image_model.require_key()
    if estimated.text_calls:
        director_for(project, project.meter(project.new_order())).require_key()
    if estimated.cost_usd == 0:
        return True
    drafted = any(each.scenes and each.is_exact for each in request.forecasts.values())
    if estimated.image_calls and (
        drafted or any(each.revision.provenance.is_draft for each in scope.snapshots.values())
    ):
        warn(
            "The plan is only a draft, with no costumes or props. For a directed one, set text.model and use --replan."
        )
    warn(f"This makes {_calls(estimated)}.")
    return yes or not can_ask() or click.confirm("Go on?", err=True)


def _declined(project: Project, scope: RenderScope, order: Order, *, as_json: bool) -> int:
    warn("Nothing was drawn.")
    if as_json:
        print_json(outcome.render_document(scope, Batch(), project.ledger.calls.spending(order_id=order.id)))
    return 0


def _plan(request: RenderRequest, order: Order) -> RoadflowError | None:
    """A scene that cannot be planned does not keep the others from being drawn, so its error is returned."""
    from roadflow.orchestration.episode import run_episode

    failure = None
    for episode, forecast in request.forecasts.items():
        if not forecast.scenes:
            continue
        warn(f"Planning {counted(len(forecast.scenes), 'scene')} of {episode}.")
        try:
            run_episode(request.project, episode, request.directions[episode], order)
        except (HaltError, CostCapError) as error:
            return error
        except CallError as error:
            failure = failure or error
        revision = request.project.ledger.episodes.plan(episode)
        if revision and (report := unplaced_report(request.project, episode, revision.number)):
            warn(report)
    return failure


def _run(project: Project, order: Order, tasks: Sequence[Task]) -> Batch:
    if not tasks:
        return Batch()
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns()[:2], MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4) as progress:
        bar = progress.add_task("Sketching" if project.image_model.is_sketch else "Drawing", total=len(tasks))

        def on_interrupt(busy: int) -> None:
            progress.console.print(
                "Stopping. Calls in flight are paid for, so they finish. Ctrl-C again abandons them."
            )

        return run_batch(project, order, tasks, lambda done: progress.update(bar, completed=done), on_interrupt)


def _report(project: Project, scope: RenderScope, batch: Batch, order: Order, *, as_json: bool) -> int:
    spending, boards = project.ledger.calls.spending(order_id=order.id), []
    document = outcome.render_document(scope, batch, spending)
    with _first_error_stands(batch):
        boards = [write_board(snapshot) for snapshot in scope.snapshots.values()]
        write_summary(project.out, order.id, outcome.summary_document(scope, batch, document))
    if as_json:
        print_json(document | {"boards": [path.relative_to(project.root).as_posix() for path in boards]})
    else:
        for name, failure in document["pulled_failures"].items():
            say(f"{name}  failed: {failure}")
        _print_stills(document)
        what = ("draft sketch", "draft sketches") if project.image_model.is_sketch else ("picture", "pictures")
        say(f"Made {counted(len(batch.made), *what)}, sheets and plates included. Spent: {spending}.")
        for path in boards:
            say(f"Board: {_shortest(path)}")
    if batch.interrupted:
        raise KeyboardInterrupt
    if batch.error is not None:
        if click.get_current_context().find_root().params["debug"]:
            raise batch.error
        warn(f"Error: {batch.error}")
        return 1 if isinstance(batch.error, InputError) else batch.error.exit_code
    return 1 if outcome.wrong_entries(document) or batch.failures else 0


@contextmanager
def _first_error_stands(batch: Batch) -> Iterator[None]:
    """On a full disk the board cannot be written either, and the user still needs to hear what was made."""
    try:
        yield
    except RoadflowError as error:
        batch.error = batch.error or error


def _print_stills(document: outcome.Document) -> None:
    for entry in outcome.wrong_entries(document):
        say(f"{entry['still']}  {entry['state']}: {entry['reason']}")
    for name, *nouns in (("sheets", "sheet or plate", "sheets and plates"), ("stills", "still", "stills")):
        if document[name]:
            say(f"{counted(len(document[name]), *nouns)}: {states_in_words(document[name])}.")


def _calls(estimated: RenderEstimate) -> str:
    images = counted(estimated.image_calls, "image call")
    cost = "an unknown cost" if estimated.cost_usd is None else f"about {dollars(estimated.cost_usd)}"
    if estimated.is_exact:
        return f"{images}, sheets and plates included, at {'no cost' if estimated.cost_usd == 0 else cost}"
    texts = counted(estimated.text_calls, "text call")
    return f"about {texts} and {images}, at {cost}: an estimate, as there are scenes to plan"


def _shortest(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
