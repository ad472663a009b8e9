"""Projects with plans and pictures, made without Dagster."""

import json
from pathlib import Path

from roadflow.planning.plan_import import import_plan
from roadflow.project import Project
from roadflow.stills.maker import Maker

CONTRACT = Path(__file__).parents[2] / "cases" / "contract" / "plan.json"


def project_with(folder, plan=CONTRACT):
    project = Project.create(folder)
    if isinstance(plan, dict):
        (folder / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
        plan = folder / "plan.json"
    import_plan(project, "ep01", plan)
    return project


def draw(project, labels=None):
    revision = project.revision("ep01")
    maker = Maker(project, revision, project.meter(project.new_order()))
    for shot in revision.plan.shots:
        if labels is None or shot.label in labels:
            maker.make(maker.resolver.still(shot))
