"""A small film with a poor room and a rich one, and ways to run and read its reports."""

import json
import sqlite3
from contextlib import closing

from roadflow.planning.plan_import import import_plan
from roadflow.planning.script_drafts import add_script
from roadflow.project import Project
from roadflow.reports.grounding.bible import LocationBibleAnswer
from roadflow.stills.maker import Maker

SCRIPT = """\
Title: Upstairs

INT. ATTIC ROOM - NIGHT #1#

A cramped room with a rusty sink. A bloodstain has dried under the window. There is no sofa.

MARA
One day I'll own a grand piano.

INT. PENTHOUSE - NIGHT #2#

Marble everywhere. OWEN waits under a chandelier.

INT. ATTIC ROOM - DAY #3#

Mara eats at the table, by the refrigerator.
"""
PLANNING = """\
# Upstairs

## Attic room

It is shabby. The refrigerator is second-hand.

## Penthouse

Velvet sofas face a fireplace.
"""


def plan(attic="a cramped attic room with a sink", view="From the door.", **location):
    def shot(scene, number, place, plate, framing="wide", **more):
        fields = {"scene": scene, "shot": number, "location": place, "plate": plate, "framing": framing}
        return fields | {"prompt": f"Quiet, take {scene}.{number}.", **more}

    return {
        "format": 1,
        "style": "muted 35 mm film still",
        "entities": [
            {"id": "C01", "kind": "character", "name": "Mara", "description": "a night porter of 30"},
            {"id": "L01", "kind": "location", "name": "attic room", "description": attic, **location},
            {"id": "L02", "kind": "location", "name": "penthouse", "description": "marble, under a chandelier"},
        ],
        "plates": [
            {"id": "L01B01", "location": "L01", "description": view},
            {"id": "L01B02", "location": "L01", "parent": "L01B01", "description": "The same by day."},
            {"id": "L02B01", "location": "L02", "description": "From the lift."},
        ],
        "shots": [
            shot("1", 1, "L01", "L01B01"),
            shot("1", 2, "L01", "L01B01", "close"),
            shot("1", 3, "L01", None, "close", previous={"shot": "S1_Shot1", "usage": "zoom_in_detail"}),
            shot("2", 1, "L02", "L02B01"),
            shot("3", 1, "L01", "L01B02"),
        ],
    }


def make_film(root, written=None, script=SCRIPT, planning=PLANNING, script_name="script.fountain"):
    project = Project.create(root)
    if script:
        (root / script_name).write_text(script, encoding="utf-8")
        (root / "planning.md").write_text(planning or "", encoding="utf-8")
        add_script(project, "ep01", root / script_name, planning_doc=root / "planning.md" if planning else None)
    if written is not False:
        (root / "plan.json").write_text(json.dumps(written or plan()), encoding="utf-8")
        import_plan(project, "ep01", root / "plan.json")
    return project


def draw(project, *plates):
    """These plates, or with none, every still."""
    revision = project.revision("ep01")
    maker = Maker(project, revision, project.meter(project.new_order()))
    for plate in plates:
        maker.make(maker.resolver.resolve(plate))
    for shot in () if plates else revision.plan.shots:
        maker.make(maker.resolver.still(shot))


def fact(text, quote, source="episode"):
    return {"fact": text, "source": source, "quote": quote}


def bible(**fields):
    return {name: [] for name in LocationBibleAnswer.model_fields} | fields


def model(answer, objects=()):
    return lambda call: {"objects": list(objects)} if call.pictures else answer


def read(folder, name):
    return json.loads((folder / name).read_text(encoding="utf-8"))


def candidates(folder, plate="L01B01"):
    (entry,) = (each for each in read(folder, "comparison_report.json")["plates"] if each["plate"] == plate)
    return {each["cue"]: each for each in entry["candidates"]}


def ledger_rows(project):
    with closing(sqlite3.connect(project.state / "ledger.db")) as database:
        tables = [name for (name,) in database.execute("select name from sqlite_master where type = 'table'")]
        return {name: database.execute(f'select * from "{name}"').fetchall() for name in tables}


def files(root):
    """SQLite touches its own files even to read."""
    paths = (path for path in root.rglob("*") if path.is_file() and not path.name.startswith("ledger.db"))
    return {path: path.stat().st_mtime_ns for path in paths}
