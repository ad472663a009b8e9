"""An episode's read model, kept from one change to the next so that only the entries that differ are made again."""

import threading
import uuid
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from pydantic_core import to_json

from roadflow.core.pictures import own_picture
from roadflow.providers.geometry import ratio_of
from roadflow.reports.board.cards import brought_card, card_of, description_of, spoken, title_of
from roadflow.reports.board.cast import brought_parts, cast_entries, subject_pictures
from roadflow.reports.board.details import Details
from roadflow.reports.board.font import characters_in
from roadflow.reports.board.links import FileStamps, Links
from roadflow.reports.board.scenes import scene_scripts, scene_views
from roadflow.reports.board.views import (
    BoardHead,
    BoardUpdate,
    Card,
    CardDetail,
    CastEntry,
    SceneScript,
    SceneView,
)
from roadflow.rules.references.selection import lineage
from roadflow.stills.comments import Comment, episode_comments
from roadflow.stills.out.folders import EpisodeFolder
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot

T = TypeVar("T")
# Pillow works without the interpreter's lock, so a batch's thumbnails are made side by side.
_THREADS = 4
_EPISODES_KEPT = 32


@dataclass(frozen=True)
class Versioned(Generic[T]):
    value: T
    version: int
    """Of the refresh that last changed it."""

    @cached_property
    def json(self) -> bytes:
        """With no `<` in it, no text can end the script element that holds it."""
        return to_json(self.value).replace(b"<", b"\\u003c")

    @cached_property
    def characters(self) -> frozenset[str]:
        return characters_in(self.json)


@dataclass(frozen=True)
class _Built:
    inputs: object
    """All that the card and its detail were made from. `None` while a picture is lost, so that it is sought again."""
    files: dict[str, int | None]
    card: Card
    detail: CardDetail


class EpisodeBoard:
    """Hold `lock` from a refresh until you have read what you need."""

    head: BoardHead

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.mark = ""
        """Of the snapshot that it shows."""
        self.scenes: dict[str, Versioned[SceneView]] = {}
        self.scripts: dict[str, Versioned[SceneScript]] = {}
        self.cast: dict[str, Versioned[CastEntry]] = {}
        self.cards: dict[str, Versioned[Card]] = {}
        self.details: dict[str, Versioned[CardDetail]] = {}
        self._built: dict[str, _Built] = {}
        self._is_watched = False
        self._snapshot: EpisodeSnapshot | None = None
        """A live view asks for the snapshot of each change next, and one that nobody holds is made again."""
        self._series, self._version = uuid.uuid4().hex[:8], 0

    def refresh(self, snapshot: EpisodeSnapshot) -> None:
        """Also publishes every take and its thumbnail."""
        subjects = subject_pictures(snapshot)
        folder = EpisodeFolder(snapshot.project, snapshot.episode)
        self._built = self._pictures(snapshot, folder, [*snapshot.stills, *subjects])
        cards = {id_: each.card for id_, each in self._built.items()}
        for part in brought_parts(snapshot.plan):
            cards[part.id] = brought_card(snapshot, part, Links(folder).brought(own_picture(part.image or "")[0]))
        sheets = [id_ for id_, card in cards.items() if card.shot is None]
        self._version += 1
        self._snapshot = snapshot if self._is_watched else None
        self.cards = self._merged(self.cards, cards.items())
        self.details = self._merged(self.details, ((id_, each.detail) for id_, each in self._built.items()))
        self.scenes = self._merged(self.scenes, ((each.id, each) for each in scene_views(snapshot)))
        self.scripts = self._merged(self.scripts, ((each.id, each) for each in scene_scripts(snapshot)))
        self.cast = self._merged(self.cast, ((each.id, each) for each in cast_entries(snapshot.plan, sheets)))
        self.head, self.mark = _head(snapshot, tuple(self.scenes)), snapshot.mark

    def update(self, since: str | None = None) -> BoardUpdate:
        """A version that is not this board's own, as after a restart, gets everything."""
        self._is_watched = True
        series, _, number = (since or "").partition("-")
        known = int(number) if series == self._series and number.isdecimal() else 0

        def newer(entries: dict[str, Versioned[T]]) -> list[T]:
            return [each.value for each in entries.values() if each.version > known]

        version = f"{self._series}-{self._version}"
        return BoardUpdate(
            version, self.head, newer(self.scenes), newer(self.scripts), newer(self.cast), newer(self.cards)
        )

    def _merged(self, old: dict[str, Versioned[T]], values: Iterable[tuple[str, T]]) -> dict[str, Versioned[T]]:
        return {
            id_: was
            if (was := old.get(id_)) and (was.value is new or was.value == new)
            else Versioned(new, self._version)
            for id_, new in values
        }

    def _pictures(
        self, snapshot: EpisodeSnapshot, folder: EpisodeFolder, pictures: list[ResolvedPicture]
    ) -> dict[str, _Built]:
        users, comments, stamps = _users(pictures), _comments(snapshot), FileStamps()
        built, due = {}, []
        for resolved in pictures:
            used_by, said = tuple(users.get(resolved.owner, ())), tuple(comments.get(resolved.name, ()))
            inputs, was = (used_by, said, _inputs(snapshot, resolved)), self._built.get(resolved.owner)
            if was and was.inputs == inputs and all(stamps[path] == stamp for path, stamp in was.files.items()):
                built[resolved.owner] = was
            else:
                due.append((resolved, inputs, said, used_by))
        with ThreadPoolExecutor(_THREADS) as pool:
            list(pool.map(folder.thumbnail, {take.picture for resolved, *_ in due for take in resolved.takes}))
        built |= {each[0].owner: _build(snapshot, Links(folder), *each) for each in due}
        return {each.owner: built[each.owner] for each in pictures}


