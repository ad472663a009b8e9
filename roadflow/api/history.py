"""What has been done to a plan, and taking it back."""

from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import pairwise

from roadflow.api.base import FilmFolder
from roadflow.api.edits import Edited
from roadflow.api.effects import changing
from roadflow.plan.changes import Action
from roadflow.planning.editing.alterations import Alterations, alterations
from roadflow.planning.editing.undo import undo

_MOST_COMPARED = 50


@dataclass(frozen=True)
class HistoryEntry:
    revision: int
    """The one that the change made."""
    at: datetime
    author: str | None
    action: Action
    summary: str
    undone: bool


@dataclass(frozen=True)
class HistoryLine:
    entry: HistoryEntry
    alterations: Alterations | None
    """Absent for the first plan, and far back, as each takes the reading of a whole plan."""


class HistoryOperations(FilmFolder):
    def history(self, episode: str) -> list[HistoryEntry]:
        """Newest first."""
        project = self._project()
        project.require_episode(episode)
        entries = [
            HistoryEntry(
                each.revisions[episode][1],
                datetime.fromtimestamp(each.created_at, UTC),
                each.note.author,
                each.note.action,
                each.note.summary,
                each.undone,
            )
            for each in project.ledger.episodes.changes()
            if episode in each.revisions
        ]
        return sorted(entries, key=lambda entry: -entry.revision)

    def history_lines(self, episode: str) -> list[HistoryLine]:
        """`history`, with what each change did as data: its summary is stored in English alone."""
        entries = self.history(episode)
        read = lru_cache(2)(partial(self._project().ledger.episodes.plan, episode))
        found = {}
        for entry, earlier in pairwise(entries[: _MOST_COMPARED + 1]):
            if (after := read(entry.revision)) and (before := read(earlier.revision)):
                found[entry.revision] = alterations(before.plan, after.plan)
        return [HistoryLine(entry, found.get(entry.revision)) for entry in entries]

    def undo(self, episode: str, *, author: str | None = None) -> Edited:
        """Take back the last change of any kind. Calling it again goes further back."""
        return self._revert(episode, author, redo=False)

    def redo(self, episode: str, *, author: str | None = None) -> Edited:
        """Take back the last undo, unless the plan has been changed since."""
        return self._revert(episode, author, redo=True)

    def _revert(self, episode: str, author: str | None, *, redo: bool) -> Edited:
        project = self._project()
        with changing(project) as effects:
            done = undo(project, episode, author, redo=redo)
        return Edited.of(done, effects)
