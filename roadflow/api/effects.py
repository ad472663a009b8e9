"""What a change does to the stills. Every change goes through here, and so every change reaches the boards."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from roadflow.core.errors import RoadflowError
from roadflow.project import Project
from roadflow.reports.board.links import BOARD_PAGE
from roadflow.reports.board.page import write_board
from roadflow.stills.inventory import FullInventory
from roadflow.stills.resolved import ResolvedPicture, State
from roadflow.stills.snapshot import EpisodeSnapshot


@dataclass
class Effects:
    """Stills by their present names. Those that have left the plan go by the names that they had."""

    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    """Their shot, or the take that they show, is another."""
    stale: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    current: list[str] = field(default_factory=list)
    """These three list the stills that have come into that state."""
    boards: list[Path] = field(default_factory=list)


class Change:
    """Begin one before changing anything, and settle it afterwards. Name `episode` if no other can be touched."""

    def __init__(self, project: Project, episode: str | None = None) -> None:
        self.effects = Effects()
        self._project = project
        self._episode = episode
        self._before = {each.episode: _by_owner(each) for each in _snapshots(project, episode)}

    def settle(self, asked_for: Collection[str] = (), *, unless_idle: bool = False) -> None:
        snapshots = _snapshots(self._project, self._episode)
        for snapshot in snapshots:
            _compare(self._before.get(snapshot.episode, {}), _by_owner(snapshot), self.effects)
        if not (unless_idle and self.effects == Effects()):
            self.effects.boards = refresh_boards(snapshots, asked_for)


@contextmanager
def changing(project: Project, episode: str | None = None) -> Iterator[Effects]:
    """Yields the effects, which are filled in once the block ends."""
    change = Change(project, episode)
    try:
        yield change.effects
    except RoadflowError:
        # Planning keeps the scenes that succeeded, and the board must show them.
        with suppress(RoadflowError):
            change.settle(unless_idle=True)
        raise
    change.settle()


def refresh_boards(snapshots: Iterable[EpisodeSnapshot], asked_for: Collection[str]) -> list[Path]:
    """Unless a render asks for it, an episode gets its first board with its first picture."""
    return [
        write_board(snapshot)
        for snapshot in snapshots
        if snapshot.episode in asked_for
        or (snapshot.project.out / snapshot.episode / BOARD_PAGE).is_file()
        or any(each.takes for each in snapshot.stills)
    ]


def _snapshots(project: Project, episode: str | None) -> list[EpisodeSnapshot]:
    episodes, inventory = project.ledger.episodes, FullInventory(project.ledger, project.pictures)
    revisions = map(episodes.plan, [episode] if episode else episodes.ids())
    return [EpisodeSnapshot.of(project, revision, inventory) for revision in revisions if revision]


def _by_owner(snapshot: EpisodeSnapshot) -> dict[str, ResolvedPicture]:
    return {each.owner: each for each in snapshot.stills}


def _compare(before: dict[str, ResolvedPicture], after: dict[str, ResolvedPicture], effects: Effects) -> None:
    entered = {State.STALE: effects.stale, State.BLOCKED: effects.blocked, State.CURRENT: effects.current}
    effects.removed += [was.name for owner, was in before.items() if owner not in after]
    for owner, now in after.items():
        was = before.get(owner)
        if was is None:
            effects.added.append(now.name)
        elif (was.spec.shot, was.shown) != (now.spec.shot, now.shown):
            effects.changed.append(now.name)
        if now.state in entered and (was is None or was.state is not now.state):
            entered[now.state].append(now.name)
