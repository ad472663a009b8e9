"""What has been done to a plan, and taking it back."""

from dataclasses import dataclass
from datetime import UTC, datetime

from roadflow.api.base import FilmFolder
from roadflow.api.edits import Edited
from roadflow.api.effects import changing
from roadflow.plan.changes import Action
from roadflow.planning.editing.undo import undo


@dataclass(frozen=True)
class HistoryEntry:
    revision: int
    """The one that the change made."""
    at: datetime
    author: str | None
    action: Action
    summary: str
    undone: bool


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
