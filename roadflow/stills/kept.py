"""Keeps resolved pictures from one snapshot to the next, so that an edit costs only what it touches.

Nothing is ever told to forget. Each picture is kept with all that it was worked out from, and is used again only
where all of that is still the same. So it does not matter who changed what, or in which process.
"""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from roadflow.core.hashing import digest
from roadflow.core.pictures import Picture
from roadflow.plan.model import Plan, PlanPart
from roadflow.plan.revision import PlanRevision
from roadflow.project import Project
from roadflow.rules.records import Failure, ImageAnswer, Take
from roadflow.rules.specs import Spec
from roadflow.stills.inventory import Inventory
from roadflow.stills.resolved import ResolvedPicture
from roadflow.stills.resolver import Resolver

T = TypeVar("T")

MOST_PLANS = 16
# Looser than a mention: to find too many ids costs only time.
_ID = re.compile(r"([COPL][0-9]{2,})(B[0-9]{2,})?")
_LISTS = {"entities", "plates", "scenes", "shots"}


@dataclass(frozen=True, slots=True)
class KeptPicture:
    basis: tuple[str, ...]
    """The settings, and the parts of the plan that its spec may have read."""
    spec: Spec
    resolved: ResolvedPicture | None
    lookups: Sequence[tuple[str, object, object]]
    """What the inventory was asked, and what it answered."""
    plan: Plan
    """The one that its spec holds on to."""


class KeepingResolver(Resolver):
    """Any thread may use it."""

    def __init__(
        self,
        project: Project,
        revision: PlanRevision,
        inventory: Inventory,
        kept: dict[str, KeptPicture],
        *,
        since: float = 0.0,
        retakes: Iterable[str] = (),
    ) -> None:
        self._recorder = _RecordingInventory(inventory)
        super().__init__(project, revision, self._recorder, since=since, retakes=retakes)
        self._kept, self._lock = kept, threading.RLock()
        self._entries: dict[str, KeptPicture] = {}
        self._parts = _PlanParts(self.plan, settings_mark(project))
        _release_old_plans(kept)

    def resolve(self, owner: str) -> ResolvedPicture:
        with self._lock:
            return super().resolve(owner)

    def _spec(self, owner: str) -> Spec:
        if owner not in self._entries:
            basis, entry = self._basis(owner), self._kept.get(owner)
            if entry is None or entry.basis != basis:
                entry = KeptPicture(basis, super()._spec(owner), None, (), self.plan)
            self._entries[owner] = entry
        return self._entries[owner].spec

    def _resolve(self, owner: str) -> ResolvedPicture:
        entry, is_retaken = self._entries[owner], owner in self._retakes
        if entry.resolved is not None and not is_retaken and self._stands(entry.resolved, entry.lookups):
            return entry.resolved
        self._recorder.begin()
        resolved = super()._resolve(owner)
        # A retake, and whether a failure still stands, belong to one order.
        lasting = None if is_retaken or self._recorder.met_failure else resolved
        self._kept[owner] = KeptPicture(entry.basis, entry.spec, lasting, tuple(self._recorder.lookups), entry.plan)
        return resolved

    def _stands(self, resolved: ResolvedPicture, lookups: Sequence[tuple[str, object, object]]) -> bool:
        inventory = self._recorder.inventory
        return all(self._resolved.get(need.owner) is need for need in resolved.needs) and all(
            getattr(inventory, method)(argument) == answer for method, argument, answer in lookups
        )

    def _basis(self, owner: str) -> tuple[str, ...]:
        if (shot := self.shot_by_owner.get(owner)) is None:
            return self._parts.with_named(owner)
        earlier = self.plan.shot_by_label[shot.previous.shot] if shot.previous else None
        return self._parts.with_named(*map(self._parts.text, (shot, earlier, self.plan.scene_by_key.get(shot.scene))))


def settings_mark(project: Project) -> str:
    """Of all that a request or a view takes from outside the ledger, such as a workflow file or prompt overrides."""
    model, pack = project.image_model, project.pack
    described = [model.name, dict(model.options), model.max_references, pack.version, dict(pack.entries)]
    return digest([project.settings.model_dump_json(), *described, project.residue])[:16]


class _PlanParts:
    def __init__(self, plan: Plan, settings: str) -> None:
        self._subjects = {**plan.entity_by_id, **plan.plate_by_id}
        self._own = f"{settings} {plan.model_dump_json(exclude=_LISTS)}"
        self._texts: dict[int, str] = {}
        self._reached: dict[frozenset[str], tuple[str, ...]] = {}

    def text(self, part: PlanPart | None) -> str:
        if part is not None and id(part) not in self._texts:
            self._texts[id(part)] = part.model_dump_json()
        return self._texts.get(id(part), "")

    def with_named(self, *texts: str) -> tuple[str, ...]:
        """These, the plan's own fields, and every entity and plate that any of them names, however indirectly."""
        ids = _ids_in(self._own).union(*map(_ids_in, texts))
        if ids not in self._reached:
            found, waiting = dict[str, str](), set(ids)
            while waiting:
                id_ = waiting.pop()
                found[id_] = self.text(self._subjects.get(id_))
                waiting |= _ids_in(found[id_]) - found.keys()
            self._reached[ids] = tuple(found[id_] for id_ in sorted(found))
        return (self._own, *texts, *self._reached[ids])


@lru_cache(maxsize=8192)
def _ids_in(text: str) -> frozenset[str]:
    return frozenset(id_ for entity, plate in _ID.findall(text) for id_ in (entity, entity + plate))


def _release_old_plans(kept: dict[str, KeptPicture]) -> None:
    """After many small edits, each of a few pictures would hold a whole plan of its own in memory."""
    entries = kept.copy()
    holders = Counter(id(entry.plan) for entry in entries.values())
    if len(holders) > MOST_PLANS:
        staying = {plan for plan, _ in holders.most_common(MOST_PLANS // 2)}
        for owner in (owner for owner, entry in entries.items() if id(entry.plan) not in staying):
            kept.pop(owner, None)


class _RecordingInventory:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        self.begin()

    def begin(self) -> None:
        self.lookups: list[tuple[str, object, object]] = []
        self.met_failure = False

    def takes(self, owner: str) -> Sequence[Take]:
        return self._noted("takes", owner, self.inventory.takes(owner))

    def answers(self, request: str) -> Sequence[ImageAnswer]:
        return self._noted("answers", request, self.inventory.answers(request))

    def failures(self, request: str) -> Sequence[Failure]:
        failures = self.inventory.failures(request)
        self.met_failure |= bool(failures)
        return self._noted("failures", request, failures)

    def fault(self, picture: Picture) -> str | None:
        return self._noted("fault", picture, self.inventory.fault(picture))

    def _noted(self, method: str, argument: object, answer: T) -> T:
        self.lookups.append((method, argument, answer))
        return answer
