"""Reading the state of stills. Nothing here changes a plan or a take, but a board that is behind catches up."""

from collections.abc import Iterator
from dataclasses import dataclass

from roadflow.api.base import FilmFolder
from roadflow.plan.targets import Target
from roadflow.planning.due_scenes import Directions, due_scenes
from roadflow.planning.editing.named_targets import with_subject_id
from roadflow.providers.costs import Spending
from roadflow.reports.board.refresh import catch_up
from roadflow.stills.out.documents import StillDetail, StillStatus, status_entry, still_detail
from roadflow.stills.snapshot import EpisodeSnapshot, current_snapshot, one_picture, view_mark

__all__ = ["EpisodeStatus", "Spending", "StateOperations", "StillDetail", "StillStatus"]


@dataclass(frozen=True)
class EpisodeStatus:
    """Iterating gives its stills, in story order."""

    episode: str
    stills: list[StillStatus]
    unplanned_scenes: list[str]
    draft_plan: bool
    sketches: bool
    """The image model is the free sketch renderer."""
    spent: Spending
    project_spent: Spending

    def __iter__(self) -> Iterator[StillStatus]:
        return iter(self.stills)

    def __len__(self) -> int:
        return len(self.stills)

    def __getitem__(self, index: int) -> StillStatus:
        return self.stills[index]


class StateOperations(FilmFolder):
    def status(self, target: str) -> EpisodeStatus:
        """The state of every still of an episode, a scene or a range, and why."""
        project = self._project()
        wanted = Target.parse(with_subject_id(project, target) if "." in target else target)
        project.require_episode(wanted.episode)
        stills = []
        if revision := project.ledger.episodes.plan(wanted.episode):
            snapshot = current_snapshot(project, revision.episode)
            stills = [status_entry(snapshot, each) for each in snapshot.targeted(wanted)]
            catch_up(snapshot)
        return EpisodeStatus(
            episode=wanted.episode,
            stills=stills,
            unplanned_scenes=due_scenes(project, wanted.episode, Directions()),
            draft_plan=revision is not None and revision.provenance.is_draft,
            sketches=project.image_model.is_sketch,
            spent=project.ledger.calls.spending(episode=wanted.episode),
            project_spent=project.ledger.calls.spending(),
        )

    def show(self, still: str) -> StillDetail:
        """Everything about one still, sheet or plate."""
        snapshot, resolved = one_picture(self._project(), still)
        catch_up(self.snapshot(snapshot.episode))
        return still_detail(snapshot, resolved)

    def snapshot(self, episode: str) -> EpisodeSnapshot:
        """The episode as it is now, for a view to read. It is the same object while nothing changes."""
        snapshot = self._snapshots[episode] = current_snapshot(self._project(), episode)
        return snapshot

    def mark(self) -> str:
        """Changes with any plan, script, take, failure, comment, spending or setting. Cheap enough to poll."""
        return view_mark(self._project())
