"""`roadflow add`: an episode's script, or a revision of it."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from roadflow.cli.output import Invocation, say, warn
from roadflow.core.counts import counted

if TYPE_CHECKING:
    from roadflow.planning.revisions.scene_matches import Comparison
    from roadflow.planning.script_drafts import Added
    from roadflow.project import Project

_FILE = click.Path(path_type=Path)


@click.command("add")
@click.argument("script", type=_FILE)
@click.option("--episode", required=True, metavar="EP", help="The episode's id, such as ep01.")
@click.option("--planning-doc", type=_FILE, metavar="FILE", help="Notes on the world and cast. Revisions keep it.")
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Take the Nth of several episodes in the file.")
@click.option("--partial", is_flag=True, help="The file holds revised pages only. Other scenes stay as they are.")
@click.option("--yes", is_flag=True, help="Accept a revision that removes most scenes.")
@click.pass_obj
def command(
    invocation: Invocation,
    script: Path,
    episode: str,
    planning_doc: Path | None,
    part: int | None,
    partial: bool,
    yes: bool,
) -> None:
    """Add an episode's script, or a revision of it.

    Scenes are matched by content, so unchanged ones keep their shots, takes and edits under their new numbers.
    """
    from roadflow.planning.script_drafts import add_script

    project, episode = invocation.project(), unicodedata.normalize("NFC", episode)
    added = add_script(project, episode, script, planning_doc=planning_doc, part=part, partial=partial, yes=yes)
    if added.is_new:
        _report(project, added)
    else:
        say(f"{episode} has this script already. Nothing changed.")

    from roadflow.orchestration.episode import register

    register(project)


def _report(project: "Project", added: "Added") -> None:
    from roadflow.planning.due_scenes import Directions, due_scenes
    from roadflow.planning.revisions.unplaced_work import unplaced_report

    draft, episode = added.draft, added.draft.episode
    for warning in draft.screenplay.warnings:
        warn(f"Warning: {warning}")
    scenes = counted(len(draft.screenplay.scenes), "scene")
    say(f"Added {draft.file_name} to {episode} as draft {draft.number}: {scenes}.")
    for line in _changes(added.comparison, added.restored) if added.comparison else _fit(added):
        say(line)
    if added.revision and (report := unplaced_report(project, episode, added.revision.number)):
        say(report)
    if due := due_scenes(project, episode, Directions()):
        say(f"{counted(len(due), 'scene')} to plan: run `roadflow plan {episode}`, or `roadflow render {episode}`.")


def _changes(comparison: "Comparison", restored: list[str]) -> Iterator[str]:
    by_key = {scene.key: scene for scene in comparison.after}
    groups = {
        "added": comparison.added,
        "changed": comparison.changed,
        "moved": [by_key[key] for key in comparison.moved],
    }
    for verb, scenes in groups.items():
        for scene in scenes:
            was = comparison.sources.get(scene.key, scene).key
            asides = [f"was S{was}"] * (was != scene.key) + ["earlier plan restored"] * (scene.key in restored)
            yield f"  {verb:8}S{scene.key}  {scene.heading}" + (f" ({', '.join(asides)})" if asides else "")
    yield from (f"  {'removed':8}S{scene.key}  {scene.heading}" for scene in comparison.removed)
    touched = {scene.key for scenes in groups.values() for scene in scenes}
    same = [key != old.key for key, old in comparison.sources.items() if key not in touched]
    yield f"  {len(same)} unchanged" + (f", {sum(same)} of them renumbered" if any(same) else "")


def _fit(added: "Added") -> Iterator[str]:
    """How a first script fits a plan that was imported before it."""
    if added.revision is None:
        return
    planned, scripted = added.revision.plan.shots_by_scene, [scene.key for scene in added.draft.screenplay.scenes]
    if absent := [f"S{key}" for key in scripted if key not in planned]:
        yield f"The plan has no shots for {', '.join(absent)}. To have one directed, name it:"
        yield f"  roadflow plan {added.draft.episode}.{absent[0]}"
    if unscripted := [f"S{key}" for key in planned if key not in scripted]:
        yield f"The script has no {', '.join(unscripted)}. The plan keeps those shots."
