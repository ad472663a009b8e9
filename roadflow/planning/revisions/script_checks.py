"""Marks the shots that people have settled, and whose script lines a new draft rewrites."""

from collections.abc import Collection
from dataclasses import replace

from roadflow.plan.revision import PlanRevision, Standing
from roadflow.plan.uids import uid_of
from roadflow.planning.revisions.line_ranges import LineMap
from roadflow.planning.revisions.scene_matches import Comparison
from roadflow.project import Project
from roadflow.rules.references.producers import shot_owner


def with_script_checks(
    project: Project, before: PlanRevision, after: PlanRevision, comparison: Comparison
) -> PlanRevision:
    """A person has settled a shot that they wrote, edited, approved, or gave a picture of their own."""
    peoples, marked = before.provenance.peoples(), set(after.provenance.unchecked)
    held = {take.owner for take in project.ledger.takes.of() if take.approved or (take.is_own and take.picked)}
    for new in comparison.changed:
        old = comparison.sources[new.key]
        lines = LineMap(old, new)
        for shot in before.plan.shots_by_scene.get(old.key, []):
            is_settled = shot.uid in peoples or shot_owner(before.episode, shot) in held
            if is_settled and lines.standing(shot.lines) is not Standing.STANDS:
                marked.add(uid_of(shot))
    return _with_unchecked(after, marked)


def without_script_checks(before: PlanRevision, uids: Collection[str | None]) -> PlanRevision:
    """The next revision."""
    staying = [uid for uid in before.provenance.unchecked if uid not in uids]
    return replace(_with_unchecked(before, staying), number=before.number + 1)


def _with_unchecked(revision: PlanRevision, uids: Collection[str]) -> PlanRevision:
    return replace(revision, provenance=revision.provenance.replace(unchecked=tuple(sorted(uids))))
