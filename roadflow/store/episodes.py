"""Each episode's drafts and plan revisions, and the entities and plates that episodes share. Rows are only added."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, Table, func, select

from roadflow.core.errors import InputError
from roadflow.plan.ids import PLATE_ID
from roadflow.plan.model import Entity, Plan, Plate
from roadflow.plan.revision import PlanRevision, Provenance
from roadflow.plan.screenplay import Screenplay
from roadflow.plan.script_draft import ScriptDraft
from roadflow.store.database import Database, Now, upsert
from roadflow.store.schema import drafts, plans, subjects


@dataclass(frozen=True)
class Saved:
    revision: PlanRevision | None
    changed: bool
    also_changed: Mapping[str, tuple[str, ...]]
    """Other episodes whose plans hold an entity or plate that was changed, with those ids."""


class Episodes:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._parsed: dict[str, PlanRevision] = {}

    def ids(self) -> list[str]:
        statement = select(drafts.c.episode).union(select(plans.c.episode))
        return sorted(self._database.read(lambda connection: list(connection.scalars(statement))))

    def draft(self, episode: str, number: int | None = None) -> ScriptDraft | None:
        """The newest draft, or an earlier one by its number."""

        def read(connection: Connection) -> ScriptDraft | None:
            wanted = number or _latest(connection, drafts, episode)
            row = connection.execute(
                select(drafts).where(drafts.c.episode == episode, drafts.c.number == wanted)
            ).first()
            if row is None:
                return None
            screenplay = Screenplay.model_validate_json(row.screenplay)
            return ScriptDraft(episode, row.number, row.file_name, row.text, screenplay, row.planning_doc)

        return self._database.read(read)

    def plan(self, episode: str, number: int | None = None) -> PlanRevision | None:
        """The newest revision, or an earlier one by its number."""
        return self._database.read(lambda connection: self._plan(connection, episode, number))

    def subjects(self) -> dict[str, Entity | Plate]:
        """Every entity and plate that the project has had, as last saved."""
        return self._database.read(_subjects)

    def save(self, revision: PlanRevision | None, reason: str, draft: ScriptDraft | None = None) -> Saved:
        """Store a plan revision, a draft, or both as one change. Each is numbered one above the one it was made from.

        A revision that equals the one before is not stored. Entities and plates are project-wide, so a change to
        one is carried into every other plan that holds it.
        """

        def save(connection: Connection) -> Saved:
            if draft is not None:
                _insert_draft(connection, draft)
            if revision is None:
                return Saved(None, draft is not None, {})
            before = self._plan(connection, revision.episode, None)
            if before is not None and (before.plan, before.provenance) == (revision.plan, revision.provenance):
                return Saved(before, draft is not None, {})
            _insert_plan(connection, revision, reason)
            return Saved(revision, True, self._share(connection, revision))

        return self._database.write(save)

    def _plan(self, connection: Connection, episode: str, number: int | None) -> PlanRevision | None:
        number = number or _latest(connection, plans, episode)
        if (parsed := self._parsed.get(episode)) is not None and parsed.number == number:
            return parsed
        row = connection.execute(select(plans).where(plans.c.episode == episode, plans.c.number == number)).first()
        if row is None:
            return None
        plan, provenance = Plan.model_validate_json(row.plan), Provenance.model_validate_json(row.provenance)
        self._parsed[episode] = PlanRevision(episode, number, plan, provenance)
        return self._parsed[episode]

    def _share(self, connection: Connection, revision: PlanRevision) -> dict[str, tuple[str, ...]]:
        known, held = _subjects(connection), _held(revision.plan)
        for subject in held.values():
            if known.get(subject.id) != subject:
                upsert(connection, subjects, id=subject.id, body=subject.model_dump_json())
        changed = {id_: subject for id_, subject in held.items() if known.get(id_, subject) != subject}
        others = select(plans.c.episode).where(plans.c.episode != revision.episode).distinct()
        touched = {}
        for episode in list(connection.scalars(others)) if changed else []:
            other = self._plan(connection, episode, None)
            if other is not None and (ids := tuple(id_ for id_ in _held(other.plan) if id_ in changed)):
                plan = _updated(other.plan, known | held)
                reason = f"{', '.join(ids)} changed in {revision.episode}"
                _insert_plan(connection, PlanRevision(episode, other.number + 1, plan, other.provenance), reason)
                touched[episode] = ids
        return touched


def _held(plan: Plan) -> dict[str, Entity | Plate]:
    return {**plan.entity_by_id, **plan.plate_by_id}


def _updated(plan: Plan, current: Mapping[str, Entity | Plate]) -> Plan:
    """The plan with its entities and plates as they now are, and with any parent that a plate has gained."""
    plates = list(plan.plate_by_id)
    for plate in map(current.get, plates):
        if isinstance(plate, Plate) and plate.parent and plate.parent not in plates:
            plates.append(plate.parent)
    return plan.replace(entities=[current[id_] for id_ in plan.entity_by_id], plates=[current[id_] for id_ in plates])


def _subjects(connection: Connection) -> dict[str, Entity | Plate]:
    return {
        id_: Plate.model_validate_json(body) if PLATE_ID.fullmatch(id_) else Entity.model_validate_json(body)
        for id_, body in connection.execute(select(subjects).order_by(subjects.c.id))
    }


def _latest(connection: Connection, table: Table, episode: str) -> int:
    return int(connection.scalar(select(func.max(table.c.number)).where(table.c.episode == episode)) or 0)


def _insert_next(connection: Connection, table: Table, episode: str, number: int, **values: str | None) -> None:
    if _latest(connection, table, episode) + 1 != number:
        raise InputError(f"another command changed {episode} while this one worked", fix="run this command again")
    connection.execute(table.insert().values(episode=episode, number=number, created_at=Now(), **values))


def _insert_draft(connection: Connection, draft: ScriptDraft) -> None:
    _insert_next(
        connection,
        drafts,
        draft.episode,
        draft.number,
        file_name=draft.file_name,
        text=draft.text,
        screenplay=draft.screenplay.model_dump_json(),
        planning_doc=draft.planning_doc,
    )


def _insert_plan(connection: Connection, revision: PlanRevision, reason: str) -> None:
    _insert_next(
        connection,
        plans,
        revision.episode,
        revision.number,
        plan=revision.plan.model_dump_json(exclude_defaults=True),
        provenance=revision.provenance.model_dump_json(),
        reason=reason,
    )
