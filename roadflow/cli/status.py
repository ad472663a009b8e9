"""`roadflow status`."""

import click

from roadflow.cli.output import Invocation, json_option, print_json, say, warn
from roadflow.plan.targets import Target
from roadflow.planning.episode_direction import Directions, due_scenes
from roadflow.stills.out.documents import spending_entry, states_in_words, status_entry
from roadflow.stills.snapshot import EpisodeSnapshot


@click.command("status")
@click.argument("target", metavar="EP")
@json_option
@click.pass_obj
def command(invocation: Invocation, target: str, as_json: bool) -> None:
    """Show the state of every still, and why. EP may be narrowed to a scene or a range."""
    project, wanted = invocation.project(), Target.parse(target)
    project.require_episode(wanted.episode)
    entries = []
    if revision := project.ledger.episodes.plan(wanted.episode):
        snapshot = EpisodeSnapshot.of(project, revision)
        entries = [status_entry(snapshot, resolved) for resolved in snapshot.targeted(wanted)]
    unplanned = due_scenes(project, wanted.episode, Directions())
    spent, total = project.ledger.calls.spending(episode=wanted.episode), project.ledger.calls.spending()
    is_draft = revision is not None and revision.provenance.is_draft
    if as_json:
        spending = {"spent": spending_entry(spent), "project_spent": spending_entry(total)}
        print_json({"stills": entries, "unplanned_scenes": unplanned, "draft_plan": is_draft, **spending})
        return
    width = max((len(entry["still"]) for entry in entries), default=0)
    for entry in entries:
        state = entry["state"] + (", approved" if entry["approved"] else "")
        say(f"{entry['still']:<{width}}  {state:<8} {entry['reason'] or ''}".rstrip())
    states = states_in_words(entries)
    say(f"Stills: {states or 'none'}. Spent on {wanted.episode}: {spent}. On the project: {total}.")
    if (
        drafts := ["the plan is a draft"] * is_draft
        + ["the pictures are draft sketches"] * project.image_model.is_sketch
    ):
        say(f"{' and '.join(drafts).capitalize()}.")
    if unplanned:
        warn(f"New or changed scenes, not planned yet: {len(unplanned)}. Run `roadflow plan {wanted.episode}`.")
