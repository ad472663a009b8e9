"""Writes an episode's plan where people can edit it."""

from pathlib import Path

from roadflow.core.errors import InputError
from roadflow.core.files import write_bytes, write_text
from roadflow.plan.files import TEXT_SUFFIXES, plan_text
from roadflow.planning.imports.bases import base_name
from roadflow.planning.plan_pictures import exported_pictures
from roadflow.project import Project


def check_export_path(path: Path) -> None:
    if path.suffix.lower() not in (*TEXT_SUFFIXES, ".xlsx"):
        raise InputError(f"a plan cannot be written as {path.name}", fix="end the name with .json, .yaml or .xlsx")
    if path.is_dir() or any(folder.is_file() for folder in path.parents):
        raise InputError(f"{path} is a folder, or lies inside a file", fix="name a file")


def export_plan(project: Project, episode: str, path: Path) -> None:
    """People's own pictures are written beside the file, so that any project can import it."""
    check_export_path(path)
    revision = project.revision(episode)
    if path.suffix.lower() == ".xlsx":
        from roadflow.reports.exports.xlsx import write_shot_list

        write_shot_list(project, episode, path)
        return
    plan, pictures = exported_pictures(project, revision.plan, path.parent)
    for place, picture in pictures.items():
        write_bytes(place, project.pictures.get(picture))
    write_text(path, plan_text(plan, path.suffix.lower(), base_name(revision)))
