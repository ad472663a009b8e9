"""Makes a person's plan the episode's. It is taken whole or refused whole."""

from dataclasses import dataclass
from pathlib import Path

from roadflow.core.errors import InputError, Remedy
from roadflow.plan.files import read_plan, refusal
from roadflow.plan.model import Plan
from roadflow.plan.revision import PlanRevision
from roadflow.plan.uids import with_uids
from roadflow.plan.validation import plan_problems
from roadflow.planning.edits import with_edits
from roadflow.planning.episodes import distinct_episode_id, plan_lease
from roadflow.planning.plan_pictures import picture_problems, stored_pictures
from roadflow.planning.revisions.old_plan_files import caught_up
from roadflow.project import Project
from roadflow.store.episodes import Saved

_SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".csv", ".tsv")


@dataclass(frozen=True)
class Imported(Saved):
    outdated: list[str]
    """The shots whose lines or dialogue in the file were an earlier draft's, and were passed over."""
    removed: list[str]
    """The shots that the file no longer has, under their old labels."""


def import_plan(project: Project, episode: str, path: Path, *, yes: bool = False) -> Imported:
    """Read a JSON, YAML, XLSX or CSV plan, and adopt it."""
    episode = distinct_episode_id(project, episode)
    if path.suffix.lower() in _SPREADSHEET_SUFFIXES:
        from roadflow.planning.spreadsheet.reader import read_spreadsheet

        current = project.ledger.episodes.plan(episode)
        plan = read_spreadsheet(path, current.plan if current else None, episode)
    else:
        plan = read_plan(path)
    return adopt_plan(project, episode, plan, path.parent, yes=yes, source=path.name)


def adopt_plan(
    project: Project, episode: str, plan: Plan, pictures_folder: Path, *, yes: bool = False, source: str = "the plan"
) -> Imported:
    """Check a parsed plan, settle its uids and pictures, and store it.

    An `image` is a path from `pictures_folder`, or a stored plan's own value, which is kept.
    """
    episode = distinct_episode_id(project, episode)
    if problems := [*plan_problems(plan), *picture_problems(project, plan, pictures_folder)]:
        raise refusal(source, problems)
    episodes = project.ledger.episodes
    with project.ledger.leases.hold(plan_lease(episode)):
        if not yes:
            _refuse_strangers(project, episode, plan)
        before = episodes.plan(episode)
        settled = _with_known_uids(stored_pictures(project, plan, pictures_folder), before)
        settled, outdated = caught_up(episodes, before, settled, yes=yes) if before else (settled, [])
        if before is not None and settled == before.plan:
            return Imported(before, False, {}, outdated, [])
        provenance = with_edits(before, settled, episodes.draft(episode), is_own=_is_own(plan, settled, before))
        revision = PlanRevision(episode, before.number + 1 if before else 1, settled, provenance)
        saved, uids = episodes.save(revision, f"imported {source}"), {shot.uid for shot in settled.shots}
        removed = [shot.label for shot in before.plan.shots if shot.uid not in uids] if before else []
        return Imported(saved.revision, saved.changed, saved.also_changed, outdated, removed)


def _with_known_uids(plan: Plan, before: PlanRevision | None) -> Plan:
    """A shot without a uid takes that of the stored shot with its label, unless another shot of the file has it."""
    stored = before.plan.shots if before else ()
    claimed = {shot.uid.casefold() for shot in plan.shots if shot.uid}
    free = {shot.label: shot.uid for shot in stored if shot.uid and shot.uid.casefold() not in claimed}
    shots = [shot if shot.uid else shot.model_copy(update={"uid": free.get(shot.label)}) for shot in plan.shots]
    return plan.replace(shots=with_uids(shots, (shot.uid for shot in stored)))


def _is_own(given: Plan, settled: Plan, before: PlanRevision | None) -> bool:
    """A file that shares no uid and no shot with the stored plan was written afresh, and is not an edit of it."""
    stored = {shot.uid: shot for shot in before.plan.shots} if before else {}
    if before is not None and not stored and not given.shots:
        return False
    return not any(shot.uid in stored for shot in given.shots) and not any(
        stored.get(shot.uid) == shot for shot in settled.shots
    )


def _refuse_strangers(project: Project, episode: str, plan: Plan) -> None:
    """Ids are project-wide, and a plan written without that in mind starts again at C01."""
    clashes: dict[str, str] = {}
    for other in project.ledger.episodes.ids():
        revision = project.ledger.episodes.plan(other) if other != episode else None
        for known in revision.plan.entities if revision else ():
            new = plan.entity_by_id.get(known.id, known)
            if new.name != known.name and new.description != known.description:
                clashes.setdefault(known.id, f"{known.id} is {known.name} in {other}, and {new.name} in this plan")
    if clashes:
        raise InputError(
            f"ids are shared by all episodes, and {'; '.join(clashes.values())}",
            fix="use ids that no episode has, or add --yes to change these in every episode",
            remedies=[Remedy("yes", "change these in every episode")],
        )