@lru_cache(maxsize=_EPISODES_KEPT)
def board_at(folder: Path) -> EpisodeBoard:
    """This process's board of the episode that is published in `folder`."""
    return EpisodeBoard()


def _inputs(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> object:
    """The reasons for a state follow from all that it is built on, and a snapshot keeps `resolved` while that holds."""
    plan, spec, state = snapshot.plan, resolved.spec, resolved.state
    return (
        state if state in (State.CURRENT, State.MISSING) else resolved,
        (spec.shot or description_of(plan, spec.subject), spec.prompts, spec.selection, spoken(plan, spec.shot)),
        (resolved.requests, resolved.takes, resolved.chosen, [need.shown for need in resolved.needs]),
        (snapshot.cautions(resolved), snapshot.needs_script_check(resolved), snapshot.review(resolved)),
        [plan.entity_by_id.get(id_) for id_ in lineage(plan, spec.shot)] if spec.shot else title_of(plan, spec.subject),
    )


def _build(
    snapshot: EpisodeSnapshot,
    links: Links,
    resolved: ResolvedPicture,
    inputs: object,
    comments: tuple[Comment, ...],
    users: tuple[str, ...],
) -> _Built:
    images, shown = links.takes(resolved), resolved.shown
    card = card_of(snapshot, resolved, images.get(shown.number) if shown else None, comments, links)
    detail = Details(snapshot, resolved, links).gathered(images, users)
    return _Built(inputs if links.is_whole else None, links.files, card, detail)


def _comments(snapshot: EpisodeSnapshot) -> dict[str | None, list[Comment]]:
    comments = defaultdict(list)
    for comment in episode_comments(snapshot.project, snapshot.revision):
        comments[comment.still].append(comment)
    return comments


def _users(pictures: Iterable[ResolvedPicture]) -> dict[str, list[str]]:
    users = defaultdict(list)
    for resolved in pictures:
        for need in resolved.needs:
            users[need.owner].append(resolved.owner)
    return users


def _head(snapshot: EpisodeSnapshot, scenes: tuple[str, ...]) -> BoardHead:
    project, plan = snapshot.project, snapshot.plan
    return BoardHead(
        episode=snapshot.episode,
        title=snapshot.screenplay.title if snapshot.screenplay else None,
        revision=snapshot.revision.number,
        is_draft_plan=snapshot.revision.provenance.is_draft,
        ratio=ratio_of(project.settings.image.aspect_ratio),
        language=snapshot.language,
        style=plan.style,
        spent=project.ledger.calls.spending(episode=snapshot.episode, ended=True),
        project_spent=project.ledger.calls.spending(ended=True),
        scenes=scenes,
        cast=tuple(plan.entity_by_id),
    )
