"""Where the app keeps its exports: `exports/` in the project, under names that never write over one another."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from roadflow.api.base import FilmFolder
from roadflow.core.errors import InputError
from roadflow.plan.targets import Target

EXPORTS_FOLDER = "exports"
_ENDINGS = (".pdf", ".xlsx", ".otio", ".zip", ".json", ".yaml")


class ExportFolderOperations(FilmFolder):
    def export_place(self, targets: Sequence[str], ending: str) -> Path:
        """Such as `exports/ep01_2026-03-01.pdf`. Someone may have written in an earlier workbook, so it stays."""
        if not targets:
            raise InputError("nothing was named to export", fix="name an episode, a scene or a still")
        first = Target.parse(targets[0])
        scenes = f"_S{first.first_scene}" if first.first_scene else ""
        stem = f"{first.episode}{scenes}_{datetime.now().astimezone():%Y-%m-%d}"
        names = (f"{stem}{f'_{number}' if number > 1 else ''}.{ending}" for number in count(1))
        return next(path for name in names if not (path := self.root / EXPORTS_FOLDER / name).exists())

    def exported_files(self) -> dict[str, Path]:
        files = (self.root / EXPORTS_FOLDER).glob("*")
        return {
            each.name: each for each in files if each.suffix in _ENDINGS and each.is_file() and not each.is_symlink()
        }
