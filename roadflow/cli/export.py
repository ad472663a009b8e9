"""`roadflow export`: hands the board to the crew."""

import math
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from roadflow.cli.output import Invocation, json_option, print_json, say, warn
from roadflow.core.counts import counted, listed
from roadflow.core.errors import InputError

if TYPE_CHECKING:
    from roadflow.project import Project
    from roadflow.reports.exports.handoff import ExportFrame, Handoff

_FORMATS = ("pdf", "xlsx", "otio", "zip")
_FORMAT_OF_OPTION = {"per_page": "pdf", "paper": "pdf", "fps": "otio"}


@click.command("export")
@click.argument("target")
@click.option("--format", "kind", type=click.Choice(_FORMATS, False), help="By default, the ending of FILE.")
@click.option("--out", type=click.Path(path_type=Path, readable=False), required=True, metavar="FILE")
@click.option("--per-page", type=click.Choice((1, 3, 6)), default=3, show_default=True, help="PDF: frames a page.")
@click.option(
    "--paper", type=click.Choice(("a4", "letter"), False), default="a4", show_default=True, help="PDF: paper."
)
@click.option("--fps", type=click.FloatRange(1, 120), default=24, show_default=True, help="OTIO: frames a second.")
@json_option
@click.pass_obj
def command(
    invocation: Invocation,
    target: str,
    kind: str | None,
    out: Path,
    per_page: int,
    paper: str,
    fps: float,
    as_json: bool,
) -> None:
    """Hand the board to the crew: a PDF to print, a workbook to edit, a timeline, or an archive. No model is called."""
    from roadflow.plan.targets import Target
    from roadflow.reports.exports.handoff import Handoff

    project = invocation.project()
    kind = _checked_format(kind, out)
    _check_place(project, out)
    if math.isnan(fps):
        raise InputError("--fps is not a number", fix="write a rate such as 24, 25 or 23.976")
    handoff = Handoff(project, Target.parse(target))
    handoff.require_stills()
    _write(handoff, kind, out, per_page, paper, fps)
    if unplanned := handoff.unplanned_scenes:
        scenes = listed([f"S{scene}" for scene in unplanned])
        warn(f"Warning: the export leaves out {counted(len(unplanned), 'scene')} with no shots: {scenes}")
    if as_json:
        gaps, stale = (list(map(_entry, frames)) for frames in (handoff.gaps, handoff.stale))
        print_json({"file": str(out), "format": kind, "stills": len(handoff.frames), "gaps": gaps, "stale": stale})
    else:
        _report(handoff, out)


def _checked_format(kind: str | None, out: Path) -> str:
    ending = out.suffix.lower().removeprefix(".")
    if kind is None and ending not in _FORMATS:
        raise InputError(f"the name {out.name} does not tell the format", fix=f"add --format {'|'.join(_FORMATS)}")
    kind = kind or ending
    if ending != kind and ending in (*_FORMATS, "csv", "xls", "json", "yaml", "toml", "fountain", "fdx", "txt"):
        raise InputError(f"{out.name} is no name for a {kind} file", fix=f"name it {out.stem}.{kind}")
    for option, owner in _FORMAT_OF_OPTION.items():
        if owner != kind and click.get_current_context().get_parameter_source(option) is ParameterSource.COMMANDLINE:
            raise InputError(f"--{option.replace('_', '-')} is for {owner}, not for {kind}", fix="leave it out")
    return kind


def _check_place(project: "Project", out: Path) -> None:
    if out.is_dir() or any(folder.is_file() for folder in out.parents):
        raise InputError(f"{out} is a folder, or lies inside a file", fix="name a file")
    if out.resolve().is_relative_to(project.state) or out.resolve() == project.root / ".env":
        raise InputError(f"{out} is where the project keeps its own records", fix="name another place")


def _write(handoff: "Handoff", kind: str, out: Path, per_page: int, paper: str, fps: float) -> None:
    if kind == "pdf":
        from roadflow.reports.exports.pdf import write_pdf

        if lacking := write_pdf(handoff, out, per_page=per_page, paper=paper):
            warn(f"Warning: the font lacks {' '.join(sorted(lacking)[:20])}, and a box is printed in their place.")
    elif kind == "xlsx":
        from roadflow.reports.exports.xlsx import write_xlsx

        write_xlsx(handoff, out)
    elif kind == "otio":
        from roadflow.reports.exports.otio import media_folder, write_otio

        write_otio(handoff, out, fps=fps)
        if len(handoff.gaps) < len(handoff.frames):
            warn(f"The pictures are in {media_folder(out)}. Keep that folder beside the timeline.")
    else:
        from roadflow.reports.exports.archive import write_zip

        write_zip(handoff, out)


def _entry(frame: "ExportFrame") -> dict[str, str | None]:
    return {"still": frame.resolved.name, "state": frame.state.value, "reason": frame.reason}


def _report(handoff: "Handoff", out: Path) -> None:
    gaps, stale = handoff.gaps, handoff.stale
    say(f"Wrote {out}: {counted(len(handoff.frames), 'still')}, {counted(len(gaps), 'gap')}.")
    for state, count in Counter(frame.state for frame in gaps).items():
        say(f"  {count} {state}: {listed([frame.shot.label for frame in gaps if frame.state is state])}")
    if stale:
        say(f"{counted(len(stale), 'stale picture')}, marked so: {listed([frame.shot.label for frame in stale])}")
    if gaps or stale:
        say(f"`roadflow status {handoff.target.episode}` says why.")
