"""Records what people changed in an imported plan, so that directors and revisions leave it alone."""

from collections.abc import Iterator

from roadflow.core.hashing import digest
from roadflow.plan.model import Plan, SceneEntry, Shot
from roadflow.plan.revision import PlanRevision, Provenance, SceneRecord
from roadflow.plan.script_draft import ScriptDraft
from roadflow.plan.uids import linked_by_uid, uid_of

_ENTRY_FIELDS = ("heading", "story_day", "fixed_elements")


def with_edits(before: PlanRevision | None, plan: Plan, draft: ScriptDraft | None, *, is_own: bool) -> Provenance:
    """The provenance of `plan`, which a person imported. With `is_own` they wrote it, and did not edit `before`."""
    provenance = before.provenance if before else Provenance()
    old = {uid_of(shot): shot for shot in linked_by_uid(before.plan.shots)} if before and not is_own else {}
    written, edits, loose = set(provenance.written), dict(provenance.edits), dict(provenance.loose)
    for shot in linked_by_uid(plan.shots):
        uid = uid_of(shot)
        if uid not in old or old[uid].previous != shot.previous:
            loose.pop(uid, None)
        if uid not in old:
            written.add(uid)
        elif shot != old[uid] and uid not in written:
            edits[uid] = _edited_fields(old[uid], shot, edits.get(uid, {}))
    directed = {shot.scene for shot in plan.shots if shot.uid not in written}
    return provenance.replace(
        draft=draft.number if draft else None,
        directed_by={key: name for key, name in provenance.directed_by.items() if key in directed},
        scenes=dict(_scene_records(before, plan, draft, is_own)),
        written=tuple(written),
        edits={uid: fields for uid, fields in edits.items() if fields and uid not in written},
        loose=loose,
    ).limited_to(plan.shots)


def _edited_fields(old: Shot, new: Shot, edited: dict[str, str]) -> dict[str, str]:
    """A new number is no edit: inserting one shot renumbers all after it."""
    was, now = (
        {name: digest(value)[:12] for name, value in shot.model_dump(mode="json", exclude={"shot"}).items()}
        for shot in (old, new)
    )
    return {name: directed for name, directed in (was | edited).items() if now.get(name) != directed}


def _scene_records(
    before: PlanRevision | None, plan: Plan, draft: ScriptDraft | None, is_own: bool
) -> Iterator[tuple[str, SceneRecord]]:
    earlier = before if before and not is_own else None
    uids = {shot.uid for shot in plan.shots}
    scripted = [scene.key for scene in draft.screenplay.scenes] if draft else []
    for key in dict.fromkeys((*scripted, *plan.shots_by_scene)):
        record = earlier.provenance.scene(key) if earlier else SceneRecord()
        had, has = earlier.plan.shots_by_scene.get(key, []) if earlier else [], plan.shots_by_scene.get(key, [])
        if has:
            cut = {*record.cut, *(shot.lines for shot in had if shot.uid not in uids and shot.lines)}
            restored = {shot.lines for shot in has} - {shot.lines for shot in had}
            fields = _entry_edits(earlier.plan.scene_by_key.get(key) if earlier else None, plan.scene_by_key.get(key))
            edited = tuple(sorted({*record.edited_fields, *fields}))
            record = record.replace(left_out=False, cut=tuple(sorted(cut - restored)), edited_fields=edited)
        elif had or is_own:
            record = record.replace(left_out=True, pending=None, cut=())
        if record != SceneRecord():
            yield key, record


def _entry_edits(old: SceneEntry | None, new: SceneEntry | None) -> list[str]:
    if new is None:
        return []
    old = old or SceneEntry(scene=new.scene, heading="")
    return [name for name in _ENTRY_FIELDS if getattr(old, name) != getattr(new, name)]
