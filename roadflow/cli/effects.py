"""After a person's choice: writes the boards again, and says which stills it has made stale."""

from collections.abc import Iterator
from contextlib import contextmanager

from roadflow.cli.output import say
from roadflow.core.counts import listed
from roadflow.project import Project
from roadflow.reports.board.page import write_board
from roadflow.stills.inventory import FullInventory
from roadflow.stills.resolved import State
from roadflow.stills.snapshot import EpisodeSnapshot


@contextmanager
def telling_effects(project: Project, episode: str | None) -> Iterator[dict[str, EpisodeSnapshot]]:
    """With no `episode` the choice is of a sheet or plate, which any episode may be built on.

    Yields the episodes as they stood before it.
    """
    earlier = _snapshots(project, episode)
    before = set(_stale(earlier))
    yield {snapshot.episode: snapshot for snapshot in earlier}
    snapshots = _snapshots(project, episode)
    for snapshot in snapshots:
        if snapshot.episode == episode or (project.out / snapshot.episode).is_dir():
            write_board(snapshot)
    if stale := [name for name in _stale(snapshots) if name not in before]:
        say(f"Now stale: {listed(stale)}.")


def _snapshots(project: Project, episode: str | None) -> list[EpisodeSnapshot]:
    episodes, inventory = project.ledger.episodes, FullInventory(project.ledger, project.pictures)
    revisions = (episodes.plan(each) for each in ([episode] if episode else episodes.ids()))
    return [EpisodeSnapshot.of(project, revision, inventory) for revision in revisions if revision]


def _stale(snapshots: list[EpisodeSnapshot]) -> list[str]:
    return [resolved.name for snapshot in snapshots for resolved in snapshot.stills if resolved.state is State.STALE]
