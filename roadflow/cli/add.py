"""`roadflow add`: an episode's script, or a revision of it."""

from collections.abc import Iterator
from pathlib import Path

import click

from roadflow.api.scripts import SceneChange, ScriptAdded
from roadflow.cli.output import Invocation, say, warn
from roadflow.cli.summaries import tell_effects
from roadflow.core.counts import counted

_FILE = click.Path(path_type=Path)


@click.command("add")
@click.argument("script", type=_FILE)
@click.option("--episode", required=True, metavar="EP", help="The episode's id, such as ep01.")
@click.option("--planning-doc", type=_FILE, metavar="FILE", help="Notes on the world and cast. Revisions keep it.")
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Take the Nth of several episodes in the file.")
@click.option("--partial", is_flag=True, help="The file holds revised pages only. Other scenes stay as they are.")
@click.option("--yes", is_flag=True, help="Accept a revision that removes most scenes.")
@click.option("--reread", is_flag=True, help="Replace an earlier roadflow's reading of this same script.")
@click.pass_obj
def command(
    invocation: Invocation,
    script: Path,
    episode: str,
    planning_doc: Path | None,
    part: int | None,
    partial: bool,
    yes: bool,
    reread: bool,
) -> None:
    """Add an episode's script, or a revision of it.

    Scenes are matched by content, so unchanged ones keep their shots, takes and edits under their new numbers.
    """
    added = invocation.film().add(
        script, episode, planning_doc=planning_doc, part=part, partial=partial, yes=yes, reread=reread
    )
    if added.is_new:
        _report(added)
    else:
        say(f"{added.episode} has this script already. Nothing changed.")
    if added.reads_differently:
        say("This version of roadflow reads it differently. --reread takes the new reading, and may make stills stale.")


def _report(added: ScriptAdded) -> None:
    episode = added.episode
    for warning in added.warnings:
        warn(f"Warning: {warning}")
    say(f"Added {added.file_name} to {episode} as draft {added.draft}: {counted(added.scenes, 'scene')}.")
    for line in filter(None, [*(_changes(added.changes) if added.changes else _fit(added)), added.unplaced]):
        say(line)
    tell_effects(added.effects)
    if due := added.unplanned_scenes:
        say(f"{counted(len(due), 'scene')} to plan: run `roadflow plan {episode}`, or `roadflow render {episode}`.")


def _changes(changes: list[SceneChange]) -> Iterator[str]:
    for each in changes:
        if each.change != "unchanged":
            asides = [f"was S{each.was}"] * bool(each.was) + ["earlier plan restored"] * each.restored
            yield f"  {each.change:8}S{each.scene}  {each.heading}" + (f" ({', '.join(asides)})" if asides else "")
    same = [bool(each.was) for each in changes if each.change == "unchanged"]
    yield f"  {len(same)} unchanged" + (f", {sum(same)} of them renumbered" if any(same) else "")


def _fit(added: ScriptAdded) -> Iterator[str]:
    if absent := [f"S{key}" for key in added.not_in_plan]:
        yield f"The plan has no shots for {', '.join(absent)}. To have one directed, name it:"
        yield f"  roadflow plan {added.episode}.{absent[0]}"
    if unscripted := [f"S{key}" for key in added.not_in_script]:
        yield f"The script has no {', '.join(unscripted)}. The plan keeps those shots."
