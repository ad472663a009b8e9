"""`roadflow parse`: shows how a script is read."""

from collections import Counter
from pathlib import Path

import click

from roadflow.api.inspection import Scene, Screenplay, parse_script
from roadflow.cli.output import json_option, print_json, print_table, say, warn
from roadflow.core.counts import counted

_OPENING_LENGTH = 40


@click.command("parse")
@click.argument("script", type=click.Path(path_type=Path, readable=False))
@click.option("--part", type=click.IntRange(min=1), metavar="N", help="Read only the Nth episode of the file.")
@json_option
def command(script: Path, part: int | None, as_json: bool) -> None:
    """Show how a script is read: its scenes, places, times and speakers. Needs no project."""
    screenplay = parse_script(script, part=part)
    if as_json:
        scenes = [_described(scene) for scene in screenplay.scenes]
        print_json({"title": screenplay.title, "scenes": scenes, "warnings": list(screenplay.warnings)})
        return
    _print_reading(screenplay)
    for warning in screenplay.warnings:
        warn(f"Warning: {warning}")


def _described(scene: Scene) -> dict[str, object]:
    return {**scene.model_dump(mode="json", exclude={"elements"}), "speakers": list(scene.speakers), "text": scene.text}


def _print_reading(screenplay: Screenplay) -> None:
    scenes = screenplay.scenes
    if screenplay.title:
        say(f"{screenplay.title}\n")
    columns = ("Scene", "Page" if scenes[0].page else "Line", "Location", "Time", "Speakers", "Opens with")
    print_table(columns, map(_row, scenes))
    speeches = Counter(name for scene in scenes for element in scene.elements for name in element.speakers)
    locations = {scene.location for scene in scenes if scene.location}
    totals = ((len(scenes), "scene"), (len(locations), "location"), (len(speeches), "speaker"))
    say("\n" + ", ".join(counted(count, noun) for count, noun in totals) + ".")
    if speeches:
        say("Speeches: " + ", ".join(f"{name} {count}" for name, count in speeches.most_common()))


def _row(scene: Scene) -> tuple[object, ...]:
    opening = scene.text.partition("\n")[0]
    if len(opening) > _OPENING_LENGTH:
        opening = opening[: _OPENING_LENGTH - 1].rstrip() + "…"
    location = scene.location or scene.heading or "(no heading)"
    return scene.key, scene.page or scene.line, location, scene.time, ", ".join(scene.speakers), opening
