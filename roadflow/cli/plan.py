"""`roadflow plan`: direct scenes, or write and read the plan."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from roadflow.cli.output import Invocation, can_ask, require_amount, say, warn
from roadflow.core.counts import counted, listed
from roadflow.core.errors import InputError

if TYPE_CHECKING:
    from roadflow.plan.targets import Target
    from roadflow.planning.due_scenes import Directions
    from roadflow.project import Project
    from roadflow.providers.costs import Order

_FILE = click.Path(path_type=Path)


@click.command("plan")
@click.argument("target")
@click.option("--replan", is_flag=True, help="Plan again. Shots that people wrote, edited or approved are kept.")
@click.option("--discard-edits", is_flag=True, help="With --replan, replace those shots too.")
@click.option("--note", metavar="TEXT", help="Tell the director how to redo one scene or shot.")
@click.option("--export", "export_to", type=_FILE, metavar="FILE", help="Write the plan as .json, .yaml or .xlsx.")
@click.option("--import", "import_from", type=_FILE, metavar="FILE", help="Read a .json, .yaml, .xlsx or .csv plan.")
@click.option("--max-cost", type=click.FloatRange(min=0), metavar="USD", help="The most that this command may spend.")
@click.option("--yes", is_flag=True, help="Ask nothing, and accept what would otherwise be refused as a likely slip.")
@click.pass_obj
def command(
    invocation: Invocation,
    target: str,
    replan: bool,
    discard_edits: bool,
    note: str | None,
    export_to: Path | None,
    import_from: Path | None,
    max_cost: float | None,
    yes: bool,
) -> None:
    """Plan an episode or some scenes, or write or read the plan.

    Only scenes that are unplanned or changed are directed, unless --replan or --note asks for more.
    """
    from roadflow.api.plan_export import check_export_path
    from roadflow.plan.targets import Target
    from roadflow.planning.due_scenes import Directions

    aim = Target.parse(target)
    _check_options(aim, replan=replan, discard_edits=discard_edits, note=note, importing=import_from is not None)
    require_amount(max_cost)
    if export_to:
        check_export_path(export_to)
    project = invocation.project()
    if import_from:
        _import(project, aim.episode, import_from, yes=yes)
    elif replan or note or not export_to or aim.text != aim.episode or _is_unplanned(project, aim.episode):
        scenes, shot = _named(project, aim, has_note=note is not None, replan=replan)
        directions = Directions(scenes=scenes, replan=replan, discard_edits=discard_edits, note=note, note_shot=shot)
        _direct(project, aim.episode, directions, max_cost, yes=yes)
    if export_to:
        _export(project, aim.episode, export_to)


def _check_options(aim: "Target", *, replan: bool, discard_edits: bool, note: str | None, importing: bool) -> None:
    if note is not None and not note.strip():
        raise InputError("the note is empty", fix='say what to change, as in --note "shoot this from the doorway"')
    if discard_edits and not replan:
        raise InputError("--discard-edits does nothing alone", fix="add --replan")
    if importing and (replan or note):
        raise InputError("--import cannot go with --replan or --note", fix="import first, then run the other")
    if importing and aim.text != aim.episode:
        raise InputError(f"a plan file holds a whole episode, and not {aim.text}", fix=f"name {aim.episode}")


def _is_unplanned(project: "Project", episode: str) -> bool:
    return project.ledger.episodes.plan(episode) is None


def _named(
    project: "Project", aim: "Target", *, has_note: bool, replan: bool
) -> tuple[tuple[str, ...] | None, str | None]:
    """The scenes that the target names, and the shot that a note is about."""
    from roadflow.planning.due_scenes import scene_order

    scenes = tuple(aim.scenes(scene_order(project, aim.episode)))
    if aim.shot is None:
        return (scenes if aim.first_scene else None), None
    if replan:
        raise InputError("--replan works on whole scenes", fix=f"name {aim.episode}.S{aim.first_scene}, or use --note")
    return scenes, aim.shots(project.revision(aim.episode).plan)[0].label if has_note else None


def _import(project: "Project", episode: str, path: Path, *, yes: bool) -> None:
    from roadflow.planning.due_scenes import Directions
    from roadflow.planning.plan_import import import_plan
    from roadflow.stills.snapshot import EpisodeSnapshot

    saved = import_plan(project, episode, path, yes=yes)
    shots = counted(len(project.revision(episode).plan.shots), "shot")
    say(f"Imported {shots} into {episode}." if saved.changed else f"{episode} has this plan already. Nothing changed.")
    if saved.removed:
        say(f"Removed, as the file lacks them: {listed(saved.removed)}. Their takes stay in the store.")
    if saved.outdated:
        say(f"The file is older than the script. The script's lines and dialogue stay in {listed(saved.outdated)}.")
    for other, ids in saved.also_changed.items():
        say(f"{', '.join(ids)} changed in {other} too, as episodes share their entities and plates.")
    _run(project, episode, Directions(scenes=()), project.new_order())
    if saved.changed and (
        blocked := [each.spec.subject for each in EpisodeSnapshot.of(project, episode).stills if each.failed_gates]
    ):
        warn(f"The gates block {listed(blocked)}. `roadflow status {episode}` says why.")


def _direct(project: "Project", episode: str, directions: "Directions", max_cost: float | None, *, yes: bool) -> None:
    from roadflow.planning.due_scenes import due_scenes

    due = due_scenes(project, episode, directions)
    if due and not _agreed(project, episode, directions, due, max_cost, yes=yes):
        say("Nothing was planned.")
        return
    order = project.new_order(max_cost)
    _run(project, episode, directions, order)
    if due:
        _report(project, episode, due, order)
    else:
        _report_nothing_due(project, episode, directions)


def _run(project: "Project", episode: str, directions: "Directions", order: "Order") -> None:
    from roadflow.orchestration.episode import run_episode

    run_episode(project, episode, directions, order)


def _agreed(
    project: "Project", episode: str, directions: "Directions", due: list[str], max_cost: float | None, *, yes: bool
) -> bool:
    from roadflow.plan.revision import DRAFT_DIRECTOR
    from roadflow.planning.episode_direction import director_for, forecast
    from roadflow.providers.costs import dollars

    model, stored = project.settings.text.model, project.ledger.episodes.plan(episode)
    if model == DRAFT_DIRECTOR:
        paid = [key for key in due if stored and stored.provenance.directed_by.get(key, model) != model]
        if paid and directions.replan and not yes:
            cause = f"a model directed {counted(len(paid), 'scene')} here, and text.model is now draft"
            raise InputError(cause, fix="set text.model, or add --yes to replace them with draft coverage")
        return True
    director_for(project, project.meter(project.new_order())).require_key()
    estimate = forecast(project, episode, directions)
    if max_cost is not None and estimate.cost_usd is None:
        cause = f"--max-cost cannot hold, as the price of {model} is unknown"
        raise InputError(
            cause, fix=f'give its prices under [models."{model}"] in roadflow.toml, or leave out --max-cost'
        )
    scenes, calls = counted(len(due), "scene"), counted(estimate.text_calls, "call")
    warn(f"Directing {scenes} takes about {calls} to {model}. Estimated cost: {dollars(estimate.cost_usd)}.")
    return yes or not can_ask() or click.confirm("Go on?", default=True, err=True)


def _report(project: "Project", episode: str, due: list[str], order: "Order") -> None:
    from roadflow.plan.revision import DRAFT_DIRECTOR
    from roadflow.planning.revisions.unplaced_work import unplaced_report

    revision, model = project.revision(episode), project.settings.text.model
    shots = [shot for key in due for shot in revision.plan.shots_by_scene.get(key, [])]
    spent = project.ledger.calls.spending(order_id=order.id)
    how = "as a draft, with no model" if model == DRAFT_DIRECTOR else f"with {model}, for {spent}"
    say(f"Planned {counted(len(due), 'scene')} of {episode} {how}: {counted(len(shots), 'shot')}.")
    if kept := len(revision.provenance.peoples() & {shot.uid for shot in shots}):
        say(f"Kept {counted(kept, 'shot')} that people wrote or edited.")
    if blocked := [shot.label for shot in shots if shot.objections]:
        say(f"The review still objects to {', '.join(blocked)}. `roadflow show {episode}.{blocked[0]}` says why.")
    if report := unplaced_report(project, episode, revision.number):
        say(report)


def _report_nothing_due(project: "Project", episode: str, directions: "Directions") -> None:
    from roadflow.plan.revision import DRAFT_DIRECTOR

    revision, model = project.revision(episode), project.settings.text.model
    if directions.note:
        say("Nothing was redone: this note was the last that the scene was given. Word it differently for another try.")
        return
    say(f"Nothing to plan: {episode} has {counted(len(revision.plan.shots), 'shot')}.")
    if directions.replan and revision.provenance.draft is None:
        say(f"It has no script to direct from. `roadflow add SCRIPT --episode {episode}` adds one.")
    elif directions.replan:
        say("Shots that people wrote or edited are kept. --discard-edits replaces them too.")
    elif model != DRAFT_DIRECTOR and revision.provenance.is_draft:
        say(f"It is a draft plan. `roadflow plan {episode} --replan` has {model} direct it.")
    if absent := [f"S{key}" for key, record in revision.provenance.scenes.items() if record.left_out]:
        say(f"It leaves out {', '.join(absent)}. To have one directed, run `roadflow plan {episode}.{absent[0]}`.")


def _export(project: "Project", episode: str, path: Path) -> None:
    from roadflow.api.plan_export import export_plan
    from roadflow.planning.due_scenes import Directions, due_scenes

    export_plan(project, episode, path)
    say(f"Wrote the plan of {episode} to {path}.")
    if due := due_scenes(project, episode, Directions()):
        warn(f"Warning: {counted(len(due), 'scene')} still to plan. `roadflow plan {episode}` does that.")
