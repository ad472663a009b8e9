"""Handing the board to the crew. No model is called."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from roadflow.api.base import FilmFolder, PathName
from roadflow.core.errors import InputError
from roadflow.plan.targets import Target
from roadflow.project import Project
from roadflow.stills.resolved import State

if TYPE_CHECKING:
    from roadflow.reports.exports.handoff import ExportFrame, Handoff

FORMATS = ("pdf", "xlsx", "otio", "zip")
FRAMES_PER_PAGE = (1, 3, 6)
PAPERS = ("a4", "letter")


@dataclass(frozen=True)
class ExportedStill:
    still: str
    state: State
    reason: str | None


@dataclass(frozen=True)
class Exported:
    file: Path
    format: str
    stills: int
    gaps: list[ExportedStill]
    stale: list[ExportedStill]
    unplanned_scenes: list[str]
    """Those that have no shot, and so are left out."""
    missing_glyphs: list[str]
    """Characters that the PDF's font lacks."""
    media_folder: Path | None
    """Where a timeline's pictures are."""


class ExportOperations(FilmFolder):
    def export(
        self,
        target: str,
        *,
        out: PathName,
        format: str | None = None,
        per_page: int | None = None,
        paper: str | None = None,
        fps: float | None = None,
    ) -> Exported:
        """Write a PDF, a workbook, a timeline or an archive. By default the format is the ending of `out`."""
        from roadflow.reports.exports.handoff import Handoff

        project, file = self._project(), Path(out)
        kind = _checked_format(format, file)
        _check_options(kind, per_page, paper, fps)
        _check_place(project, file)
        handoff = Handoff(project, Target.parse(target))
        handoff.require_stills()
        glyphs, media = _write(handoff, kind, file, per_page or 3, paper or "a4", fps or 24)
        gaps, stale = (list(map(_entry, frames)) for frames in (handoff.gaps, handoff.stale))
        return Exported(file, kind, len(handoff.frames), gaps, stale, handoff.unplanned_scenes, glyphs, media)


def _checked_format(kind: str | None, out: Path) -> str:
    ending = out.suffix.lower().removeprefix(".")
    if (kind or ending) not in FORMATS:
        cause = f"{kind} is not a format" if kind else f"the name {out.name} does not tell the format"
        raise InputError(cause, fix=f"add --format {'|'.join(FORMATS)}")
    kind = kind or ending
    if ending != kind and ending in (*FORMATS, "csv", "xls", "json", "yaml", "toml", "fountain", "fdx", "txt"):
        raise InputError(f"{out.name} is no name for a {kind} file", fix=f"name it {out.stem}.{kind}")
    return kind


def _check_options(kind: str, per_page: int | None, paper: str | None, fps: float | None) -> None:
    options = (
        ("per-page", "pdf", per_page, per_page in FRAMES_PER_PAGE, "1, 3 or 6"),
        ("paper", "pdf", paper, paper in PAPERS, "a4 or letter"),
        ("fps", "otio", fps, 1 <= (fps or 0) <= 120, "a rate such as 24, 25 or 23.976"),
    )
    for option, owner, value, is_valid, choices in options:
        if value is not None and owner != kind:
            raise InputError(f"--{option} is for {owner}, not for {kind}", fix="leave it out")
        if value is not None and not is_valid:
            raise InputError(f"--{option} cannot be {value}", fix=f"write {choices}")


def _check_place(project: Project, out: Path) -> None:
    if out.is_dir() or any(folder.is_file() for folder in out.parents):
        raise InputError(f"{out} is a folder, or lies inside a file", fix="name a file")
    if out.resolve().is_relative_to(project.state) or out.resolve() == project.root / ".env":
        raise InputError(f"{out} is where the project keeps its own records", fix="name another place")


def _write(
    handoff: "Handoff", kind: str, out: Path, per_page: int, paper: str, fps: float
) -> tuple[list[str], Path | None]:
    """Each format's library is imported only when it is asked for."""
    if kind == "pdf":
        from roadflow.reports.exports.pdf import write_pdf

        return sorted(write_pdf(handoff, out, per_page=per_page, paper=paper)), None
    if kind == "otio":
        from roadflow.reports.exports.otio import media_folder, write_otio

        write_otio(handoff, out, fps=fps)
        return [], media_folder(out) if len(handoff.gaps) < len(handoff.frames) else None
    if kind == "xlsx":
        from roadflow.reports.exports.xlsx import write_xlsx

        write_xlsx(handoff, out)
    else:
        from roadflow.reports.exports.archive import write_zip

        write_zip(handoff, out)
    return [], None


def _entry(frame: "ExportFrame") -> ExportedStill:
    return ExportedStill(frame.resolved.name, frame.state, frame.reason)
