"""Addresses within an episode's folder. All are relative, so the folder can be moved or zipped."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

from roadflow.core.pictures import Picture
from roadflow.rules.records import Take
from roadflow.rules.specs import Kind
from roadflow.stills.out.folders import EpisodeFolder, publish_all
from roadflow.stills.resolved import ResolvedPicture

BOARD_PAGE = "index.html"
CAST_PAGE = "cast.html"
# Pillow works without the interpreter's lock, so a batch's thumbnails are made side by side.
_THREADS = 4


class Links:
    """Publishes the takes and their thumbnails. A lost picture has no address."""

    def __init__(self, folder: EpisodeFolder, resolved_pictures: list[ResolvedPicture]) -> None:
        self._folder = folder
        self._depth = len(folder.path.parts)
        self._published = publish_all(folder, resolved_pictures)
        self._resolved = {resolved.owner: resolved for resolved in resolved_pictures}
        self._users = _users(resolved_pictures)
        self._thumbnails: dict[Picture, str | None] = {}
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(self.thumbnail, {take.picture for resolved in resolved_pictures for take in resolved.takes}))

    def take(self, resolved: ResolvedPicture, take: Take) -> str | None:
        return self._address(self._published[resolved.owner].get(take.number))

    def brought(self, picture: Picture) -> str | None:
        return self._address(self._folder.brought(picture))

    def thumbnail(self, picture: Picture | None) -> str | None:
        if picture is None:
            return None
        if picture not in self._thumbnails:
            self._thumbnails[picture] = self._address(self._folder.thumbnail(picture))
        return self._thumbnails[picture]

    def card(self, owner: str | None) -> str | None:
        if (resolved := self._resolved.get(owner or "")) is None:
            return None
        return f"{BOARD_PAGE if resolved.spec.kind is Kind.STILL else CAST_PAGE}{anchor(resolved.spec.subject)}"

    def users(self, owner: str) -> list[ResolvedPicture]:
        """The pictures that have this one among their references."""
        return self._users.get(owner, [])

    def _address(self, path: Path | None) -> str | None:
        return quote("/".join(path.parts[self._depth :])) if path else None


def anchor(subject: str) -> str:
    return f"#{quote(subject, safe='')}"


def _users(resolved_pictures: Iterable[ResolvedPicture]) -> dict[str, list[ResolvedPicture]]:
    users = defaultdict(list)
    for resolved in resolved_pictures:
        for need in resolved.needs:
            users[need.owner].append(resolved)
    return users
