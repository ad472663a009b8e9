"""An episode's folder under `out/`. All of it is a copy: deleting it loses no picture."""

import io
import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from roadflow.core.files import portable_name, write_bytes, write_json
from roadflow.core.hashing import sha256
from roadflow.core.pictures import Picture
from roadflow.project import Project
from roadflow.rules.records import Take
from roadflow.rules.specs import Kind
from roadflow.stills.resolved import ResolvedPicture
from roadflow.store.pictures import DamagedPictureError

THUMBNAIL_SIDE = 480
_SEAL_LENGTH = 16
_INDEX = "takes.json"


class EpisodeFolder:
    def __init__(self, project: Project, episode: str) -> None:
        self._project = project
        self.path = project.out / episode

    def of(self, resolved: ResolvedPicture) -> Path:
        subject = resolved.spec.subject
        if resolved.spec.kind is Kind.STILL:
            return self.path / subject
        return self.path / f"{resolved.spec.kind}s" / (subject if subject.isalnum() else portable_name(subject))

    def take_path(self, resolved: ResolvedPicture, take: Take) -> Path:
        return self.of(resolved) / f"take-{take.number}.{take.picture.extension}"

    def publish(self, resolved: ResolvedPicture) -> dict[int, Path]:
        """Copy the takes into its folder, where they are absent or altered. Returns those that are there."""
        if self._is_read_only:
            return self._published(resolved)
        before = self.claim(resolved)
        entries = {}
        for take in resolved.takes:
            path = self.take_path(resolved, take)
            entry = before.get(path.name)
            if entry != _entry(take, path):
                entry = _entry(take, path) if self._copy(take.picture, path) else None
            if entry is not None:
                entries[path.name] = entry
        if entries != before:
            write_json(self.of(resolved) / _INDEX, {"owner": resolved.owner, "files": entries})
        return {
            take.number: path for take in resolved.takes if (path := self.take_path(resolved, take)).name in entries
        }

    @property
    def _is_read_only(self) -> bool:
        return not os.access(next(filter(Path.exists, (self.path, *self.path.parents))), os.W_OK)

    def _published(self, resolved: ResolvedPicture) -> dict[int, Path]:
        paths = {take: self.take_path(resolved, take) for take in resolved.takes}
        return {take.number: path for take, path in paths.items() if sha256(_content(path)) == take.picture.sha256}

    def claim(self, resolved: ResolvedPicture) -> dict[str, Any]:
        """Set the folder aside if its label has passed to this shot from another. Returns its index."""
        folder = self.of(resolved)
        try:
            index = json.loads((folder / _INDEX).read_bytes())
            if index["owner"] == resolved.owner:
                return dict(index["files"])
            aside = self.path / "earlier" / portable_name(str(index["owner"]).partition("/")[2])
        except (OSError, ValueError, KeyError, TypeError):
            return {}
        shutil.rmtree(aside, ignore_errors=True)
        aside.parent.mkdir(exist_ok=True)
        with suppress(FileNotFoundError):  # Another process has just done the same.
            folder.rename(aside)
        return {}

    def brought(self, picture: Picture) -> Path | None:
        """A copy of a picture that is not a take here, such as one that the plan brings. `None` if it is lost."""
        path = self.path / "pictures" / f"{picture.sha256[:16]}.{picture.extension}"
        return path if sha256(_content(path)) == picture.sha256 or self._copy(picture, path) else None

    def thumbnail(self, picture: Picture) -> Path | None:
        path = self.path / "thumbnails" / f"{picture.sha256[:16]}.jpg"
        if (found := _content(path)) != _sealed(found[:-_SEAL_LENGTH], picture):
            try:
                write_bytes(path, _sealed(_thumbnail(self._project.pictures.get(picture)), picture))
            except DamagedPictureError:
                return None
        return path

    def from_root(self, path: Path) -> str:
        return path.relative_to(self._project.root).as_posix()

    def _copy(self, picture: Picture, path: Path) -> bool:
        try:
            write_bytes(path, self._project.pictures.get(picture))
        except DamagedPictureError:
            return False
        return True


def publish_all(folder: EpisodeFolder, resolved_pictures: Iterable[ResolvedPicture]) -> dict[str, dict[int, Path]]:
    """The published takes, by owner and take number."""
    return {resolved.owner: folder.publish(resolved) for resolved in resolved_pictures}


def _entry(take: Take, path: Path) -> dict[str, object]:
    try:
        status = path.stat()
    except FileNotFoundError:
        return {}
    return {"sha256": take.picture.sha256, "bytes": status.st_size, "written_ns": status.st_mtime_ns}


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _sealed(jpeg: bytes, picture: Picture) -> bytes:
    """A hash after the picture's end, where viewers ignore it, tells if the file was altered or swapped."""
    return jpeg + sha256(picture.sha256.encode() + jpeg)[:_SEAL_LENGTH].encode()


def _thumbnail(data: bytes) -> bytes:
    from PIL import Image

    image = Image.open(io.BytesIO(data))
    image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.BILINEAR, reducing_gap=1.0)
    saved = io.BytesIO()
    image.convert("RGB").save(saved, "JPEG", quality=78)
    return saved.getvalue()
