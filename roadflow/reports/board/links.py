"""Addresses within an episode's folder. All are relative, so the folder can be moved or zipped."""

import os
from pathlib import Path
from urllib.parse import quote

from roadflow.core.pictures import Picture
from roadflow.reports.board.views import BoardImage
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.resolved import ResolvedPicture

BOARD_PAGE = "index.html"
CAST_PAGE = "cast.html"


class Links:
    """Publishes the pictures of one card, and remembers the files. A lost picture has no address."""

    def __init__(self, folder: EpisodeFolder) -> None:
        self._folder = folder
        self.files: dict[str, int | None] = {}
        """When each was written."""
        self.is_whole = True

    def takes(self, resolved: ResolvedPicture) -> dict[int, BoardImage | None]:
        paths = self._folder.publish(resolved)
        return {take.number: self._image(take.picture, paths.get(take.number)) for take in resolved.takes}

    def brought(self, picture: Picture) -> BoardImage | None:
        return self._image(picture, self._folder.brought(picture))

    def thumbnail(self, picture: Picture | None) -> str | None:
        return self._address(self._folder.thumbnail(picture)) if picture else None

    def _image(self, picture: Picture, path: Path | None) -> BoardImage | None:
        file = self._address(path)
        thumbnail = file and self.thumbnail(picture)
        return BoardImage(picture.name, file, thumbnail) if file and thumbnail else None

    def _address(self, path: Path | None) -> str | None:
        if path is None:
            self.is_whole = False
            return None
        self.files[str(path)] = _stamp(str(path))
        return quote("/".join(path.parts[len(self._folder.path.parts) :]))


class FileStamps(dict[str, int | None]):
    """When each file was written. Many cards share a sheet's thumbnail, and it is looked at once."""

    def __missing__(self, path: str) -> int | None:
        return self.setdefault(path, _stamp(path))


def _stamp(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116 - Making a Path for each would take longer than this.
    except OSError:
        return None
