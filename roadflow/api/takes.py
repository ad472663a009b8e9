"""People's choices among takes. None of them makes a call or removes a take."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from roadflow.api.base import FilmFolder, PathName
from roadflow.api.effects import Effects, changing
from roadflow.core.errors import InputError
from roadflow.stills import choices
from roadflow.stills.out.documents import TakeEntry, take_entries
from roadflow.stills.resolved import ResolvedPicture
from roadflow.stills.snapshot import EpisodeSnapshot, full_target, one_picture


@dataclass(frozen=True)
class TakeList:
    still: str
    takes: list[TakeEntry]


@dataclass(frozen=True)
class TakeChosen:
    still: str
    take: int
    effects: Effects
    lifted_approval: bool = False
    """Another take was approved until now."""
    restored: bool = False
    """The user's file only put back a take's lost picture."""
    unused: bool = False
    """It is a sheet or plate on which no still of its episode is built yet."""


@dataclass(frozen=True)
class Approved:
    takes: dict[str, int]
    """By still, the take that was approved, or whose approval was lifted."""
    effects: Effects


class TakeOperations(FilmFolder):
    def takes(self, still: str) -> TakeList:
        snapshot, resolved = one_picture(self._project(), still)
        return TakeList(resolved.name, take_entries(snapshot, resolved))

    def choose(self, still: str, take: int) -> TakeChosen:
        """Choose the take of a still, sheet or plate that the board shows and later stills build on."""
        snapshot, resolved = one_picture(self._project(), still)
        with _changing(snapshot, resolved) as effects:
            chosen = choices.choose(snapshot, resolved, take)
        lifted = resolved.is_approved and not chosen.approved
        return TakeChosen(resolved.name, chosen.number, effects, lifted_approval=lifted)

    def use(self, still: str, picture: PathName) -> TakeChosen:
        """Make a picture of one's own the chosen take. It stays through edits to the plan."""
        snapshot, resolved = one_picture(self._project(), still)
        with _changing(snapshot, resolved) as effects:
            take, restored = choices.use_picture(snapshot, resolved, Path(picture))
        is_used = resolved.spec.shot is not None or any(
            resolved.owner == each.owner for each in EpisodeSnapshot.of(snapshot.project, snapshot.revision).subjects
        )
        return TakeChosen(resolved.name, take.number, effects, restored=restored, unused=not is_used)

    def approve(self, target: str, *, take: int | None = None, undo: bool = False) -> Approved:
        """Hold a still, sheet or plate as it is, or all the stills of a scene. `undo` lifts the approval."""
        project = self._project()
        wanted = full_target(project, target)
        snapshot = EpisodeSnapshot.of(project, wanted.episode)
        targeted = snapshot.targeted(wanted)
        if wanted.subject is None and wanted.shot is None:
            if take is not None:
                raise InputError("--take is for one still", fix=f"name it, as in {wanted.episode}.S8_Shot4")
            targeted = [each for each in targeted if each.shown] or targeted
        if undo:
            pairs = [(each, each.chosen) for each in targeted if each.chosen and each.is_approved]
        else:
            pairs = [(each, choices.approvable(snapshot, each, take)) for each in targeted]
        with changing(project, None if wanted.subject else wanted.episode) as effects:
            for resolved, held in pairs:
                if undo:
                    choices.lift_approval(snapshot, held)
                else:
                    choices.approve(snapshot, resolved, held)
        return Approved({resolved.name: held.number for resolved, held in pairs}, effects)


def _changing(snapshot: EpisodeSnapshot, resolved: ResolvedPicture) -> AbstractContextManager[Effects]:
    """Any episode may be built on a sheet or a plate."""
    return changing(snapshot.project, snapshot.episode if resolved.spec.shot else None)
